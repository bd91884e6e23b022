import type { PDFObject } from "mupdf";
import { chunks } from "#base/lists.ts";
import { borrow } from "#engines/mupdf.ts";
import { sourcesOf } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { type DrawnGlyph, survey } from "../page/survey.ts";
import { faceOf, type FontCheck, readingOf } from "./fonts.ts";

/** The most entries that one section of a character map may have. */
const SECTION_ENTRIES = 100;

/**
 * Gives the typefaces whose maps are wrong a map of what OCR read, so that their text can be searched, and copies as
 * what it shows. Returns whether any changed.
 */
export function repairFontMaps(pdf: OpenPdf, check: FontCheck): boolean {
  if (check.wrongFaces.size === 0) return false;
  const fonts = sourcesOf(pdf.document).filter(({ text }) => /\/Subtype\/(Type[013]|TrueType|MMType1)\b/.test(text));
  const maps = fonts.flatMap(({ object: font }) => {
    const codeBytes = font.get("Subtype").asName() === "Type0" ? 2 : 1;
    if (codeBytes === 2 && font.get("Encoding").asName() !== "Identity-H") return [];
    const [first] = glyphsByCode(pdf, font, { codeBytes, count: 1 }).values();
    if (!first || !check.wrongFaces.has(faceOf(first.font))) return [];
    const texts = new Map<number, string>();
    for (const [code, glyph] of glyphsByCode(pdf, font, { codeBytes, count: 256 ** codeBytes })) {
      const sign = check.knownSign(glyph);
      if (sign) texts.set(code, sign.hasInk ? readingOf(sign) ?? "\ufffd" : " ");
    }
    return texts.size > 0 ? [{ font, map: characterMap(texts, codeBytes) }] : [];
  });
  for (const { font, map } of maps) font.put("ToUnicode", pdf.document.addStream(map, {}));
  // MuPDF keeps the fonts that it has loaded, with their old maps.
  pdf.mupdf.emptyStore();
  return maps.length > 0;
}

/** What a font draws for its first codes. A device is not told the codes, so each is drawn that far to the right. */
function glyphsByCode(
  { mupdf, document }: OpenPdf,
  font: PDFObject,
  { codeBytes, count }: { codeBytes: number; count: number },
): Map<number, DrawnGlyph> {
  const shown = Array.from({ length: count }, (_, code) => `<${hex(code, codeBytes)}>Tj 1 0 Td`);
  const probe = document.addPage([0, 0, count, 10], 0, { Font: { F: font } }, `BT /F 1 Tf ${shown.join(" ")} ET`);
  document.insertPage(-1, probe);
  const last = document.countPages() - 1;
  try {
    const { glyphs } = borrow(document.loadPage(last), (page) => survey(mupdf, page.runPageContents.bind(page)));
    return new Map(glyphs.map((glyph) => [Math.round(glyph.origin[0]), glyph]));
  } finally {
    document.deletePage(last);
  }
}

function characterMap(texts: Map<number, string>, codeBytes: number): string {
  const entries = [...texts].map(([code, text]) =>
    `<${hex(code, codeBytes)}> <${text.split("").map((unit) => hex(unit.charCodeAt(0), 2)).join("")}>`
  );
  return [
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Repaired def /CMapType 2 def",
    `1 begincodespacerange <${hex(0, codeBytes)}> <${hex(256 ** codeBytes - 1, codeBytes)}> endcodespacerange`,
    ...chunks(entries, SECTION_ENTRIES).map((part) => `${part.length} beginbfchar\n${part.join("\n")}\nendbfchar`),
    "endcmap CMapName currentdict /CMap defineresource pop end end",
  ].join("\n");
}

function hex(value: number, bytes: number): string {
  return value.toString(16).padStart(2 * bytes, "0");
}
