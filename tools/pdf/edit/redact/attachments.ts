import type { PDFDocument, PDFObject } from "mupdf";
import { decodeText } from "#base/text.ts";
import { catalogOf, entriesOf, itemsOf, pageObjects, sourcesOf, takeBytes, treeEntries } from "#engines/pdf/objects.ts";
import { removeAnnotation } from "./annotations.ts";
import { spellingsOf } from "./spellings.ts";
import { Targets } from "./targets.ts";
import type { Match } from "./terms.ts";

const MAX_SEARCHED_BYTES = 4 * 1024 * 1024;
/** Signs that a file is not all plain text. */
const PACKED = [
  // deno-lint-ignore no-control-regex
  /[\0-\x08\x0e-\x19]/,
  // These formats may be all ASCII, and still cut their words up or hold pictures.
  /^\s*(%PDF|%!PS|\{\\rtf)/,
  // Base64 and hex.
  /;base64,|encoding: *base64|^(?:[a-z\d+/]{60,}\r?\n){3}|[a-z\d+/]{200}/im,
];
const NOT_ASCII = /[^ -~\s]/g;

/** What became of the attachments. */
export interface Attachments {
  matches: Match[];
  emptied: string[];
  removed: string[];
}

/** Empties the attached text files that hold a target, and removes the files that cannot be searched. */
export function cleanAttachments(document: PDFDocument, targets: Targets): Attachments {
  const result: Attachments = { matches: [], emptied: [], removed: [] };
  for (const description of descriptionsOf(document)) {
    const name = targets.blot(description.get("UF").asString() || description.get("F").asString()).text;
    const streams = new Map(entriesOf(description.get("EF")).map(([, stream]) => [stream.asIndirect(), stream]));
    for (const stream of streams.values().filter((stream) => stream.isStream())) {
      const matches = searchFile(takeBytes(stream.readStream()), targets);
      if (matches?.length === 0) continue;
      stream.writeStream("");
      for (const key of ["Params", "DL"]) stream.delete(key);
      result.matches = result.matches.concat(matches ?? []);
      result[matches ? "emptied" : "removed"].push(name);
      if (!matches) { for (const [key] of entriesOf(description)) description.delete(key); }
    }
  }
  if (result.removed.length > 0) unlistRemoved(document);
  return result;
}

/** The targets in a file, or nothing if it has none and is not all plain text. */
function searchFile(bytes: Uint8Array, targets: Targets): Match[] | undefined {
  if (bytes.length > MAX_SEARCHED_BYTES) return undefined;
  const text = decodeText(bytes);
  const matches = targets.findInAny(spellingsOf(text));
  if (matches.length > 0) return matches;
  const misdecoded = withoutAccents(targets).find([text.replace(NOT_ASCII, "")]);
  if (misdecoded.length > 0) return misdecoded;
  return PACKED.some((sign) => sign.test(text)) ? undefined : [];
}

/** A text in an encoding that was guessed wrongly still has the ASCII letters of a name such as Jürgen Müller. */
function withoutAccents({ terms, wholeWords }: Targets): Pick<Targets, "find"> {
  const kept = terms.map((term, target) => ({ target, text: term.normalize().replace(NOT_ASCII, "") }))
    .filter(({ target, text }) => text !== terms[target] && /(\w.*){4}/.test(text));
  const plain = new Targets({ terms: kept.map(({ text }) => text), whole_words: wholeWords });
  const targetOf = (at: number): number => kept.find(({ text }) => text === plain.terms[at])!.target;
  return { find: (pieces) => plain.find(pieces).map((match) => ({ ...match, target: targetOf(match.target) })) };
}

/** A file's description may be an object of its own, or stand inside an annotation or a list of names. */
function descriptionsOf(document: PDFDocument): PDFObject[] {
  const holders = sourcesOf(document).filter(({ text }) => text.includes("/EF")).map(({ object }) => object);
  for (const holder of holders) holder.forEach((value) => value.isIndirect() || holders.push(value));
  return holders.filter((holder) => holder.get("EF").isDictionary());
}

/** Takes the files whose descriptions are now empty out of the file's lists, and their paper clips off the pages. */
function unlistRemoved(document: PDFDocument): void {
  const isRemoved = (description: PDFObject): boolean =>
    description.isDictionary() && entriesOf(description).length === 0;
  const catalog = catalogOf(document);
  const listed = treeEntries(catalog.get("Names", "EmbeddedFiles"), "Names");
  if (listed.length > 0) {
    catalog.get("Names").put("EmbeddedFiles", { Names: listed.filter(([, file]) => !isRemoved(file)).flat() });
  }
  for (const owner of [catalog, ...pageObjects(document)]) {
    if (owner.get("AF").isArray()) owner.put("AF", itemsOf(owner.get("AF")).filter((file) => !isRemoved(file)));
    for (const [at, annotation] of [...itemsOf(owner.get("Annots")).entries()].reverse()) {
      if (isRemoved(annotation.get("FS"))) removeAnnotation(owner.get("Annots"), at);
    }
  }
}
