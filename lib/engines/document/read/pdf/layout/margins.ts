import { type Box, type Boxed, centreY, height, overlapX, overlapY, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import type { Block } from "../../../model.ts";
import { blockText, childrenOf } from "../../../text.ts";
import type { Marks } from "../text/marks.ts";
import type { PageBlock, PdfPage } from "../text/page.ts";
import { CAPTION, NOTE } from "../text/patterns.ts";
import type { Passage } from "./paragraphs.ts";

const PAGE_NUMBER = /^[-–\s]*(page\s*)?(\d{1,4}|[ivxlc]{1,6})(\s*(of|\/)\s*\d+)?[-–\s]*$/i;
/** The fraction of the page's height, at the top and at the bottom, in which headers and footers stand. */
const MARGIN = 0.13;
/** A line with a page number may stand this many times as far in, and a lone number at the foot further still. */
const DEEPER = { numbered: 1.3, loneNumber: 1.8 };
/** In ems: the white space between a header or footer and the rest of the page. */
const LEAST_GAP = { numbered: 0.2, plain: 0.9 };
/** In sizes of the running text: a header and a page number are smaller than these, and a heading is at least that. */
const SIZE = { header: 1.12, pageNumber: 1.6, heading: 0.95 };
/** Within these fractions of the page from its edge, texts side by side may be large, and bold text is no heading. */
const VERY_EDGE = { large: 0.07, bold: 0.065 };
/** A footnote is at most this fraction of the size of the running text. */
const FOOTNOTE_SIZE = 0.93;
/** The rule over footnotes is within these ems of the text above and of their left edge, and short beside them. */
const FOOTNOTE_RULE = { below: 4, aside: 3, width: 0.6 };
/** Other text counts as a header or footer if it repeats within this fraction of the page from its edge. */
const REPEATED_MARGIN = 0.08;
/** In points: repeated text is at the same height to within this. */
const SAME_HEIGHT = 6;

type Margin = "header" | "footer";

/** The passages at the very top or bottom of a page. `depth` is how far in they reach, and `gap` the white after them. */
interface Band {
  kind: Margin;
  passages: Passage[];
  depth: number;
  gap: number;
}

/** The passages that stand apart at the very top or bottom of a page. */
export function findMargins(
  passages: Passage[],
  others: Boxed[],
  { marks: { box }, size }: { marks: Marks; size: number },
): Map<Passage, Margin> {
  const found = new Map<Passage, Margin>();
  const upright = passages.filter(({ lines }) => !lines[0].words[0].turned);
  for (const kind of upright.length > 0 ? ["header", "footer"] as const : []) {
    const band = outermostBand(kind, { upright, others, page: box });
    if (isMargin(band, box, size)) band.passages.forEach((passage) => found.set(passage, kind));
  }
  return found;
}

function outermostBand(
  kind: Margin,
  { upright, others, page }: { upright: Passage[]; others: Boxed[]; page: Box },
): Band {
  // How far from the page's edge an item starts, and how far it ends.
  const near = ({ box }: Boxed): number => kind === "header" ? box.top - page.top : page.bottom - box.bottom;
  const far = ({ box }: Boxed): number => kind === "header" ? box.bottom - page.top : page.bottom - box.top;
  const outermost = maxBy(upright, (passage) => -near(passage))!;
  const passages = upright.filter((passage) => overlapY(passage.box, outermost.box) > 0);
  const depth = Math.max(...passages.map(far));
  const rest = [...upright, ...others].filter((item) => far(item) > depth);
  return { kind, passages, depth, gap: rest.reduce((least, item) => Math.min(least, near(item) - depth), Infinity) };
}

function isMargin({ kind, passages, depth, gap }: Band, page: Box, size: number): boolean {
  const lone = passages.length === 1 ? passages[0] : undefined;
  const isNumbered = passages.some(({ text }) => PAGE_NUMBER.test(text) || /^\d+\s*\||\|\s*\d+$/.test(text));
  const isLoneNumber = kind === "footer" && lone && PAGE_NUMBER.test(lone.text) && gap > size;
  const reach = Math.max(1, isNumbered ? DEEPER.numbered : 0, isLoneNumber ? DEEPER.loneNumber : 0);
  if (depth > reach * MARGIN * height(page) || gap < LEAST_GAP[isNumbered ? "numbered" : "plain"] * size) return false;

  const mayBeLarge = !lone && depth < VERY_EDGE.large * height(page);
  const isSmall = (passage: Passage): boolean =>
    passage.size < SIZE[PAGE_NUMBER.test(passage.text) ? "pageNumber" : "header"] * size;
  const isRunningText = ({ lines, text }: Passage): boolean =>
    lines.length > 2 || (lines.length > 1 && /^\p{Ll}/u.test(text)) || CAPTION.test(text) || NOTE.test(text);
  const isHeading = kind === "header" && !isNumbered && lone?.bold && lone.size >= SIZE.heading * size &&
    depth > VERY_EDGE.bold * height(page);
  return !isHeading && !passages.some(isRunningText) && (mayBeLarge || passages.every(isSmall));
}

/** Whether a passage is a footnote: small, low on the page, and numbered or ruled off. */
export function isFootnote(
  passage: Passage,
  passages: Passage[],
  { marks, size }: { marks: Marks; size: number },
): boolean {
  if (
    passage.size > FOOTNOTE_SIZE * size || centreY(passage.box) < height(marks.box) / 2 || CAPTION.test(passage.text)
  ) {
    return false;
  }
  const column = passages.filter(({ box }) => overlapX(box, passage.box) > 0);
  if (column.some((other) => other.box.top > passage.box.top && other.size > FOOTNOTE_SIZE * size)) return false;
  const top = column.reduce(
    (most, other) => other.size > FOOTNOTE_SIZE * size ? Math.max(most, other.box.bottom) : most,
    0,
  );
  const notes = column.filter(({ box }) => box.top >= top && box.top <= passage.box.top);
  return notes.some(({ text }) => /^(\d{1,3}|[*†‡])/.test(text)) ||
    marks.across.some(({ box }) =>
      box.top > top && box.top < passage.box.top && box.top < top + FOOTNOTE_RULE.below * size &&
      Math.abs(box.left - passage.box.left) < FOOTNOTE_RULE.aside * size &&
      width(box) < FOOTNOTE_RULE.width * width(passage.box)
    );
}

/**
 * Marks the short blocks at a page's top and bottom that nearby pages repeat in the same place, ignoring page numbers.
 */
export function withRunningText(page: PdfPage, neighbours: PdfPage[]): PdfPage {
  const pattern = (text: string): string => PAGE_NUMBER.test(text) ? "#" : text.replace(/\d+/g, "#").replace(/\s/g, "");
  const blocks = page.blocks.map((block): PageBlock => {
    if (["table", "figure", "formula", "comment"].includes(block.kind)) return block;
    const y = centreY(block.box) / page.style.size.height;
    const inMargin = block.kind === "header" || block.kind === "footer";
    if (!inMargin && y > REPEATED_MARGIN && y < 1 - REPEATED_MARGIN) return block;
    const repeats = (other: PageBlock, distance: number): boolean =>
      other.kind !== "table" && Math.abs(centreY(other.box) - centreY(block.box)) < SAME_HEIGHT &&
      pattern(blockText(other)) === pattern(blockText(block)) &&
      differsByPage(blockText(block), blockText(other), distance);
    const repeating = neighbours.filter((other) =>
      other.blocks.some((copy) => repeats(copy, other.number - page.number))
    );
    if (repeating.length < (inMargin ? 1 : 2)) return block;
    const { box, style } = block;
    const blocks: Block[] = "runs" in block ? [{ kind: "paragraph", runs: block.runs, box, style }] : childrenOf(block);
    return { kind: y < 0.5 ? "header" : "footer", box, blocks, repeated: true };
  });
  return { ...page, blocks };
}

/** Whether the only numbers that differ count the pages, unlike the invoice numbers or totals of two forms. */
function differsByPage(text: string, other: string, distance: number): boolean {
  const [ours, theirs] = [text, other].map((each) => each.match(/\d+/g) ?? []);
  const steps = ours.map((number, index) => Number(theirs[index]) - Number(number)).filter((step) => step !== 0);
  return steps.length === 0 ||
    (steps.length === 1 && steps[0] === distance && !/^(invoice|order|no\b|slide|chapter|step)/i.test(text));
}
