// A dynamic XFA form keeps its layout and its values as XML. Its one PDF page only asks for another viewer.
import type { Element } from "domhandler";
import { ToolError } from "#base/errors.ts";
import { catalogOf, oneOrMany, takeBytes } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { Marks } from "./text/marks.ts";
import type { PageBlock } from "./text/page.ts";

const PLACEHOLDER = /please wait|viewer|adobe (acrobat|reader)/i;
/** A longer value is a picture or an attachment in base64. */
const EMBEDDED_FILE = /^(?:[\w+/=]{60,}\s*){8}/;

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
  const { childOf, childrenOf, findAll, parseMarkup, textOf } = await import("../parsing/markup.ts");
  const packets = oneOrMany(catalogOf(document).get("AcroForm", "XFA")).filter((packet) => packet.isStream());
  const xml = packets.map((packet) => new TextDecoder().decode(takeBytes(packet.readStream()))).join("");
  const root = parseMarkup(xml, path, { xmlMode: true });
  const wordsIn = (element?: Element): string => textOf(element).replace(/\s+/g, " ").trim();

  const fields = Map.groupBy(findAll(findAll(root, "template")[0], "field"), ({ attribs }) => attribs.name);
  const captionOf = (name: string): string | undefined => {
    const captions = new Set(fields.get(name)?.map((field) => wordsIn(childOf(field, "caption", "value"))));
    return captions.size === 1 ? [...captions][0].replace(/:$/, "") : undefined;
  };
  const linesOf = (element: Element, parents: string[]): string[] => {
    const children = childrenOf(element);
    // Rich text is an XHTML body.
    if (children.length > 0 && children[0].name !== "body") {
      return children.flatMap((child) => linesOf(child, [...parents, element.name]));
    }
    const value = wordsIn(element);
    const label = [...parents.slice(1), captionOf(element.name) || element.name].join(" > ");
    return value ? [`${label}: ${EMBEDDED_FILE.test(value) ? "[embedded file]" : value}`] : [];
  };
  const lines = childrenOf(childOf(findAll(root, "datasets")[0], "data")).flatMap((record) => linesOf(record, []));
  if (lines.length === 0) {
    const happened = `${path} is an XFA form with no stored values, and only Adobe Reader can draw its pages`;
    throw new ToolError("invalid_input", happened, "Open it there, and print it to a PDF");
  }
  return lines.map((text) => ({ kind: "list_item", marker: "•", ordered: false, depth: 0, box, runs: [{ text }] }));
}
