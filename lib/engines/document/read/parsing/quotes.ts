import { shorten } from "#base/format.ts";

/** The first words are enough to locate a comment that covers several pages. */
const LONGEST_QUOTE = 300;

/** Collects the words that comments are attached to, as a reader passes over them. */
export class Quotes {
  #texts = new Map<string, string>();
  #open = new Set<string>();

  open(id: string): void {
    this.#open.add(id);
  }

  close(id: string): void {
    this.#open.delete(id);
  }

  /** Adds text to the quote of every comment whose range is open. */
  add(text: string): void {
    for (const id of this.#open) {
      const quote = (this.#texts.get(id) ?? "") + text;
      this.#texts.set(id, quote);
      if (quote.length > LONGEST_QUOTE) this.#open.delete(id);
    }
  }

  of(id: string): string | undefined {
    return shorten((this.#texts.get(id) ?? "").replace(/\s+/g, " ").trim(), LONGEST_QUOTE) || undefined;
  }
}
