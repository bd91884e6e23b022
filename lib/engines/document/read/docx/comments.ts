import type { Element } from "domhandler";
import { shorten } from "#base/format.ts";
import type { Comment } from "../../model.ts";
import { minuteOf, paragraphTexts, type Part } from "../office/package.ts";
import { childrenOf } from "../parsing/markup.ts";

/** A comment on several pages is found well enough by its first words. */
const LONGEST_QUOTE = 300;

/** A document's comments, and the words that each is attached to. */
export class Comments {
  #unused: Map<string, Element>;
  #quotes = new Map<string, string>();
  #open = new Set<string>();

  constructor(main: Part) {
    const root = main.file.options.forPrint ? undefined : main.related("comments")?.root;
    this.#unused = new Map(childrenOf(root, "comment").map((comment) => [comment.attribs.id, comment]));
  }

  /** Notes a `commentRangeStart` or a `commentRangeEnd`. */
  mark({ name, attribs: { id } }: Element): void {
    if (name === "commentRangeStart") this.#open.add(id);
    else this.#open.delete(id);
  }

  /** Adds text to the quote of every comment whose range is open. */
  quote(text: string): void {
    for (const id of this.#open) {
      const quote = (this.#quotes.get(id) ?? "") + text;
      this.#quotes.set(id, quote);
      if (quote.length > LONGEST_QUOTE) this.#open.delete(id);
    }
  }

  /** The comment of an id, the first time that it is asked for. */
  take(id: string): Comment[] {
    const element = this.#unused.get(id);
    if (!element) return [];
    this.#unused.delete(id);
    const quote = shorten((this.#quotes.get(id) ?? "").replace(/\s+/g, " ").trim(), LONGEST_QUOTE) || undefined;
    const { author, date } = element.attribs;
    return [{ kind: "comment", text: paragraphTexts(element).join("\n"), author, date: minuteOf(date), quote }];
  }

  /** The comments that no text has referred to. */
  takeRest(): Comment[] {
    return [...this.#unused.keys()].flatMap((id) => this.take(id));
  }
}
