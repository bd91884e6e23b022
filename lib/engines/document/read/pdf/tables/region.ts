import { type Axis, type Box, centreX, centreY, endOn, startOn, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import type { Rule } from "../text/marks.ts";
import type { Phrase, Row } from "../text/phrases.ts";

/** A part of a page that may be a table. */
export interface Region {
  box: Box;
  lines: Row[];
  across: Rule[];
  down: Rule[];
  /** The usual size of its text. */
  em: number;
}

/** A border between two rows or two columns, and the rules that are drawn along it, if any. */
export interface Edge {
  at: number;
  rules: Rule[];
}

/** In ems: how far a cell's text may overhang its column. */
const OVERHANG = 0.3;
/** In points: closer rules are one thick or double rule. */
const DOUBLE_RULE_GAP = 2.5;
/** In ems: an empty row or column that is thinner than this is only the spacing between two cells' borders. */
const CELL_SPACING = { y: 0.8, x: 1.1 };

/** Which of the spaces between these edges a position falls in. */
export function slotOf(edges: Edge[], position: number): number {
  let slot = 0;
  while (slot < edges.length - 2 && position > edges[slot + 1].at) slot++;
  return slot;
}

/** The first and last column that a phrase reaches into. */
export function columnsOf({ box, size }: Phrase, edges: Edge[]): [number, number] {
  const slack = Math.min(OVERHANG * size, width(box) / 2);
  return [slotOf(edges, box.left + slack), slotOf(edges, box.right - slack)];
}

/** The edges that some rules make in a region. Rules with no room for text between them are one edge. */
export function ruledEdges(rules: Rule[], axis: Axis, { box, em, lines }: Region): Edge[] {
  const at = (rule: Rule): number => startOn(rule.box, axis);
  const centres = lines.flatMap(({ phrases }) =>
    phrases.map((phrase) => (axis === "y" ? centreY : centreX)(phrase.box))
  );
  const isOne = (from: number, to: number): boolean =>
    to - from < DOUBLE_RULE_GAP ||
    (to - from < CELL_SPACING[axis] * em && !centres.some((centre) => centre > from && centre < to));
  const inner = rules.filter((rule) => !isOne(startOn(box, axis), at(rule)) && !isOne(at(rule), endOn(box, axis)));
  const groups = chunkBy(inner.sort((a, b) => at(a) - at(b)), (rule, group) => isOne(at(group.at(-1)!), at(rule)));
  return [
    { at: startOn(box, axis), rules: [] },
    ...groups.map((group) => ({ at: (at(group[0]) + at(group.at(-1)!)) / 2, rules: group })),
    { at: endOn(box, axis), rules: [] },
  ];
}
