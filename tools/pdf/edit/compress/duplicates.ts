import { createHash } from "node:crypto";
import type { PDFDocument, PDFObject } from "mupdf";
import { borrow } from "#engines/mupdf.ts";
import { type Source, sourcesOf } from "#engines/pdf/objects.ts";

// Pages, fields and annotations have an identity, however alike they are. Fonts, widths and colour spaces have none.
const SHAREABLE = /^\[(\/|[\d .]+[[\]])|\/Type\/(Font|FontDescriptor|Encoding|ExtGState)\b/;

/** Keeps one of each set of equal streams and fonts. MuPDF's own way compares every pair, which takes minutes. */
export function mergeDuplicates(document: PDFDocument): void {
  const digests = new Map<number, string>();
  const keyOf = ({ object, number, text, isStream }: Source): string | undefined => {
    if (!isStream) return SHAREABLE.test(text) ? text : undefined;
    if (!digests.has(number)) digests.set(number, digestOf(object));
    return text.replace(/\/Length \d+( \d+ R)?/, "") + digests.get(number);
  };
  // Two fonts become equal only once their files have been merged.
  for (;;) {
    const sources = sourcesOf(document);
    const firsts = new Map<string, PDFObject>();
    const twins = new Map<number, PDFObject>();
    for (const source of sources) {
      const key = keyOf(source);
      if (key && firsts.has(key)) twins.set(source.number, firsts.get(key)!);
      else if (key) firsts.set(key, source.object);
    }
    let hasChanged = false;
    const relink = (holder: PDFObject): void =>
      holder.forEach((value, key) => {
        const twin = twins.get(value.asIndirect());
        if (twin) holder.put(key, twin);
        else if (!value.isIndirect()) relink(value);
        hasChanged ||= twin !== undefined;
      });
    for (const { object, references } of sources) if (references.some((number) => twins.has(number))) relink(object);
    if (!hasChanged) return;
  }
}

function digestOf(stream: PDFObject): string {
  return borrow(stream.readRawStream(), (bytes) => createHash("sha256").update(bytes.asUint8Array()).digest("hex"));
}
