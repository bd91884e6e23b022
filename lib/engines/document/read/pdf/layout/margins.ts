import { type Boxed, centreY, height, overlapX, overlapY, width } from "#base/box.ts";
import type { Block } from "../../../model.ts";
import { blockText, childrenOf } from "../../../text.ts";
import type { Marks } from "../text/marks.ts";
import type { PageBlock, PdfPage } from "../text/page.ts";
import { CAPTION, NOTE } from "../text/patterns.ts";
import type { Passage } from "./paragraphs.ts";

const PAGE_NUMBER = /^[-–\s]*(page\s*)?(\d{1,4}|[ivxlc]{1,6})(\s*(of|\/)\s*\d+)?[-–\s]*$/i;
/** The share of the page's height, at the top and at the bottom, in which running text stands. */
const MARGIN = 0.13;

/** The passages that stand apart at the very top or bottom of a page. */
export function findMargins(
  passages: Passage[],
  others: Boxed[],
  page: { marks: Marks; size: number },
): Map<Passage, "header" | "footer"> {
  const { marks: { box }, size } = page;
  const found = new Map<Passage, "header" | "footer">();
  const upright = passages.filter(({ lines }) => !lines[0].words[0].turned);
  for (const kind of ["header", "footer"] as const) {
    // How far from the page's edge an item starts, and how far it ends.
    const near = (item: Boxed): number => kind === "header" ? item.box.top - box.top : box.bottom - item.box.bottom;
    const far = (item: Boxed): number => kind === "header" ? item.box.bottom - box.top : box.bottom - item.box.top;
    const [outermost] = upright.toSorted((a, b) => near(a) - near(b));
    if (!outermost) continue;
    const band = upright.filter((passage) => overlapY(passage.box, outermost.box) > 0);
    const inner = Math.max(...band.map((passage) => far(passage)));
    const rest = [...upright, ...others].filter((item) => !band.includes(item as Passage) && far(item) > inner);
    const gap = rest.reduce((least, item) => Math.min(least, near(item) - inner), Infinity);
    const numbered = band.some(({ text }) => PAGE_NUMBER.test(text) || /^\d+\s*\||\|\s*\d+$/.test(text));
    const isSlight = (passage: Passage): boolean =>
      passage.lines.length <= 2 && !CAPTION.test(passage.text) && !NOTE.test(passage.text) &&
      (passage.size < 1.12 * size || PAGE_NUMBER.test(passage.text) && passage.size < 1.6 * size ||
        inner < 0.07 * height(box) && band.length > 1);
    const looksLikeHeading = kind === "header" && band.length === 1 && outermost.bold &&
      outermost.size >= 0.95 * size && inner > 0.065 * height(box);
    const isText = band.some(({ lines, text }) => lines.length > 1 && /^\p{Ll}/u.test(text));
    const isFolio = kind === "footer" && band.length === 1 && PAGE_NUMBER.test(outermost.text) && gap > size;
    if (inner > (isFolio ? 1.8 : numbered ? 1.3 : 1) * MARGIN * height(box) || gap < (numbered ? 0.2 : 0.9) * size) {
      continue;
    }
    if (band.every(isSlight) && !isText && (numbered || !looksLikeHeading)) {
      for (const passage of band) found.set(passage, kind);
    }
  }
  return found;
}

/** Whether a passage is a footnote: small, low on the page, and numbered or ruled off. */
export function isFootnote(
  passage: Passage,
  passages: Passage[],
  { marks, size }: { marks: Marks; size: number },
): boolean {
  if (passage.size > 0.93 * size || centreY(passage.box) < 0.5 * height(marks.box) || CAPTION.test(passage.text)) {
    return false;
  }
  const column = passages.filter(({ box }) => overlapX(box, passage.box) > 0);
  if (column.some((other) => other.box.top > passage.box.top && other.size > 0.93 * size)) return false;
  const top = column.reduce((most, other) => other.size > 0.93 * size ? Math.max(most, other.box.bottom) : most, 0);
  const notes = column.filter(({ box }) => box.top >= top && box.top <= passage.box.top);
  return notes.some(({ text }) => /^(\d{1,3}|[*†‡])/.test(text)) ||
    marks.across.some(({ box }) =>
      box.top > top && box.top < passage.box.top && box.top < top + 4 * size &&
      Math.abs(box.left - passage.box.left) < 3 * size && width(box) < 0.6 * width(passage.box)
    );
}

/** Marks the short blocks at a page's top and bottom that its neighbours have in the same place, page numbers aside. */
export function withRunningText(page: PdfPage, neighbours: PdfPage[]): PdfPage {
  const gist = (text: string): string => PAGE_NUMBER.test(text) ? "#" : text.replace(/\d+/g, "#").replace(/\s/g, "");
  const blocks = page.blocks.map((block): PageBlock => {
    if (["table", "figure", "formula", "comment"].includes(block.kind)) return block;
    const y = centreY(block.box) / page.style.size.height;
    const inMargin = block.kind === "header" || block.kind === "footer";
    if (!inMargin && y > 0.08 && y < 0.92) return block;
    const isTwin = (other: PageBlock, distance: number): boolean =>
      other.kind !== "table" && Math.abs(centreY(other.box) - centreY(block.box)) < 6 &&
      gist(blockText(other)) === gist(blockText(block)) &&
      differsByPage(blockText(block), blockText(other), distance);
    const twins = neighbours.filter((other) => other.blocks.some((twin) => isTwin(twin, other.number - page.number)));
    if (twins.length < (inMargin ? 1 : 2)) return block;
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
