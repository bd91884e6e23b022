// Adjusts a PDF's pages so that a writer can treat them like any other document.
import type { Block, Document, Run, Table } from "../model.ts";
import { withScriptsSpelled } from "../scripts.ts";
import { isMerged } from "../table_grid.ts";
import { cellText } from "../text.ts";
import { unmerged } from "./unmerged.ts";

/**
 * A page's blocks for reading as text. Running headers are removed, and other headers become ordinary text. Bold,
 * italic and monospace are only guessed from font names, so they are not output as emphasis.
 */
export function readablePage(blocks: Block[]): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.kind === "header" || block.kind === "footer") return block.repeated ? [] : readablePage(block.blocks);
    if ("runs" in block) return [{ ...block, runs: withScriptsSpelled(block.runs).map(withoutFace) }];
    if ("blocks" in block) return [{ ...block, blocks: readablePage(block.blocks) }];
    if (block.kind !== "table") return [block];
    const rows = block.rows.map((row) => row.map((cell) => ({ ...cell, blocks: readablePage(cell.blocks) })));
    return [withFewestSpans({ ...block, rows })];
  });
}

/** A table without merged cells is written as a pipe table, which is much shorter than HTML. */
function withFewestSpans(table: Table): Table {
  const saysMerged = table.rows.flat().some((cell) => isMerged(cell) && cellText(cell) !== "");
  return (table.impliedSpans || !saysMerged) && unmerged(table) || table;
}

function withoutFace({ text, struck, link }: Run): Run {
  return { text, struck, link };
}

/** For a format that holds pictures: each formula that is not in order becomes a picture of its part of the page. */
export function withFormulasAsFigures(document: Document): Document {
  const shown = (block: Block): Block =>
    block.kind === "formula" && !block.latex && block.box
      ? { kind: "figure", box: block.box, picture: { alt: "Formula" } }
      : block;
  return { ...document, sections: document.sections.map((page) => ({ ...page, blocks: page.blocks.map(shown) })) };
}
