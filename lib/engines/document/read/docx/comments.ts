import type { Element } from "domhandler";
import type { Comment } from "../../model.ts";
import { minuteOf, paragraphTexts, type Part } from "../office/package.ts";
import { childrenOf } from "../parsing/markup.ts";
import { Quotes } from "../parsing/quotes.ts";

/** A document's comments, and the words that each is attached to. */
export class Comments {
  #unused: Map<string, Element>;
  readonly quotes = new Quotes();

  constructor(main: Part) {
    const root = main.file.options.forPrint ? undefined : main.related("comments")?.root;
    this.#unused = new Map(childrenOf(root, "comment").map((comment) => [comment.attribs.id, comment]));
  }

  /** Notes a `commentRangeStart` or a `commentRangeEnd`. */
  mark({ name, attribs: { id } }: Element): void {
    if (name === "commentRangeStart") this.quotes.open(id);
    else this.quotes.close(id);
  }

  /** The comment of an id, the first time that it is asked for. */
  take(id: string): Comment[] {
    const element = this.#unused.get(id);
    if (!element) return [];
    this.#unused.delete(id);
    const quote = this.quotes.of(id);
    const { author, date } = element.attribs;
    return [{ kind: "comment", text: paragraphTexts(element).join("\n"), author, date: minuteOf(date), quote }];
  }

  /** The comments that no text has referred to. */
  takeRest(): Comment[] {
    return [...this.#unused.keys()].flatMap((id) => this.take(id));
  }
}
