// What a paragraph of a word processor means. Word and Writer name their built-in styles alike in every format.
import { clamp } from "#base/statistics.ts";
import type { Block, HeaderOrFooter, Run } from "../../model.ts";
import { blocksText } from "../../text.ts";
import type { ReadOptions } from "./reader.ts";

/** What a paragraph is, apart from its text. */
export type Role =
  | { kind: "heading"; level: number; marker?: string }
  | { kind: "list_item"; marker: string; ordered: boolean; depth: number }
  | { kind: "paragraph" | "caption" | "code" };

export type TextBlock = Extract<Block, { runs: Run[] }>;

/** A paragraph's bullet or number, as it is shown. */
export interface ListMark {
  marker: string;
  ordered: boolean;
  depth: number;
}

const CODE_STYLE = /^(html preformatted|source ?code|code( ?block)?|preformatted text)$/;
const QUOTE_STYLE = /^((intense )?quote|quotations|block text)$/;
/** The outline level that means running text. */
const BODY_OUTLINE_LEVEL = 9;
const DEEPEST_HEADING = 6;

/** A paragraph's role, from its outline level (from 0), the name of its style in lower case, and its list. */
export function roleOf(outline: number | undefined, styleName: string, item: ListMark | undefined): Role {
  const level = headingLevel(outline, styleName);
  if (level) return { kind: "heading", level, marker: item?.marker || undefined };
  if (item?.marker) {
    // Word's styles such as "List Bullet 2" are each a list of their own, and look nested only by their indent.
    const depth = item.depth || Number(/^list (?:bullet|number) ([2-5])$/.exec(styleName)?.[1] ?? 1) - 1;
    return { kind: "list_item", marker: item.marker, ordered: item.ordered, depth };
  }
  if (CODE_STYLE.test(styleName)) return { kind: "code" };
  return { kind: styleName === "caption" ? "caption" : "paragraph" };
}

function headingLevel(outline: number | undefined, styleName: string): number | undefined {
  if (outline !== undefined && outline >= BODY_OUTLINE_LEVEL) return undefined;
  const named = styleName === "title" ? 1 : Number(/^heading ?(\d)/.exec(styleName)?.[1]);
  const level = outline === undefined ? named : Math.floor(outline) + 1;
  return level ? clamp(level, 1, DEEPEST_HEADING) : undefined;
}

/** Whether a run shows anything. */
export function isShown({ text, picture }: Run): boolean {
  return Boolean(picture || text.trim());
}

/** A paragraph for reading: one that is only equations is displayed, and one in a quoting style is a quote. */
export function meaningOf(block: TextBlock, styleName: string): Block[] {
  const shown = block.runs.filter(isShown);
  if (block.kind === "paragraph" && shown.every(({ latex, struck, inserted }) => latex && !struck && !inserted)) {
    return shown.map(({ text, latex }) => ({ kind: "formula", text, latex }));
  }
  const plain = { ...block, runs: block.runs.map((run) => run.text === "\f" ? { ...run, text: " " } : run) };
  return QUOTE_STYLE.test(styleName) ? [{ kind: "quote", blocks: [plain] }] : [plain];
}

/** A block that starts a new page in print. */
export function pageBreak(): Block {
  return { kind: "group", blocks: [], style: { frame: { breakBefore: true } } };
}

/** Puts headers and footers around a body. Each distinct one appears once, and printing uses the first of each kind. */
export function aroundBody(body: Block[], running: HeaderOrFooter[], { forPrint }: ReadOptions): Block[] {
  const keyOf = (block: HeaderOrFooter): string =>
    `${block.kind} ${forPrint ? Boolean(block.style?.firstPageOnly) : blocksText(block.blocks)}`;
  const different = [...Map.groupBy(running, keyOf).values()].map(([first]) => first);
  const { header = [], footer = [] } = Object.groupBy(different, ({ kind }) => kind);
  return [...header, ...body, ...footer];
}
