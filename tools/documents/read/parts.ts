// Cuts sections into the parts that a query keeps or drops, and that a search can point to.
import { chunkBy } from "#base/lists.ts";
import type { Block, Section } from "#engines/document/model.ts";
import type { Query } from "#engines/document/query.ts";
import { blocksText, markedText, rowText } from "#engines/document/text.ts";

/** A page, a slide or a sheet; or, of text that has no pages, what stands under one heading. */
export interface Part {
  section: Section;
  blocks: Block[];
  /** The heading that it stands under. */
  heading?: string;
}

/** Text with no pages is cut about as often as a printed page would cut it. */
const PART_CHARACTERS = 3_000;
/** Of a sheet's table with more rows than this, a query keeps only the rows that match. */
const MOST_ROWS_KEPT_WHOLE = 30;

/** The parts of a section, in order. */
export function partsOf(section: Section): Part[] {
  if (section.kind !== "flow" && section.kind !== "chapter") return [{ section, blocks: section.blocks }];
  let length = 0;
  const groups = chunkBy(section.blocks, (block, group) => {
    const last = group.at(-1)!;
    length = (group.length === 1 ? 0 : length) + markedText(last).length;
    if (last.kind === "heading" || block.kind === "comment") return true;
    return block.kind !== "heading" && length < PART_CHARACTERS;
  });
  let heading: string | undefined;
  return groups.map((blocks) => {
    const own = blocks.findLast(({ kind }) => kind === "heading");
    if (own) heading = markedText(own);
    return { section, blocks, heading };
  });
}

/** What a query keeps of a part: all of it, the matching rows of a long sheet, or nothing. */
export function matchIn(part: Part, query: Query): Part | undefined {
  const { section, blocks, heading } = part;
  if (!query.matches([section.name, heading, blocksText(blocks)].join("\n"))) return undefined;
  if (section.kind !== "sheet" && blocks.length > 1) return part;
  const narrowed = blocks.map((block) => matchingRows(block, query));
  // Where the words are spread over several rows, the whole sheet is the match.
  if (narrowed.every((block) => block === undefined)) return part;
  return { ...part, blocks: blocks.flatMap((block, index) => narrowed[index] ?? (isLongTable(block) ? [] : block)) };
}

function isLongTable(block: Block): boolean {
  return block.kind === "table" && block.rows.length > MOST_ROWS_KEPT_WHOLE;
}

function matchingRows(block: Block, query: Query): Block | undefined {
  if (block.kind !== "table") return undefined;
  const header = block.rows.slice(0, Math.max(block.headerRows, 1));
  const rows = block.rows.slice(header.length).filter((row) => query.matches(rowText(row)));
  if (rows.length === 0) return undefined;
  // A row cannot be shown without the rows that it shares a merged cell with.
  const sharesCells = block.rows.slice(header.length).some((row) => row.some(({ rowspan = 1 }) => rowspan > 1));
  if (!isLongTable(block) || sharesCells) return block;
  return { ...block, rows: [...header, ...rows], range: `${block.range ?? "of a table"}, only the rows that match` };
}
