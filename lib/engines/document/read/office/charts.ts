import type { Element } from "domhandler";
import { requireTableSize } from "../../limits.ts";
import type { Figure, Table } from "../../model.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { textParagraph } from "../parsing/text.ts";
import { formatNumber, isDatePattern } from "../sheets/number_formats.ts";
import { paragraphTexts } from "./package.ts";

/** Gives the values of the cells that a formula such as "Sales!$B$2:$B$5" names. */
export type RangeReader = (formula: string) => string[];

/** Texts by the index of their point. */
type Points = Map<number, string>;

/** One series of a chart. */
export interface Series {
  name: string;
  categories: Points;
  values: Points;
}

/** Binary fractions leave noise past this many digits. */
const SIGNIFICANT_DIGITS = 15;

/** A chart's titles, and its numbers as a table with a column for each series. */
export function chartOf(
  root: Element | undefined,
  name: string,
  readRange?: RangeReader,
): Pick<Figure, "text" | "data"> {
  const text = titlesOf(root).join("\n") || undefined;
  const data = tableOfSeries([...classicSeries(root, readRange), ...extendedSeries(root)], name);
  return data ? { text, data } : { text };
}

/** The numbers of a chart, if it has any. `name` is that of its file. */
export function tableOfSeries(series: Series[], name: string): Table | undefined {
  // Series share a row where they agree on its category. Those of a scatter chart often do not.
  const rows = new Map<string, string[]>();
  for (const [column, { categories, values }] of series.entries()) {
    const labels = categories.size > 0 ? categories : series[0].categories;
    for (const index of [...new Set([...labels.keys(), ...values.keys()])].sort((a, b) => a - b)) {
      const key = `${index} ${labels.get(index)}`;
      if (!rows.has(key)) rows.set(key, [labels.get(index) ?? "", ...series.map(() => "")]);
      rows.get(key)![column + 1] = values.get(index) ?? "";
      requireTableSize(name, rows.size, series.length);
    }
  }
  if (rows.size === 0) return undefined;
  const header = ["", ...series.map(({ name }, index) => name || `Series ${index + 1}`)];
  const cells = [header, ...rows.values()].map((row) => row.map((value) => ({ blocks: [textParagraph(value)] })));
  return { kind: "table", rows: cells, headerRows: 1 };
}

/** The kinds of plot in a chart, such as "bar" or "bar and line". */
export function chartTypeOf(root: Element | undefined): string {
  const plots = childrenOf(childOf(root, "chart", "plotArea")).map(({ name }) => /^(.+?)(3D)?Chart$/.exec(name)?.[1]);
  const layouts = findAll(root, "series").map(({ attribs }) => attribs.layoutId);
  return [...new Set([...plots, ...layouts].filter(Boolean))].join(" and ");
}

/** The title of a chart, then those of its axes. */
function titlesOf(root: Element | undefined): string[] {
  return findAll(root, "title").flatMap((title) => {
    const text = paragraphTexts(title).join(" ") || textOf(findAll(title, "v")[0]);
    if (!text) return [];
    return /Ax$|^axis$/.test((title.parent as Element).name) ? `Axis: ${text}` : text;
  });
}

function classicSeries(root: Element | undefined, readRange?: RangeReader): Series[] {
  return findAll(root, "ser").flatMap((element) => {
    const points = (...names: string[]): Points =>
      pointsIn(childrenOf(element).find(({ name }) => names.includes(name)), readRange);
    const name = [...points("tx").values()].join(" ") || textOf(childOf(element, "tx", "v"));
    const [categories, sizes] = [points("cat", "xVal"), points("bubbleSize")];
    const sizeSeries = sizes.size > 0 ? [{ name: `${name} size`.trim(), categories, values: sizes }] : [];
    return [{ name, categories, values: points("val", "yVal") }, ...sizeSeries];
  });
}

/** The series of the kinds of chart that Office 2016 added, such as a waterfall, whose data stands apart. */
function extendedSeries(root: Element | undefined): Series[] {
  const sources = new Map(childrenOf(childOf(root, "chartData"), "data").map((data) => [data.attribs.id, data]));
  return findAll(root, "series").map((element) => {
    const data = sources.get(childOf(element, "dataId")?.attribs.val ?? "");
    return {
      name: textOf(findAll(childOf(element, "tx"), "v")[0]),
      categories: pointsIn(childOf(data, "strDim")),
      values: pointsIn(childOf(data, "numDim")),
    };
  });
}

/** The points that a chart has saved, or else those of the cells that it names. */
function pointsIn(source: Element | undefined, readRange?: RangeReader): Points {
  const isNumeric = source?.name === "numDim" || findAll(source, "numCache", "numLit").length > 0;
  const pattern = textOf(findAll(source, "formatCode")[0]);
  const points: Points = new Map();
  // Categories in several levels list the innermost first.
  for (const point of findAll(source, "pt")) {
    const index = Number(point.attribs.idx);
    const text = textOf(point).trim();
    points.set(index, [isNumeric ? chartNumber(text, pattern) : text, points.get(index)].filter(Boolean).join(" "));
  }
  const formula = textOf(findAll(source, "f")[0]);
  return points.size === 0 && formula && readRange ? new Map(readRange(formula).entries()) : points;
}

/** A number in full, unless it stands for a date or a percentage. */
export function chartNumber(text: string, pattern = "General"): string {
  const number = Number(text);
  if (!text || !Number.isFinite(number)) return text;
  if (isDatePattern(pattern) || pattern.endsWith("%")) return formatNumber(number, pattern);
  return String(Number(number.toPrecision(SIGNIFICANT_DIGITS)));
}
