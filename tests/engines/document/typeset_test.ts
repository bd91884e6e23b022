import assert from "node:assert/strict";
import { Draft } from "#engines/document/typeset/draft.ts";
import { loadMupdf } from "#engines/mupdf.ts";
import { Machine } from "../../harness.ts";
import { png } from "../../tools/pdf/convert/images.ts";
import { bookmarksOf, JUDGED, listed, pagesOf, sizesOf, wordsOf } from "../../tools/pdf/convert/judges.ts";

const text = (words, kind = "paragraph") => ({ kind, runs: [{ text: words }] });
const holding = (kind, words) => ({ kind, blocks: [text(words)] });
const table = (...rows) => ({
  kind: "table",
  headerRows: 1,
  rows: rows.map((row) => row.map((words) => ({ blocks: [text(words)] }))),
});

const BLOCKS = [
  holding("header", "Top"),
  holding("footer", "Bottom"),
  { ...text("Terms", "heading"), level: 1, marker: "2." },
  {
    kind: "paragraph",
    runs: [{ text: "Old ", struck: true }, { text: "new", inserted: true }, { text: "1", footnote: "1" }],
  },
  { ...text("Outer", "list_item"), marker: "a)", ordered: true, depth: 0 },
  { ...text("Inner", "list_item"), marker: "•", ordered: false, depth: 1 },
  text("run();", "code"),
  holding("quote", "Quoted"),
  holding("text_box", "Boxed"),
  table(["Item", "Price"], ["Tea", "5"], ["Rope", "1,200"]),
  { kind: "figure", picture: { bytes: png() } },
  text("Caption", "caption"),
  { kind: "figure", picture: { alt: "Missing" } },
  { kind: "figure", picture: {}, text: "Sales", data: table(["Month", "Sum"], ["May", "31"]) },
  { kind: "formula", text: "x^2", latex: "x^{2}" },
  { kind: "comment", text: "Why?", author: "Li" },
  holding("speaker_notes", "Spoken"),
  { ...holding("footnote", "Noted"), id: "1" },
];

Deno.test("a document with no styles is typeset with every kind of block", JUDGED, async () => {
  await using machine = new Machine();
  using draft = new Draft(await loadMupdf(), { fontFolders: [] });
  const sections = [
    { kind: "flow", number: 1, blocks: BLOCKS, hidden: [] },
    { kind: "slide", number: 2, blocks: [text("Slide")], hidden: [] },
    { kind: "sheet", number: 3, name: "Secret", blocks: [text("Hidden")], hidden: [], isHidden: true },
  ];
  const path = machine.write("plain.pdf", draft.write(await draft.typeset({ sections, warnings: [] }, "plain")));
  const expected = "Top 2. Terms Old new 1 a) Outer • Inner run(); Quoted Boxed Item Price Tea 5 Rope 1,200 Caption " +
    "[Missing] Sales Month Sum May 31 x^2 Comment by Li: Why? Spoken 1. Noted Bottom";
  assert.equal((await pagesOf(path))[0].replace(/\s/g, ""), expected.replace(/\s/g, ""));
  assert.deepEqual([await sizesOf(path), await bookmarksOf(path)], [["595x842", "842x595"], ["2. Terms 1"]]);
  assert.equal((await listed("pdfimages", "-list", path)).length, 1);
  const at = Object.fromEntries((await wordsOf(path)).map((word) => [word.text, word]));
  assert.ok(at.Inner.left > at.Outer.left && Math.abs(at["5"].right - at["1,200"].right) < 1);
});
