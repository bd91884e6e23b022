// The plain text of the parts of a document.
import { chunkBy } from "#base/lists.ts";
import type { Block, Cell, Run } from "./model.ts";
import { withScriptsSpelled } from "./scripts.ts";

/**
 * The text of some runs. Struck text is written [-like this-] and a power as 10³, so that numbers do not run together.
 */
export function runsText(runs: Run[]): string {
  return chunkBy(withScriptsSpelled(runs), (run, [first]) => !run.struck === !first.struck).map((group) => {
    const text = group.map((run) => run.text).join("");
    return group[0].struck ? text.replace(/\S(.*\S)?/s, "[-$&-]") : text;
  }).join("");
}

/** A block's text, without its marker. A table has a line for each row. */
export function blockText(block: Block): string {
  if ("runs" in block) return runsText(block.runs);
  if ("blocks" in block) return blocksText(block.blocks);
  if (block.kind === "table") return block.rows.map(rowText).join("\n");
  if (block.kind === "figure") return [block.text, block.data && blockText(block.data)].filter(Boolean).join("\n");
  return block.text;
}

/** A block's text, after the bullet or number that it is shown with. */
export function markedText(block: Block): string {
  return "marker" in block && block.marker ? `${block.marker} ${blockText(block)}` : blockText(block);
}

/** The text of some blocks, with their markers, each on a new line. */
export function blocksText(blocks: Block[]): string {
  return blocks.map(markedText).filter(Boolean).join("\n");
}

/** A cell's text. */
export function cellText(cell: Cell): string {
  return blocksText(cell.blocks);
}

/** A row's cells on one line, with tabs between them. */
export function rowText(row: Cell[]): string {
  return row.map((cell) => cellText(cell).replace(/[\n\t]/g, " ")).join("\t");
}

/** These blocks and all the blocks inside them, in reading order. */
export function allBlocks(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...allBlocks(childrenOf(block))]);
}

/** The blocks directly inside a block. */
export function childrenOf(block: Block): Block[] {
  if ("blocks" in block) return block.blocks;
  if (block.kind === "table") return block.rows.flat().flatMap(({ blocks }) => blocks);
  return block.kind === "figure" && block.data ? [block.data] : [];
}

/** Whether a text is one number, perhaps with a sign, a currency or a percent sign. */
export function isNumeric(text: string): boolean {
  return /^[-+−(]?\p{Sc}? ?-?\d[\d.,'\s]*[%\p{Sc})]?-?$/u.test(text);
}
