import { Patterns } from "./patterns.ts";
import { type Half, type Match, type Source, Terms } from "./terms.ts";

/** What stands where a term stood. */
export const BLOT = "███";

/** All that a call looks for: its terms, and then its patterns. A text comes in pieces, such as glyphs or words. */
export class Targets {
  readonly terms: string[];
  readonly patterns: string[];
  readonly wholeWords: boolean;
  #terms: Terms;
  #patterns: Patterns;

  constructor(request: { terms?: string[]; patterns?: string[]; whole_words?: boolean }, usesLabels = true) {
    this.terms = [...new Set(request.terms)];
    this.patterns = [...new Set(request.patterns)];
    this.wholeWords = request.whole_words ?? false;
    this.#terms = new Terms(this.terms, this.wholeWords);
    this.#patterns = new Patterns(this.patterns, this.terms.length, usesLabels);
  }

  /** The same targets for checking the new file, where a label whose number is gone would mark the next number. */
  withoutLabels(): Targets {
    return new Targets({ terms: this.terms, patterns: this.patterns, whole_words: this.wholeWords }, false);
  }

  /** True for a call that only has regions. */
  get isEmpty(): boolean {
    return this.terms.length + this.patterns.length === 0;
  }

  /** What an error calls a target. It must not repeat a term, since errors are logged. */
  nameOf(target: number): string {
    return target < this.terms.length ? `term ${target + 1}` : `pattern ${target - this.terms.length + 1}`;
  }

  find(pieces: string[], source?: Source): Match[] {
    return [...this.#terms.find(pieces, source), ...this.#patterns.find(pieces, source)];
  }

  /** The matches in the first of several spellings of one text that has any. */
  findInAny(spellings: string[]): Match[] {
    return spellings.values().map((text) => this.find([text])).find(({ length }) => length > 0) ?? [];
  }

  /** What OCR read as almost a target. `isSure` says whether it was sure of a piece. */
  near(pieces: string[], isSure: (piece: number) => boolean): Match[] {
    return [...this.#terms.near(pieces, isSure), ...this.#patterns.near(pieces)];
  }

  /** The parts of terms that a page's end may have cut. */
  halves(pieces: string[], source?: Source): Half[] {
    return this.terms.length > 0 ? this.#terms.halves(pieces, source) : [];
  }

  /** A text with a blot in place of each target, and the matches. */
  blot(text: string): { text: string; matches: Match[] } {
    const pieces = [...text];
    const matches = this.find(pieces);
    for (const { first, last } of matches) pieces.fill("", first, last + 1);
    for (const { first } of matches) pieces[first] = BLOT;
    return { text: pieces.join(""), matches };
  }
}
