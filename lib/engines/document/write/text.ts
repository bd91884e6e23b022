import type { Block, Cell, Document, Figure, Run } from "../model.ts";
import { runsText } from "../text.ts";
import { flowOf, joinBlocks } from "./flow.ts";
import { commentLine, formulaLine, LABELS, placeholderOf } from "./labels.ts";
import { markedRuns } from "./runs.ts";
import { writable } from "./xml.ts";

/** A document as plain text, with tabs between a table's cells. */
export function writeText({ sections }: Document): string {
  // A page's headers that do not repeat are part of its text, and need no label.
  const blocks = flowOf(writable(sections)).flatMap((block) =>
    (block.kind === "header" || block.kind === "footer") && block.box ? block.blocks : [block]
  );
  const text = plainText(blocks);
  return text && `${text}\n`;
}

/**
 * Blocks as plain text. Struck text is written [-like this-] and inserted text {+like this+}, as in a git word diff.
 */
export function plainText(blocks: Block[]): string {
  return joinBlocks(blocks, plainBlock);
}

/** A cell as plain text, with a line for each block. */
export function plainCell({ blocks }: Cell): string {
  return blocks.map(plainBlock).filter(Boolean).join("\n");
}

function plainBlock(block: Block): string {
  switch (block.kind) {
    case "heading":
      return plainRuns(markedRuns(block));
    case "list_item":
      return "    ".repeat(block.depth) + plainRuns(markedRuns(block));
    case "paragraph":
    case "caption":
    case "code":
      return plainRuns(block.runs);
    case "table":
      return block.rows.map((row) => row.map((cell) => plainCell(cell).replace(/[\n\t]/g, " ")).join("\t")).join("\n");
    case "figure":
      return plainFigure(block);
    case "formula":
      return formulaLine(block);
    case "comment":
      return commentLine(block);
    case "footnote":
      return (block.id ? `[${block.id}] ` : "") + plainText(block.blocks);
    default: {
      const text = plainText(block.blocks);
      return text && [LABELS[block.kind], text].filter(Boolean).join(" ");
    }
  }
}

function plainFigure({ picture, text, data }: Figure): string {
  const placeholder = picture.alt && placeholderOf(picture, data ? "Chart" : "Image");
  return [placeholder, text, data && plainBlock(data)].filter(Boolean).join("\n");
}

function plainRuns(runs: Run[]): string {
  return runsText(runs.map((run) => ({ ...run, text: plainRun(run) })));
}

function plainRun({ text, picture, footnote, inserted }: Run): string {
  if (picture) return picture.alt ? placeholderOf(picture) : "";
  if (footnote) return `[${footnote}]`;
  return inserted ? `{+${text}+}` : text;
}
