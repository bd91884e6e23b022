import type { Buffer } from "node:buffer";
import { requireTableSize } from "../../limits.ts";
import type { Figure } from "../../model.ts";
import { type Series, tableOfSeries } from "../office/charts.ts";
import { RECORD, recordsFrom } from "./records.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

/** The records that say what kind of plot a chart has. */
const PLOTS: Record<number, string> = {
  0x1017: "bar",
  0x1018: "line",
  0x1019: "pie",
  0x101a: "area",
  0x101b: "scatter",
  0x103e: "radar",
  0x103f: "surface",
};
/** The parts of a series, by their numbers in `BRAI` and `SIIndex`. */
const SERIES_PARTS = ["name", "values", "categories"] as const;
/** What comes before a text, by what `ObjectLink` ties it to: the chart, or one of its axes. */
const TITLE_PREFIXES: Record<number, string> = { 1: "", 2: "Axis: ", 3: "Axis: ", 7: "Axis: " };
const TOKENS = { cell: 0x1a, area: 0x1b };
const COLUMN_BITS = 0xff;

/** The chart whose records start at a place. Its numbers are the copy that it keeps, or else those of its cells. */
export function chartAt(start: number, workbook: Workbook, sheetAt: (index: number) => Sheet | undefined): Figure {
  const [plots, titles, series] = [new Set<string>(), [] as string[], [] as Series[]];
  let [text, isInSeries, cachedPart] = ["", false, 0];
  for (const record of recordsFrom(workbook.stream, start)) {
    const { type, data } = record;
    if (PLOTS[type]) plots.add(PLOTS[type]);
    else if (type === RECORD.Series) {
      isInSeries = series.push({ name: "", categories: new Map(), values: new Map() }) > 0;
    } else if (type === RECORD.Text) [text, isInSeries] = ["", false];
    else if (type === RECORD.SeriesText && isInSeries) series.at(-1)!.name = workbook.textIn(record, 2, 1);
    else if (type === RECORD.SeriesText) text = workbook.textIn(record, 2, 1);
    else if (type === RECORD.ObjectLink && text && data[0] in TITLE_PREFIXES) {
      titles[TITLE_PREFIXES[data[0]] ? "push" : "unshift"](TITLE_PREFIXES[data[0]] + text);
    } else if (type === RECORD.BRAI && isInSeries) {
      const [part, cells] = [SERIES_PARTS[data[0]], cellsNamedBy(data.subarray(8), workbook, sheetAt)];
      if (part === "name") series.at(-1)!.name = cells.join(" ");
      else if (part) series.at(-1)![part] = new Map(cells.entries());
    } else if (type === RECORD.SIIndex) cachedPart = data[0];
    else if (type === RECORD.Number || type === RECORD.Label) {
      const [part, point] = [SERIES_PARTS[cachedPart], data.readUInt16LE(0)];
      const points = part && part !== "name" ? series[data.readUInt16LE(2)]?.[part] : undefined;
      if (points && !points.get(point)) points.set(point, String(workbook.valueOf(record)));
    }
  }
  const picture = { alt: [...plots].join(" and ") };
  return { kind: "figure", picture, text: titles.join("\n") || undefined, data: tableOfSeries(series, workbook.name) };
}

/** The cells that a formula names, if it is one reference to a sheet of this workbook. */
function cellsNamedBy(formula: Buffer, workbook: Workbook, sheetAt: (index: number) => Sheet | undefined): string[] {
  const token = formula[0] & 0x1f;
  if (token !== TOKENS.cell && token !== TOKENS.area) return [];
  const sheet = sheetAt(workbook.referredSheets[formula.readUInt16LE(1)]);
  const [top, bottom, first, last] = (token === TOKENS.cell ? [3, 3, 5, 5] : [3, 5, 7, 9])
    .map((at) => formula.readUInt16LE(at));
  const [left, right] = [first & COLUMN_BITS, last & COLUMN_BITS];
  requireTableSize(workbook.name, (bottom - top + 1) * (right - left + 1), 1);
  const texts: string[] = [];
  for (let row = top; sheet && row <= bottom; row++) {
    const cells = new Map(sheet.rowAt(row + 1).cells.map(({ column, text }) => [column - 1, text]));
    for (let column = left; column <= right; column++) texts.push(cells.get(column) ?? "");
  }
  return texts;
}
