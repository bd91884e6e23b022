// A table that runs on to the next page is often printed without its header there.
import { type Box, overlapX, width } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import type { Block, Cell, Table } from "../../../model.ts";
import { gridOf } from "../../../table_grid.ts";
import { allBlocks, blockText, rowText } from "../../../text.ts";
import type { PageBlock, PdfPage } from "../text/page.ts";
import { countWords } from "../text/patterns.ts";

type PageTable = Table & PageBlock;

/** How many pages back a header is looked for. */
const MAX_PAGES = 40;
/** The same column on two pages overlaps by this fraction of its width. */
const SAME_COLUMN = 0.5;
/** In points: left and right pages may have margins that differ by this much. */
const MAX_SHIFT = 40;
/** The title of a section has no more words. */
const TITLE_WORDS = 8;
/** A line such as "continued" beside a split table. It does not end the table. */
const CONTINUED = /\b(continued|cont['’]?d|cont\.|see accompanying notes)/i;

/**
 * Gives a page's first table the header that it has on an earlier page. `pageAt` reads those pages, and is called only
 * if the page starts with a table that has no header.
 */
export async function withCarriedHeader(page: PdfPage, pageAt: (number: number) => Promise<PdfPage>): Promise<PdfPage> {
  const table = edgeTable(page, 0);
  if (!table || hasClearHeader(table)) return page;
  for (let number = page.number - 1; number >= Math.max(page.number - MAX_PAGES, 1); number--) {
    const earlier = await pageAt(number);
    const start = edgeTable(earlier, -1);
    const repeatsHeader = start !== undefined && rowText(start.rows[0]) === rowText(table.rows[0]);
    if (!start || repeatsHeader || !hasSameColumns(start, table)) break;
    if (headsTable(start, table)) {
      const rows = [...start.rows.slice(0, start.headerRows).map((row) => row.map(unplaced)), ...table.rows];
      const whole = { ...table, rows, headerRows: start.headerRows };
      return { ...page, blocks: page.blocks.map((block) => block === table ? whole : block) };
    }
    if (edgeTable(earlier, 0) !== start) break;
  }
  return page;
}

/** The table that a page's content starts (0) or ends (-1) with. */
function edgeTable({ blocks }: PdfPage, end: 0 | -1): PageTable | undefined {
  const isAside = (block: Block): boolean =>
    ["header", "footer", "footnote"].includes(block.kind) || block.kind !== "table" && CONTINUED.test(blockText(block));
  const content = blocks.filter((each) => !isAside(each));
  // The title of a section may stand over the first row of amounts on a page.
  const [title, next] = content;
  const followsTitle = end === 0 && next?.kind === "table" && next.headerRows === 0 && next.rows[0].length > 2 &&
    title.kind !== "table" && countWords(blockText(title)) <= TITLE_WORDS;
  const block = followsTitle ? next : content.at(end);
  return block?.kind === "table" ? block : undefined;
}

/** The first row of a table of words is taken for its header, though only bold type or a second row can show it. */
function hasClearHeader({ rows, headerRows }: Table): boolean {
  return headerRows > 1 || headerRows === 1 && (isBold(rows[0]) || hasDigits(rows[1] ?? []) && !hasDigits(rows[0]));
}

function headsTable(start: Table, rest: Table): boolean {
  if (start.headerRows === 0) return false;
  if (rest.headerRows === 0) return true;
  return isBold(start.rows[0]) || !hasDigits(start.rows[0]) && hasDigits(rest.rows[0]) && !hasYears(rest.rows[0]);
}

function hasSameColumns(upper: PageTable, lower: PageTable): boolean {
  const [ours, theirs] = [columnBoxes(upper), columnBoxes(lower)];
  const shift = upper.box.right - lower.box.right;
  if (ours.length !== theirs.length || Math.abs(shift) > MAX_SHIFT) return false;
  return ours.every((box, index) => {
    const other = theirs[index];
    if (!box || !other) return true;
    const moved = { ...other, left: other.left + shift, right: other.right + shift };
    return overlapX(box, moved) > SAME_COLUMN * Math.min(width(box), width(other));
  });
}

function columnBoxes(table: Table): (Box | undefined)[] {
  const { rows, columns } = gridOf(table);
  const cells = rows.flat().filter(({ colspan }) => colspan === 1);
  return Array.from({ length: columns }, (_, index) => cells.findLast(({ column }) => column === index)?.box);
}

/** Whether each cell starts in bold. A unit after a heading is often in plain type. */
function isBold(row: Cell[]): boolean {
  const starts = row.flatMap(({ blocks }) =>
    allBlocks(blocks).flatMap((block) => "runs" in block ? block.runs : []).slice(0, 1)
  );
  return fraction(starts, ({ bold }) => bold) === 1;
}

const hasDigits = (row: Cell[]): boolean => /\d/.test(rowText(row));
const hasYears = (row: Cell[]): boolean => /\t(19|20)\d\d(\t|$)/.test(rowText(row));

/** A cell of another page has no box on this one. */
function unplaced({ box: _, ...cell }: Cell): Cell {
  return cell;
}
