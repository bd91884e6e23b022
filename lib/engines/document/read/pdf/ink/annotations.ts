import type { Device, Matrix, PDFAnnotation, PDFPage } from "mupdf";
import { type Box, boxOf, height, width } from "#base/box.ts";

/** A note or a mark that a reviewer has added to a page. Its boxes are on the page as a viewer shows it. */
export interface Markup {
  type: string;
  text: string;
  author: string;
  box: Box;
  /** The parts of lines that it marks, or the area that it frames. A note that is only pinned to the page has none. */
  spans: Box[];
}

/** Where annotations are painted. */
export interface Painting {
  device: Device;
  matrix: Matrix;
  /** Is told whether the next annotation is a reviewer's mark, and no content of the page. */
  beforeEach?(isMarkup: boolean): void;
}

/** The annotation flags Hidden and NoView. */
export const UNSEEN = 2 | 32;

/** Marks on text, which say something even with no note. */
const TEXT_MARKS = ["Highlight", "Underline", "Squiggly", "StrikeOut"];
/** These count when they have a note. Typed text ("FreeText") is read as part of the page. */
const NOTES = ["Text", "Caret", "Ink", "Line", "Square", "Circle", "Polygon", "PolyLine", "Stamp", "FileAttachment"];
/** These are drawn around words. */
const FRAMES = ["Square", "Circle"];
/** These may hold a table or a form of their own. The lines of any other type are a reviewer's pen strokes. */
const CONTENT = ["Stamp", "FreeText", "Watermark"];
/** A viewer shows these as icons, of at most this many points. */
const PINNED = ["Text", "FileAttachment"];
const LARGEST_ICON = 32;

/** The notes and marks that a viewer lists for a page. A reply has the place of the note that it answers. */
export function markupOf(page: PDFPage): Markup[] {
  return withAnnotations(page, (annotations) => {
    const byNumber = new Map(annotations.map((annotation) => [annotation.getObject().asIndirect(), annotation]));
    return annotations.flatMap((annotation): Markup[] => {
      const type = annotation.getType();
      if (annotation.getFlags() & UNSEEN || ![...TEXT_MARKS, ...NOTES].includes(type)) return [];
      const text = noteOf(annotation);
      if (!text && !TEXT_MARKS.includes(type)) return [];
      const answered = annotation.getObject().get("IRT").asIndirect();
      const placed = answered && !annotation.hasQuadPoints() && byNumber.get(answered) || annotation;
      const author = annotation.getObject().get("T").asString();
      return [{ type, text, author, box: boxOf(placed.getBounds()), spans: spansOf(placed) }];
    });
  });
}

/** Paints a page's annotations, except the icons of pinned notes, which do not hide the words that they lie on. */
export function paintAnnotations(page: PDFPage, { device, matrix, beforeEach }: Painting): void {
  withAnnotations(page, (annotations) => {
    for (const annotation of annotations) {
      if (isIcon(annotation)) continue;
      beforeEach?.(!CONTENT.includes(annotation.getType()));
      annotation.run(device, matrix);
    }
  });
}

function isIcon(annotation: PDFAnnotation): boolean {
  const box = boxOf(annotation.getBounds());
  return PINNED.includes(annotation.getType()) && Math.max(width(box), height(box)) <= LARGEST_ICON;
}

/** Runs work on a page's annotations, and frees them. */
function withAnnotations<Result>(page: PDFPage, work: (annotations: PDFAnnotation[]) => Result): Result {
  const annotations = page.getAnnotations();
  try {
    return work(annotations);
  } finally {
    for (const annotation of annotations) annotation.destroy();
    page._annots = null;
  }
}

/** Some editors keep a note only as rich text, which is XHTML. */
function noteOf(annotation: PDFAnnotation): string {
  const text = annotation.getContents() || annotation.getObject().get("RC").asString().replace(/<[^<>]*>/g, " ");
  return text.replace(/\s+/g, " ").trim();
}

function spansOf(annotation: PDFAnnotation): Box[] {
  if (FRAMES.includes(annotation.getType())) return [boxOf(annotation.getBounds())];
  if (!TEXT_MARKS.includes(annotation.getType())) return [];
  const spans = annotation.getQuadPoints().map(([x0, y0, x1, y1, x2, y2, x3, y3]): Box => ({
    left: Math.min(x0, x1, x2, x3),
    top: Math.min(y0, y1, y2, y3),
    right: Math.max(x0, x1, x2, x3),
    bottom: Math.max(y0, y1, y2, y3),
  }));
  return spans.length > 0 ? spans : [boxOf(annotation.getBounds())];
}
