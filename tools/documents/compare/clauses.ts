import { shorten } from "#base/format.ts";
import type { Block } from "#engines/document/model.ts";

/** "4.", "4.2" or "§ 4" at a paragraph's start. A bare number may be a quantity or a year. */
const CLAUSE_NUMBER = /^(?:§ ?(\d{1,3}[a-z]?)|(\d{1,3}(?:\.\d{1,3})+)\.?|(\d{1,3})[.)])\s/;
/** "(b)", "b)" or "iv." at a paragraph's start. */
const SUBCLAUSE_MARK = /^\(?([a-z]|[ivx]{1,5}|(?<=\()\d{1,2})[.)]\s/;
const HEADING_SHOWN = 50;

/** Follows the headings and the clause numbers of a text, to say where each passage is. */
export class Clauses {
  #heading = "";
  #number = "";
  #subclause = "";

  /** Such as `clause 4.2(b) under "4. Payment"`. */
  get current(): string {
    const clause = (this.#number || this.#subclause) && `clause ${this.#number}${this.#subclause}`;
    return [clause, this.#heading && `"${this.#heading}"`].filter(Boolean).join(" under ");
  }

  /** Takes the next block of the text. `text` starts with its number, if it has one. */
  meet({ kind }: Block, text: string): void {
    const number = CLAUSE_NUMBER.exec(text)?.slice(1).find(Boolean);
    const subclause = SUBCLAUSE_MARK.exec(text)?.[1];
    if (kind === "heading") this.#heading = shorten(text.replace(/\s+/g, " ").trim(), HEADING_SHOWN);
    if (number || kind === "heading") this.#number = number ?? "";
    this.#subclause = subclause && kind !== "heading" ? `(${subclause})` : "";
  }
}
