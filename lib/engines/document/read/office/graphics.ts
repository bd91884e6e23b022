import type { Element } from "domhandler";
import type { Block, ListItem } from "../../model.ts";
import { findAll } from "../parsing/markup.ts";
import { chartOf, chartTypeOf, type RangeReader } from "./charts.ts";
import { altTextOf, paragraphTexts, type Part } from "./package.ts";

/** What the charts and diagrams inside an element say: a chart's numbers as a table, and a diagram's text as a list. */
export function graphicsIn(element: Element, part: Part, readRange?: RangeReader): Block[] {
  const { file } = part;
  return findAll(element, "chart", "relIds").map((reference): Block => {
    if (reference.name === "chart") {
      file.warnOfLook("A chart is given as a table of its numbers.");
      const root = part.follow(reference)?.root;
      const alt = [chartTypeOf(root), altTextOf(element)].filter(Boolean).join(". ");
      return { kind: "figure", picture: { alt }, ...chartOf(root, file.name, readRange) };
    }
    file.warnOfLook("A SmartArt diagram is given as its text.");
    const items = paragraphTexts(part.follow(reference, "r:dm")?.root)
      .map((text): ListItem => ({ kind: "list_item", marker: "•", ordered: false, depth: 0, runs: [{ text }] }));
    return { kind: "group", blocks: items };
  });
}
