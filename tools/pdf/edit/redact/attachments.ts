import type { PDFDocument } from "mupdf";
import { entriesOf, sourcesOf, takeBytes } from "#engines/pdf/objects.ts";
import type { Match, Terms } from "./terms.ts";

const MAX_SEARCHED_BYTES = 4 * 1024 * 1024;

/** Empties the attached text files that hold a term, and names both those and the files that cannot be searched. */
export function emptyAttachments(
  document: PDFDocument,
  terms: Terms,
): { matches: Match[]; emptied: string[]; unsearched: string[] } {
  const result = { matches: [] as Match[], emptied: [] as string[], unsearched: [] as string[] };
  for (const { object, text } of sourcesOf(document)) {
    if (!text.includes("/EF")) continue;
    // A file's description may be an object of its own, or stand inside an annotation or a list of names.
    const holders = [object];
    for (const holder of holders) {
      holder.forEach((value) => value.isIndirect() || holders.push(value));
      const name = terms.blot((holder.get("UF").isString() ? holder.get("UF") : holder.get("F")).asString()).text;
      const streams = new Map(entriesOf(holder.get("EF")).map(([, stream]) => [stream.asIndirect(), stream]));
      for (const stream of streams.values().filter((stream) => stream.isStream())) {
        const bytes = takeBytes(stream.readStream());
        const matches = bytes.length > MAX_SEARCHED_BYTES ? [] : terms.find([new TextDecoder().decode(bytes)]);
        if (matches.length > 0) {
          stream.writeStream("");
          stream.delete("Params");
          result.matches = result.matches.concat(matches);
          result.emptied.push(name);
        } else if (bytes.length > MAX_SEARCHED_BYTES || bytes.includes(0)) result.unsearched.push(name);
      }
    }
  }
  return result;
}
