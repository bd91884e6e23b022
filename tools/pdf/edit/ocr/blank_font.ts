import { Buffer } from "node:buffer";
import type { PDFDocument, PDFObject } from "mupdf";
import { hex } from "#engines/document/typeset/paint.ts";
import { toUnicode } from "#engines/document/typeset/writer.ts";
import { words, writeTables } from "../truetype.ts";

/** The width of every character, as a share of the font's size. */
export const ADVANCE = 0.5;

const [EM, ASCENT, DESCENT] = [1000, 800, -200];
const WIDTH = ADVANCE * EM;
const NAME = "GlyphLessFont";

/** A font in which each character of any script is the same empty glyph, so that it costs a few hundred bytes. */
export class BlankFont {
  readonly object: PDFObject;
  #codes = new Map<string, number>();

  constructor(private document: PDFDocument) {
    this.object = document.addObject({ Type: "Font", Subtype: "Type0", BaseFont: NAME, Encoding: "Identity-H" });
  }

  /** Text as a string in this font. */
  encode(characters: string[]): string {
    for (const character of characters) {
      if (!this.#codes.has(character)) this.#codes.set(character, this.#codes.size + 1);
    }
    return `<${characters.map((character) => hex(this.#codes.get(character)!)).join("")}>`;
  }

  /** Completes the font, once all its text is known. */
  finish(): void {
    const { document } = this;
    const file = fontFile();
    const FontDescriptor = document.addObject({
      Type: "FontDescriptor",
      FontName: NAME,
      Flags: 4,
      FontBBox: [0, DESCENT, WIDTH, ASCENT],
      ItalicAngle: 0,
      Ascent: ASCENT,
      Descent: DESCENT,
      CapHeight: ASCENT,
      StemV: 80,
      FontFile2: document.addStream(file, { Length1: file.length }),
    });
    this.object.put("DescendantFonts", [document.addObject({
      Type: "Font",
      Subtype: "CIDFontType2",
      BaseFont: NAME,
      CIDSystemInfo: { Registry: document.newString("Adobe"), Ordering: document.newString("Identity"), Supplement: 0 },
      CIDToGIDMap: document.addStream(Buffer.alloc(2 * this.#codes.size + 2, words(1)), {}),
      DW: WIDTH,
      FontDescriptor,
    })]);
    const texts = new Map([...this.#codes].map(([character, code]) => [code, character]));
    this.object.put("ToUnicode", document.addStream(toUnicode(texts), {}));
  }
}

/** The least that TrueType allows: the missing glyph and one other, both without an outline. */
function fontFile(): Uint8Array {
  const zeros = (count: number): number[] => Array(count).fill(0);
  return writeTables(
    new Map(Object.entries({
      head: words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, EM, ...zeros(8), 0, DESCENT, WIDTH, ASCENT, 0, 8, 2, 0, 0),
      hhea: words(1, 0, ASCENT, DESCENT, 0, WIDTH, 0, 0, WIDTH, 1, ...zeros(7), 2),
      maxp: words(1, 0, 2, ...zeros(4), 1, ...zeros(8)),
      hmtx: words(WIDTH, 0, WIDTH, 0),
      loca: words(0, 0, 0),
      glyf: words(0, 0),
    })),
  );
}
