import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { Machine } from "../../harness.ts";
import { notebook } from "./notebook.ts";

const NOTES = {
  "Boiler.md":
    "---\ntags: [home/heating]\ndate: 2024-01-10\naliases: [Furnace]\n---\n# Boiler\n\nInstalled in the loft.\n\n## Service\n\nThe engineer bled the radiators and replaced the pump.\n\n### Cost\n\n140 pounds. ^price\n\n## Warranty\n\nFive years.\n",
  "work/Languages.md": "We write the engine in C++ and the tools in C#. What's left is Go AND Rust. #dev",
  "work/Vitamins.txt": "Vitamin C with breakfast.",
  "travel/2023-05-02 Zürich.md": "A crème brûlée at the café by the lake. I bought a watch.",
  "travel/東京.md": "東京タワーの近くでラーメンを食べました。",
  "Pumps.md": "---\ncreated: 3 March 2022\n---\nThe bicycle pump was replaced. Pumping takes ages.",
};

Deno.test("recall", async (t) => {
  await using book = await notebook(NOTES);
  const { session, found } = book;

  await t.step("a whole question finds the note, and the line of its answer", async () => {
    const [best] = (await session.data("recall", { query: "When did the engineer bleed our radiator?" })).results;
    assert.deepEqual([book.short(best.path), best.title, best.line], ["Boiler.md", "Boiler", 12]);
    assert.match(best.snippet, /^The engineer bled the radiators/);
    assert.deepEqual(best.matched, ["engineer", "radiator"]);
  });

  await t.step("any text is a query", async () => {
    const answers = {
      "C++": "work/Languages.md",
      "what's": "work/Languages.md",
      "AND": undefined,
      "ラーメン": "travel/東京.md",
      "creme brulee zurich": "travel/2023-05-02 Zürich.md",
      "what did I buy": "travel/2023-05-02 Zürich.md",
      "furnace": "Boiler.md",
    };
    for (const [query, name] of Object.entries(answers)) {
      const all = await found(query);
      assert.ok(name ? all[0] === name : all.includes("work/Languages.md"), `${query}: ${all}`);
    }
    for (const query of ['"', "*", "NEAR(x y)", "zz:yy ^qq", "'; DROP TABLE terms; --", "-", "😀", "\ud800"]) {
      assert.deepEqual(await found(query), [], query);
    }
  });

  await t.step("phrases are exact, and exclusions hold", async () => {
    assert.deepEqual(await found('"replaced the pump"'), ["Boiler.md"]);
    assert.deepEqual(await found('"replacing the pumps"'), []);
    assert.deepEqual(await found("pump -bicycle"), ["Boiler.md"]);
    assert.deepEqual(await found('pump -"the loft"'), ["Pumps.md"]);
  });

  await t.step("filters narrow by tag, folder and date", async () => {
    assert.deepEqual(await found("pump", { tag: "#Home" }), ["Boiler.md"]);
    assert.deepEqual(await found("engine pump", { tag: "dev" }), ["work/Languages.md"]);
    assert.deepEqual(await found("watch pump", { folder: "Travel/" }), ["travel/2023-05-02 Zürich.md"]);
    assert.deepEqual(await found("pump", { since: "2023" }), ["Boiler.md"]);
    assert.deepEqual(await found("pump", { until: "2022-03" }), ["Pumps.md"]);
    await session.fails("recall", { query: "pump", tag: "dew" }, "not_found", /Did you mean "dev"/);
    await session.fails("recall", { query: "pump", folder: "trvel" }, "not_found", /Did you mean "travel"/);
    await session.fails("recall", { query: "pump", since: "03/04/2023" }, "invalid_input", /year first/);
  });

  await t.step("pages neither repeat nor skip", async () => {
    const pages = [await found("pump", { limit: 1 }), await found("pump", { limit: 1, offset: 1 })];
    assert.deepEqual(pages.flat().sort(), ["Boiler.md", "Pumps.md"]);
  });

  await t.step("read_note takes a path, a name, an alias or a link, and a section", async () => {
    for (
      const name of [
        `${book.folder}/Boiler.md`,
        `file://${book.folder}/Boiler.md`,
        "boiler",
        "FURNACE",
        "[[Boiler|it]]",
      ]
    ) {
      assert.equal((await session.data("read_note", { name })).text, NOTES["Boiler.md"]);
    }
    const read = async (args) => (await session.data("read_note", args)).text;
    assert.match(await read({ name: "Boiler", section: "service" }), /^## Service\n.*### Cost.*price\n$/s);
    assert.equal(await read({ name: "[[Boiler#^price]]" }), "140 pounds. ^price");
    await session.fails("read_note", { name: "Boiler", section: "Warrenty" }, "not_found", /Did you mean "Warranty"/);
    await session.fails("read_note", { name: "Boilr" }, "not_found", /Did you mean "Boiler"/);
  });

  await t.step("read_note reads nothing but notes", async () => {
    for (const name of [book.write("outside.md", "private"), "../outside.md"]) {
      await session.fails("read_note", { name }, "not_found");
    }
  });

  await t.step("note://NAME is the note, and completes its names", async () => {
    const { contents } = await session.client.readResource({ uri: "note://work%2FVitamins.txt" });
    assert.equal(contents[0].text, NOTES["work/Vitamins.txt"]);
    const request = { ref: { type: "ref/resource", uri: "note://{name}" }, argument: { name: "name", value: "vita" } };
    assert.deepEqual((await session.client.complete(request)).completion.values, ["work/Vitamins.txt"]);
  });

  await t.step("recall_history dates by front matter, then the file's name, then its time", async () => {
    book.put("log/14.02.2021.md", "The roof leaks.");
    book.put("log/20200101 late.md", "---\ndate: June 5th, 2021\n---\nThe roof is mended.");
    book.put("log/2021/03/09.md", "A quote for the roof.");
    utimesSync(book.put("log/undated.md", "Bought a house with an old roof."), 0, new Date("2019-07-01T12:00Z"));
    const dates = async (args) => (await session.data("recall_history", args)).events.map(({ date }) => date);
    assert.deepEqual(await dates({ query: "roof" }), ["2019-07-01", "2021-02-14", "2021-03-09", "2021-06-05"]);
    assert.deepEqual(await dates({ since: "2021-03-09", until: "2022" }), ["2022-03-03", "2021-06-05", "2021-03-09"]);
  });

  await t.step("the shell needs no quotes, and the listing keeps to its share", async () => {
    assert.match((await book.run(["recall", "bicycle", "pump"])).stdout, /^In \/.*\/notes\/\nPumps\.md:4 /);
    const ours =
      /^(recall|code_search|code_index|read_note|get_entity|who_works|list_decisions|find_supersedes|traverse)/;
    const tools = (await session.client.listTools()).tools.filter(({ name }) => ours.test(name));
    assert.equal(tools.length, 11);
    assert.ok(JSON.stringify(tools).length <= 6_000, `${JSON.stringify(tools).length} characters`);
  });
});

Deno.test("without notes the tools are not listed, and a missing folder is named", async () => {
  await using machine = new Machine();
  assert.ok(!(await (await machine.serve()).toolNames()).includes("recall"));
  const { code, stderr } = await machine.run(["--notes", "nowhere", "recall", "x"]);
  assert.equal(code, 1);
  assert.match(stderr, /nowhere cannot be searched: it does not exist/);
});

Deno.test("a title is one whatever the spelling of its accents and spaces", async () => {
  const headings = ["# Café orders", "# Cafe\u0301 orders", "#\u00a0Café\u00a0orders"];
  const notes = headings.map((
    heading,
    n,
  ) => [`${n}.md`, `---\ntitle: Café orders\n---\n${heading}\n\nThe café shuts.`]);
  await using book = await notebook(Object.fromEntries(notes));
  const { results } = await book.session.data("recall", { query: "cafe" });
  assert.deepEqual(results.map(({ line }) => line), [6, 6, 6]);
});
