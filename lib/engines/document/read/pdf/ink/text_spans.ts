// Reads the glyphs of MuPDF's text objects straight from its memory. `Text.walk` calls out of wasm for each glyph,
// which costs half as much again as parsing the page. A test compares the two, in case an upgrade moves a field.
import type { Text } from "mupdf";
import { mupdfMemory } from "#engines/mupdf.ts";

/** Where the fields of MuPDF's `fz_text`, `fz_text_span` and `fz_text_item` are, in words of four bytes. */
const TEXT = { head: 1 };
const SPAN = { font: 0, matrix: 1, flags: 7, length: 8, items: 10, next: 11 };
const ITEM = { x: 0, y: 1, id: 3, unicode: 4, size: 6 };
const VERTICAL_FLAG = 1;

/** Glyphs in one font, size and direction. */
export interface TextSpan {
  /** The address of the font, which `new Font` takes. */
  font: number;
  /** From a glyph's own space to the text's, without the move to its origin. */
  matrix: [number, number, number, number];
  vertical: boolean;
  forEachGlyph(visit: (x: number, y: number, id: number, unicode: number) => void): void;
}

// The views are looked up each time, since they are replaced whenever the memory grows.
const integerAt = (word: number): number => mupdfMemory.HEAP32[word];
const floatAt = (word: number): number => mupdfMemory.HEAPF32[word];
const targetOf = (word: number): number => integerAt(word) >>> 2;

/** The spans of a text object. They can be read until it is destroyed. */
export function spansOf(text: Text): TextSpan[] {
  const spans: TextSpan[] = [];
  for (let span = targetOf((text.pointer >>> 2) + TEXT.head); span !== 0; span = targetOf(span + SPAN.next)) {
    spans.push(spanAt(span));
  }
  return spans;
}

function spanAt(span: number): TextSpan {
  const matrix = span + SPAN.matrix;
  return {
    font: integerAt(span + SPAN.font),
    matrix: [floatAt(matrix), floatAt(matrix + 1), floatAt(matrix + 2), floatAt(matrix + 3)],
    vertical: (integerAt(span + SPAN.flags) & VERTICAL_FLAG) !== 0,
    forEachGlyph(visit) {
      const first = targetOf(span + SPAN.items);
      const end = first + integerAt(span + SPAN.length) * ITEM.size;
      for (let item = first; item < end; item += ITEM.size) {
        visit(
          floatAt(item + ITEM.x),
          floatAt(item + ITEM.y),
          integerAt(item + ITEM.id),
          integerAt(item + ITEM.unicode),
        );
      }
    },
  };
}
