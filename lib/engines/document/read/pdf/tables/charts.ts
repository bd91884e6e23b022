// Tells a chart, whose grid lines and labels line up too, from a table.
import { area, type Box, boxAround, type Boxed, fractionInside, grow, height, holds, width } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Marks, Shape } from "../text/marks.ts";
import { type Candidate, type CandidateCell, columnTexts, filledCells, filledFraction } from "./candidate.ts";
import { isQuantity, YEAR } from "./figures.ts";
import type { Region } from "./region.ts";

/** A shape belongs to a region that has this fraction of it. One that covers this fraction is its background. */
const MOSTLY = 0.8;
/** In points: edges that are closer are the same edge, and a thinner fill is a rule. */
const EDGE_TOLERANCE = 3;
/** On a scan, one shaded row comes apart into patches and strokes. No chart is as flat: in ems, and of the region. */
const FLATTEST_CHART = { ems: 3, fraction: 0.25 };
/** In ems: a smaller drawing is a tick or an icon in a cell. */
const SMALLEST_CURVE = 2.5;
/** A curve that covers this fraction of the region is a pie or a plotted line. */
const PLOT_AREA = 0.15;
/** A table may have a drawing in this fraction of its cells. */
const MAX_DRAWN_CELLS = 0.3;
/** A bar chart has this many bars. More fills are the cells of a heat map. */
const BARS = { least: 3, most: 500 };
/** In a bar chart, over this fraction of the fills end at their own value, and under this fraction hold text. */
const LOOSE_BARS = 0.6;
const LABELLED_BARS = 0.7;
/** Word processors shade each line of a shaded cell once more: nearly all inside it, and narrower by a few ems. */
const LINE_SHADING = { inside: 0.95, padding: 1.5 };
/** An axis has this many steps, of which this fraction are equal, and its chart's labels leave many cells empty. */
const AXIS = { steps: 3, even: 0.7, filled: 0.6 };

/** Each side of a box, with the one opposite it. */
const SIDES = [["left", "right"], ["top", "bottom"], ["right", "left"], ["bottom", "top"]] as const;

/** Whether the lines of a region are a chart's grid and bars: there are curves in it, or bars with no text in them. */
export function isChart(region: Region, { shapes }: Marks): boolean {
  const { box, em, lines } = region;
  const inside = shapes.filter((shape) =>
    fractionInside(shape.box, grow(box, EDGE_TOLERANCE)) > MOSTLY && area(shape.box) < MOSTLY * area(box)
  );
  if (height(boxAround(inside)) < Math.min(FLATTEST_CHART.ems * em, FLATTEST_CHART.fraction * height(box))) {
    return false;
  }
  const phrases = lines.flatMap((line) => line.phrases);
  const text = new SpatialIndex(phrases);
  const holdsText = (shape: Boxed): boolean => text.meeting(shape.box).some((phrase) => holds(shape.box, phrase.box));
  const curves = inside.filter((shape) =>
    shape.kind === "drawing" && Math.max(width(shape.box), height(shape.box)) > SMALLEST_CURVE * em
  );
  if (curves.some((curve) => area(curve.box) > PLOT_AREA * area(box) && !holdsText(curve))) return true;
  if (curves.length > Math.max(2, MAX_DRAWN_CELLS * phrases.length)) return true;
  const bars = barsAmong(inside, em);
  return bars.length >= BARS.least && fraction(bars, holdsText) < LABELLED_BARS &&
    fraction(bars, (bar) => isLoose(bar.box, bars, box)) > LOOSE_BARS;
}

function barsAmong(shapes: Shape[], em: number): Shape[] {
  const fills = shapes.filter(({ kind, box }) => kind === "fill" && Math.min(width(box), height(box)) > EDGE_TOLERANCE);
  if (fills.length >= BARS.most) return [];
  const shadesLineOf = (fill: Box, cell: Box): boolean =>
    area(cell) > area(fill) && width(cell) < width(fill) + LINE_SHADING.padding * em &&
    fractionInside(fill, cell) > LINE_SHADING.inside;
  return fills.filter((fill) => !fills.some((cell) => shadesLineOf(fill.box, cell.box)));
}

/** Shaded cells line up with each other or with the frame on every side, where a bar ends at its own value. */
function isLoose(bar: Box, bars: Shape[], frame: Box): boolean {
  return SIDES.some(([side, opposite]) =>
    Math.abs(bar[side] - frame[side]) > EDGE_TOLERANCE &&
    !bars.some(({ box }) =>
      box !== bar && [side, opposite].some((edge) => Math.abs(box[edge] - bar[side]) < EDGE_TOLERANCE / 2)
    )
  );
}

/** Whether a table is really a chart's values: scattered beside a scale that counts down, or over one from zero. */
export function isPlot(table: Candidate): boolean {
  if (filledFraction(table) >= AXIS.filled) return false;
  const side = columnTexts(table, 0).filter((text) => isQuantity({ text }));
  if (evenStep(numbersIn(side)) < 0 && !side.every((text) => YEAR.test(text))) return true;
  // Stacked bars make a grid of numbers with an empty row between each two.
  const isGap = (row: CandidateCell[], index: number): boolean => row.every(({ text }) => !text) === (index % 2 === 1);
  if (table.rows.length > AXIS.steps && table.rows.every(isGap) && filledCells(table).every(isQuantity)) return true;
  // Columns of bare numbers with their names underneath are upright bars.
  const named = filledCells(table).filter((cell) => !isQuantity(cell));
  if (table.rows.length > AXIS.steps && named.length > 1 && named.every(({ row }) => row === table.rows.length - 1)) {
    return true;
  }
  const bottom = numbersIn((table.rows.findLast((row) => row.some(isQuantity)) ?? []).map(({ text }) => text));
  return bottom[0] === 0 && evenStep(bottom) > 0;
}

function numbersIn(texts: string[]): number[] {
  return texts.filter((text) => isQuantity({ text })).flatMap((text) => text.split(" "))
    .map((text) => parseFloat(text.replace(/[,$€£]/g, "").replace("−", "-")));
}

/** The step by which the numbers of an axis rise, or 0 if these are none. */
function evenStep(scale: number[]): number {
  const steps = scale.slice(1).map((value, index) => value - scale[index]);
  const usual = median(steps);
  return steps.length >= AXIS.steps && fraction(steps, (step) => Math.abs(step - usual) < 1e-6) > AXIS.even ? usual : 0;
}
