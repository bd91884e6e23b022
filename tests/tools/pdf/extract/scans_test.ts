import assert from "node:assert/strict";
import { loadMupdf } from "#engines/mupdf.ts";
import { lines, makePdf, scanOf, table, text } from "../fixtures.ts";
import { CARGO, CARGO_MARKDOWN, LEFT, RIGHT, sharedReader } from "./reader.ts";

const mupdf = await loadMupdf();
const reader = sharedReader();
const report = (style = {}) =>
  text("Harbour report", 72, 150, { size: 22, font: "bold", ...style }) +
  lines(LEFT, 72, 190, { size: 10, ...style }) + lines(RIGHT, 300, 190, { size: 10, ...style });
const TEXT_MARKDOWN = `# Harbour report\n\n${LEFT.join(" ")}\n\n${RIGHT.join(" ")}`;
const REPORT = makePdf([report() + text("Cargo landed", 72, 290, { size: 10, font: "bold" }) + table(CARGO, 72, 305)]);
const MARKDOWN = `${TEXT_MARKDOWN}\n\n### Cargo landed\n\n${CARGO_MARKDOWN}`;

/** A drawing over a picture of the first page of a PDF. */
function overScan(pdf: Uint8Array, drawing: string) {
  const pixels = mupdf.Document.openDocument(pdf).loadPage(0).toPixmap([3, 0, 0, 3, 0, 0], mupdf.ColorSpace.DeviceGray);
  return makePdf([`q 595 0 0 842 0 0 cm /Scan Do Q ${drawing}`], {
    edit: (document) =>
      document.findPage(0).get("Resources").put("XObject", { Scan: document.addImage(new mupdf.Image(pixels)) }),
  });
}

for (const degrees of [2.5, 90, 178]) {
  Deno.test(`a scan that is turned by ${degrees} degrees has the original's headings, columns and table`, async () => {
    const [page] = await reader.pages(scanOf(REPORT, { degrees }));
    assert.equal(page.ocr, true);
    assert.equal(page.markdown, MARKDOWN);
    if (degrees !== 90) return;
    const expected = [842 - 393, 72, 842 - 305, 402];
    page.blocks.at(-1).box.forEach((edge, side) => assert.ok(Math.abs(edge - expected[side]) < 4, `${edge}`));
  });
}

Deno.test("OCR is decided page by page, and a scan with a stamp of real text is still a scan", async () => {
  const mixed = mupdf.Document.openDocument(makePdf([lines(LEFT, 72, 200)]));
  const stamp = `Filed with the clerk of the harbour court, and entered in the public register of the same court, ` +
    "as the first exhibit in the matter of the quay";
  mixed.graftPage(1, mupdf.Document.openDocument(overScan(makePdf([report()]), text(stamp, 30, 20, { size: 7 }))), 0);
  const pdf = mixed.saveToBuffer("compress").asUint8Array().slice();
  const pages = await reader.pages(pdf);
  assert.deepEqual(pages.map(({ ocr }) => ocr), [false, true]);
  assert.ok(pages[1].markdown.endsWith(TEXT_MARKDOWN), pages[1].markdown);
  assert.deepEqual((await reader.session.data("pdf_status", { path: reader.save(pdf) })).scanned_pages, [2]);
  assert.match((await reader.extract(pdf, { ocr: "never" })).text, /This page is a picture, and OCR is off/);
});

Deno.test("a scan's own OCR layer is used, and is not hidden text", async () => {
  const [page] = await reader.pages(overScan(makePdf([report()]), report({ mode: 3 })));
  assert.deepEqual([page.ocr, page.hidden, page.markdown], [false, [], TEXT_MARKDOWN]);
});

Deno.test("a font that maps its letters wrongly is read from the pixels", async () => {
  const shifted = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7a> <0024> " +
    "endbfrange endcmap";
  const pdf = makePdf([report()], {
    edit: (document) =>
      document.findPage(0).get("Resources", "Font", "regular").put("ToUnicode", document.addStream(shifted, {})),
  });
  assert.match((await reader.extract(pdf, { ocr: "never" })).text, /may be garbled[^]*Wkh kduerxu/);
  assert.equal(await reader.markdown(pdf), TEXT_MARKDOWN);
});

Deno.test("codes that look like noise are kept as the file spells them", async () => {
  const codes = [...Array(12).keys()].map((n) => `KX${n + 2}TR-BN${n + 3}HD`);
  const [page] = await reader.pages(makePdf([lines(codes, 72, 200)]));
  assert.deepEqual([page.ocr, page.markdown.split(/\s+/)], [false, codes]);
});
