import type { Element } from "domhandler";
import type { Block, Comment, Footnote } from "../../model.ts";
import { HiddenPassages } from "../parsing/hidden.ts";
import { Quotes } from "../parsing/quotes.ts";
import { Lists } from "./lists.ts";
import type { OpenDocumentFile } from "./package.ts";
import type { Look, Styles } from "./styles.ts";

/** A stretch of text, and what its paragraphs need from around them. */
export interface Story {
  file: OpenDocumentFile;
  styles: Styles;
  lists: Lists;
  notes: Footnote[];
  hidden: HiddenPassages;
  quotes: Quotes;
  /** The comments whose range has not ended yet, by their names. */
  openComments: Map<string, Comment>;
  /** The `insertion` or `deletion` of each tracked change, by its id. */
  changes: Map<string, Element | undefined>;
  /** Those whose range has not ended yet. */
  openChanges: Set<Element | undefined>;
  /** The look that the text has before its own styles. */
  look: Look;
  /** The colour behind the text, where it is known. */
  background?: string;
  /** Reads the blocks inside a cell, a note or a shape. */
  blocksIn(parent: Element | undefined, story: Story): Block[];
}

/** A story with nothing read yet. */
export function newStory(start: Pick<Story, "file" | "styles" | "blocksIn">): Story {
  return {
    ...start,
    lists: new Lists(),
    notes: [],
    hidden: new HiddenPassages(),
    quotes: new Quotes(),
    openComments: new Map(),
    changes: new Map(),
    openChanges: new Set(),
    look: {},
  };
}
