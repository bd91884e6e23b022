import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { truncateSync } from "node:fs";
import { crc32 } from "node:zlib";
import { Machine } from "../harness.ts";
import { png } from "../tools/pdf/convert/images.ts";
import { numberedPdf } from "../tools/pdf/fixtures.ts";

const MB = 1024 * 1024;

/** A PNG whose header claims this size. */
function claiming(width: number, height: number) {
  const file = Buffer.from(png());
  file.writeUInt32BE(width, 16);
  file.writeUInt32BE(height, 20);
  file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
  return file;
}

Deno.test("what is just past a stated limit is refused, under a cap on memory and time", async () => {
  await using machine = new Machine();
  const past = (name: string, bytes: number, start: string | Uint8Array = "text ") => {
    truncateSync(machine.write(name, start), bytes + 1);
    return name;
  };
  await using service = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("a".repeat(8 * MB + 1)),
  );
  machine.config(`max_memory = "500MB"\n[env.app]\nfiles = ["${machine.path(past(".env", MB))}"]
    [tools.fetch]\ndescription = "Fetch"\nhttp.url = "http://127.0.0.1:${service.addr.port}"`);
  past("notes/huge.md", 4 * MB);
  const session = await machine.serve(["--timeout", "30", "--notes", "notes", "--workflows", "notes/huge.md"]);
  const nested = (depth: number) => depth ? { a: nested(depth - 1) } : 1;
  const refusals = [
    ["extract_pdf", { path: past("huge.pdf", 256 * MB, "%PDF-1.7\n") }, /256 MB/],
    ["extract_pdf", { path: machine.write("long.pdf", numberedPdf(10_001)) }, /10,?000/],
    ["ocr", { path: past("huge.png", 200 * MB, png()) }, /200 MB/],
    ["ocr", { path: machine.write("wide.png", claiming(10_000, 8_001)) }, /80 million/],
    ["compare_images", { first: "wide.png", second: "wide.png" }, /80 million/],
    ["create_pdf", { path: "wide.png" }, /80 million/],
    ["create_pdf", { path: past("huge.md", 8 * MB) }, /8 MB/],
    ["create_pdf", { path: past("huge.docx", 200 * MB, "PK\x03\x04") }, /200 MB/],
    ["create_pdf", { path: machine.write("deep.html", "<div>".repeat(201) + "a") }, /200 deep/],
    ["create_pdf", { path: machine.write("wide.csv", `${"a,".repeat(200)}a\n`.repeat(2)) }, /201 columns/],
    ["create_pdf", { path: machine.write("long.csv", "1,2\n".repeat(125_001)) }, /250000 cells/],
    ["extract_data", { path: "wide.png", schema: nested(64) }, /64 levels/],
    ["workflow_get", {}, /4 MB/],
    ["env_check", {}, /1 MB/],
    ["fetch", {}, /8 MB/],
  ];
  for (const [tool, args, limit] of refusals) {
    const { text, isError } = await session.call(tool, args);
    assert.ok(isError && limit.test(text), `${tool}: ${text}`);
  }
  await assert.rejects(session.call("create_pdf", { content: "a".repeat(10 * MB) }), /limit of 10 MB/);
  assert.match((await session.call("recall_stats")).text, /huge\.md.*4 MB/);
  assert.match((await machine.run(["context", "import", past("huge.json", 128 * MB)])).stderr, /128 MB/);
  assert.match((await machine.run(["tools", "--config", past("huge.toml", MB)])).stderr, /1 MB/);
});
