import assert from "node:assert/strict";
import { spansOf } from "#engines/document/read/pdf/ink/text_spans.ts";
import { loadMupdf } from "#engines/mupdf.ts";

const mupdf = await loadMupdf();

Deno.test("the glyphs read from MuPDF's memory are those that its own walk gives", () => {
  const text = new mupdf.Text();
  text.showString(new mupdf.Font("Helvetica"), [10, 1, 2, 11, 72, 700], "Tides é");
  text.showString(new mupdf.Font("Courier"), [0, 8, -8, 0, 30.5, 40.25], "downwards", 1);
  text.showGlyph(new mupdf.Font("Times-Roman"), [9, 0, 0, 9, 5, 6], -1, 0x1f30a);
  const walked = [];
  text.walk({
    showGlyph: (font, matrix, id, unicode, mode) => walked.push([font.pointer, ...matrix, id, unicode, mode === 1]),
  });
  const read = [];
  for (const { font, matrix, vertical, forEachGlyph } of spansOf(text)) {
    forEachGlyph((x, y, id, unicode) => read.push([font, ...matrix, x, y, id, unicode, vertical]));
  }
  assert.equal(walked.length, 17);
  assert.deepEqual(read, walked);
});
