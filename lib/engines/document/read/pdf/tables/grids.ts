// Tables that are drawn as a grid of rules or of shaded cells.
import { area, boxAround, height } from "#base/box.ts";
import { clusters } from "#base/spatial_index.ts";
import { fraction } from "#base/statistics.ts";
import type { Rule } from "../text/marks.ts";
import { CAPTION, NOTE } from "../text/patterns.ts";
import type { Candidate, CandidateCell } from "./candidate.ts";
import { assembled, tableOf } from "./cells.ts";
import { isChart } from "./charts.ts";
import { withOuterLines } from "./outer_lines.ts";
import { isRuledTable } from "./judge.ts";
import type { Region } from "./region.ts";
import { regionAt, type Sheet, take } from "./sheet.ts";

/** In points: rules that come this close to each other meet. */
const JOINT_GAP = 2.5;
/** It takes this many rules to close a cell. */
const FEWEST_RULES = 4;
/** A frame's side runs along this fraction of its height. */
const SIDE_LENGTH = 0.9;
/** A full grid has a rule over this fraction of its rows. Other tables have rules only between groups of rows. */
const RULED_ROWS = 0.8;

/** Takes the grids, smallest first, so that a frame around a table does not swallow it. */
export function takeGrids(sheet: Sheet): void {
  if (sheet.marks.down.length === 0) return;
  const grids = clusters([...sheet.across, ...sheet.marks.down], JOINT_GAP)
    .filter(({ length }) => length >= FEWEST_RULES);
  for (const rules of grids.sort((a, b) => area(boxAround(a)) - area(boxAround(b)))) {
    const box = boxAround(rules);
    const partsColumns = ({ box: rule }: Rule): boolean =>
      height(rule) > 0 && rule.left > box.left + sheet.size && rule.left < box.right - sheet.size;
    const hasColumns = rules.some(partsColumns);
    const isFramed = rules.filter((rule) => height(rule.box) > SIDE_LENGTH * height(box)).length >= 2;
    if (!hasColumns && !isFramed) continue;
    const region = regionAt(box, sheet.rest, rules);
    const whole = tableOf(region, sheet.vocabulary);
    const table = whole && withoutCaptions(whole);
    if (!table || !isRuledTable(table) || isChart(region, sheet.marks)) continue;
    if (!hasColumns && table.columns > 1) continue;
    const grown = withOuterLines(table, region, sheet);
    const isDrawn = grown.box.top >= table.box.top - JOINT_GAP &&
      rules.some((rule) => partsColumns(rule) && !rule.faint);
    const drawn = hasRuledRows(table, region) ? "cells" : "columns";
    take(sheet, { ...grown, ...isDrawn && { drawn } });
  }
}

function hasRuledRows({ rows }: Candidate, { across }: Region): boolean {
  const isRuled = ({ box }: CandidateCell): boolean =>
    across.some((rule) => Math.abs(rule.box.top - box.top) < JOINT_GAP);
  return fraction(rows.slice(1), (row) => row.some(isRuled)) >= RULED_ROWS;
}

/** Leaves out a caption or a note that shares the table's frame. */
function withoutCaptions(table: Candidate): Candidate | undefined {
  const isAside = (row: CandidateCell[], pattern: RegExp): boolean =>
    row.filter(({ text }) => text).length === 1 && pattern.test(row[0].text) && row[0].colspan === table.columns;
  const first = isAside(table.rows[0], CAPTION) ? 1 : 0;
  const notes = table.rows.findIndex((row, index) =>
    index > 1 && isAside(row, NOTE) && table.rows.slice(index).every(({ length }) => length === 1)
  );
  if (first === 0 && notes < 0) return table;
  return assembled(
    table.rows.slice(first, notes < 0 ? undefined : notes).flat(),
    Math.max(table.headerRows, first + 1),
  );
}
