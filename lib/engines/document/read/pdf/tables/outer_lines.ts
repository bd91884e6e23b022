import { centreY, grow, height, holds, overlapX, overlapY, union } from "#base/box.ts";
import { CAPTION, NOTE } from "../text/patterns.ts";
import type { Phrase, Row } from "../text/phrases.ts";
import type { Candidate } from "./candidate.ts";
import { cellLines } from "./cell_lines.ts";
import { tableOf } from "./cells.ts";
import { isQuantity } from "./figures.ts";
import type { Region } from "./region.ts";
import { regionAt, type Sheet } from "./sheet.ts";

/** In ems: a line that is further from a table is not part of it. */
const MAX_GAP = 1.2;
/** In ems: the lines of a wrapped heading are no further apart. */
const WRAP_GAP = 0.4;
/** A line whose size differs by more than this fraction is a title or a note. */
const SIZE_TOLERANCE = 0.25;
/** In ems: how far text may start before its column, and how far it must pass an edge to cross it. */
const COLUMN_SLACK = 0.3;
const CROSSING = 0.5;
/** A frame's side runs along this fraction of its height, and within this many points of its edge. */
const SIDE_LENGTH = 0.9;
const SIDE_INSET = 2;
/** A frame says where its table ends, so a line outside must fill this fraction of the columns to be added. */
const FILLED_OUTSIDE_FRAME = 0.7;

/** Adds the lines just above and below a table that keep to its columns, such as a header over its first rule. */
export function withOuterLines(table: Candidate, region: Region, sheet: Sheet): Candidate {
  const { box, em } = region;
  if (table.box.top > box.top + em || table.box.bottom < box.bottom - em || table.columns < 2) return table;
  const edges = [...new Set(table.rows.flat().map((cell) => cell.box.left))].filter((x) => x > box.left + 1);
  const column = (phrase: Phrase): number => edges.filter((edge) => edge < phrase.box.left + COLUMN_SLACK * em).length;
  const crosses = (phrase: Phrase): boolean =>
    edges.some((x) => phrase.box.left < x - CROSSING * em && phrase.box.right > x + CROSSING * em);
  const fewestCells = Math.max(2, isFramed(region) ? FILLED_OUTSIDE_FRAME * table.columns : 0);
  const isFull = ({ phrases }: Row): boolean => new Set(phrases.map(column)).size >= fewestCells;
  const fits = ({ phrases, box: line, size }: Row): boolean =>
    line.left > box.left - em && line.right < box.right + em && Math.abs(size - em) < SIZE_TOLERANCE * em &&
    !CAPTION.test(phrases[0].text) && !NOTE.test(phrases[0].text);
  const isHeadings = (line: Row, below: Row): boolean => {
    if (isFull(line)) return line.phrases.filter(crosses).every((phrase) => column(phrase) > 0);
    // The first lines of the longest heading stand by themselves.
    const [phrase] = line.phrases;
    return !isFramed(region) && column(phrase) > 0 && !crosses(phrase) &&
      below.phrases.some((lower) =>
        overlapX(lower.box, phrase.box) > 0 && -overlapY(lower.box, phrase.box) < WRAP_GAP * em
      );
  };
  const isRecord = (line: Row): boolean =>
    isFull(line) && !line.phrases.some(crosses) &&
    (line.phrases.some(isQuantity) || line.phrases.length >= table.columns);

  const lines = cellLines(sheet.rest.filter((phrase) => overlapX(phrase.box, box) > 0 && !holds(box, phrase.box)), []);
  let whole = box;
  const addWhile = (side: Row[], belongs: (line: Row, inner: Row) => boolean): void => {
    for (const [index, line] of side.entries()) {
      if (
        -overlapY(line.box, whole) > MAX_GAP * em || !fits(line) || !belongs(line, side[index - 1] ?? region.lines[0])
      ) return;
      whole = union(whole, grow(line.box, 0.5));
    }
  };
  addWhile(lines.filter((line) => centreY(line.box) < box.top).reverse(), isHeadings);
  addWhile(lines.filter((line) => centreY(line.box) >= box.top), isRecord);
  if (whole === box) return table;
  return tableOf(regionAt(whole, sheet.rest, [...region.down, ...sheet.across]), sheet.vocabulary) ?? table;
}

function isFramed({ box, down }: Region): boolean {
  return down.some(({ box: rule }) =>
    height(rule) > SIDE_LENGTH * height(box) &&
    (rule.left < box.left + SIDE_INSET || rule.left > box.right - SIDE_INSET)
  );
}
