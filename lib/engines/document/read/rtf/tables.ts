// RTF has no group for a table. Each paragraph says how deep in tables it is, and control words end cells and rows.
import { MAX_DEPTH, nestedTooDeeply, requireTableSize } from "../../limits.ts";
import type { Block, Cell, Table } from "../../model.ts";
import type { Control } from "./syntax.ts";

interface CellLayout {
  right?: number;
  background?: string;
  joinsLeft?: boolean;
  joinsAbove?: boolean;
}

interface Row {
  layout: RowLayout;
  cells: Block[][];
}

/**
 * A table that is being read: its finished rows, the finished cells of the next row, and the blocks of the next cell.
 */
interface OpenTable {
  rows: Row[];
  cells: Block[][];
  blocks: Block[];
}

/** Edges that are closer than this, in twips, are the same line of the grid. */
const SAME_EDGE = 40;

/** What the control words from a `\trowd` onwards say of a row. */
export class RowLayout {
  readonly cells: CellLayout[] = [];
  isHeader = false;
  #next: CellLayout = {};

  take({ word, value }: Control, colors: (string | undefined)[]): void {
    if (word === "trhdr") this.isHeader = true;
    else if (word === "clmrg") this.#next.joinsLeft = true;
    else if (word === "clvmrg") this.#next.joinsAbove = true;
    else if (word === "clcbpat") this.#next.background = colors[value ?? 0];
    else if (word === "cellx") {
      this.cells.push({ ...this.#next, right: value });
      this.#next = {};
    }
  }
}

/** Gathers paragraphs into blocks, and those in cells into tables. */
export class BlockCollector {
  /** The text outside any table, and then each table that is open. */
  #levels: OpenTable[] = [{ rows: [], cells: [], blocks: [] }];

  constructor(private name: string) {}

  /** How many cells in the current row of the outermost table are finished. */
  get column(): number {
    return this.#levels[1]?.cells.length ?? 0;
  }

  add(blocks: Block[], depth: number): void {
    const level = this.#levelAt(depth);
    for (const block of blocks) level.blocks.push(block);
  }

  endCell(depth: number): void {
    const table = this.#levelAt(depth);
    table.cells.push(table.blocks.splice(0));
  }

  endRow(depth: number, layout: RowLayout): void {
    const table = this.#levelAt(depth);
    if (table.blocks.length > 0) this.endCell(depth);
    if (table.cells.length > 0) table.rows.push({ layout, cells: table.cells.splice(0) });
  }

  finish(): Block[] {
    return this.#levelAt(0).blocks;
  }

  /** Ends the tables that are deeper, and opens those that are missing. */
  #levelAt(depth: number): OpenTable {
    if (depth > MAX_DEPTH) throw nestedTooDeeply(this.name);
    while (this.#levels.length > depth + 1) {
      this.endRow(this.#levels.length - 1, new RowLayout());
      const { rows } = this.#levels.pop()!;
      if (rows.length > 0) this.#levels.at(-1)!.blocks.push(tableOf(rows, this.name));
    }
    while (this.#levels.length <= depth) this.#levels.push({ rows: [], cells: [], blocks: [] });
    return this.#levels[depth];
  }
}

/** RTF has no column spans, only wider cells. So the grid is made from the cell edges of all the rows. */
function tableOf(rows: Row[], name: string): Table {
  const rights = new Set(rows.flatMap(({ layout }) => layout.cells.map(({ right = 0 }) => right)));
  const edges = [...rights].sort((a, b) => a - b).filter((edge, at, all) => !(all[at + 1] - edge < SAME_EDGE));
  // Rows of equally many cells are a plain grid, however their widths differ.
  const isPlainGrid = rows.every(({ cells }) => cells.length === rows[0].cells.length) &&
    edges.length > rows[0].cells.length + 1;
  requireTableSize(name, rows.length, isPlainGrid ? rows[0].cells.length : edges.length);
  let above = new Map<number, Cell>();
  const grid = rows.map(({ layout, cells }) => {
    const [row, starts]: [Cell[], Map<number, Cell>] = [[], new Map()];
    let column = 0;
    for (const [index, blocks] of cells.entries()) {
      const { right = 0, background, joinsLeft, joinsAbove } = layout.cells[index] ?? {};
      const colspan = isPlainGrid ? 1 : Math.max(edges.findIndex((edge) => edge >= right) + 1 - column, 1);
      const joined = joinsAbove ? above.get(column) : joinsLeft && row.at(-1);
      if (!joined && !(joinsAbove && joinsLeft)) {
        row.push({ blocks, ...colspan > 1 && { colspan }, ...background && { style: { frame: { background } } } });
        starts.set(column, row.at(-1)!);
      } else if (joined) {
        joined.blocks.push(...blocks);
        if (joinsAbove) starts.set(column, Object.assign(joined, { rowspan: (joined.rowspan ?? 1) + 1 }));
        else joined.colspan = (joined.colspan ?? 1) + colspan;
      }
      column += colspan;
    }
    above = starts;
    return row;
  });
  const headerRows = Math.max(rows.findIndex(({ layout }) => !layout.isHeader), 0);
  return { kind: "table", rows: grid, headerRows };
}
