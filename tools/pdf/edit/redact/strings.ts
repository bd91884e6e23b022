import type { PDFDocument, PDFObject } from "mupdf";
import { decodeText } from "#base/text.ts";
import { catalogOf, entriesOf, sourcesOf, takeBytes, treeEntries } from "#engines/pdf/objects.ts";
import { markupTexts, spellingsOf } from "./spellings.ts";
import type { Targets } from "./targets.ts";
import type { Match } from "./terms.ts";

/** Strings that are a file's machinery, and say nothing of its subject. */
const MACHINERY = /^(DA|DS|CIDSystemInfo|CharSet|FontFamily|Style|Lang|CheckSum|ID|IDTree|ColorSpace|CS|Encrypt)$/;
/** Values that would be invalid with a blot in them, and so go whole. */
const WHOLE = /^(URI|JS|RC|RV|Metadata|M|CreationDate|ModDate|LastModified)$/;
/** Where a name is somebody's text: destinations, and the states of buttons. */
const NAMED = /^(Dest|D|V|DV|AS)$/;
const KEYED_BY_NAME = /^(Dests|states|Info)$/;
const STANDARD_KEY = /^(Off|Title|Author|Subject|Keywords|Creator|Producer|CreationDate|ModDate|Trapped)$/;

/** Blots the targets out of every text that is not drawn on a page, and returns the matches. */
export function blotStrings(document: PDFDocument, targets: Targets): Match[] {
  const found: Match[] = [];
  const blotted = (text: string): string => {
    const result = targets.blot(text);
    for (const match of result.matches) found.push(match);
    return result.text;
  };
  const holds = (...readings: string[]): boolean => readings.some((text) => blotted(text) !== text);
  const seen = new Set<number>();
  const visit = (holder: PDFObject, role: string): void => {
    if (holder.isIndirect() && seen.has(holder.asIndirect())) return;
    seen.add(holder.asIndirect());
    if (holder.get(0).asName() === "Indexed") return;
    const entries: [string | number, PDFObject][] = [];
    holder.forEach((value, key) => entries.push([key, value]));
    for (const [key, value] of entries) {
      const name = String(key);
      if (MACHINERY.test(name) && role !== "Info") continue;
      const isText = value.isString() || value.isStream() && (WHOLE.test(name) || name === "V");
      if (isText && (WHOLE.test(name) || value.isStream())) {
        if (holds(...readingsOf(value))) holder.delete(key);
      } else if (isText || value.isName() && (NAMED.test(name) || role === "Info") && value.asName() !== "Off") {
        const text = isText ? value.asString() : value.asName();
        const clean = blotted(text);
        if (clean !== text) holder.put(key, isText ? document.newString(clean) : document.newName(clean));
      } else if (!value.isIndirect() || /^(Dests|AP)$/.test(name) || role === "AP") {
        visit(value, role === "AP" ? "states" : name);
      }
      if (typeof key === "string" && KEYED_BY_NAME.test(role) && !holder.isStream() && !STANDARD_KEY.test(key)) {
        const clean = blotted(key);
        if (clean === key) continue;
        holder.put(clean, value);
        holder.delete(key);
      }
    }
  };
  visit(document.getTrailer().get("Info"), "Info");
  const locking = document.getTrailer().get("Encrypt").asIndirect();
  for (const { object, number, text } of sourcesOf(document)) {
    const isFontData = /\/Registry\b/.test(text);
    if (number !== locking && !isFontData) visit(object, "");
  }
  if (found.length > 0) sortNameTrees(document);
  return found;
}

/** What a value may say once its escapes, entities or tags are undone. */
function readingsOf(value: PDFObject): string[] {
  const text = value.isStream() ? decodeText(takeBytes(value.readStream())) : value.asString();
  return text.trimStart().startsWith("<") ? markupTexts(text) : spellingsOf(text);
}

/** Viewers look names up by halving, so a tree whose names have changed must be put in order again. */
function sortNameTrees(document: PDFDocument): void {
  const names = catalogOf(document).get("Names");
  for (const [kind, tree] of entriesOf(names)) {
    const entries = treeEntries(tree, "Names").map((pair) => ({ pair, order: pair[0].asByteString().toHex() }));
    entries.sort((a, b) => a.order < b.order ? -1 : 1);
    names.put(kind, { Names: entries.flatMap(({ pair }) => pair) });
  }
}
