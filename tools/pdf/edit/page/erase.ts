import type { PDFDocument, Quad, Rect } from "mupdf";
import { withPage } from "#engines/pdf/objects.ts";

// The arguments of applyRedactions: black boxes, and the methods for images, drawings and text.
const METHODS = {
  text: [false, 0, 0, 0],
  "invisible text": [false, 0, 0, 2],
  "pixels and drawings": [true, 2, 1, 1],
} satisfies Record<string, [boolean, number, number, number]>;

/** Larger than any page may be. */
export const EVERYWHERE: Rect = [-20_000, -20_000, 20_000, 20_000];

/** Takes one kind of thing out of areas of a page's content. Where pixels go, a black box is left. */
export function erase(document: PDFDocument, index: number, what: keyof typeof METHODS, areas: Quad[]): void {
  const object = document.findPage(index);
  // MuPDF would also drop the links there, and carry out redactions that somebody has only proposed.
  const annotations = object.get("Annots");
  object.delete("Annots");
  withPage(document, index, (page) => {
    page.getAnnotations();
    page.createAnnotation("Redact").setQuadPoints(areas);
    page.applyRedactions(...METHODS[what] as [boolean, number, number, number]);
  });
  if (annotations.isNull()) object.delete("Annots");
  else object.put("Annots", annotations);
}

/** A rectangle as its four corners. */
export function quadOf([left, top, right, bottom]: Rect): Quad {
  return [left, top, right, top, left, bottom, right, bottom];
}
