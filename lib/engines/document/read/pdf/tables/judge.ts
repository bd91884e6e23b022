import { area, type Box, boxAround, fractionInside, grow, height, holds, width } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Marks } from "../text/marks.ts";
import { CAPTION, countWords, isFormula, isMarker } from "../text/patterns.ts";
import type { Candidate } from "./candidate.ts";
import { isQuantity, type Region } from "./region.ts";

const MAX_BARS = 500;
/** Each side of a box, with the one opposite it. */
const SIDES = [["left", "right"], ["top", "bottom"], ["right", "left"], ["bottom", "top"]] as const;

const textsOf = (table: Candidate, column: number): string[] =>
  table.rows.flat().filter((cell) => cell.column === column && cell.text).map(({ text }) => text);

/** Whether the lines of a region are a chart's grid and bars: there are curves in it, or bars with no text in them. */
export function isChart({ box, em, lines }: Region, { shapes }: Marks): boolean {
  const inside = shapes.filter((shape) =>
    fractionInside(shape.box, grow(box, 3)) > 0.8 && area(shape.box) < 0.8 * area(box)
  );
  // On a scan, one shaded row comes apart into patches and strokes. No chart is as flat as that.
  if (inside.length > 0 && height(boxAround(inside)) < Math.min(3 * em, 0.25 * height(box))) return false;
  const text = new SpatialIndex(lines.flatMap(({ phrases }) => phrases));
  const holdsText = (shape: Box): boolean => text.meeting(shape).some((phrase) => holds(shape, phrase.box));
  const curves = inside.filter((shape) =>
    shape.kind === "drawing" && Math.max(width(shape.box), height(shape.box)) > 2.5 * em
  );
  const cells = lines.flatMap(({ phrases }) => phrases).length;
  if (
    curves.some((curve) => area(curve.box) > 0.15 * area(box) && !holdsText(curve.box)) ||
    curves.length > Math.max(2, 0.3 * cells)
  ) return true;
  // Shaded cells line up with each other on both sides, where each bar ends at its own value.
  const fills = inside.filter((shape) => shape.kind === "fill" && Math.min(width(shape.box), height(shape.box)) > 3);
  if (fills.length >= MAX_BARS) return false;
  // Word processors shade each line of a shaded cell once more.
  const bars = fills.filter(({ box: fill }) =>
    !fills.some(({ box: cell }) =>
      area(cell) > area(fill) && width(cell) < width(fill) + 1.5 * em && fractionInside(fill, cell) > 0.95
    )
  );
  const isLoose = ({ box: bar }: { box: Box }): boolean =>
    SIDES.some(([side, opposite]) =>
      Math.abs(bar[side] - box[side]) > 3 &&
      !bars.some((other) =>
        other.box !== bar && [side, opposite].some((edge) => Math.abs(other.box[edge] - bar[side]) < 1.5)
      )
    );
  return bars.length >= 3 && fraction(bars, isLoose) > 0.6 &&
    fraction(bars, (bar) => holdsText(bar.box)) < 0.7;
}

/** Whether a table is really a chart's values, scattered beside a scale that counts down in even steps. */
function isPlot(table: Candidate): boolean {
  const scale = textsOf(table, 0).filter((text) => isQuantity({ text })).flatMap((text) => text.split(" "))
    .map((text) => parseFloat(text.replace(/[,$€£]/g, "").replace("−", "-")));
  const steps = scale.slice(1).map((value, index) => scale[index] - value);
  const filled = table.rows.flat().filter(({ text }) => text).length;
  return steps.length >= 3 && median(steps) > 0 &&
    fraction(steps, (step) => Math.abs(step - median(steps)) < 1e-6) > 0.7 &&
    filled < 0.6 * table.rows.length * table.columns && !scale.every((value) => value > 1800 && value < 2100);
}

/** Whether a grid of rules holds enough, and regular enough, text to be a table and not a frame or a diagram. */
export function isRuledTable(table: Candidate): boolean {
  const cells = table.rows.flat();
  const filled = cells.filter(({ text }) => text);
  if (table.rows.length < 2 || filled.length < 3 || isPlot(table)) return false;
  if (table.rows.length === 2 && CAPTION.test(filled.find(({ column }) => column === 0)?.text ?? "")) return false;
  if (table.columns === 1) {
    return table.rows.length >= 4 && filled.length === cells.length &&
      median(filled.map(({ text }) => countWords(text))) < 15;
  }
  // Lines that cross at random, as in a diagram, leave hardly a cell that spans nothing.
  if (
    fraction(filled, ({ rowspan, colspan }) => rowspan * colspan > 1) > 0.7 &&
    filled.length < 0.4 * table.rows.length * table.columns
  ) return false;
  const headed = fraction(table.rows[0], ({ text }) => text) > 0.6;
  const regular = cells.length / (table.rows.length * table.columns);
  return regular > 0.4 && table.rows.some((row) => row.filter(({ text }) => text).length > 1) &&
    filled.length / cells.length > (headed ? 0.08 : 0.3);
}

/** Whether the last column counts up through page numbers, after titles. */
export function isContents(table: Candidate): boolean {
  const last = textsOf(table, table.columns - 1);
  const pages = last.filter((text) => /^\d{1,4}$/.test(text)).map(Number);
  const titles = textsOf(table, table.columns - 2);
  return table.columns <= 3 && fraction(last, (text) => /^(\d{1,4}|[ivxlc]+|page)$/i.test(text)) > 0.8 &&
    fraction(pages, (page, index) => index === 0 || page >= pages[index - 1]) > 0.9 &&
    fraction(titles, (text) => countWords(text) > 0) > 0.7;
}

/** Whether text that lines up in columns is a table, and not columns of prose, a list or a set of equations. */
export function isAlignedTable(table: Candidate, ruled: boolean): boolean {
  const filled = table.rows.flat().filter(({ text }) => text);
  const full = table.rows.filter((row) => row.filter(({ text }) => text).length > 1).length;
  if (table.columns < 2 || table.rows.length < 2 || fraction(filled, ({ text }) => isFormula(text)) > 0.25) {
    return false;
  }
  if (isPlot(table)) return false;
  const figures = fraction(filled.filter(({ column }) => column > 0), isQuantity);
  const wordiness = [...Array(table.columns).keys()].map((column) => median(textsOf(table, column).map(countWords)));
  if (Math.min(...wordiness) > (ruled ? 12 : table.rows.length > 4 ? 5 : 3)) return false;
  if (
    table.columns === 2 && fraction(textsOf(table, 0), (text) => isMarker(text) || /^(\d{1,3}|\S)$/.test(text)) > 0.8 &&
    figures < 0.5
  ) return false;
  if (ruled) return full >= 2 || table.rows.length >= 4;
  if (
    fraction(filled, ({ colspan }) => colspan > 1) > 0.25 || filled.length < 0.4 * table.rows.length * table.columns
  ) {
    return false;
  }
  if (fraction(filled, ({ text }) => text.length === 1 && !/\d/.test(text)) > 0.5) return false;
  return table.columns > 2
    ? full >= 3 || (full === 2 && table.columns > 3 && figures > 0.4)
    : full >= 3 && figures > 0.6;
}
