import assert from "node:assert/strict";
import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { needingOllama, startOllama } from "../../servers/ollama.ts";
import { startQdrant } from "../../servers/qdrant.ts";
import { notebook } from "../../tools/recall/notebook.ts";

// No question shares a word with the note that answers it.
const NOTES = {
  "one.md": "Took our puppy to the vet for vaccinations.",
  "two.md": "The mortgage rate rises in spring, so call the bank.",
  "work/three.md": "Knead the dough and bake until golden.",
  "work/four.md": "The kitten scratched the sofa again.",
};
const DOG = "dog doctor appointment";

Deno.test("search by meaning, with real Ollama", needingOllama("minilm"), async (t) => {
  await using ollama = await startOllama();
  // More threads than free cores make the runner spin.
  await ollama.create("small", "FROM minilm\nPARAMETER num_thread 1");
  const env = { OLLAMA_URL: ollama.url };

  await t.step("vectors in SQLite find notes and code that share no word with the question", async () => {
    await using book = await notebook(NOTES, '[embeddings]\nmodel = "small"', env);
    assert.equal((await book.json(["recall-stats"])).embedded, 4);
    assert.equal((await book.found(DOG))[0], "one.md");
    assert.equal((await book.found("making bread"))[0], "work/three.md");
    assert.equal((await book.found(DOG, { folder: "work" }))[0], "work/four.md");
    assert.ok(!(await book.found(`${DOG} -puppy`)).includes("one.md"));

    rmSync(join(book.folder, "one.md"));
    assert.ok(!(await book.found(DOG)).includes("one.md"));
    const [file] = globSync(join(book.home, ".cache/toolbox/toolsets/recall/vectors-*.db"));
    const database = new DatabaseSync(file);
    assert.equal(database.prepare("SELECT count(*) AS n FROM vectors").get().n, 3);
    database.close();

    book.write("src/a.py", "def shrink(photo):\n    return photo.resize(width // 2, height // 2)\n");
    book.write("src/b.py", "def charge(card, amount):\n    return bank.debit(card, amount)\n");
    assert.equal((await book.session.data("code_index", { path: "src" })).embedded, 2);
    const { results } = await book.session.data("code_search", { query: "take payment", path: "src" });
    assert.equal(results[0].symbol, "charge");
  });

  await t.step("Qdrant holds them when configured, and may be down or emptied", async () => {
    await using qdrant = startQdrant();
    const config = `[embeddings]\nmodel = "small"\nqdrant = { url = "${qdrant.url}", token = "${qdrant.token}" }`;
    await using book = await notebook(NOTES, config, env);
    await book.json(["recall-stats"]);
    assert.equal(await qdrant.count(), 4);
    assert.equal((await book.found(DOG))[0], "one.md");
    assert.equal((await book.found(DOG, { folder: "work" }))[0], "work/four.md");
    rmSync(join(book.folder, "work/three.md"));
    await book.found(DOG);
    assert.equal(await qdrant.count(), 3);

    qdrant.isDown = true;
    assert.match((await book.session.call("recall", { query: "mortgage" })).text, /two\.md.*Keywords only.*Qdrant/s);
    qdrant.isDown = false;
    await qdrant.drop();
    await book.json(["recall-stats"]);
    assert.equal((await book.found(DOG))[0], "one.md");
  });

  await t.step("a model that is not there leaves keywords, and the doctor says how to get it", async () => {
    await using book = await notebook(NOTES, "[embeddings]", env);
    assert.match(
      (await book.session.call("recall", { query: "mortgage" })).text,
      /two\.md.*ollama pull nomic-embed-text/s,
    );
    assert.match((await book.run(["--toolsets", "recall", "doctor"])).stdout, /ollama pull nomic-embed-text/);
  });
});

Deno.test("with Ollama down, keywords answer and say so", async () => {
  await using book = await notebook(NOTES, "[embeddings]");
  for (const tool of ["recall", "code_search"]) {
    assert.match((await book.session.call(tool, { query: "mortgage" })).text, /two\.md.*Keywords only.*ollama serve/s);
  }
});
