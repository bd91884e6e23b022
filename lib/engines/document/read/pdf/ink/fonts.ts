import type { Font } from "mupdf";

const BOLD =
  /bold|black|heavy|demi(?!l)|semib|-medi$|-mediital|[-,](bd|sb|blk|b)(it|i|cn)?$|^(cm|sf|ec)(ss)?bx|^cmb\d|TB$/i;
const ITALIC = /ital|obli|[-,](bd|bold)?it$|^(cm|sf|ec)(bx)?(ti|sl)\d/i;
const MONO = /mono(?!type)|courier|consol|menlo|typewriter|^(cm|sf|ec)tt|nimbusmon|code(pro)?\b/i;

/** What is needed of one of MuPDF's fonts, asked for once. */
export class Typeface {
  /** Without the prefix of a subset. */
  readonly name: string;
  readonly family: string;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly mono: boolean;
  #advances = new Map<number, number>();

  constructor(readonly font: Font) {
    const name = this.name = font.getName().replace(/^[A-Z]{6}\+/, "");
    this.family = name.replace(/[-,].*|(PS)?MT$|\d+$/g, "");
    this.bold = BOLD.test(name) || (font.isBold() && !/regular|light|book|roman$/i.test(name));
    this.italic = ITALIC.test(name) || font.isItalic();
    this.mono = MONO.test(name);
  }

  /** A glyph's width, as a fraction of the font's size. */
  advance(glyph: number): number {
    let advance = this.#advances.get(glyph);
    if (advance === undefined) this.#advances.set(glyph, advance = this.font.advanceGlyph(glyph));
    return advance;
  }
}
