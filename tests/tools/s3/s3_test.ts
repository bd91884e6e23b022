import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { zipSync } from "fflate";
import { pathOf } from "../../../tools/s3/place.ts";
import { wordFile } from "../../engines/document/read/office_files.ts";
import { Machine, runProgram } from "../../harness.ts";
import { makeCertificates } from "../../servers/certificates.ts";
import { NEEDS_MINIO, S3_KEYS, startMinio } from "../../servers/minio.ts";
import { tryOutages } from "../../servers/outages.ts";
import { HAS_IPV6, Proxy } from "../../servers/proxy.ts";
import { numberedPdf } from "../pdf/fixtures.ts";

Deno.test("objects in MinIO", NEEDS_MINIO, async (t) => {
  await using minio = await startMinio("media", "many");
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "s3", "--write", "s3"], minio.env);
  const bucket = "media";
  const fetched = async (url, ...flags) => (await runProgram("curl", ["-sSg", ...flags, url])).stdout;

  await t.step("any key is stored, listed, read, linked and deleted", async () => {
    for (const key of ["a b+c%20&d=(e)'?#.txt", "dir/отчёт 日本.json"]) {
      await session.data("s3_put", { bucket, key, content: "héllo" });
      assert.deepEqual((await session.data("s3_list", { bucket })).objects.map(({ key, bytes }) => [key, bytes]), [[
        key,
        6,
      ]]);
      assert.equal((await session.data("s3_get", { bucket, key })).text, "héllo");
      assert.equal(await fetched((await session.data("s3_presign", { bucket, key, expires: "5m" })).url), "héllo");
      await session.data("s3_delete", { bucket, key });
      for (const tool of ["s3_get", "s3_delete", "s3_presign"]) await session.fails(tool, { bucket, key }, "not_found");
    }
    await session.fails("s3_get", { bucket, key: "../many/x" }, "invalid_input", /"\.\."/);
    assert.match((await session.call("s3_get", { bucket, key: "s3://media/a/b" })).text, /the key "a\/b"/);
    await session.fails("s3_get", { bucket: "nowhere", key: "x" }, "not_found", /NoSuchBucket/);
    assert.deepEqual((await session.data("s3_list")).buckets, ["many", "media"]);
  });

  await t.step("a document comes as its text, in parts, and other zips as bytes", async () => {
    const files = { "a.bin": numberedPdf(900), "b.docx": wordFile("<w:p><w:r><w:t>Rent</w:t></w:r></w:p>") };
    for (const [key, bytes] of Object.entries({ ...files, "c.zip": zipSync({ a: new Uint8Array(9) }) })) {
      await session.data("s3_put", { bucket, key, path: machine.write(key, bytes) });
    }
    const { format, text } = await session.data("s3_get", { bucket, key: "b.docx" });
    assert.deepEqual([format, text], ["docx", "Rent"]);
    const start = await session.data("s3_get", { bucket, key: "a.bin" });
    const next = await session.data("s3_get", { bucket, key: "a.bin", offset: start.next_offset });
    const pages = [...(start.text + next.text).matchAll(/This is page (\d+)/g)].map(([, number]) => Number(number));
    assert.ok(pages.length > 600 && pages.every((number, index) => number === index + 1));
    assert.match((await session.call("s3_get", { bucket, key: "c.zip" })).text, /holds no document.*\nIt is binary/);
    for (const key of ["a.bin", "b.docx", "c.zip"]) await session.data("s3_delete", { bucket, key });
  });

  await t.step("a listing goes past 1,000 keys, and folds them into folders", async () => {
    await minio.curl("many/logs/[0001-1100].txt", "--parallel", "-X", "PUT", "-d", "abc");
    await minio.curl("many/readme", "-X", "PUT", "-d", "");
    assert.deepEqual((await session.data("s3_list", { bucket: "many" })).objects.map(({ key }) => key), [
      "logs/",
      "readme",
    ]);
    const page = await session.data("s3_list", { bucket: "many", prefix: "logs/", offset: 995, limit: 10 });
    assert.deepEqual([page.objects[0].key, page.objects[9].key, page.next_offset], [
      "logs/0996.txt",
      "logs/1005.txt",
      1005,
    ]);
    assert.equal((await session.data("s3_get", { bucket: "many", key: "readme" })).text, "");
  });

  await t.step("a long text comes in ranges that halve no character", async () => {
    const text = "日本語のログ\n".repeat(3_000);
    await minio.curl("media/log", "-T", machine.write("log", text));
    let whole = "";
    for (let range = "0-"; range;) {
      const result = await session.call("s3_get", { bucket, key: "log", range });
      assert.doesNotMatch(result.text, /\[Cut/);
      [whole, range] = [whole + result.data.text, result.data.next_range];
    }
    assert.equal(whole, text);
    assert.equal((await session.data("s3_get", { bucket, key: "log", range: "-8" })).text, "ログ\n");
    await session.fails("s3_get", { bucket, key: "log", range: "900000-" }, "invalid_input", /57000 bytes/);
  });

  await t.step("a large file goes up in parts, and any object comes down as it was stored", async () => {
    const bytes = randomBytes(17 * 1024 * 1024);
    await session.data("s3_put", { bucket, key: "big.mp4", path: machine.write("big", bytes) });
    assert.match(await minio.curl("media/big.mp4", "-I"), /etag: "\w+-4"/i);
    assert.match((await session.call("s3_get", { bucket, key: "big.mp4" })).text, /17 MB, video\/mp4[^]*binary/);
    await session.data("s3_get", { bucket, key: "big.mp4", output: "copy" });
    assert.ok(bytes.equals(readFileSync(machine.path("copy"))));
    const packed = gzipSync("packed ".repeat(100));
    await minio.curl("media/packed", "-T", machine.write("packed", packed), "-H", "content-encoding: gzip");
    await session.data("s3_get", { bucket, key: "packed", output: "packed.gz" });
    assert.deepEqual(readFileSync(machine.path("packed.gz")), packed);
  });

  await t.step("a source behind TLS and a base path works, and only a writable one changes, once", async () => {
    const tls = await makeCertificates(machine.path("tls"));
    await using proxy = new Proxy(minio.port, { tls, ipv6: HAS_IPV6, basePath: "/store" });
    const toml = `[s3.main]\nurl = "${minio.url}"\n[s3.far]\nurl = "${proxy.url}"\nca = "${tls.ca}"\nwrite = true`;
    const both = await machine.serve(["--config", machine.write("toolbox.toml", toml)], S3_KEYS);
    const object = { source: "far", bucket, key: "far" };
    await both.fails("s3_put", { ...object, source: "main", content: "x" }, "denied", /read-only/);
    proxy.loseReplyTo = /^PUT/;
    await both.fails("s3_put", { ...object, content: "far away" }, "unavailable", /may have been made/);
    assert.equal(proxy.requests.filter((line) => line.startsWith("PUT")).length, 1);
    assert.equal(await fetched((await both.data("s3_presign", object)).url, "--cacert", tls.ca), "far away");
    const reader = await machine.serve(["--toolsets", "s3"], minio.env);
    assert.deepEqual(await reader.toolNames(), ["s3_list", "s3_get", "s3_presign"]);
  });

  await t.step("trouble is reported with the address, and passes", () => {
    const wrongEnv = { ...minio.env, AWS_SECRET_ACCESS_KEY: "wrong-pw-3d81" };
    return tryOutages({
      machine,
      server: minio,
      toolset: "s3",
      call: ["s3_get", { bucket, key: "log" }],
      env: minio.env,
      wrongEnv,
    });
  });
});

Deno.test("a key that is taken reaches the server as itself, inside its bucket", async () => {
  const keys = fc.array(fc.constantFrom(".", "/", "\\", "%2e", "%", "?", "#", "+", " ", "\t", "é", "a"), {
    minLength: 1,
  });
  const property = fc.property(keys.map((parts) => parts.join("")), (key) => {
    const reached = () => decodeURIComponent(new URL(`http://s3${pathOf({ bucket: "b", key })}`).pathname);
    if (/(^|\/)\.\.?(\/|$)/.test(key)) assert.throws(reached, /between slashes/);
    else assert.equal(reached(), `/b/${key}`);
  });
  await fc.assert(property, { seed: 7, numRuns: 1_000 });
});
