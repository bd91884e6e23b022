import {
  type Block,
  type Figure,
  type PageContent,
  type Paragraph,
  rowText,
  type Table,
} from "../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { height, width } from "../../geometry.ts";

/** A block, with the page on which it starts. */
export type Placed<Kind extends Block = Block> = Kind & { page: number };

/** A figure that is smaller on a side is an ornament. */
const SMALLEST_FIGURE = 12;
/** Points by which the columns of one table may shift from page to page. */
const COLUMN_DRIFT = 20;

/** The blocks of all pages as one text: running headers go, and what a page or column has cut is joined again. */
export function flowOf(pages: PageContent[]): Placed[] {
  const flow: Placed[] = [];
  for (const [index, content] of pages.entries()) {
    const own = content.blocks.filter((block) => !isRunning(block) && !isOrnament(block));
    const blocks = own.length > 0 || !content.ocr ? own : [wholePage(content)];
    const follows = pages[index - 1]?.page === content.page - 1;
    for (const [place, block] of blocks.entries()) {
      const mayGoOn = place === 0 ? follows : startsColumn(blocks[place - 1], block);
      const at = mayGoOn ? flow.findLastIndex(({ kind }) => !/foot/.test(kind)) : -1;
      const whole = at >= 0 && joined(flow[at], block);
      if (whole) flow[at] = { ...whole, page: flow[at].page };
      else flow.push({ ...block, page: content.page });
    }
  }
  return flow;
}

/** Whether a block stands on page after page, or is a page's number. */
export function isRunning(block: Block): block is Paragraph {
  return (block.kind === "header" || block.kind === "footer") && (block.repeated || /^\d{1,4}$/.test(block.text));
}

/** Labels stand side by side too, but are short. */
function startsColumn(before: Block, { kind, box }: Block): boolean {
  return kind === "paragraph" && before.kind === "paragraph" && before.text.length > 80 && box[0] > before.box[2] &&
    box[1] < before.box[3];
}

function isOrnament({ kind, box }: Block): boolean {
  return kind === "figure" && Math.min(width(box), height(box)) < SMALLEST_FIGURE;
}

function wholePage(page: PageContent): Figure {
  return { kind: "figure", box: [0, 0, page.width, page.height], text: "" };
}

function joined(before: Block, after: Block): Block | undefined {
  if (before.kind === "table" && after.kind === "table") return joinedTables(before, after);
  if (before.kind !== "paragraph" && before.kind !== "list_item" || after.kind !== "paragraph") return undefined;
  if (!/[\p{L},-]$/u.test(before.text) || !/^\p{Ll}/u.test(after.text)) return undefined;
  const end = (text: string): string => /\p{L}-$/u.test(text) ? text.slice(0, -1) : `${text} `;
  const runs = before.runs.map((run, index) => index + 1 < before.runs.length ? run : { ...run, text: end(run.text) });
  return { ...before, text: end(before.text) + after.text, runs: [...runs, ...after.runs] };
}

/** A table goes on where the next page starts with its header again, or with the same columns and no header. */
function joinedTables(before: Table, after: Table): Table | undefined {
  if (before.columns !== after.columns) return undefined;
  const said = ({ rows }: Table, index: number): string => rows[index] && rowText(rows[index]);
  let repeated = 0;
  while (repeated < Math.max(before.headerRows, 1) && said(before, repeated) === said(after, repeated)) repeated++;
  const hasOwnHeader = after.rows[0].some(({ bold }) => bold) || !after.rows[0].some(({ text }) => /\d/.test(text)) &&
      before.rows.at(-1)!.some(({ text }) => /\d/.test(text));
  const isAligned = [0, 2].every((side) => Math.abs(before.box[side] - after.box[side]) < COLUMN_DRIFT);
  if (repeated === 0 && (hasOwnHeader || !isAligned)) return undefined;
  const rows = after.rows.slice(repeated).map((cells, index) =>
    cells.map((cell) => ({ ...cell, row: before.rows.length + index }))
  );
  return { ...before, rows: [...before.rows, ...rows] };
}
