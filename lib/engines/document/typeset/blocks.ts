import type { Fonts } from "./fonts.ts";
import { type Extent, measureParagraph, setParagraph } from "./lines.ts";
import { type BoxMark, keep, type Layout, type Mark, move, type Room } from "./marks.ts";
import { type BoxFrame, insetsOf, type LayoutBox, resolve } from "./boxes.ts";
import { NO_SIDES } from "../style.ts";
import { type CellContent, measureTable, setTable } from "./tables.ts";

// Indents are ignored once they would leave less than this, so deep nesting stays on the page.
const NARROWEST = 24;
const MARKER_GAP = 5;
const POINT = { x: 0, y: 0, width: 0, height: 0 };
const CELL_CONTENT: CellContent = { measureBlocks, setBlocks };

const extents = new WeakMap<LayoutBox, Extent>();

/** Lays blocks out one under another. */
export function setBlocks(blocks: LayoutBox[], room: Room): Layout {
  const column = new Column();
  for (const block of blocks) column.add(block, 0, room);
  return column.finish();
}

/** How narrow and how wide blocks can be, with their margins. */
export function measureBlocks(blocks: LayoutBox[], fonts: Fonts): Extent {
  let [least, most] = [0, 0];
  for (const block of blocks) {
    const { margin = NO_SIDES, width } = block.frame ?? {};
    const extent = measureFrame(block, fonts);
    least = Math.max(least, extent.least + margin[1] + margin[3]);
    most = Math.max(
      most,
      Math.max(typeof width === "number" ? width : extent.most, extent.least) + margin[1] + margin[3],
    );
  }
  return { least, most };
}

function measureFrame(block: LayoutBox, fonts: Fonts): Extent {
  const known = extents.get(block);
  if (known) return known;
  const { least, most } = block.kind === "paragraph"
    ? measureParagraph(block, fonts)
    : block.kind === "table"
    ? measureTable(block, fonts, CELL_CONTENT)
    : measureBlocks(block.children, fonts);
  const [, right, , left] = insetsOf(block.frame ?? {});
  const extent = { least: least + left + right, most: most + left + right };
  if (block.kind !== "paragraph") extents.set(block, extent);
  return extent;
}

/** A column of laid-out blocks that grows downwards. As in CSS, adjacent margins collapse. */
class Column {
  #marks: Mark[] = [];
  #y = 0;
  #margin = 0;
  /** Marks that belong at the top of the next block, whose position is not known until its margins are. */
  #waiting: Mark[] = [];
  /** Keep-together areas that must extend into the next block. */
  #reaching: Mark[] = [];

  add(block: LayoutBox, x: number, room: Room): void {
    const frame = block.frame ?? {};
    const outer = placeFrame(block, room);
    const [top, right, bottom, left] = insetsOf(frame);
    const indented = outer.width - left - right >= Math.min(NARROWEST, measureIfTight(block, outer.width, room));
    const inner = { ...room, width: Math.max(indented ? outer.width - left - right : outer.width, 1) };
    const innerX = x + outer.x + (indented ? left : 0);
    if (frame.breakBefore) this.#breakPage();
    this.#margin = Math.max(this.#margin, frame.margin?.[0] ?? 0);
    const start = keep(0, 0);
    if (frame.keepTogether || frame.keepWithNext) this.#waiting.push(start);
    this.#announce(frame, innerX, room);
    const box = this.#openBox(frame, { x: x + outer.x, width: outer.width }, top);
    if (block.kind === "group") { for (const child of block.children) this.add(child, innerX, inner); }
    else {this.#append(
        block.kind === "table" ? setTable(block, inner, CELL_CONTENT) : setParagraph(block, inner),
        innerX,
      );}
    if (box) this.#closeBox(box, bottom, Math.min(frame.minHeight ?? 0, room.height));
    if (!this.#waiting.includes(start)) start.height = this.#y - start.y;
    if (frame.keepWithNext) this.#reaching.push(start);
    this.#margin = Math.max(this.#margin, frame.margin?.[2] ?? 0);
    if (frame.breakAfter) this.#breakPage();
  }

  finish(): Layout {
    this.#settle();
    return { marks: this.#marks, height: this.#y };
  }

  #announce({ anchors = [], bookmark, marker }: BoxFrame, x: number, room: Room): void {
    for (const name of anchors) this.#waiting.push({ kind: "anchor", ...POINT, name });
    if (bookmark) this.#waiting.push({ kind: "bookmark", ...POINT, ...bookmark });
    if (!marker) return;
    const width = measureParagraph(marker, room.fonts).most;
    this.#waiting.push(...move(setParagraph(marker, { ...room, width }).marks, x - width - MARKER_GAP, 0));
  }

  #openBox(frame: BoxFrame, across: { x: number; width: number }, inset: number): BoxMark | undefined {
    const { background, borders, radius, padding, minHeight } = frame;
    if (!background && !borders && !padding?.[0] && !padding?.[2] && !minHeight) return undefined;
    this.#y += this.#margin;
    this.#margin = 0;
    const box: BoxMark = { kind: "box", ...across, y: this.#y, height: 0, background, borders, radius };
    // The edge of a box stays with its first line.
    const edge = keep(this.#y, this.#y);
    this.#marks.push(box, edge);
    this.#reaching.push(edge);
    this.#y += inset;
    return box;
  }

  #closeBox(box: BoxMark, inset: number, minHeight: number): void {
    this.#settle();
    this.#marks.push(keep(this.#y - NARROWEST / 2, this.#y + inset));
    this.#y = Math.max(this.#y + inset, box.y + minHeight);
    box.height = this.#y - box.y;
  }

  #append({ marks, height }: Layout, x: number): void {
    this.#settle();
    for (const mark of this.#reaching.splice(0)) mark.height = this.#y + Math.min(height, NARROWEST / 2) - mark.y;
    for (const mark of move(marks, x, this.#y)) this.#marks.push(mark);
    this.#y += height;
  }

  #settle(): void {
    this.#y += this.#margin;
    this.#margin = 0;
    for (const mark of move(this.#waiting.splice(0), 0, this.#y)) this.#marks.push(mark);
  }

  #breakPage(): void {
    this.#reaching = [];
    this.#marks.push({ kind: "break", ...POINT, y: this.#y });
  }
}

/** The width that a block's content needs. It is measured only if the block is so narrow that this matters. */
function measureIfTight(block: LayoutBox, width: number, { fonts }: Room): number {
  const [, right, , left] = insetsOf(block.frame ?? {});
  return width - left - right >= NARROWEST ? NARROWEST : measureFrame(block, fonts).least - left - right - 0.01;
}

function placeFrame(block: LayoutBox, room: Room): { x: number; width: number } {
  const { margin = NO_SIDES, width, maxWidth, place } = block.frame ?? {};
  const beside = room.width - margin[1] - margin[3];
  const [left, free] = beside >= measureIfTight(block, beside, room) ? [margin[3], beside] : [0, room.width];
  const fits = width === "fit" || (width === undefined && block.kind === "table");
  const wanted = fits ? measureFrame(block, room.fonts).most : width === undefined ? free : resolve(width, room.width);
  const bounded = Math.min(wanted, maxWidth === undefined ? free : resolve(maxWidth, room.width));
  const needed = bounded < free ? measureFrame(block, room.fonts).least : 0;
  const used = Math.min(Math.max(bounded, needed), free);
  return { x: left + (free - used) * (place === "center" ? 0.5 : place === "right" ? 1 : 0), width: used };
}
