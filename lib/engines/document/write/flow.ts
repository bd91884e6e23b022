import { height, width } from "#base/box.ts";
import { vocabularyOf, withLineEnded } from "../hyphens.ts";
import type { Block, Cell, Figure, HeaderOrFooter, Section, Table } from "../model.ts";
import { gridOf } from "../table_grid.ts";
import { allBlocks, blockText, cellText, rowText } from "../text.ts";

/** A block, with the number of the section in which it starts. */
export type Placed<Kind extends Block = Block> = Kind & { section: number };

/** A figure that is smaller on a side is an ornament. */
const SMALLEST_FIGURE = 12;
/** Points by which the columns of one table may shift from page to page. */
const COLUMN_DRIFT = 20;
/** Labels can be side by side like columns of text, but they are shorter than this. */
const LONGEST_LABEL = 80;

/**
 * The blocks of all visible sections as one text. A sheet starts with its name. Pages lose their running headers, and
 * what a page or column has cut is joined again.
 */
export function flowOf(sections: Section[]): Placed[] {
  const flow: Placed[] = [];
  for (const [index, section] of sections.entries()) {
    if (section.isHidden) continue;
    const blocks = contentOf(section);
    const follows = sections[index - 1]?.number === section.number - 1;
    for (const [place, block] of blocks.entries()) {
      const mayGoOn = section.kind === "page" && (place === 0 ? follows : startsColumn(blocks[place - 1], block));
      const at = mayGoOn ? flow.findLastIndex(({ kind }) => kind !== "footnote" && kind !== "footer") : -1;
      const whole = at >= 0 && joined(flow[at], block);
      if (whole) flow[at] = { ...whole, section: flow[at].section };
      else flow.push({ ...block, section: section.number });
    }
  }
  return flow;
}

/** Whether a block is repeated on many pages, or is a page number. */
export function isRunning(block: Block): block is HeaderOrFooter {
  return (block.kind === "header" || block.kind === "footer") && (block.repeated || /^\d{1,4}$/.test(blockText(block)));
}

/** Whether all of a cell's text is bold. */
export function isBold({ blocks }: Cell): boolean {
  const runs = allBlocks(blocks).flatMap((block) => "runs" in block ? block.runs : []);
  return runs.length > 0 && runs.every(({ bold }) => bold);
}

function contentOf({ kind, name, blocks, ocr, style }: Section): Block[] {
  if (kind === "sheet" && name) return [{ kind: "heading", level: 1, runs: [{ text: name }] }, ...blocks];
  if (kind !== "page") return blocks;
  const own = blocks.filter((block) => !isRunning(block) && !isOrnament(block));
  return own.length === 0 && ocr && style?.size ? [wholePage(style.size)] : own;
}

function startsColumn(before: Block, { kind, box }: Block): boolean {
  if (kind !== "paragraph" || before.kind !== "paragraph" || !box || !before.box) return false;
  return blockText(before).length > LONGEST_LABEL && box.left > before.box.right && box.top < before.box.bottom;
}

function isOrnament({ kind, box }: Block): boolean {
  return kind === "figure" && box !== undefined && Math.min(width(box), height(box)) < SMALLEST_FIGURE;
}

function wholePage(size: { width: number; height: number }): Figure {
  return { kind: "figure", picture: {}, box: { left: 0, top: 0, right: size.width, bottom: size.height } };
}

function joined(before: Block, after: Block): Block | undefined {
  if (before.kind === "table" && after.kind === "table") return joinedTables(before, after);
  if (before.kind !== "paragraph" && before.kind !== "list_item" || after.kind !== "paragraph") return undefined;
  if (!/[\p{L},-]$/u.test(blockText(before)) || !/^\p{Ll}/u.test(blockText(after))) return undefined;
  const last = before.runs.at(-1)!;
  const lines = { upper: blockText(before), lower: blockText(after) };
  const text = withLineEnded(last.text, lines, vocabularyOf([lines.upper, lines.lower].map((text) => ({ text }))));
  return { ...before, runs: [...before.runs.with(-1, { ...last, text }), ...after.runs] };
}

/** A table continues if the next page starts with its header again, or with the same columns and no header. */
function joinedTables(before: Table, after: Table): Table | undefined {
  if (!before.box || !after.box || gridOf(before).columns !== gridOf(after).columns) return undefined;
  const header = before.rows.slice(0, before.headerRows).map(rowText);
  const repeatsHeader = header.length > 0 && header.every((text, index) => text === rowText(after.rows[index] ?? []));
  if (repeatsHeader) return { ...before, rows: [...before.rows, ...after.rows.slice(header.length)] };
  const hasDigits = (row: Cell[]): boolean => row.some((cell) => /\d/.test(cellText(cell)));
  // In a table of words, the first row is treated as a header even if nothing marks it as one.
  const showsHeader = after.impliedSpans || after.headerRows > 1 || after.rows[0].some(isBold) ||
    !hasDigits(after.rows[0]) && hasDigits(before.rows.at(-1)!);
  const drift = Math.max(Math.abs(before.box.left - after.box.left), Math.abs(before.box.right - after.box.right));
  if (after.headerRows > 0 && showsHeader || drift >= COLUMN_DRIFT) return undefined;
  return { ...before, rows: [...before.rows, ...after.rows] };
}

/** Joins the texts of blocks with blank lines, except between the items of a list. Empty blocks are left out. */
export function joinBlocks(blocks: Block[], write: (block: Block) => string): string {
  let whole = "";
  let last: Block | undefined;
  for (const block of blocks) {
    const text = write(block);
    if (!text) continue;
    if (last) whole += last.kind === "list_item" && block.kind === "list_item" ? "\n" : "\n\n";
    whole += text;
    last = block;
  }
  return whole;
}
