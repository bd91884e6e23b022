import type { PDFDocument, PDFObject } from "mupdf";
import { catalogOf, entriesOf, sourcesOf, takeBytes } from "#engines/pdf/objects.ts";
import { withoutHints } from "./hints.ts";
import { storedBytes } from "./streams.ts";

/** A font that is smaller has little to give, and finding the glyphs in use means reading every page. */
const WORTH_SUBSETTING = 8 * 1024;
/** Some Chinese fonts put their strokes in place with hints. A name that is not ASCII may be one of them. */
const BUILT_BY_HINTS = /Ming|Kai|^DF|^DLC|HuaTian|^cpop|[^ -~]/i;

/** Drops the glyphs that no page shows, except from the fonts that people type with in a form. */
export function subsetFonts(document: PDFDocument): void {
  const descriptors = sourcesOf(document).filter(({ text }) => /\/FontFile[23]/.test(text));
  if (!descriptors.some(({ object }) => storedBytes(fileOf(object)) > WORTH_SUBSETTING)) return;
  const spared = entriesOf(catalogOf(document).get("AcroForm", "DR", "Font")).flatMap(([, font]) => {
    const descriptor = (font.get("DescendantFonts").isArray() ? font.get("DescendantFonts", 0) : font)
      .get("FontDescriptor");
    const file = fileOf(descriptor);
    return file.isStream() ? [{ file, bytes: takeBytes(file.readStream()) }] : [];
  });
  document.subsetFonts();
  for (const { file, bytes } of spared) rewrite(file, bytes);
}

/** Drops the hints of TrueType fonts. */
export function dropHints(document: PDFDocument): void {
  for (const { object, text } of sourcesOf(document)) {
    const file = text.includes("/FontFile2") && object.get("FontFile2");
    if (!file || !file.isStream() || BUILT_BY_HINTS.test(object.get("FontName").asName().replace(/^\w+\+/, ""))) {
      continue;
    }
    const bytes = withoutHints(takeBytes(file.readStream()));
    if (bytes) rewrite(file, bytes);
  }
}

function rewrite(file: PDFObject, bytes: Uint8Array): void {
  file.writeStream(bytes);
  if (file.get("Length1").isNumber()) file.put("Length1", bytes.length);
}

function fileOf(descriptor: PDFObject): PDFObject {
  return descriptor.get("FontFile2").isStream() ? descriptor.get("FontFile2") : descriptor.get("FontFile3");
}
