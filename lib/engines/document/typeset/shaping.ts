import type { Font } from "mupdf";
import { drawOn } from "#engines/image/pixmap.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import { RIGHT_TO_LEFT } from "../direction.ts";

/** The glyphs that draw some characters together. Their places are at size 1, from the word's left end, with y up. */
export interface Cluster {
  text: string;
  glyphs: { id: number; x: number; y: number }[];
}

const FAMILY = "word-to-shape";
const SIZE = 100;

/**
 * Joins and reorders the letters of one word, as Arabic and Indic scripts need, and returns its clusters from left to
 * right. MuPDF exposes HarfBuzz only through HTML. So the word is laid out as a page, and its background gives its
 * width.
 */
export function shape(word: string, font: Font, mupdf: Mupdf): { width: number; clusters: Cluster[] } {
  mupdf.installLoadFontFunction((name) => name === FAMILY ? font : null);
  const html = `<style>@page{margin:0}body{margin:0;white-space:pre;font-family:${FAMILY}}</style>` +
    `<body><span style="background-color:red">${word}</span>`;
  const clusters: Cluster[] = [];
  let [left, right, baseline] = [Infinity, 0, 0];
  const showGlyph = (_font: Font, [, , , , x, y]: number[], id: number, code: number): void => {
    if (clusters.length === 0 || (id >= 0 && code >= 0)) clusters.push({ text: "", glyphs: [] });
    if (code >= 0) clusters.at(-1)!.text += String.fromCodePoint(code);
    if (id >= 0) clusters.at(-1)!.glyphs.push({ id, x, y });
  };
  const device = new mupdf.Device({
    fillText: (text) => borrow(text, () => text.walk({ showGlyph })),
    fillPath(path) {
      const corner = (x: number, y: number): void => {
        [left, right] = [Math.min(left, x), Math.max(right, x)];
        baseline = Math.max(baseline, y - 0.2 * SIZE);
      };
      borrow(path, () => path.walk({ moveTo: corner, lineTo: corner }));
    },
  });
  borrow(mupdf.Document.openDocument(new TextEncoder().encode(html), "text/html"), (document) => {
    document.layout((word.length + 2) * 4 * SIZE, 4 * SIZE, SIZE);
    borrow(document.loadPage(0), (page) => drawOn(device, () => page.run(device, mupdf.Matrix.identity)));
  });
  for (const glyph of clusters.flatMap(({ glyphs }) => glyphs)) {
    [glyph.x, glyph.y] = [(glyph.x - left) / SIZE, (baseline - glyph.y) / SIZE];
  }
  const drawn = clusters.filter(({ glyphs }) => glyphs.length > 0);
  const width = Math.max(right - left, 0) / SIZE;
  if (RIGHT_TO_LEFT.test(word) || drawn.length === 0) {
    return {
      width,
      clusters: drawn.length > 1 && drawn[0].glyphs[0].x > drawn.at(-1)!.glyphs[0].x ? drawn.reverse() : drawn,
    };
  }
  // A vowel may be drawn before the letter that it follows, so only the whole word says what was written.
  return { width, clusters: [{ text: word, glyphs: drawn.flatMap(({ glyphs }) => glyphs) }] };
}
