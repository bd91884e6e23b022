import { ToolError } from "#base/errors.ts";
import { MAX_PDF_PAGES } from "#engines/pdf/open.ts";
import { BODY_TEXT, type Size } from "../style.ts";
import { setBlocks } from "./blocks.ts";
import { type LayoutBox, type PageFlow, plainParagraph } from "./boxes.ts";
import type { Fonts } from "./fonts.ts";
import { type BoxMark, type Layout, type Mark, move, type Page } from "./marks.ts";

/** A stretch of a layout, from its top to its bottom. */
type Span = [number, number];

const TOLERANCE = 0.05;
// A picture as tall as the page would be separated from its heading.
const TALLEST_PICTURE = 0.9;
// Blocks are kept together only if the page is still filled to at least this fraction.
const EMPTIEST_PAGE = 0.1;
const RUNNING_GAP = 8;
const PAGE_NUMBER = { ...BODY_TEXT, size: 8.5, color: "#666666" };

/** Lays sections out as pages, numbered through them all. */
export function paginate(sections: PageFlow[], fonts: Fonts): Page[] {
  const bodies = sections.flatMap((section) => {
    const [top, right, bottom, left] = marginsOf(section, fonts);
    const body = { width: section.size.width - left - right, height: section.size.height - top - bottom };
    const layout = setBlocks(section.blocks, { ...body, height: body.height * TALLEST_PICTURE, fonts });
    return cutLayout(layout, body.height).map((marks) => ({ section, body, top, marks: move(marks, left, top) }));
  });
  return bodies.map(({ section, body, top, marks }, index) => {
    const { size, margin, background, header, footer = pageNumber } = section;
    const running = (blocks: LayoutBox[] = []): Layout => setBlocks(blocks, { ...body, fonts });
    const [head, foot] = [running(header?.(index + 1, bodies.length)), running(footer(index + 1, bodies.length))];
    const below = top + body.height;
    const layers = [
      background ? [{ kind: "box" as const, x: 0, y: 0, ...size, background }] : [],
      move(head.marks, margin[3], Math.max((top - head.height) * 0.6, 0)),
      marks,
      move(foot.marks, margin[3], below + (size.height - below - foot.height) * 0.4),
    ];
    return { ...size, layers };
  });
}

/** The default footer. A document of one page has none. */
function pageNumber(page: number, count: number): LayoutBox[] {
  return count > 1 ? [plainParagraph(`${page} / ${count}`, PAGE_NUMBER, { align: "center" })] : [];
}

/** A section's margins: wide enough for its header and footer, and never more than a third of the page each. */
function marginsOf({ size, margin, header, footer = pageNumber }: PageFlow, fonts: Fonts): number[] {
  const room: Size = { width: Math.max(size.width - margin[1] - margin[3], size.width / 3), height: size.height / 4 };
  const [head, foot] = [header?.(2, 2) ?? [], footer(2, 2)].map((blocks) =>
    blocks.length > 0 ? setBlocks(blocks, { ...room, fonts }).height + 2 * RUNNING_GAP : 0
  );
  const wanted = [Math.max(margin[0], head), margin[1], Math.max(margin[2], foot), margin[3]];
  return wanted.map((side, index) => Math.min(side, (index % 2 ? size.width : size.height) / 3));
}

/** Cuts a layout into pages of this height, each with its marks placed from its own top. */
function cutLayout({ marks }: Layout, height: number): Mark[][] {
  const isInk = ({ kind }: Mark): boolean => kind === "text" || kind === "picture";
  const solid = merged(marks.filter(isInk));
  const kept = merged(marks.filter((mark) => isInk(mark) || (mark.kind === "keep" && mark.height < height)));
  const breaks = marks.filter(({ kind }) => kind === "break").map(({ y }) => y).sort((a, b) => b - a);
  // Marks are assigned to pages by their height, but painted in reading order.
  const queue = marks.map((mark, order) => ({ mark, order }))
    .filter(({ mark }) => mark.kind !== "keep" && mark.kind !== "break").sort((a, b) => b.mark.y - a.mark.y);
  const lastInk = solid.at(-1)?.[1] ?? 0;
  const pages: Mark[][] = [];
  let open: typeof queue = [];
  let top = 0;
  do {
    if (pages.length >= MAX_PDF_PAGES) throw tooManyPages();
    const { headers, used } = repeatedHeaders(open.map(({ mark }) => mark), top);
    const limit = top + Math.max(height - used, height / 3);
    const firstInk = solid[indexAfter(solid, top)]?.[0] ?? Infinity;
    while (breaks.at(-1)! <= Math.max(top, firstInk < limit ? firstInk : top) + TOLERANCE) breaks.pop();
    const cuts = [[kept, top + height * EMPTIEST_PAGE], [solid, top + 1]] as const;
    const natural = cuts.map(([spans, least]) => [cutBefore(spans, limit), least]).find(([cut, least]) => cut > least);
    const forced = breaks.at(-1)! <= limit && breaks.at(-1)! < lastInk;
    const bottom = forced ? breaks.at(-1)! : natural?.[0] ?? limit;
    const isLast = bottom >= lastInk - TOLERANCE;
    while (queue.length > 0 && (queue.at(-1)!.mark.y < bottom - TOLERANCE || isLast)) open.push(queue.pop()!);
    const span: Span = [top, isLast ? limit : bottom];
    const body = open.sort((a, b) => a.order - b.order).flatMap(({ mark }) => partOf(mark, span));
    pages.push([...headers, ...move(body, 0, used - top)]);
    open = open.filter(({ mark }) => /box|table/.test(mark.kind) && mark.y + mark.height > bottom + TOLERANCE);
    top = Math.max(bottom, queue.at(-1)?.mark.y ?? bottom);
  } while (queue.length > 0);
  return pages;
}

/** Copies of the header rows of the tables that continue at `top`, and their total height. */
function repeatedHeaders(open: Mark[], top: number): { headers: Mark[]; used: number } {
  const tables = open.filter((mark) => mark.kind === "table").filter(({ y, height }) => y + height > top + TOLERANCE);
  const headers = tables.flatMap(({ header, x }) =>
    move(header.filter(({ kind }) => /text|box|picture/.test(kind)).map((mark) => ({ ...mark })), x, 0)
  );
  return { headers, used: Math.max(0, ...tables.map(({ headerHeight }) => headerHeight)) };
}

/** The part of a mark that is on a page. A box is clipped, and has no border where it continues. */
function partOf(mark: Mark, [top, bottom]: Span): Mark[] {
  if (mark.kind !== "box") return mark.kind === "table" ? [] : [mark];
  const [y, end] = [Math.max(mark.y, top), Math.min(mark.y + mark.height, bottom)];
  if (end < y) return [];
  const isCut = [mark.y < top - TOLERANCE, false, mark.y + mark.height > bottom + TOLERANCE, false];
  const borders = mark.borders?.map((border, side) => isCut[side] ? undefined : border) as BoxMark["borders"];
  return [{ ...mark, y, height: end - y, borders }];
}

/** The stretches that marks cover, from the top; those that only touch stay apart. */
function merged(marks: Mark[]): Span[] {
  const spans: Span[] = [];
  for (const { y, height } of marks.sort((a, b) => a.y - b.y)) {
    const last = spans.at(-1);
    if (last && y < last[1] - TOLERANCE) last[1] = Math.max(last[1], y + height);
    else spans.push([y, y + height]);
  }
  return spans;
}

/** The index of the first span that ends below `y`. */
function indexAfter(spans: Span[], y: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle][1] > y + TOLERANCE) high = middle;
    else low = middle + 1;
  }
  return low;
}

function cutBefore(spans: Span[], limit: number): number {
  return Math.min(spans[indexAfter(spans, limit)]?.[0] ?? limit, limit);
}

function tooManyPages(): ToolError {
  return new ToolError("too_large", `The PDF would have more than ${MAX_PDF_PAGES} pages`, "Split the input");
}
