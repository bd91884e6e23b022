import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { lines, makePdf, numberedPdf, scanOf, text } from "../fixtures.ts";
import { LEFT, sharedReader } from "./reader.ts";

const reader = sharedReader(["--max-output-chars", "2000"]);

/** Follows each result's last line as an agent would, and returns the pages of all the results. */
async function readOn(path: string, first = {}) {
  const pages = [];
  for (let args = first; args;) {
    const { text, data } = await reader.session.call("extract_pdf", { path, ...first, ...args });
    assert.ok(text.length <= 2000, text);
    pages.push(...data.pages);
    const more = /\[More: call again with pages="(.+?)"(?: and offset=(\d+))?\]$/.exec(text);
    assert.equal(data.next_page, more ? parseInt(more[1]) : undefined);
    args = more && { pages: more[1], offset: Number(more[2] ?? 0) };
  }
  return pages;
}

Deno.test("a long document comes in parts that hold each page once, in order", async () => {
  const pages = await readOn(reader.save(numberedPdf(150)));
  const expected = [...Array(150).keys()].map((n) => `This is page ${n + 1} of the sample.`);
  assert.deepEqual(pages.map(({ markdown }) => markdown), expected);
});

Deno.test("a page that is longer than a result goes on at an offset", async () => {
  const all = [...Array(70).keys()].map((n) => `the ship numbered ${n + 100} came in on the tide and went out again`);
  const parts = await readOn(reader.save(makePdf([lines(all, 72, 120, { size: 7 })])));
  assert.ok(parts.length > 1);
  assert.equal(parts.map(({ markdown }) => markdown).join(""), all.join(" "));
});

Deno.test("the command line gives all the pages at once", async () => {
  const { pages, next_page } = await reader.machine.json(["extract-pdf", reader.save(numberedPdf(1200))]);
  assert.deepEqual([pages.length, next_page], [1200, undefined]);
  assert.ok(pages.every(({ markdown }, n) => markdown === `This is page ${n + 1} of the sample.`));
});

Deno.test("a query keeps the pages that have all its words, whatever their case and accents", async () => {
  const said = ["The café opens in 2012", "A CAFE for 12 guests", "Guests of the harbour", "C++ (and more)"];
  const path = reader.save(makePdf(said.map((line) => text(line, 72, 200))));
  const matching = async (query) => (await reader.session.data("extract_pdf", { path, query })).matching_pages;
  assert.deepEqual(await matching("cafe"), [1, 2]);
  assert.deepEqual(await matching("guests Café"), [2]);
  assert.deepEqual(await matching("12"), [2]);
  assert.deepEqual(await matching(`"of the harbour"`), [3]);
  assert.deepEqual(await matching(`"the of"`), []);
  assert.deepEqual(await matching("c++ ("), [4]);
  const answer = async (query) => (await reader.session.call("extract_pdf", { path, query })).text;
  assert.match(await answer(`cafes guests "of a"`), /Found nowhere: "cafes", "of a"\./);
  assert.match(await answer("cafe harbour"), /no page has them all/);
});

Deno.test("a query's matches come in parts too", async () => {
  const pdf = makePdf([...Array(40).keys()].map((n) => lines([...LEFT, n % 2 ? "Even" : "Odd"], 72, 200)));
  const pages = await readOn(reader.save(pdf), { query: "even" });
  assert.deepEqual(pages.map(({ page }) => page), [...Array(20).keys()].map((n) => 2 * n + 2));
});

Deno.test("a file that changes between calls is read afresh", async () => {
  for (const said of ["The first draft", "The final draft"]) {
    const path = reader.machine.write("draft.pdf", makePdf([text(said, 72, 200)]));
    assert.equal((await reader.session.data("extract_pdf", { path })).pages[0].markdown, said);
  }
});

Deno.test("a file that changes between two parts is read afresh, though its size is the same", async () => {
  const draft = (name) => makePdf(Array(60).fill(text(`The ${name} draft, on every page`, 72, 200)), { save: "" });
  const path = reader.machine.write("parts.pdf", draft("first"));
  const { remaining_pages } = await reader.session.data("extract_pdf", { path });
  reader.machine.write("parts.pdf", draft("final"));
  const { pages } = await reader.session.data("extract_pdf", { path, pages: remaining_pages });
  assert.equal(pages[0].markdown, "The final draft, on every page");
});

Deno.test("a password is needed for each part", async () => {
  const path = reader.save(numberedPdf(100, { save: "encrypt=aes-256,user-password=tide,owner-password=owner" }));
  const { remaining_pages } = await reader.session.data("extract_pdf", { path, password: "tide" });
  assert.ok(remaining_pages);
  await reader.session.fails("extract_pdf", { path, pages: remaining_pages }, "invalid_input", /encrypted/);
});

Deno.test("a blank page with a bevelled rule does not take OCR", async () => {
  const [page] = await reader.pages(makePdf(["20 800 550 1 re f 20 800 m 20 802 l 21 801 l 21 800 l f"]));
  assert.deepEqual([page.markdown, page.ocr], ["", false]);
});

Deno.test("a page that took OCR is not read again, even by another process", async () => {
  const path = reader.save(scanOf(numberedPdf(3)));
  const pages = await readOn(path);
  assert.deepEqual(pages.map(({ markdown }) => markdown), [1, 2, 3].map((n) => `This is page ${n} of the sample.`));
  const folder = `${reader.machine.home}/.cache/toolbox/toolsets/pdf/pages`;
  for (const name of readdirSync(folder)) {
    Deno.writeTextFileSync(
      `${folder}/${name}`,
      Deno.readTextFileSync(`${folder}/${name}`).replaceAll("sample", "cache"),
    );
  }
  const again = await reader.machine.json(["extract-pdf", path, "--pages", "2"]);
  assert.equal(again.pages[0].markdown, "This is page 2 of the cache.");
});
