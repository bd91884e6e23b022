import { quantile } from "#base/statistics.ts";
import { loadMupdf } from "#engines/mupdf.ts";
import { timeTicks, valueTicks } from "./axes.ts";
import { Canvas, type Point } from "./canvas.ts";
import { selectorOf } from "./names.ts";
import type { Series, Span } from "./series.ts";
import { formatTime } from "./span.ts";
import type { Ranking } from "./summary.ts";

const WIDTH = 1200;
const PLOT = { left: 110, right: 1150, top: 80, bottom: 520 };
const LEGEND = { top: 580, row: 24 };
// Okabe and Ito's colours, which the colour-blind can tell apart, with their yellow changed for one that shows on white.
const COLOURS = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x7b3294];
const GREY = 0xc4c4c4;
const GRID = 0xe8e8e8;

/** Draws a range as a PNG: the first series in colour and named, and the rest in grey behind them. */
export async function drawChart(title: string, { common, ranked }: Ranking, span: Span): Promise<Uint8Array> {
  const [named, rest] = [ranked.slice(0, COLOURS.length), ranked.slice(COLOURS.length)];
  const legend = [
    ...named.map(({ name, outlier }, index) => ({
      label: `${name === "{}" ? selectorOf(common) : name}${outlier ? ` (${outlier})` : ""}`,
      colour: COLOURS[index],
    })),
    ...rest.length ? [{ label: `${rest.length} more`, colour: GREY }] : [],
  ];
  using canvas = new Canvas(await loadMupdf(), WIDTH, LEGEND.top + legend.length * LEGEND.row);
  const maxWidth = PLOT.right - PLOT.left;
  canvas.text(title, [PLOT.left, 26], { size: 20, maxWidth });
  canvas.text(`${formatTime(span.start)} to ${formatTime(span.end)} (UTC)`, [PLOT.left, 54], { size: 15 });

  const least = quantile(ranked.map(({ min }) => min), 0) || 0;
  const most = quantile(ranked.map(({ max }) => max), 1) || 0;
  const place = drawAxes(canvas, span, [least, most]);
  for (const series of rest) for (const run of runsOf(series, span)) canvas.line(run.map(place), GREY, 1);
  for (const [index, series] of [...named.entries()].reverse()) {
    for (const run of runsOf(series, span)) canvas.line(run.map(place), COLOURS[index], 2);
  }
  legend.forEach(({ label, colour }, index) => {
    const y = LEGEND.top + index * LEGEND.row;
    canvas.line([[PLOT.left, y], [PLOT.left + 24, y]], colour, 4);
    canvas.text(label, [PLOT.left + 36, y], { size: 15, maxWidth });
  });
  return canvas.png();
}

/** Draws the grid with its labels, and returns where a time and a value lie on it. */
function drawAxes(canvas: Canvas, span: Span, [least, most]: Point): (sample: Point) => Point {
  const values = valueTicks(least, most);
  const [low, high] = [values[0].at, values.at(-1)!.at];
  const x = (time: number): number =>
    PLOT.left + Math.max(time - span.start, 0) / (span.end - span.start) * (PLOT.right - PLOT.left);
  const y = (value: number): number => PLOT.bottom - (value - low) / (high - low) * (PLOT.bottom - PLOT.top);
  for (const { at, label } of values) {
    canvas.line([[PLOT.left, y(at)], [PLOT.right, y(at)]], GRID, 1);
    canvas.text(label, [PLOT.left - 10, y(at)], { size: 15, align: 1 });
  }
  for (const { at, label } of timeTicks(span)) {
    canvas.line([[x(at), PLOT.top], [x(at), PLOT.bottom]], GRID, 1);
    canvas.text(label, [x(at), PLOT.bottom + 20], { size: 15, align: 0.5 });
  }
  return ([time, value]) => [x(time), y(value)];
}

/** The unbroken stretches of a series, so that no line is drawn across missing samples. */
function runsOf({ times, values }: Series, { step }: Span): Point[][] {
  const runs: Point[][] = [];
  let previous = -Infinity;
  times.forEach((time, index) => {
    if (!Number.isFinite(values[index])) return;
    if (time - previous > step * 1.5) runs.push([]);
    runs.at(-1)!.push([time, values[index]]);
    previous = time;
  });
  return runs;
}
