import type { Element } from "domhandler";
import { requireTableSize } from "../../limits.ts";
import type { Cell, Table } from "../../model.ts";
import { childrenOf, findAll } from "../parsing/markup.ts";
import { countIn } from "./package.ts";
import type { Story } from "./story.ts";
import { colorOf } from "./styles.ts";

/** A table of a text or a slide. The cells that a merged one covers are left out. */
export function tableOf(table: Element, story: Story): Table[] {
  const rows: Cell[][] = [];
  let [headerRows, columns] = [0, 0];
  for (const row of findAll(table, "table-row")) {
    const elements = childrenOf(row, "table-cell");
    const repeats = countIn(row, "number-rows-repeated");
    const widths = elements.map((cell) =>
      countIn(cell, "number-columns-repeated") * countIn(cell, "number-columns-spanned")
    );
    columns = Math.max(columns, widths.reduce((sum, width) => sum + width, 0), 1);
    requireTableSize(story.file.name, rows.length + repeats, columns);
    const cells = elements.flatMap((cell) => Array(countIn(cell, "number-columns-repeated")).fill(cellOf(cell, story)));
    for (let count = 0; count < repeats; count++) rows.push(cells);
    if ((row.parent as Element).name === "table-header-rows") headerRows = rows.length;
  }
  if (table.attribs["use-first-row-styles"] === "true") headerRows ||= 1;
  return rows.length > 0 && !story.look.isHidden ? [{ kind: "table", rows, headerRows }] : [];
}

function cellOf(cell: Element, story: Story): Cell {
  const row = cell.parent as Element;
  const [background] = [[cell, "table-cell"] as const, [row, "table-row"] as const]
    .flatMap(([{ attribs }, family]) =>
      colorOf(story.styles.properties(family, attribs["style-name"])["background-color"]) ?? []
    );
  const [rowspan, colspan] = ["rows", "columns"].map((lines) => countIn(cell, `number-${lines}-spanned`));
  return {
    blocks: story.blocksIn(cell, { ...story, background: background ?? story.background }),
    ...rowspan * colspan > 1 && { rowspan, colspan },
    ...background && { style: { frame: { background } } },
  };
}
