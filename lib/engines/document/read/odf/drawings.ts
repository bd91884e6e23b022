// Frames and shapes: pictures, text boxes, tables on slides, and the charts and equations that a file embeds.
import type { Element } from "domhandler";
import { requireTableSize } from "../../limits.ts";
import type { Block, Figure, Run } from "../../model.ts";
import { chartNumber } from "../office/charts.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { textParagraph } from "../parsing/text.ts";
import { equationOfMathMl } from "./mathml.ts";
import { countIn, pointsOf } from "./package.ts";
import type { Story } from "./story.ts";

/** What a drawing gives: pictures and equations for its line, and blocks that stand after it. */
export interface Drawing {
  runs: Run[];
  blocks: Block[];
}

const SHAPES = new Set(
  "frame g custom-shape rect ellipse circle line polyline polygon regular-polygon path connector caption measure".split(
    " ",
  ),
);

export function isDrawing({ name }: Element): boolean {
  return SHAPES.has(name);
}

/** Reads a frame, a shape or a group of them. */
export function drawingOf(element: Element, outer: Story): Drawing {
  const story = { ...outer, background: undefined };
  if (element.name === "g") {
    const parts = childrenOf(element).flatMap((child) => child.name === "a" ? childrenOf(child) : child)
      .filter(isDrawing).map((child) => drawingOf(child, story));
    return { runs: parts.flatMap(({ runs }) => runs), blocks: parts.flatMap(({ blocks }) => blocks) };
  }
  const alt = (textOf(childOf(element, "desc")) || textOf(childOf(element, "title"))).trim() || undefined;
  // A frame lists other forms of its content after the first, such as a picture of a chart.
  if (childOf(element, "table")) return { runs: [], blocks: story.blocksIn(element, story) };
  const embedded = objectOf(childOf(element, "object"), alt, story);
  if (embedded) return embedded;
  const image = childOf(element, "image");
  const text = story.blocksIn(childOf(element, "text-box") ?? image ?? element, story);
  const blocks: Block[] = text.length > 0 ? [{ kind: "text_box", blocks: text }] : [];
  if (!image) return { runs: alt && text.length === 0 ? [{ text: "", picture: { alt } }] : [], blocks };
  const style = { picture: { width: pointsOf(element.attribs.width) } };
  return { runs: [{ text: "", picture: story.file.picture(image.attribs.href, alt), style }], blocks };
}

function objectOf(object: Element | undefined, alt: string | undefined, story: Story): Drawing | undefined {
  if (!object || story.look.isHidden) return undefined;
  const { file } = story;
  const { href } = object.attribs;
  const root = childOf(object, "math") ?? (href ? file.parse(`${href}/content.xml`) : undefined);
  if (root?.name === "math") return { runs: [equationOfMathMl(root)], blocks: [] };
  const chart = childOf(root, "body", "chart", "chart");
  if (!chart) return undefined;
  if (file.options.forPrint) file.warnings.add("A chart is given as a table of its numbers.");
  return { runs: [], blocks: [chartOf(chart, alt, file.name)] };
}

/** A chart's titles, and the copy of its numbers that it keeps, with a column for each series. */
function chartOf(chart: Element, alt: string | undefined, name: string): Figure {
  const titleOf = (title: Element | undefined): string => childrenOf(title, "p").map(textOf).join(" ");
  const axes = findAll(chart, "axis").map((axis) => titleOf(childOf(axis, "title"))).filter(Boolean);
  const titles = [titleOf(childOf(chart, "title")), titleOf(childOf(chart, "subtitle"))];
  const text = [...titles, ...axes.map((title) => `Axis: ${title}`)].filter(Boolean).join("\n") || undefined;
  const kinds = [chart, ...findAll(chart, "series")].flatMap(({ attribs }) => attribs.class?.replace(/.*:/, "") ?? []);
  const type = [...new Set(kinds)].join(" and ").replace("circle", "pie").replace("ring", "doughnut");
  const rows = findAll(childOf(chart, "table"), "table-row").map((row, index) =>
    childrenOf(row, "table-cell").flatMap((cell) => {
      const repeats = countIn(cell, "number-columns-repeated");
      requireTableSize(name, index, repeats);
      return Array.from({ length: repeats }, () => ({ blocks: [textParagraph(valueOf(cell))] }));
    })
  );
  const picture = { alt: [type, alt].filter(Boolean).join(". ") };
  return { kind: "figure", picture, text, ...rows.length > 1 && { data: { kind: "table", rows, headerRows: 1 } } };
}

function valueOf(cell: Element): string {
  const { value } = cell.attribs;
  if (value === undefined) return childrenOf(cell).filter(({ name }) => name !== "g").map(textOf).join(" ");
  return Number.isFinite(Number(value)) ? chartNumber(value) : "";
}
