// Search by meaning with the model that the build packs.
import assert from "node:assert/strict";
import { cpSync, globSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RUNTIME_FLAGS } from "#base/self.ts";
import { MODELS, packedFolder } from "#host/models/manifest.ts";
import { freePort, Machine, PROJECT, runProgram, until } from "../../harness.ts";
import { needingEmbeddingModel } from "../../models.ts";
import { notebook } from "../../tools/recall/notebook.ts";

const APP = join(PROJECT, "dist/app");
const MODEL = packedFolder(MODELS.embeddings, APP);
const needingModel = needingEmbeddingModel();
const AS_BY_DEFAULT = { TOOLBOX_BUILT_IN_EMBEDDINGS: "" };
/** Work at low priority gets little time while other tests run. */
const BACKGROUND_SECONDS = 300;

// No question shares a word with the note that answers it.
const NOTES = {
  "one.md": "Took our puppy to the vet for vaccinations.",
  "two.md": "The mortgage rate rises in spring, so call the bank.",
  "work/three.md": "Knead the dough and bake until golden.",
  "work/four.md": "The kitten scratched the sofa again.",
};
const DOG = "dog doctor appointment";
const GERMAN = {
  "miete.md": "Die Kündigungsfrist der Wohnung beträgt drei Monate zum Monatsende.",
  "brot.md": "Den Teig kneten und eine Stunde gehen lassen, dann im Ofen backen.",
};

Deno.test("with no config, a server answers at once and then finds notes by meaning", needingModel, async () => {
  await using book = await notebook(NOTES, "", AS_BY_DEFAULT);
  const first = await book.session.data("recall", { query: "mortgage" });
  assert.deepEqual(book.names(first.results), ["two.md"]);
  assert.match(first.notice, /^Embedded: 0 passages so far/);
  // On a laptop that is unplugged, only a command embeds.
  if (first.notice.includes("mains power")) await book.json(["recall-stats"]);
  const isDone = async () => !(await sleep(500).then(() => book.session.data("recall_stats"))).notice;
  await until(isDone, "the embedding", BACKGROUND_SECONDS);

  assert.equal((await book.found(DOG))[0], "one.md");
  assert.equal((await book.found("making bread"))[0], "work/three.md");
  assert.deepEqual(await book.found("pet ruined furniture", { folder: "work" }), ["work/four.md"]);
  assert.ok(!(await book.found(`${DOG} -puppy`)).includes("one.md"));
  assert.deepEqual(await book.found("quantum field theory"), []);
  assert.equal(book.session.log.includes("[recall]"), false, book.session.log);
});

Deno.test("in a shell, with the built-in model", needingModel, async (t) => {
  await using book = await notebook({ ...NOTES, ...GERMAN }, "", AS_BY_DEFAULT);
  const found = async (query) => book.names((await book.json(["recall", query])).results);

  await t.step("a search embeds nothing, and recall-stats embeds all that is in English", async () => {
    assert.match((await book.json(["recall", DOG])).notice, /Embedded: 0 .*toolbox recall-stats/);
    const { embedded, passages, not_english, notice } = await book.json(["recall-stats"]);
    assert.deepEqual([embedded, passages, not_english, notice], [4, 6, 2, undefined]);
    assert.equal((await found(DOG))[0], "one.md");
  });

  await t.step("a question in another language gets what keywords give", async () => {
    assert.deepEqual(await found("Wie lange ist die Kündigungsfrist?"), ["miete.md"]);
    assert.deepEqual(await found("Hund Tierarzt Termin"), []);
  });

  await t.step("a note that is not embedded yet keeps the place that its words give it", async () => {
    book.put("new.md", "The vet gave the puppy its vaccinations.");
    assert.equal((await found("vet gave puppy vaccinations"))[0], "new.md");
  });

  await t.step("a rebuilt index keeps its vectors", async () => {
    rmSync(join(book.folder, "new.md"));
    const cache = join(book.home, ".cache/toolbox/toolsets/recall");
    for (const file of globSync(join(cache, "index-*"))) rmSync(file);
    await book.json(["recall", DOG]);
    const [vectors] = globSync(join(cache, "vectors-*.db"));
    utimesSync(vectors, 1e9, 2e9);
    assert.equal((await book.json(["recall-stats"])).embedded, 4);
    assert.equal(Deno.statSync(vectors).mtime.getTime(), 2e12);
  });

  await t.step("meaning = false leaves keywords, also with [embeddings]", async () => {
    for (const more of ["", "[embeddings]"]) {
      book.config(`[recall]\nnotes = ["${book.folder}"]\nmeaning = false\n${more}`);
      assert.deepEqual(await book.json(["recall", DOG]), { results: [] });
    }
  });
});

Deno.test("a build with no hub says so, and a running server takes the model up later", needingModel, async () => {
  await using machine = new Machine();
  const app = machine.path("app");
  cpSync(APP, app, { recursive: true, filter: (path) => !/\/app\/(models|assets\/(?!onnx))/.test(path) });
  const script = `await (await import("./scripts/build/models.ts")).packEmbeddingModel(${JSON.stringify(app)})`;
  const env = { XDG_CACHE_HOME: machine.path("cache"), HF_ENDPOINT: `http://127.0.0.1:${freePort()}` };
  const options = { cwd: PROJECT, env };
  const built = await runProgram(Deno.execPath(), ["eval", "--node-modules-dir=manual", script], options);
  assert.equal(built.code, 0, built.stderr);
  assert.match(built.stdout, /no embedding model: .*127\.0\.0\.1.*toolbox models get embeddings/);

  machine.command = [Deno.execPath(), "run", "--no-config", ...RUNTIME_FLAGS, join(app, "main.js")];
  Object.assign(machine.env, AS_BY_DEFAULT);
  const path = machine.write("notes/one.md", NOTES["one.md"]);
  machine.config(`recall.notes = ["${machine.path("notes")}"]`);
  const session = await machine.serve();
  assert.deepEqual(await session.data("recall", { query: DOG }), { results: [] });
  assert.match((await session.data("recall_stats")).notice, /Keywords only.*toolbox models get embeddings/);

  await machine.json(["models", "get", "embeddings", "--from", MODEL]);
  await machine.json(["recall-stats"]);
  assert.equal((await session.data("recall", { query: DOG })).results[0].path, path);
});
