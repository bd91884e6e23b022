import type { PDFDocument, PDFObject } from "mupdf";
import { catalogOf, itemsOf, pageObjects, sourcesOf, walk } from "#engines/pdf/objects.ts";
import { retagFlattenedFields } from "./flattened_tags.ts";

/** Makes the fields part of their pages, and leaves none of them in the file. */
export function flattenForm(document: PDFDocument): void {
  document.bake(false, true);
  // Straight after bake, while the tags still refer to the widgets.
  retagFlattenedFields(document);
  catalogOf(document).delete("AcroForm");
  dropUnplacedFields(document);
}

/**
 * Removes the fields that are on no page. Tags, actions and other fields go on referring to a field that was flattened
 * or whose page was cut out, and so keep its value in the file.
 */
export function dropUnplacedFields(document: PDFDocument): void {
  const placed = new Set<number>();
  walk(pageObjects(document).flatMap((page) => itemsOf(page.get("Annots"))), (node) => {
    placed.add(node.asIndirect());
    return node.get("Parent").isDictionary() ? [node.get("Parent")] : [];
  });
  const sources = sourcesOf(document);
  const unplaced = new Set<number>();
  const fields = sources.filter(({ object, text }) => /\/(FT|Widget)\b/.test(text) && isField(object));
  walk(fields.map(({ object }) => object), (node) => {
    if (node.isIndirect() && !placed.has(node.asIndirect())) unplaced.add(node.asIndirect());
    return [node.get("Parent"), ...itemsOf(node.get("Kids"))].filter((next) => next.isDictionary());
  });
  const tags = sources.filter(({ object, text }) => text.includes("/Obj") && refersTo(object.get("Obj"), unplaced));
  for (const { number } of tags) unplaced.add(number);
  for (const { object, number, references } of sources) {
    if (!unplaced.has(number) && references.some((next) => unplaced.has(next))) dropReferences(object, unplaced);
  }
}

function isField(object: PDFObject): boolean {
  return object.get("FT").isName() || object.get("Subtype").asName() === "Widget";
}

function refersTo(value: PDFObject, numbers: Set<number>): boolean {
  return numbers.has(value.asIndirect());
}

/** Takes some objects out of the lists and dictionaries inside another, with the tags that stand for them. */
function dropReferences(holder: PDFObject, numbers: Set<number>): void {
  const keys: (string | number)[] = [];
  holder.forEach((value, key) => {
    if (refersTo(value, numbers) || refersTo(value.get("Obj"), numbers)) keys.push(key);
    else if (!value.isIndirect()) dropReferences(value, numbers);
  });
  for (const key of keys.reverse()) holder.delete(key);
}
