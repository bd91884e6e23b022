import type { Element } from "domhandler";
import type { Block, HiddenText } from "../../model.ts";
import { childrenOf } from "../parsing/markup.ts";
import type { Part } from "../office/package.ts";
import type { Comments } from "./comments.ts";
import type { Numbering } from "./numbering.ts";
import type { Styles } from "./styles.ts";

/** A stretch of text, such as the body or a header, and what its paragraphs need from around them. */
export interface Story {
  part: Part;
  styles: Styles;
  numbering: Numbering;
  comments: Comments;
  /** The fields that are open, outermost first. */
  fields: Field[];
  /** The footnotes and endnotes that the text has referred to so far. */
  notes: { kind: string; id: string }[];
  hidden: HiddenText[];
  /** Reads the blocks inside a cell or a text box. */
  blocksIn(parent: Element, story: Story): Block[];
  /** The parts of a table's style that apply to the cell. */
  cellStyles?: Element[];
  /** The colour behind the text, where it is known. */
  background?: string;
}

/** A field, such as a page number or a link. Its instruction comes before its last computed text. */
export interface Field {
  instruction: string;
  isShown: boolean;
  hasText?: boolean;
}

const WRAPPERS = /^(sdt|sdtContent|customXml|ins|moveTo|AlternateContent|Choice)$/;

/** The paragraphs and tables directly in an element, with those inside its content controls and insertions. */
export function elementsIn(parent: Element | undefined, names = /^(p|tbl|bookmarkStart|commentRange\w+)$/): Element[] {
  return childrenOf(parent).flatMap((child) => {
    if (names.test(child.name)) return child;
    return WRAPPERS.test(child.name) ? elementsIn(child, names) : [];
  });
}
