import type { Element } from "domhandler";
import { type Block, BODY_TEXT, plainParagraph } from "../../typeset/boxes.ts";
import { dataTable } from "../../typeset/data_table.ts";
import { requireTableSize } from "../parsing/limits.ts";
import { childOf, findAll, textOf } from "../parsing/markup.ts";
import { type Part, USE_LIBREOFFICE } from "./package.ts";

/** What the charts and diagrams inside an element say: a chart's numbers as a table, and a diagram's text as a list. */
export function graphicsIn(element: Element, part: Part): Block[] {
  const { draft, name } = part.file;
  return findAll(element, "chart", "relIds").flatMap((reference) => {
    if (reference.name === "chart") {
      draft.warnings.add(`A chart is given as a table of its numbers. ${USE_LIBREOFFICE}`);
      return chartBlocks(part.follow(reference)?.root, name);
    }
    draft.warnings.add(`A SmartArt diagram is given as its text. ${USE_LIBREOFFICE}`);
    return findAll(part.follow(reference, "r:dm")?.root, "p").map(textOf).filter((text) => text.trim())
      .map((text) => plainParagraph(`• ${text}`, BODY_TEXT));
  });
}

function chartBlocks(chart: Element | undefined, name: string): Block[] {
  const series = findAll(chart, "ser");
  const points = (one: Element | undefined, ...names: string[]): Map<string, string> =>
    new Map(findAll(findAll(one, ...names)[0], "pt").map((point) => [point.attribs.idx, textOf(point).trim()]));
  const categories = points(series[0], "cat", "xVal");
  const values = series.map((one) => points(one, "val", "yVal"));
  const keys = new Set([categories, ...values].flatMap((each) => [...each.keys()]));
  requireTableSize(name, keys.size, series.length);
  const rounded = (value = ""): string => value && Number.isFinite(+value) ? String(+(+value).toPrecision(10)) : value;
  const header = [
    "",
    ...series.map((one, index) => textOf(findAll(childOf(one, "tx"), "v")[0]) || `Series ${index + 1}`),
  ];
  const rows = [...keys].map((key) => [categories.get(key) ?? "", ...values.map((each) => rounded(each.get(key)))]);
  const title = findAll(childOf(chart, "chart", "title"), "t").map(textOf).join("");
  const heading = plainParagraph(title, { ...BODY_TEXT, bold: true }, {
    frame: { margin: [8, 0, 4, 0], keepWithNext: true },
  });
  return [heading, ...rows.length > 0 ? [dataTable([header, ...rows], header.length)] : []];
}
