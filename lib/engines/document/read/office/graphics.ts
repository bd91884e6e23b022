import type { Element } from "domhandler";
import type { Block, ListItem } from "../../model.ts";
import { findAll } from "../parsing/markup.ts";
import { chartOf, type RangeReader } from "./charts.ts";
import { altTextOf, paragraphTexts, type Part } from "./package.ts";

/** What the charts and diagrams inside an element say: a chart's numbers as a table, and a diagram's text as a list. */
export function graphicsIn(element: Element, part: Part, readRange?: RangeReader): Block[] {
  const { file } = part;
  return findAll(element, "chart", "relIds").map((reference): Block => {
    if (reference.name === "chart") {
      file.warnOfLook("A chart is given as a table of its numbers.");
      const chart = chartOf(part.follow(reference)?.root, file.name, readRange);
      return { kind: "figure", picture: { alt: altTextOf(element) ?? "Chart" }, ...chart };
    }
    file.warnOfLook("A SmartArt diagram is given as its text.");
    const items = paragraphTexts(part.follow(reference, "r:dm")?.root)
      .map((text): ListItem => ({ kind: "list_item", marker: "•", ordered: false, depth: 0, runs: [{ text }] }));
    return { kind: "group", blocks: items };
  });
}
