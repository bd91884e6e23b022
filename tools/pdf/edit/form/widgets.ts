import type { PDFDocument, PDFObject } from "mupdf";
import { itemsOf, MAX_DEPTH, oneOrMany, pageObjects, streamText } from "#engines/pdf/objects.ts";

/** One box or button on a page. `field` holds the value, which it may share with others. */
export interface Widget {
  name: string;
  kind: "text" | "checkbox" | "radio" | "choice" | "signature" | "button";
  object: PDFObject;
  field: PDFObject;
}

/** One of a choice's options: what is stored, and what is shown. */
export interface Option {
  code: string;
  label: string;
}

const FLAG_BITS = {
  readOnly: 1,
  multiline: 13,
  password: 14,
  radio: 16,
  pushButton: 17,
  combo: 18,
  editable: 19,
  multiple: 22,
  comb: 25,
};

/** The widgets on all pages. They are found from the pages, since some writers leave the form's own list incomplete. */
export function widgetsOf(document: PDFDocument): Widget[] {
  return pageObjects(document).flatMap((page) => itemsOf(page.get("Annots")))
    .filter((object) => object.get("Subtype").asName() === "Widget").map((object) => {
      const named: PDFObject[] = [];
      for (let node = object, depth = 0; node.isDictionary() && depth < MAX_DEPTH; node = node.get("Parent"), depth++) {
        if (node.get("T").isString()) named.push(node);
      }
      const name = named.map((node) => node.get("T").asString()).reverse().join(".");
      return { name, kind: kindOf(object), object, field: named[0] ?? object };
    });
}

/** Whether a field has one of the flags that say how it behaves. */
export function has(object: PDFObject, flag: keyof typeof FLAG_BITS): boolean {
  return (object.getInheritable("Ff").asNumber() & 1 << FLAG_BITS[flag] - 1) !== 0;
}

/** The options of a choice, or the export values of a group of buttons. */
export function optionsOf({ object }: Widget): Option[] {
  return itemsOf(object.getInheritable("Opt")).map((option) => {
    const [code = "", label = code] = oneOrMany(option).map((text) => text.asString());
    return { code, label };
  });
}

/** What a text field or a choice stores. */
export function valuesOf({ object }: Widget): string[] {
  return oneOrMany(object.getInheritable("V")).map((value) =>
    value.isStream() ? streamText(value) : value.isName() ? value.asName() : value.asString()
  );
}

/** What kind of field a widget belongs to. */
export function kindOf(object: PDFObject): Widget["kind"] {
  const type = object.getInheritable("FT").asName();
  if (type !== "Btn") return type === "Sig" ? "signature" : type === "Ch" ? "choice" : "text";
  return has(object, "pushButton") ? "button" : has(object, "radio") ? "radio" : "checkbox";
}
