import type { PDFAnnotation, PDFObject, PDFPage, Point, Rect } from "mupdf";
import { type Box, boxOf, centreY, fractionInside, height, overlapX, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { itemsOf, MAX_DEPTH, streamText, withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { drawWidgets } from "../form/appearances.ts";
import { has, widgetsOf } from "../form/widgets.ts";
import { type Run, survey } from "../page/survey.ts";
import { type FieldCharacter, hitsInGlyphs, type PageGlyph } from "./hits.ts";
import { BLOT, type Targets } from "./targets.ts";

/** An annotation or a field whose appearance shows a target. */
export interface Showing {
  object: PDFObject;
  target: number;
  box: Box;
}

// Invisible, Hidden and NoView.
const UNSEEN = 1 | 2 | 32;
/** The size in points at which a field's value is taken to be written. */
const VALUE_SIZE = 10;
/** A box takes an annotation with it when this much of either lies in the other. */
const COVERED = 0.25;

/** A page's annotations and fields, each with what draws it even if it is hidden. */
export function appearancesOf(page: PDFPage): { object: PDFObject; run: Run }[] {
  if (page.getObject().get("Annots").length === 0) return [];
  return [...page.getAnnotations(), ...page.getWidgets()].map((annotation: PDFAnnotation) => {
    const object = annotation.getObject();
    const run: Run = (device, matrix) => {
      const flags = object.get("F").asNumber();
      if (flags & UNSEEN) object.put("F", flags & ~UNSEEN);
      annotation.run(device, matrix);
      if (flags & UNSEEN) object.put("F", flags);
    };
    return { object, run };
  });
}

/** The annotations and fields of a page that show a target. */
export function showingTargets({ mupdf }: OpenPdf, page: PDFPage, targets: Targets): Showing[] {
  return appearancesOf(page).flatMap(({ object, run }) => {
    const [hit] = hitsInGlyphs(survey(mupdf, run).glyphs, targets).hits;
    return hit ? [{ object, target: hit.target, box: hit.boxes[0] }] : [];
  });
}

/** The values of a page's fields as glyphs, each spread over its box, so that they are read with the text around. */
export function fieldGlyphs(pdf: OpenPdf, page: PDFPage): PageGlyph[] {
  return itemsOf(page.getObject().get("Annots")).flatMap((object, annotation) => {
    const letters = object.get("Subtype").asName() === "Widget" ? [...valueOf(object)] : [];
    if (letters.length === 0) return [];
    const box = boxOnPage(pdf, page, object);
    const size = Math.min(VALUE_SIZE, height(box)) || 1;
    // The margins part the value from that of a field which touches this one.
    const margin = Math.min(size / 4, width(box) / 4);
    const advance = (width(box) - 2 * margin) / letters.length;
    return letters.map((text, at) => ({
      text,
      origin: [box.left + margin + at * advance, centreY(box) + size / 3] as Point,
      along: [advance, 0] as Point,
      up: [0, -size] as Point,
      character: { annotation, at },
    }));
  });
}

/** Blots the characters of each page out of their fields, and returns the fields that changed. */
export function blotFields({ document }: OpenPdf, pages: FieldCharacter[][]): PDFObject[] {
  // A field may show on several pages, so its value changes only once all its characters are known.
  const fields = new Map<number | string, { widget: PDFObject; places: Set<number> }>();
  for (const [index, characters] of pages.entries()) {
    for (const { annotation, at } of characters) {
      const widget = document.findPage(index).get("Annots", annotation);
      const key = lineageOf(widget).find((node) => !node.get("V").isNull())?.asIndirect() || `${index} ${annotation}`;
      if (!fields.has(key)) fields.set(key, { widget, places: new Set() });
      fields.get(key)!.places.add(at);
    }
  }
  return [...fields.values()].map(({ widget, places }) => {
    const letters = [...valueOf(widget)].map((letter, at) => places.has(at) ? undefined : letter);
    const runs = chunkBy(letters, (letter, [first]) => letter === undefined && first === undefined);
    const isBoxed = has(widget, "comb") || widget.getInheritable("MaxLen").asNumber() > 0;
    const value = runs.map((run) => run[0] ?? (isBoxed ? BLOT[0].repeat(run.length) : BLOT)).join("");
    setValue(widget, document.newString(value));
    return widget;
  });
}

/** Removes the annotations of a page that lie under `boxes` or have `numbers`. Fields are emptied, and returned. */
export function clearAnnotations(
  pdf: OpenPdf,
  index: number,
  { boxes, numbers }: { boxes: Box[]; numbers: number[] },
): PDFObject[] {
  const annotations = pdf.document.findPage(index).get("Annots");
  if (boxes.length + numbers.length === 0 || annotations.length === 0) return [];
  const covered = withPage(pdf.document, index, (page) =>
    itemsOf(annotations).map((object) => {
      const own = boxOnPage(pdf, page, object);
      return numbers.includes(object.asIndirect()) ||
        boxes.some((box) => Math.max(fractionInside(own, box), fractionInside(box, own)) > COVERED);
    }));
  const fields: PDFObject[] = [];
  for (const [at, object] of [...itemsOf(annotations).entries()].reverse()) {
    if (!covered[at]) continue;
    if (object.get("Subtype").asName() === "Widget") {
      setValue(object, undefined);
      for (const key of ["AP", "AS"]) object.delete(key);
      if (object.get("MK").isDictionary()) { for (const icon of ["I", "RI", "IX"]) object.get("MK").delete(icon); }
      fields.push(object);
    } else removeAnnotation(annotations, at);
  }
  return fields;
}

/** Takes an annotation off its page. Its popup, its replies and its tag still refer to it, so it is emptied too. */
export function removeAnnotation(annotations: PDFObject, at: number): void {
  const object = annotations.get(at);
  for (const key of ["AP", "Contents", "RC", "T", "Subj", "A", "FS", "InkList", "Vertices"]) object.delete(key);
  annotations.delete(at);
}

/** Where a link leads would tell what it said. */
export function disableLinks(pdf: OpenPdf, index: number, boxes: Box[]): void {
  withPage(pdf.document, index, (page) => {
    for (const link of itemsOf(page.getObject().get("Annots"))) {
      if (link.get("A", "S").asName() !== "URI") continue;
      const own = boxOnPage(pdf, page, link);
      if (boxes.some((box) => overlapX(own, box) > 0 && centreY(box) > own.top && centreY(box) < own.bottom)) {
        link.delete("A");
      }
    }
  });
}

/** Draws fields and notes again from their blotted text. Whatever else is among the `stale` loses its appearance. */
export function redraw(pdf: OpenPdf, stale: PDFObject[], fontFolders: string[]): void {
  const numbers = new Set(stale.map((object) => object.asIndirect()));
  for (const object of stale) object.delete("AP");
  const widgets = widgetsOf(pdf.document);
  const names = new Set(widgets.filter(({ object }) => numbers.has(object.asIndirect())).map(({ name }) => name));
  const due = widgets.filter(({ object, kind, name }) =>
    numbers.has(object.asIndirect()) ||
    /text|choice/.test(kind) && (names.has(name) || valueOf(object).includes(BLOT[0]))
  );
  drawWidgets(pdf, due, fontFolders);
}

function boxOnPage({ mupdf }: OpenPdf, page: PDFPage, annotation: PDFObject): Box {
  const [x0, y0, x1, y1] = [0, 1, 2, 3].map((at) => annotation.get("Rect", at).asNumber());
  const corners: Rect = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  return boxOf(mupdf.Rect.transform(corners, page.getTransform()));
}

function valueOf(widget: PDFObject): string {
  const value = widget.getInheritable("V");
  return value.isStream() ? streamText(value) : value.asString();
}

/** Replaces a field's value, and drops its default and its copy as rich text. */
function setValue(widget: PDFObject, value: PDFObject | undefined): void {
  for (const node of lineageOf(widget)) {
    if (value && !node.get("V").isNull()) node.put("V", value);
    for (const key of value ? ["DV", "RV"] : ["V", "DV", "RV", "I"]) node.delete(key);
  }
}

/** A widget and the fields above it. */
function lineageOf(widget: PDFObject): PDFObject[] {
  const nodes: PDFObject[] = [];
  for (let node = widget; node.isDictionary() && nodes.length < MAX_DEPTH; node = node.get("Parent")) nodes.push(node);
  return nodes;
}
