import type { Element } from "domhandler";
import { clamp } from "../../../../../tools/pdf/geometry.ts";
import {
  type Block,
  type Cell,
  eachSide,
  type Frame,
  type Inline,
  type Paragraph,
  plainParagraph,
} from "../../typeset/boxes.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { isOn, isTrue, numberIn, type Part } from "../office/package.ts";
import type { Numbering } from "./numbering.ts";
import { contentOf, type Field } from "./runs.ts";
import { ALIGNS, borderOf, type Chain, lengthIn, lookUp, shadingIn, type Styles, TWIPS } from "./styles.ts";
import { tableOf } from "./tables.ts";

/** A stretch of text, such as the body or a header, and what its paragraphs need from around them. */
export interface Story {
  part: Part;
  styles: Styles;
  numbering: Numbering;
  fields: Field[];
  notes: { kind: string; id: string }[];
  /** Set in a header or footer. */
  pages?: { page: number; count: number };
  /** The parts of a table's style that apply to the cell, and its colour. */
  cellStyles?: Element[];
  background?: string;
}

// Word's "single" spacing, as a multiple of the font size.
const SINGLE = 1.17;
const PLAIN_TAB = "    ";

/** The paragraphs and tables directly in an element, with those inside its content controls and insertions. */
export function elementsIn(parent: Element | undefined, names = /^(p|tbl|bookmarkStart)$/): Element[] {
  return childrenOf(parent).flatMap((child) =>
    names.test(child.name)
      ? child
      : /^(sdt|sdtContent|customXml|ins|moveTo)$/.test(child.name)
      ? elementsIn(child, names)
      : []
  );
}

/** The blocks of a cell, a note or a header. */
export function blocksIn(parent: Element | undefined, story: Story): Block[] {
  return blocksOf(elementsIn(parent), story);
}

/** The blocks of paragraphs and tables that follow each other. */
export function blocksOf(elements: Element[], story: Story): Block[] {
  return elements.flatMap((element, index): Block | Block[] => {
    if (element.name === "tbl") return tableOf(element, story);
    if (element.name === "p") return paragraphOf(element, [elements[index - 1], elements[index + 1]], story);
    return { kind: "group", frame: { anchors: [element.attribs.name] }, children: [] };
  });
}

function paragraphOf(element: Element, neighbours: (Element | undefined)[], story: Story): Block[] {
  const { styles, cellStyles = [] } = story;
  const own = childOf(element, "pPr");
  const lineage = styles.lineage(childOf(own, "pStyle"), "paragraph");
  // A table's style beats the default paragraph style, and no other.
  const sources = [...lineage.filter(({ attribs }) => !isTrue(attribs.default)), ...cellStyles, ...lineage];
  const styled = sources.map((style) => childOf(style, "pPr"));
  const item = story.numbering.next([own, ...styled]);
  const chain = [own, item?.properties, ...styled, styles.defaults.paragraph];
  const runs = [...sources.map((style) => childOf(style, "rPr")), styles.defaults.run];
  const background = shadingIn(chain) ?? story.background;
  const { inlines, anchors, after } = contentOf(element, runs, { ...story, background });
  const mark = styles.text([childOf(own, "rPr"), ...runs], background);
  const styleOf = (paragraph?: Element): string | undefined => childOf(paragraph, "pPr", "pStyle")?.attribs.val;
  const isTight = (other?: Element): boolean =>
    isOn(lookUp(chain, "contextualSpacing")) && other?.name === "p" && styleOf(other) === styleOf(element);
  const frame = { ...frameOf(chain, neighbours.map(isTight)), anchors };
  const indenting = chain.find((link) =>
    /hanging|firstLine/.test(Object.keys(childOf(link, "ind")?.attribs ?? {}).join())
  );
  const hanging = lengthIn([indenting], "ind", "hanging") ?? 0;
  const line = {
    lineHeight: lineHeightOf(chain, mark.size),
    align: ALIGNS[lookUp(chain, "jc")?.attribs.val ?? ""],
    direction: isOn(lookUp(chain, "bidi")) ? "rtl" as const : undefined,
    indent: hanging
      ? -Math.min(hanging, frame.margin![3])
      : Math.max(lengthIn([indenting], "ind", "firstLine") ?? 0, 0),
  };
  if (item?.marker && frame.margin![3] >= 10 && !line.align?.match(/center|right/) && !line.direction) {
    frame.marker = plainParagraph(item.marker, { ...mark, underline: false }, { lineHeight: line.lineHeight });
    line.indent = 0;
  } else if (item?.marker) inlines.unshift({ text: `${item.marker} `, style: mark });
  const level = headingLevel(chain, lineage);
  const title = inlines.map(({ text }) => text).join("").replace(/\s+/g, " ").trim();
  if (level && title && !story.pages) Object.assign(frame, { bookmark: { level, title }, keepWithNext: true });
  const pages = split(inlines, "\f");
  const blocks = pages.flatMap((inlines, index): Block[] => {
    const breaks: Block[] = index > 0 ? [{ kind: "group", frame: { breakBefore: true }, children: [] }] : [];
    if (inlines.length === 0 && pages.length > 1) return breaks;
    const shown = inlines.some(({ text, picture }) => text || picture) ? inlines : [{ text: " ", style: mark }];
    const isFirst = pages.findIndex((page) => page.length > 0) >= index || pages.length === 1;
    const own = isFirst ? frame : { margin: frame.margin };
    return [...breaks, withTabs({ kind: "paragraph", ...line, frame: own, inlines: shown }, chain)];
  });
  return [...blocks, ...after];
}

function frameOf(chain: Chain, [tightAbove, tightBelow]: boolean[]): Frame {
  const length = (name: string, ...attributes: string[]): number =>
    Math.max(lengthIn(chain, name, ...attributes) ?? 0, 0);
  const borders = eachSide((side) => borderOf(lookUp(chain, "pBdr", side)));
  return {
    margin: [
      tightAbove ? 0 : length("spacing", "before"),
      length("ind", "right", "end"),
      tightBelow ? 0 : length("spacing", "after"),
      length("ind", "left", "start"),
    ],
    ...borders.some(Boolean) && { borders, padding: eachSide((_, index) => borders[index] ? 3 : 0) },
    background: shadingIn(chain),
    breakBefore: isOn(lookUp(chain, "pageBreakBefore")),
    keepWithNext: isOn(lookUp(chain, "keepNext")),
    keepTogether: isOn(lookUp(chain, "keepLines")),
  };
}

function lineHeightOf(chain: Chain, size: number): number {
  const spacing = chain.map((link) => childOf(link, "spacing")).find((each) => each?.attribs.line);
  const [line, rule = "auto"] = [numberIn(spacing, "line") ?? 240, spacing?.attribs.lineRule];
  return clamp(rule === "auto" ? SINGLE * line / 240 : line / TWIPS / size, rule === "atLeast" ? SINGLE : 1, 5);
}

function headingLevel(chain: Chain, lineage: Element[]): number | undefined {
  const named = /^heading (\d)/i.exec(childOf(lineage[0], "name")?.attribs.val ?? "")?.[1];
  const outline = numberIn(lookUp(chain, "outlineLvl"));
  return outline === undefined ? Number(named) || undefined : outline < 9 ? outline + 1 : undefined;
}

function split(inlines: Inline[], separator: string): Inline[][] {
  const parts: Inline[][] = [[]];
  for (const inline of inlines) {
    if (inline.text === separator) parts.push([]);
    else parts.at(-1)!.push(inline);
  }
  return parts;
}

/** A line with a stop for each of its tabs becomes a row of cells. Other tabs become spaces. */
function withTabs(paragraph: Paragraph, chain: Chain): Block {
  const parts = split(paragraph.inlines, "\t");
  const all = childrenOf(lookUp(chain, "tabs")).filter(({ attribs }) => !/clear|num|bar/.test(attribs.val));
  if (parts.length === 1 || parts.length > all.length + 1 || paragraph.inlines.some(({ text }) => text === "\n")) {
    return {
      ...paragraph,
      inlines: paragraph.inlines.map((one) => one.text === "\t" ? { ...one, text: PLAIN_TAB } : one),
    };
  }
  const stops = all.slice(0, parts.length - 1);
  const aligns = [undefined, ...stops.map(({ attribs }) => attribs.val === "decimal" ? "right" : ALIGNS[attribs.val])];
  const places = [paragraph.frame?.margin?.[3] ?? 0, ...stops.map((stop) => (numberIn(stop, "pos") ?? 0) / TWIPS)];
  const cells = parts.map((inlines, index): Cell => {
    const isBounded = index < stops.length && !aligns[index] && !aligns[index + 1];
    const width = aligns.includes("center")
      ? { share: 1 / parts.length }
      : isBounded
      ? Math.max(places[index + 1] - places[index], 0)
      : undefined;
    return {
      frame: { width },
      children: [{ ...paragraph, frame: undefined, indent: 0, inlines, align: aligns[index] }],
    };
  });
  return { kind: "table", frame: { ...paragraph.frame, width: { share: 1 } }, rows: [cells], headerRows: 0 };
}
