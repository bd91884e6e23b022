// A dynamic XFA form keeps its layout and its values as XML. Its one PDF page only asks for another viewer.
import { ToolError } from "#base/errors.ts";
import { catalogOf, oneOrMany, takeBytes } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { Marks } from "./text/marks.ts";
import type { PageBlock } from "./text/page.ts";

const PLACEHOLDER = /please wait|viewer|adobe (acrobat|reader)/i;

export const XFA_WARNING = "This is an XFA form, whose pages only Adobe Reader can draw. These are its stored values";

/** Whether a file's first page only stands in for an XFA form. */
export function isXfaPlaceholder({ document, pageCount }: OpenPdf, { words }: Marks): boolean {
  const catalog = catalogOf(document);
  if (catalog.get("AcroForm", "XFA").isNull()) return false;
  const signs = [
    catalog.get("NeedsRendering").asBoolean(),
    catalog.get("AcroForm", "Fields").length === 0,
    pageCount === 1 && PLACEHOLDER.test(words.map(({ text }) => text).join(" ")),
  ];
  // One sign alone is also found in forms that have real pages, and in flattened ones.
  return signs.filter(Boolean).length >= 2;
}

/** Each value of an XFA form after its caption, or else after its path. A form with no values is an error. */
export async function xfaValues({ document, path }: OpenPdf, { box }: Marks): Promise<PageBlock[]> {
  const { valueLines } = await import("./xfa_values.ts");
  const packets = oneOrMany(catalogOf(document).get("AcroForm", "XFA")).filter((packet) => packet.isStream());
  const xml = packets.map((packet) => new TextDecoder().decode(takeBytes(packet.readStream()))).join("");
  const lines = valueLines(xml, path);
  if (lines.length === 0) {
    const happened = `${path} is an XFA form with no stored values, and only Adobe Reader can draw its pages`;
    throw new ToolError("invalid_input", happened, "Open it there, and print it to a PDF");
  }
  return lines.map((text) => ({ kind: "list_item", marker: "•", ordered: false, depth: 0, box, runs: [{ text }] }));
}
