// The boxes of a form, each with a caption and room to write. Every row is cut at its own places, so they make no
// columns, and are given as text, row by row.
import {
  type Axis,
  type Box,
  boxAround,
  type Boxed,
  endOn,
  grow,
  height,
  overlapX,
  overlapY,
  startOn,
  width,
} from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { fraction, sum } from "#base/statistics.ts";
import type { Paragraph } from "../../../model.ts";
import { startsMidway } from "../text/gutters.ts";
import type { Rule, Word } from "../text/marks.ts";
import { type Phrase, rowsOf } from "../text/phrases.ts";
import { type Candidate, contentOf, filledCells } from "./candidate.ts";
import { isQuantity } from "./figures.ts";
import { type Edge, type Region, ruledEdges } from "./region.ts";
import { regionAt, type Sheet } from "./sheet.ts";

/** A part of the form, and the text in it. */
interface Panel {
  box: Box;
  phrases: Phrase[];
}

/** A form has vertical rules at this many different places. */
const FEWEST_EDGES = 4;
/** The rules at one place are short if they run along less than this fraction of the height. */
const SHORT = 0.5;
/** On a form, more than this fraction of the places have short rules. */
const MOSTLY_SHORT = 0.7;
/** A questionnaire has merged cells, such as the titles of its sections, in less than this fraction of its rows. */
const RAGGED = 0.4;
/** A table with merged cells may be ruled in the same way, but has figures in more than this fraction of them. */
const MAX_FIGURES = 0.3;
/** In ems: how much shorter than a panel a rule may be, and still cut it side by side (x) or one over the other (y). */
const RULE_SHORTFALL = { x: 0.5, y: 2 };
/** In ems: a thinner strip beside a rule is not a box. */
const THINNEST = 0.9;
/** In ems: a white strip that separates two captions, side by side (x) or one over the other (y). */
const WHITE_GAP = { x: 0.1, y: 0.3 };

/** The ways to cut a panel, from the surest. Each gives the places along its axis. */
const CUTS: [Axis, (panel: Panel, axis: Axis, region: Region) => number[]][] = [
  ["y", fullRules],
  ["x", marginsOfGrid],
  ["x", fullRules],
  ["y", whiteStrips],
  ["x", endsOfShortRules],
  ["x", whiteStrips],
];

/** Reads a ruled table again as the boxes of a form, if that is what it is. */
export function asBoxedForm(table: Candidate, sheet: Sheet): Candidate | undefined {
  if (fraction(filledCells(table), isQuantity) > MAX_FIGURES) return undefined;
  const drawn = [...sheet.across, ...sheet.marks.down].filter(({ faint }) => !faint);
  const region = regionAt(table.box, sheet.rest, drawn);
  if (!hasStaggeredRules(region) && !isRaggedForm(table, sheet)) return undefined;

  const whole = { box: table.box, phrases: region.lines.flatMap(({ phrases }) => phrases) };
  const rows = rowsOfBoxes(whole, region).map((row) => row.filter(({ phrases }) => phrases.length > 0))
    .filter(({ length }) => length > 0);
  const cells = rows.map((panels, row) =>
    panels.map(({ box, phrases }, column) => ({
      ...contentOf(phrases, sheet.vocabulary),
      box,
      row,
      column,
      rowspan: 1,
      colspan: 1,
    }))
  );
  return {
    box: table.box,
    rows: cells,
    columns: Math.max(...rows.map(({ length }) => length)),
    headerRows: 0,
    isForm: true,
  };
}

function hasStaggeredRules(region: Region): boolean {
  const edges = ruledEdges(region.down, "x", region).slice(1, -1);
  const isShort = ({ rules }: Edge): boolean => sum(rules, ({ box }) => height(box)) < SHORT * height(region.box);
  return edges.length >= FEWEST_EDGES && fraction(edges, isShort) > MOSTLY_SHORT;
}

/** Whether a table has merged cells in many rows, and stands on a page with check boxes or filled fields. */
function isRaggedForm({ rows, headerRows }: Candidate, { marks }: Sheet): boolean {
  const merged = rows.slice(headerRows).flat().filter(({ text, rowspan, colspan }) => text && rowspan * colspan > 1);
  return sum(merged, ({ rowspan }) => rowspan) > RAGGED * rows.length &&
    marks.words.some(isAnswer);
}

/** A form as text: a paragraph for each row, with a bar between its boxes. */
export function paragraphsOfForm({ rows }: Candidate): (Paragraph & Boxed)[] {
  return rows.map((row) => ({
    kind: "paragraph",
    box: boxAround(row),
    runs: row.flatMap(({ runs }, index) => index === 0 ? runs : [{ text: " | " }, ...runs]),
  }));
}

/** Cuts a panel at its rules, or else at its white space, again and again until each part is one box. */
function rowsOfBoxes(panel: Panel, region: Region): Panel[][] {
  for (const [axis, find] of CUTS) {
    const parts = cutAt(panel, axis, find(panel, axis, region), region.em);
    if (parts.length === 1) continue;
    if (axis === "y") return parts.flatMap((part) => rowsOfBoxes(part, region));
    const isOneBox = (part: Panel): boolean => find === fullRules && rulesInside(part, region).length === 0;
    const inner = parts.map((part) => isOneBox(part) ? [[part]] : rowsOfBoxes(part, region));
    // Boxes side by side are one row. A part that has several rows keeps them.
    return chunkBy(inner, (rows, [first]) => rows.length === 1 && first.length === 1)
      .flatMap((group) => group.length > 1 ? [group.flat(2)] : group[0]);
  }
  return [[panel]];
}

function cutAt({ box, phrases }: Panel, axis: Axis, places: number[], em: number): Panel[] {
  const edges = [startOn(box, axis)];
  for (const at of places.toSorted((a, b) => a - b)) {
    if (at - edges.at(-1)! > THINNEST * em && endOn(box, axis) - at > THINNEST * em) edges.push(at);
  }
  const slot = ({ box }: Phrase): number => {
    const middle = (startOn(box, axis) + endOn(box, axis)) / 2;
    return Math.max(edges.findLastIndex((edge) => edge < middle), 0);
  };
  const bySlot = Map.groupBy(phrases, slot);
  return edges.map((start, index) => {
    const end = edges[index + 1] ?? endOn(box, axis);
    const part = axis === "x" ? { ...box, left: start, right: end } : { ...box, top: start, bottom: end };
    return { box: part, phrases: bySlot.get(index) ?? [] };
  });
}

function fullRules({ box }: Panel, axis: Axis, region: Region): number[] {
  const [rules, overlap] = axis === "y" ? [region.across, overlapX] : [region.down, overlapY];
  const isFull = (edge: Edge): boolean =>
    sum(edge.rules, (rule) => Math.max(overlap(rule.box, box), 0)) >
      overlap(box, box) - RULE_SHORTFALL[axis] * region.em;
  return ruledEdges(rules, axis, { ...region, box }).filter((edge) => edge.rules.length > 0 && isFull(edge)).map((
    { at },
  ) => at);
}

/** The horizontal rules that run through most of a panel, away from its edges. */
function rulesInside({ box }: Panel, { across, em }: Region): Rule[] {
  const inside = grow(box, 0, -THINNEST * em);
  return across.filter((rule) => overlapY(rule.box, inside) >= 0 && overlapX(rule.box, box) > width(box) / 2);
}

/** Rows of boxes stop short of a title or a note in the margin. */
function endsOfShortRules(panel: Panel, _: Axis, region: Region): number[] {
  return rulesInside(panel, region).flatMap(({ box }) => [box.left, box.right])
    .filter((x) => !panel.phrases.some(({ box }) => box.left < x - 1 && box.right > x + 1));
}

/** A grid is parted from its margin before it is cut into columns, so that its rows stay whole. */
function marginsOfGrid(panel: Panel, axis: Axis, region: Region): number[] {
  return fullRules(panel, axis, region).length > 0 ? endsOfShortRules(panel, axis, region) : [];
}

/** The middles of the white strips in a panel of several lines. None cuts a sentence, or a question from its answer. */
function whiteStrips({ phrases }: Panel, axis: Axis, { em }: Region): number[] {
  if (rowsOf(phrases).length < 2) return [];
  const sorted = phrases.toSorted((a, b) => startOn(a.box, axis) - startOn(b.box, axis));
  const gapAfter = (group: Phrase[], { box }: Phrase): number => startOn(box, axis) - endOn(boxAround(group), axis);
  const groups = chunkBy(sorted, (phrase, group) => gapAfter(group, phrase) < WHITE_GAP[axis] * em);
  const goesOn = (group: Phrase[]): boolean =>
    axis === "y"
      ? startsMidway(group[0].text)
      : group.every(({ words }) => isAnswer(words[0])) && rowsOf(group).length > 1;
  return groups.slice(1).flatMap((group, index) =>
    goesOn(group) ? [] : [startOn(group[0].box, axis) - gapAfter(groups[index], group[0]) / 2]
  );
}

/** Whether a word is a field's value or a check box. */
function isAnswer({ text, field }: Word): boolean {
  return field !== undefined || /^\[[x ]\]$/.test(text);
}
