// The faults that a real Ollama on a CPU cannot be made to show.
import assert from "node:assert/strict";
import { globSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../harness.ts";
import { startQdrant } from "../../servers/qdrant.ts";
import { notebook } from "../../tools/recall/notebook.ts";

const PARAGRAPH = "The committee went through the accounts line by line before it voted. ".repeat(20);
const notes = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.md`, `# Minutes n${n}x\n\n${PARAGRAPH}`]));
const refuse = (status, error) => Response.json({ error }, { status });

/** An Ollama whose `fault` may answer in its place, and notes that use it. */
async function withFaults(count, fault, config = "") {
  const seen = { requests: [], embedded: [], mostAtOnce: 0, digest: "first" };
  let atOnce = 0;
  // A test that fails while it holds a request must still be able to stop the server.
  const stopped = Promise.withResolvers();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "GET") {
      return Response.json({ models: [{ name: "nomic-embed-text:latest", digest: seen.digest }] });
    }
    const body = await request.json();
    seen.requests.push(body);
    seen.mostAtOnce = Math.max(seen.mostAtOnce, ++atOnce);
    const refusal = await Promise.race([fault(body, atOnce), stopped.promise]);
    atOnce--;
    if (refusal) return refusal;
    seen.embedded.push(...body.input.filter((text) => text.startsWith("search_document: ")));
    return Response.json({ embeddings: body.input.map((text) => [1, text.length % 7, 2]) });
  });
  const book = await notebook(notes(count), `[embeddings]\n${config}`, {
    OLLAMA_URL: `http://127.0.0.1:${server.addr.port}`,
  });
  const stop = book[Symbol.asyncDispose].bind(book);
  return Object.assign(book, {
    seen,
    [Symbol.asyncDispose]: () => stop().then(stopped.resolve).then(() => server.shutdown()),
  });
}

Deno.test("batches of 50 go at most five at once, with prefixes, and nothing is embedded twice", async () => {
  let refusals = 2;
  await using book = await withFaults(
    1_000,
    () => refusals-- > 0 ? refuse(503, "server busy, please try again") : sleep(150),
  );
  const { seen } = book;
  await Promise.all([book.json(["recall-stats"]), book.json(["recall-stats"])]);
  assert.deepEqual([seen.embedded.length, seen.mostAtOnce], [1_000, 5]);
  assert.ok(seen.requests.every(({ input }) => input.length === 50));

  renameSync(join(book.folder, "1.md"), join(book.folder, "moved.md"));
  for (const text of ["Another branch", notes(3)["2.md"]]) {
    book.put("2.md", text);
    await book.json(["recall-stats"]);
  }
  for (const file of globSync(join(book.home, ".cache/toolbox/toolsets/recall/index-*"))) rmSync(file);
  await book.found("accounts");
  assert.equal(seen.embedded.length, 1_001);
  assert.deepEqual(seen.requests.at(-1).input, ["search_query: accounts"]);
});

Deno.test("new weights under the same name get vectors of their own", async () => {
  await using book = await withFaults(3, () => {});
  for (const [digest, total] of [["first", 3], ["second", 6], ["first", 6]]) {
    book.seen.digest = digest;
    await book.found("accounts");
    assert.equal(book.seen.embedded.length, total);
  }
});

Deno.test("the vectors of a model, and an index, are removed once they have long been out of use", async () => {
  await using qdrant = startQdrant();
  for (const config of ["", `qdrant = { url = "${qdrant.url}", token = "${qdrant.token}" }`]) {
    await using book = await withFaults(3, () => {}, config);
    const cached = (name) => globSync(join(book.home, ".cache/toolbox/toolsets/recall", name));
    await book.found("accounts");
    const outdated = [...cached("vectors-*"), book.write(cached("index-*.db")[0].replace("index-", "index-old"), "")];
    for (const file of outdated) utimesSync(file, 0, 0);
    book.seen.digest = "second";
    assert.equal((await book.json(["recall-stats"])).embedded, 3);
    assert.deepEqual(cached("*").filter((file) => outdated.includes(file)), []);
    assert.equal(cached("index-*.db").length, 1);
    if (config) await assert.rejects(qdrant.count());
  }
});

Deno.test("NaN moves the model to the CPU for good, and a passage that fails there too is singled out", async () => {
  await using book = await withFaults(60, ({ input, options }) => {
    const overflows = input.some((text) => text.length > 1_000 && options?.num_gpu !== 0 || text.includes("n17x"));
    return overflows && refuse(500, "failed to encode response: json: unsupported value: NaN");
  });
  const { embedded, passages, notice } = await book.json(["recall-stats"]);
  assert.deepEqual([embedded, passages], [59, 60]);
  assert.match(notice, /fails on 1/);
  const before = book.seen.requests.length;
  book.put("new.md", PARAGRAPH);
  assert.equal((await book.session.data("recall_stats")).embedded, 60);
  assert.equal(book.seen.requests.length, before + 1);
  assert.deepEqual(book.seen.requests.map(({ options }) => options?.num_gpu), [undefined, ...Array(before).fill(0)]);
});

Deno.test("a search answers while embedding goes on, and work that was cut off continues", async () => {
  const held = Promise.withResolvers();
  let batches = 0;
  await using book = await withFaults(
    150,
    ({ input }) => input.length > 1 && [2, 3].includes(++batches) && held.promise.then(() => refuse(500, "too late")),
  );
  assert.match(
    (await book.session.call("recall", { query: "n7x" })).text,
    /^In \S+\n7\.md.*Embedded: 50 of 150 passages/s,
  );
  await book.session.client.close();
  held.resolve();
  const next = await book.serve();
  await until(async () => (await next.data("recall_stats")).embedded === 150, "the rest");
  assert.equal(book.seen.embedded.length, 150);
});

Deno.test("a server embeds the newest notes first, and finishes with no further call", async () => {
  // The first batch outlasts the search's wait, so the rest is left to the background.
  const searchEnded = Promise.withResolvers();
  await using book = await withFaults(120, ({ input }) => input.length > 1 && searchEnded.promise);
  for (let n = 0; n < 120; n++) utimesSync(join(book.folder, `${n}.md`), 1e9, 1e9 + n * 86_400);
  const { notice } = await book.session.data("recall", { query: "accounts" });
  assert.match(notice, /^Embedded: 0/);
  searchEnded.resolve();
  const { embedded } = book.seen;
  if (notice.includes("mains power")) await book.json(["recall-stats"]);
  await until(() => embedded.length === 120, "the rest", 180);
  assert.deepEqual([embedded[0], embedded[49]].map((text) => /n\d+x/.exec(text)[0]), ["n119x", "n70x"]);
});
