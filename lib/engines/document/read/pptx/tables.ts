import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import { requireTableSize } from "../../limits.ts";
import type { Cell, Table } from "../../model.ts";
import type { Border, Sides, VerticalAlign } from "../../style.ts";
import { EMU, isTrue, numberIn } from "../office/package.ts";
import { tinted } from "../office/theme.ts";
import { childOf, childrenOf, textOf } from "../parsing/markup.ts";
import { fillOf, lineOf } from "./outlines.ts";
import { paragraphsOf, type Slide } from "./text.ts";

// PowerPoint's own styles are named by an id, and often not saved. These two paint nothing.
const UNPAINTED_STYLES = /2D5ABB26|5940675A/;
const WHITE = "#ffffff";

/** Where the `anchor` of a cell or a shape puts its text. */
export const VERTICAL_ALIGNS: Record<string, VerticalAlign> = { ctr: "middle", b: "bottom" };

/** A slide's table. One that has a style gets the look of PowerPoint's usual one, in the theme's first accent. */
export function tableOf(element: Element, slide: Slide): Table {
  const { theme } = slide;
  const properties = childOf(element, "tblPr");
  const style = textOf(childOf(properties, "tableStyleId"));
  const accent = style && !UNPAINTED_STYLES.test(style) ? theme.named("accent1") : undefined;
  const sources = childrenOf(element, "tr");
  const widths = childrenOf(childOf(element, "tblGrid")).map((column) => Math.max(numberIn(column, "w") ?? 0, 0) / EMU);
  const rows = sources.map((row, index) => {
    const isHeader = index === 0 && isTrue(properties?.attribs.firstRow);
    const isBand = index % 2 === 1 && isTrue(properties?.attribs.bandRow);
    const background = accent && tinted(accent, isHeader ? 0 : isBand ? 0.7 : 0.85);
    const look = { lists: [], scale: 1, ...accent && isHeader && { color: WHITE, bold: true } };
    const cells = childrenOf(row, "tc");
    requireTableSize(slide.part.file.name, sources.length, cells.length);
    return cells.filter(({ attribs }) => !isTrue(attribs.hMerge) && !isTrue(attribs.vMerge)).map((cell): Cell => {
      const own = childOf(cell, "tcPr");
      const rule = accent ? WHITE : style.includes("5940675A") ? "#000000" : undefined;
      const span = (name: string, most: number): number => clamp(Math.floor(numberIn(cell, name) ?? 1), 1, most);
      const frame = {
        background: fillOf([own], theme, background),
        borders: [..."TRBL"].map((side) => lineOf(childOf(own, `ln${side}`), theme, rule)) as Sides<Border | undefined>,
        padding: insetsOf((side) => numberIn(own, `mar${side.toUpperCase()}`)),
        minHeight: (numberIn(row, "h") ?? 0) / EMU,
      };
      return {
        blocks: paragraphsOf(childOf(cell, "txBody"), look, slide),
        colspan: span("gridSpan", cells.length),
        rowspan: span("rowSpan", sources.length),
        style: { frame, verticalAlign: VERTICAL_ALIGNS[own?.attribs.anchor ?? ""] },
      };
    });
  });
  const headerRows = Number(rows.length > 1 && isTrue(properties?.attribs.firstRow));
  return { kind: "table", rows, headerRows, style: { frame: { width: { share: 1 } }, columnWidths: widths } };
}

/** The space around the text of a box or a cell, from its setting for "t", "r", "b" and "l". */
export function insetsOf(setting: (side: string) => number | undefined): Sides<number> {
  return [..."trbl"].map((side, index) =>
    clamp((setting(side) ?? (index % 2 ? 91_440 : 45_720)) / EMU, 0, 200)
  ) as Sides<number>;
}
