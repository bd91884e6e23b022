// The host masks a document as prose. A config file, a log or a sheet can also have secrets that only their names
// reveal.
import { contentOf } from "#base/secrets/content.ts";
import { MARK } from "#base/secrets/marks.ts";
import { Masker } from "#base/secrets/masker.ts";
import { certaintyOf, isLiteral } from "#base/secrets/names.ts";
import type { Format } from "#engines/document/formats.ts";
import type { Block, Cell, Section, Table } from "#engines/document/model.ts";
import { gridOf } from "#engines/document/table_grid.ts";
import { blockText, cellText } from "#engines/document/text.ts";

/** A section with marks in place of the secrets of a plain text file, or of a sheet's columns. */
export function withSecretsMarked(section: Section, { format, name }: { format: Format; name: string }): Section {
  if (format === "text") {
    const texts = new Masker().markParts(section.blocks.map(blockText), "\n\n", contentOf(name));
    return { ...section, blocks: texts.map(paragraph) };
  }
  if (section.kind !== "sheet") return section;
  return { ...section, blocks: section.blocks.map((block) => block.kind === "table" ? markColumns(block) : block) };
}

function paragraph(text: string): Block {
  return { kind: "paragraph", runs: [{ text }] };
}

function markColumns(table: Table): Table {
  const namesSecret = (cell: Cell): boolean => certaintyOf(cellText(cell).trim()) === "sure";
  const header = table.rows.slice(0, Math.max(table.headerRows, 1));
  if (!header.flat().some(namesSecret)) return table;
  const grid = gridOf(table).rows;
  const columns = new Set(grid.slice(0, header.length).flat().filter(namesSecret).map(({ column }) => column));
  const body = grid.slice(header.length).map((row) =>
    row.map((cell) =>
      columns.has(cell.column) && isLiteral(cellText(cell)) ? { ...cell, blocks: [paragraph(MARK)] } : cell
    )
  );
  return { ...table, rows: [...header, ...body] };
}
