import type { Element } from "domhandler";
import type { Block, Run } from "../../model.ts";
import { isTrue, numberIn } from "../office/package.ts";
import { childOf, findAll } from "../parsing/markup.ts";
import { isShown, meaningOf, pageBreak, roleOf, type TextBlock } from "../parsing/paragraphs.ts";
import { paragraphStyle } from "./paragraph_style.ts";
import { contentOf } from "./runs.ts";
import { elementsIn, type Story } from "./story.ts";
import { lookUp, shadingIn } from "./styles.ts";
import { tableOf } from "./tables.ts";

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
  // A table's style overrides the default paragraph style, but no other style.
  const sources = [...lineage.filter(({ attribs }) => !isTrue(attribs.default)), ...cellStyles, ...lineage];
  const styled = sources.map((style) => childOf(style, "pPr"));
  const isRemoved = isRemovedParagraph(element);
  // A paragraph that a tracked change removes does not use up a number.
  const item = isRemoved
    ? undefined
    : story.numbering.next([own, ...styled], lineage.map((one) => one.attribs.styleId));
  const chain = [own, item?.properties, ...styled, styles.defaults.paragraph];
  const inherited = [...sources.map((style) => childOf(style, "rPr")), styles.defaults.run];
  const background = shadingIn(chain) ?? story.background;
  const { runs, anchors, after } = contentOf(element, inherited, { ...story, background });
  if (forPrint ? isRemoved : !runs.some(isShown)) return after;
  const styleName = childOf(lineage[0], "name")?.attribs.val?.toLowerCase() ?? "";
  const role = roleOf(numberIn(lookUp(chain, "outlineLvl")), styleName, item);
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

/** Splits a paragraph at its page breaks, for printing. `blank` gives an empty paragraph its height. */
function cutAtPageBreaks(block: TextBlock, blank: Run): Block[] {
  const parts: Run[][] = [[]];
  for (const run of block.runs) {
    if (run.text === "\f") parts.push([]);
    else parts.at(-1)!.push(run);
  }
  const first = Math.max(parts.findIndex((runs) => runs.length > 0), 0);
  return parts.flatMap((runs, index): Block[] => {
    const breaks: Block[] = index > 0 ? [pageBreak()] : [];
    if (runs.length === 0 && parts.length > 1) return breaks;
    const isEmpty = !runs.some(({ text, picture, style }) => text || picture || style?.counter);
    if (index === first) return [...breaks, { ...block, runs: isEmpty ? [blank] : runs }];
    const style = { ...block.style, frame: { margin: block.style?.frame?.margin } };
    return [...breaks, { kind: "paragraph", runs, style }];
  });
}
