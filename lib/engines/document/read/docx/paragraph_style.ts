// How a paragraph of a Word document is laid out.
import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import type { Block } from "../../model.ts";
import { type BlockStyle, eachSide, type Frame } from "../../style.ts";
import { isOn, numberIn } from "../office/package.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import type { RunLook } from "../parsing/text.ts";
import { ALIGNS, borderOf, type Chain, lengthIn, lookUp, shadingIn, TWIPS } from "./styles.ts";

/** What a paragraph's style depends on, besides its properties. `mark` is the look of its paragraph mark. */
export interface ParagraphFacts {
  element: Element;
  neighbours: (Element | undefined)[];
  mark: RunLook;
  role: Block["kind"];
  hasMarker: boolean;
}

/** Word's "single" spacing, as a multiple of the font size. */
const SINGLE = 1.17;
/** A hanging marker needs at least this much indent. */
const NARROWEST_HANGING = 10;

/** The style of a paragraph that has this chain of properties. */
export function paragraphStyle(
  chain: Chain,
  { element, neighbours, mark, role, hasMarker }: ParagraphFacts,
): BlockStyle {
  const styleId = (paragraph?: Element): string | undefined => childOf(paragraph, "pPr", "pStyle")?.attribs.val;
  const isTight = (other?: Element): boolean =>
    isOn(lookUp(chain, "contextualSpacing")) && other?.name === "p" && styleId(other) === styleId(element);
  const frame = frameOf(chain, neighbours.map(isTight));
  const left = frame.margin![3];
  const align = ALIGNS[lookUp(chain, "jc")?.attribs.val ?? ""];
  const direction = isOn(lookUp(chain, "bidi")) ? "rtl" : undefined;
  const hangs = hasMarker && left >= NARROWEST_HANGING && align !== "center" && align !== "right" && !direction;
  return {
    frame: role === "heading" ? { ...frame, keepWithNext: true } : frame,
    lineHeight: lineHeightOf(chain, mark.style.size),
    align,
    direction,
    indent: hangs ? 0 : firstLineIndent(chain, left),
    tabStops: tabStopsOf(chain),
    marker: { ...mark.style, underline: false, bold: mark.bold, italic: mark.italic, isInline: !hangs },
  };
}

function firstLineIndent(chain: Chain, left: number): number {
  const indenting = chain.find((link) => {
    const { hanging, firstLine } = childOf(link, "ind")?.attribs ?? {};
    return hanging ?? firstLine;
  });
  const [hanging, firstLine = 0] = ["hanging", "firstLine"].map((name) => lengthIn([indenting], "ind", name));
  return hanging ? -Math.min(hanging, left) : Math.max(firstLine, 0);
}

function tabStopsOf(chain: Chain): BlockStyle["tabStops"] {
  return childrenOf(lookUp(chain, "tabs")).filter(({ attribs }) => !/clear|num|bar/.test(attribs.val)).map((stop) => ({
    position: (numberIn(stop, "pos") ?? 0) / TWIPS,
    align: stop.attribs.val === "decimal" ? "right" : ALIGNS[stop.attribs.val],
  }));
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
