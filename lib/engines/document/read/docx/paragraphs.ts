import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import type { Block, Run } from "../../model.ts";
import { isTrue, numberIn } from "../office/package.ts";
import { childOf, findAll } from "../parsing/markup.ts";
import type { Numbered } from "./numbering.ts";
import { paragraphStyle } from "./paragraph_style.ts";
import { contentOf } from "./runs.ts";
import { elementsIn, type Story } from "./story.ts";
import { type Chain, lookUp, shadingIn } from "./styles.ts";
import { tableOf } from "./tables.ts";

/** What a paragraph is, apart from its text. */
type Role =
  | { kind: "heading"; level: number; marker?: string }
  | { kind: "list_item"; marker: string; ordered: boolean; depth: number }
  | { kind: "paragraph" | "caption" | "code" };

type TextBlock = Extract<Block, { runs: Run[] }>;

const CODE_STYLE = /^(html preformatted|source ?code|code( ?block)?|preformatted text)$/;
const QUOTE_STYLE = /^((intense )?quote|quotations|block text)$/;
/** The outline level that means running text. */
const BODY_OUTLINE_LEVEL = 9;
const DEEPEST_HEADING = 6;

/** The blocks of a cell, a note or a header. */
export function blocksIn(parent: Element | undefined, story: Story): Block[] {
  return blocksOf(elementsIn(parent), story);
}

/** The blocks of paragraphs and tables that follow each other. */
export function blocksOf(elements: Element[], story: Story): Block[] {
  return elements.flatMap((element, index): Block | Block[] => {
    if (element.name === "tbl") return tableOf(element, story);
    if (element.name === "p") return paragraphOf(element, [elements[index - 1], elements[index + 1]], story);
    if (element.name === "bookmarkStart") return { kind: "group", anchors: [element.attribs.name], blocks: [] };
    story.comments.mark(element);
    return [];
  });
}

function paragraphOf(element: Element, neighbours: (Element | undefined)[], story: Story): Block[] {
  const { styles, cellStyles = [] } = story;
  const { forPrint } = story.part.file.options;
  const own = childOf(element, "pPr");
  const lineage = styles.lineage(childOf(own, "pStyle"), "paragraph");
  // A table's style beats the default paragraph style, and no other.
  const sources = [...lineage.filter(({ attribs }) => !isTrue(attribs.default)), ...cellStyles, ...lineage];
  const styled = sources.map((style) => childOf(style, "pPr"));
  const isRemoved = isRemovedParagraph(element);
  // A paragraph that a tracked change removes takes no number from those after it.
  const item = isRemoved
    ? undefined
    : story.numbering.next([own, ...styled], lineage.map((one) => one.attribs.styleId));
  const chain = [own, item?.properties, ...styled, styles.defaults.paragraph];
  const inherited = [...sources.map((style) => childOf(style, "rPr")), styles.defaults.run];
  const background = shadingIn(chain) ?? story.background;
  const { runs, anchors, after } = contentOf(element, inherited, { ...story, background });
  if (forPrint ? isRemoved : !runs.some(({ text, picture }) => picture || text.trim())) return after;
  const styleName = childOf(lineage[0], "name")?.attribs.val?.toLowerCase() ?? "";
  const role = roleOf(chain, styleName, item);
  if (!forPrint) return [...meaningOf({ ...role, runs, anchors }, styleName), ...after];
  const mark = styles.look([childOf(own, "rPr"), ...inherited], background);
  const style = paragraphStyle(chain, { element, neighbours, mark, role: role.kind, hasMarker: Boolean(item?.marker) });
  return [...cutAtPageBreaks({ ...role, runs, anchors, style }, { ...mark, text: " " }), ...after];
}

function isRemovedParagraph(element: Element): boolean {
  const mark = childOf(element, "pPr", "rPr");
  if (!childOf(mark, "del") && !childOf(mark, "moveFrom")) return false;
  return findAll(element, "t", "del", "moveFrom").every(({ name }) => name !== "t");
}

function roleOf(chain: Chain, styleName: string, item: Numbered | undefined): Role {
  const level = headingLevel(chain, styleName);
  if (level) return { kind: "heading", level, marker: item?.marker || undefined };
  if (item?.marker) {
    // Word's styles such as "List Bullet 2" are each a list of their own, and look nested only by their indent.
    const depth = item.depth || Number(/^list (?:bullet|number) ([2-5])$/.exec(styleName)?.[1] ?? 1) - 1;
    return { kind: "list_item", marker: item.marker, ordered: item.ordered, depth };
  }
  if (CODE_STYLE.test(styleName)) return { kind: "code" };
  return { kind: styleName === "caption" ? "caption" : "paragraph" };
}

function headingLevel(chain: Chain, styleName: string): number | undefined {
  const outline = numberIn(lookUp(chain, "outlineLvl"));
  if (outline !== undefined && outline >= BODY_OUTLINE_LEVEL) return undefined;
  const named = styleName === "title" ? 1 : Number(/^heading ?(\d)/.exec(styleName)?.[1]);
  const level = outline === undefined ? named : Math.floor(outline) + 1;
  return level ? clamp(level, 1, DEEPEST_HEADING) : undefined;
}

/** A paragraph for reading: one that is only equations is displayed, and one in a quoting style is a quote. */
function meaningOf(block: TextBlock, styleName: string): Block[] {
  const shown = block.runs.filter(({ text, picture }) => picture || text.trim());
  if (block.kind === "paragraph" && shown.every(({ latex, struck, inserted }) => latex && !struck && !inserted)) {
    return shown.map(({ text, latex }) => ({ kind: "formula", text, latex }));
  }
  const plain = { ...block, runs: block.runs.map((run) => run.text === "\f" ? { ...run, text: " " } : run) };
  return QUOTE_STYLE.test(styleName) ? [{ kind: "quote", blocks: [plain] }] : [plain];
}

/** A paragraph for print, in a part for each page that it has text on. `blank` gives an empty one its height. */
function cutAtPageBreaks(block: TextBlock, blank: Run): Block[] {
  const parts: Run[][] = [[]];
  for (const run of block.runs) {
    if (run.text === "\f") parts.push([]);
    else parts.at(-1)!.push(run);
  }
  const first = Math.max(parts.findIndex((runs) => runs.length > 0), 0);
  return parts.flatMap((runs, index): Block[] => {
    const breaks: Block[] = index > 0 ? [{ kind: "group", blocks: [], style: { frame: { breakBefore: true } } }] : [];
    if (runs.length === 0 && parts.length > 1) return breaks;
    const isEmpty = !runs.some(({ text, picture, style }) => text || picture || style?.counter);
    if (index === first) return [...breaks, { ...block, runs: isEmpty ? [blank] : runs }];
    const style = { ...block.style, frame: { margin: block.style?.frame?.margin } };
    return [...breaks, { kind: "paragraph", runs, style }];
  });
}
