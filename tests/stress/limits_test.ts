import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { crc32 } from "node:zlib";
import { zipSync } from "fflate";
import { Machine, until } from "../harness.ts";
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

/** A TIFF of this many pages, each with no tags. */
function tiffOf(pages: number) {
  const file = Buffer.alloc(8 + 6 * pages);
  file.write("II*\0\x08", "latin1");
  for (let page = 1; page < pages; page++) file.writeUInt32LE(8 + 6 * page, 4 + 6 * page);
  return file;
}

/** A Word file with this text, which says that it unpacks to `claimed` bytes. */
function docxOf(text: Buffer, claimed = text.length) {
  const main =
    `<Relationships><Relationship Id="a" Type="/officeDocument" Target="word/document.xml"/></Relationships>`;
  const parts = { "_rels/.rels": Buffer.from(main), "word/document.xml": text };
  const file = Buffer.from(zipSync(parts, { level: 1 }));
  file.writeUInt32LE(claimed, file.lastIndexOf("PK\x01\x02") + 24);
  return file;
}

/** What a service replies, by the first part of the path. */
const REPLIES = {
  declared: () => new Response("a".repeat(8 * MB + 1)),
  long: () => new Response("a".repeat(32 * MB + 1)),
  wide() {
    const result = Array.from({ length: 10_001 }, (_, at) => ({ metric: { at: `${at}` }, value: [0, "1"] }));
    return Response.json({ status: "success", data: { resultType: "vector", result } });
  },
};

Deno.test("what is just past a stated limit is refused, under a cap on memory and time", async () => {
  await using machine = new Machine();
  const past = (name: string, bytes: number, start: string | Uint8Array = "text ") => {
    truncateSync(machine.write(name, start), bytes + 1);
    return name;
  };
  await using service = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => REPLIES[url.split("/")[3]](),
  );
  const url = `http://127.0.0.1:${service.addr.port}`;
  machine.config(`max_memory = "500MB"\n[env.app]\nfiles = ["${machine.path(past(".env", MB))}"]
    [tools.fetch]\ndescription = "Fetch"\nhttp.url = "${url}/declared"
    [tools.flood]\ndescription = "Flood"\ncommand = ["/usr/bin/yes"]
    [resources.huge]\nuri = "config://huge"\nfile = "${machine.path(past("huge.txt", 8 * MB))}"
    [prometheus]\nlong.url = "${url}/long"\nwide.url = "${url}/wide"`);
  for (let count = 0; count <= 2_000; count++) machine.write(`many/${count}.pdf`, "%PDF-1.7");
  for (let count = 0; count <= 2_000; count++) machine.write(`steps/${count}.md`, "# A step");
  past("code/huge.ts", MB);
  const properties = (depth: number) =>
    depth ? { type: "object", properties: { a: properties(depth - 1) } } : { type: "string" };
  machine.write("small.png", png());
  machine.write("half.pdf", numberedPdf(5_001));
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
    ["prom_query", { source: "long", expr: "up" }, /32 MB/],
    ["prom_query", { source: "wide", expr: "up" }, /10,?000 series/],
    ["word_count", { path: past("huge.log", 1024 * MB) }, /1 GB/],
    ["ocr", { path: machine.write("long.tif", tiffOf(2_001)) }, /2,?000 pages/],
    ["analyze_image", { path: machine.write("thirteen.pdf", numberedPdf(13)), pages: "1-13" }, /the 12/],
    ["extract_data", { path: "small.png", schema: { type: "object", title: "a".repeat(20_000) } }, /20,?000 char/],
    ["extract_data", { path: "small.png", schema: properties(25) }, /24 deep/],
    ["create_pdf", { path: machine.write("part.docx", docxOf(Buffer.alloc(24 * MB + 1, " "))) }, /24 MB/],
    ["create_pdf", { path: machine.write("bomb.docx", docxOf(randomBytes(MB), 512 * MB)) }, /512 MB/],
    ["merge_pdf", { paths: ["many"], output: "out.pdf" }, /2,?000 files/],
    ["merge_pdf", { paths: ["half.pdf", "half.pdf"], output: "out.pdf" }, /10,?000 pages/],
    ["protect_pdf", { path: "thirteen.pdf", password: "a".repeat(128) }, /127 bytes/],
  ];
  for (const [tool, args, limit] of refusals) {
    const { text, isError } = await session.call(tool, args);
    assert.ok(isError && limit.test(text), `${tool}: ${text}`);
  }
  await assert.rejects(session.call("create_pdf", { content: "a".repeat(10 * MB) }), /limit of 10 MB/);
  await assert.rejects(session.client.readResource({ uri: "config://huge" }), /8 MB/);
  assert.match((await session.call("flood")).text, /stopped after 4 MB/);
  assert.match((await session.call("code_index", { path: "code" })).text, /huge\.ts.*1 MB/);
  assert.match((await machine.run(["workflow-get", "--workflows", "steps"])).stderr, /2,?000 files/);
  assert.match((await session.call("recall_stats")).text, /huge\.md.*4 MB/);
  assert.match((await machine.run(["context", "import", past("huge.json", 128 * MB)])).stderr, /128 MB/);
  assert.match((await machine.run(["tools", "--config", past("huge.toml", MB)])).stderr, /1 MB/);
});

Deno.test("the call after 4 running and 1,000 waiting is refused, and the toolset answers once they are gone", async () => {
  await using machine = new Machine();
  machine.config(
    `[tools.wait]\ndescription = "Wait"\nparams.seconds.type = "integer"\ncommand = ["/bin/sleep", "{seconds}"]`,
  );
  const session = await machine.serve();
  const cancels = Array.from({ length: 1_004 }, () => new AbortController());
  let ended = 0;
  for (const { signal } of cancels) {
    session.call("wait", { seconds: 100 }, { signal }).catch(() => {}).then(() => ended++);
  }
  await session.fails("wait", { seconds: 0 }, "unavailable", /1,?000 calls are waiting/);
  assert.equal(ended, 0);
  for (const cancel of cancels.reverse()) cancel.abort();
  await until(() => session.data("wait", { seconds: 0 }), "a free sandbox");
});
