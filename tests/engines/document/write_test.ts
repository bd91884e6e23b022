import assert from "node:assert/strict";
import * as fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { marked } from "marked";
import { gridOf } from "#engines/document/table_grid.ts";
import { writeDocx } from "#engines/document/write/docx/write.ts";
import { writeHtml } from "#engines/document/write/html.ts";
import { toMarkdown, writeMarkdown } from "#engines/document/write/markdown.ts";
import { writeCsv } from "#engines/document/write/sheets/csv.ts";
import { sheetsOf } from "#engines/document/write/sheets/tables.ts";
import { writePptx } from "#engines/document/write/slides/write.ts";
import { writeText } from "#engines/document/write/text.ts";
import { encodePng } from "#engines/image/pixmap.ts";

const paragraph = (...runs) => ({ kind: "paragraph", runs: runs.map((run) => run.length ? { text: run } : run) });
const cell = (text, spans = {}) => ({ blocks: [paragraph(text)], ...spans });
const table = (rows, more = {}) => ({ kind: "table", headerRows: 1, rows, ...more });
const documentOf = (blocks) => ({ sections: [{ kind: "flow", number: 1, blocks, hidden: [] }], warnings: [] });

const LOGO = await encodePng({ width: 8, height: 4, channels: 1, data: new Uint8Array(32) });

/** Each kind of block and run, and no boxes. */
const SAMPLE = documentOf([
  { kind: "header", blocks: [paragraph("Harbour Ltd")] },
  { kind: "heading", level: 2, marker: "2.1", anchors: ["fees"], runs: [{ text: "Fees", bold: true }] },
  paragraph("Pay in ", { text: "thirty ", struck: true }, { text: "sixty", inserted: true }, " days", {
    text: "1",
    footnote: "1",
  }),
  { kind: "comment", author: "Legal", quote: "sixty", text: "Too long" },
  paragraph("CO", { text: "2", script: "sub" }, " per m", { text: "3", script: "super" }, " is ", {
    text: "a/b",
    latex: "\\frac{a}{b}",
  }),
  { kind: "list_item", marker: "(a)", ordered: true, depth: 0, runs: [{ text: "Rates", link: "https://x.test/a" }] },
  { kind: "list_item", marker: "•", ordered: false, depth: 1, runs: [{ text: "berth()", code: true }] },
  { kind: "quote", blocks: [paragraph("Outer"), { kind: "text_box", blocks: [paragraph("Boxed")] }] },
  table([[cell("Item"), cell("Price")], [cell("Rope|line\nblue"), cell("1,200.50")]], { range: "A1:B2" }),
  table([[cell("Merged", { colspan: 2 })], [{ blocks: [paragraph({ text: "old", struck: true })] }, cell("new")]]),
  { kind: "figure", picture: { alt: "Logo", bytes: LOGO } },
  { kind: "figure", picture: { alt: "Sales" }, data: table([[cell("Quarter")], [cell("417")]]) },
  { kind: "formula", text: "E=mc2", latex: "E=mc^2" },
  { kind: "footnote", id: "1", blocks: [paragraph("Calendar days")] },
  { kind: "speaker_notes", blocks: [paragraph("Pause here")] },
]);
const WORDS = "Harbour Fees thirty sixty Legal Rates berth Outer Boxed Rope Merged Logo Sales 417 E=mc2 Calendar Pause";

function assertHasWords(text) {
  assert.deepEqual(WORDS.split(" ").filter((word) => !text.includes(word)), []);
}

function partsOf(file) {
  return Object.fromEntries(Object.entries(unzipSync(file)).map(([name, bytes]) => [name, strFromU8(bytes)]));
}

Deno.test("Markdown keeps each kind of block and run", () => {
  assert.deepEqual(writeMarkdown(SAMPLE).trimEnd().split("\n\n"), [
    "Header: Harbour Ltd",
    "## 2.1 Fees",
    "Pay in ~~thirty~~ <ins>sixty</ins> days[^1]",
    `[Comment by Legal on "sixty": Too long]`,
    "CO₂ per m³ is $\\frac{a}{b}$",
    "(a) [Rates](https://x.test/a)\n    - `berth()`",
    "> Outer\n>\n> Boxed",
    "<!-- cells A1:B2 -->\n| Item | Price |\n|---|---|\n| Rope\\|line<br>blue | 1,200.50 |",
    `<table>\n<tr><th colspan="2">Merged</th></tr>\n<tr><td><del>old</del></td><td>new</td></tr>\n</table>`,
    "[Image: Logo]",
    "[Chart: Sales]",
    "| Quarter |\n|---|\n| 417 |",
    "$$E=mc^2$$",
    "[^1]: Calendar days",
    "Speaker notes: Pause here",
  ]);
});

Deno.test("text that looks like a mark stays text in Markdown", () => {
  const text = paragraph("~~a~~ <ins>b</ins> [c](d) ![e](f)\n# g", { text: "h", link: " JavaScript:alert(1)" });
  assert.doesNotMatch(marked.parse(toMarkdown([text])), /<(del|ins|a|img|h1)\b/);
});

Deno.test("plain text and CSV tell struck text from the rest", () => {
  const text = writeText(SAMPLE);
  assertHasWords(text);
  assert.match(text, /Pay in \[-thirty-\] \{\+sixty\+\} days\[1\]/);
  const files = sheetsOf(SAMPLE).sheets.map(writeCsv);
  assert.deepEqual(files, [`Item,Price\n"Rope|line\nblue",1200.50\n`, "Merged,\n[-old-],new\n", "Quarter\n417\n"]);
});

Deno.test("HTML is written from a document with no boxes", async () => {
  const html = await writeHtml(SAMPLE);
  assertHasWords(html);
  assert.match(html, /<del>thirty <\/del><ins>sixty<\/ins>/);
  assert.match(html, /<img alt="Logo" width="8" src="data:image\/png/);
});

Deno.test("a Word file is written from a document with no boxes", async () => {
  const parts = partsOf(await writeDocx(SAMPLE));
  assertHasWords(Object.values(parts).join());
  assert.match(parts["word/footnotes.xml"], /Calendar days/);
  assert.match(parts["word/document.xml"], /<w:strike\/>.*<w:footnoteReference w:id="1"\/>.*<w:drawing>/s);
});

Deno.test("slides are written from a document with no boxes, and a long table goes on over several", async () => {
  const parts = partsOf(await writePptx(SAMPLE));
  assertHasWords(Object.values(parts).join());
  const rows = Array.from({ length: 60 }, (_, index) => [cell(`Row${index}`)]);
  const long = partsOf(await writePptx(documentOf([table(rows)])));
  const slides = Object.keys(long).filter((name) => /^ppt\/slides\/slide\d+\.xml$/.test(name));
  assert.ok(slides.length > 1);
  assert.equal(slides.flatMap((name) => long[name].match(/Row\d+/g)).length, 60);
});

Deno.test("a cell starts after those that reach down into its row", () => {
  const { rows, columns } = gridOf(table([[cell("a", { rowspan: 2, colspan: 2 }), cell("b")], [cell("c")]]));
  assert.deepEqual([rows.map((row) => row.map(({ column }) => column)), columns], [[[0, 2], [2]], 3]);
});

Deno.test("no two cells of a grid start in one place", async () => {
  const spans = fc.record({ rowspan: fc.integer({ min: 1, max: 4 }), colspan: fc.integer({ min: 1, max: 4 }) });
  await fc.assert(
    fc.property(fc.array(fc.array(spans)), (rows) => {
      const cells = gridOf({ rows }).rows.flat();
      return new Set(cells.map(({ row, column }) => `${row} ${column}`)).size === cells.length;
    }),
    { seed: 5 },
  );
});
