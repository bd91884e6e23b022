import type { Font } from "mupdf";

/**
 * One font file, with a cache of its glyphs. `bold` and `italic` describe it, so that a missing style can be imitated.
 */
export class Face {
  #glyphs = new Map<number, { id: number; advance: number }>();

  constructor(readonly font: Font, readonly traits: { bold?: boolean; italic?: boolean; shapes?: boolean } = {}) {}

  /** A character's glyph, which is 0 when there is none, and its width as a fraction of the font size. */
  glyph(code: number): { id: number; advance: number } {
    let glyph = this.#glyphs.get(code);
    if (!glyph) {
      const id = this.font.encodeCharacter(code);
      this.#glyphs.set(code, glyph = { id, advance: this.font.advanceGlyph(id) });
    }
    return glyph;
  }

  /** Whether it has a glyph for every character. */
  covers(text: string): boolean {
    for (const character of text) if (this.glyph(character.codePointAt(0)!).id === 0) return false;
    return true;
  }

  /** The width of unshaped text at size 1. */
  measure(text: string): number {
    let width = 0;
    for (const character of text) width += this.glyph(character.codePointAt(0)!).advance;
    return width;
  }
}
