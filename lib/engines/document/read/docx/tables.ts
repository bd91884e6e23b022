import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import { MAX_COLUMNS, requireTableSize } from "../../limits.ts";
import type { Cell, Table } from "../../model.ts";
import { eachSide, type Frame, type VerticalAlign } from "../../style.ts";
import { isOn, isTrue, numberIn } from "../office/package.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { elementsIn, type Story } from "./story.ts";
import { borderOf, type Chain, lengthIn, lookUp, shadingIn, TWIPS } from "./styles.ts";

const VERTICAL_ALIGNS: Record<string, VerticalAlign> = { center: "middle", bottom: "bottom" };
const LOOK_BITS = { firstRow: 0x20, lastRow: 0x40, firstColumn: 0x80, lastColumn: 0x100, noHBand: 0x200 };
const USUAL_PADDING = 5.4;
const LOGICAL_SIDES: Record<string, string> = { left: "start", right: "end" };

/** A table, with its merged cells and the look that its style gives to each row and column. */
export function tableOf(element: Element, story: Story): Table {
  const own = childOf(element, "tblPr");
  const lineage = story.styles.lineage(childOf(own, "tblStyle"), "table");
  const table = [own, ...lineage.map((style) => childOf(style, "tblPr"))];
  const { forPrint } = story.part.file.options;
  const sources = elementsIn(element, /^tr$/).filter((row) => !forPrint || !childOf(row, "trPr", "del"));
  const grid = childrenOf(childOf(element, "tblGrid"), "gridCol").map((column) => (numberIn(column, "w") ?? 0) / TWIPS);
  const { attribs: look } = lookUp(table, "tblLook") ?? { attribs: { val: "04a0" } as Record<string, string> };
  const shows = (name: keyof typeof LOOK_BITS): boolean =>
    isTrue(look[name]) || (parseInt(look.val, 16) & LOOK_BITS[name]) !== 0;
  const above: (Cell | undefined)[] = [];
  const rows = sources.map((row, index) => {
    const spanOf = (parent: Element, ...path: string[]): number =>
      clamp(Math.floor(numberIn(childOf(parent, ...path)) ?? 0), 0, MAX_COLUMNS);
    let column = spanOf(row, "trPr", "gridBefore");
    const cells: Cell[] = column ? [{ blocks: [], colspan: column }] : [];
    const all = elementsIn(row, /^tc$/);
    for (const source of all) {
      const colspan = spanOf(source, "tcPr", "gridSpan") || 1;
      const merge = childOf(source, "tcPr", "vMerge");
      const edges = [index === 0, source === all.at(-1), index === sources.length - 1, column === 0];
      const roles = [
        edges[0] && shows("firstRow") && "firstRow",
        edges[2] && shows("lastRow") && "lastRow",
        edges[3] && shows("firstColumn") && "firstCol",
        edges[1] && shows("lastColumn") && "lastCol",
        !shows("noHBand") && !(edges[0] && shows("firstRow")) &&
        (index % 2 === Number(shows("firstRow")) ? "band1Horz" : "band2Horz"),
      ];
      const parts = roles.flatMap((role) =>
        lineage.flatMap((style) => childrenOf(style, "tblStylePr").filter(({ attribs }) => attribs.type === role))
      );
      if (merge && merge.attribs.val !== "restart" && above[column]) above[column]!.rowspan!++;
      else {
        const cell = cellOf(source, { table, row, edges }, { ...story, cellStyles: [...parts, ...lineage] });
        cells.push(above[column] = { ...cell, colspan, rowspan: 1 });
      }
      // A merge continues only from the row directly above.
      above.fill(undefined, column + 1, column + colspan);
      column += colspan;
      requireTableSize(story.part.file.name, sources.length, column);
    }
    above.fill(undefined, column);
    return cells;
  });
  const width = lookUp(table, "tblW");
  const place = lookUp(table, "jc")?.attribs.val;
  const share = clamp((numberIn(width, "w") ?? 0) / (width?.attribs.w?.endsWith("%") ? 100 : 5_000), 0, 1);
  const frame: Frame = {
    width: width?.attribs.type === "pct" && share ? { share } : undefined,
    place: place === "center" || place === "right" ? place : undefined,
    margin: [0, 0, 2, Math.max(lengthIn(table, "tblInd", "w") ?? 0, 0)],
  };
  const repeatedRows = Math.max(sources.findIndex((row) => !isOn(childOf(row, "trPr", "tblHeader"))), 0);
  return {
    kind: "table",
    rows,
    // In print a header row stands on every page, which Word does only when it is told to.
    headerRows: repeatedRows || Number(!forPrint && rows.length > 1 && shows("firstRow")),
    style: forPrint ? { frame, columnWidths: grid.map((width) => width > 0 ? width : undefined) } : undefined,
  };
}

/** `edges` says which sides of the cell are sides of the table. */
function cellOf(
  source: Element,
  { table, row, edges }: { table: Chain; row: Element; edges: boolean[] },
  story: Story,
): Cell {
  const chain = [source, ...story.cellStyles ?? []].map((owner) => childOf(owner, "tcPr"));
  const background = shadingIn([...chain, childOf(row, "tblPrEx"), ...table]);
  const blocks = story.blocksIn(source, { ...story, background: background ?? story.background });
  if (!story.part.file.options.forPrint) return { blocks };
  const at = (links: Chain, name: string, side: string): Element | undefined =>
    lookUp(links, name, side) ?? lookUp(links, name, LOGICAL_SIDES[side] ?? side);
  const borders = eachSide((side, index) => {
    const inside = index % 2 ? "insideV" : "insideH";
    return borderOf(at(chain, "tcBorders", side) ?? at(table, "tblBorders", edges[index] ? side : inside));
  });
  const padding = eachSide((side, index) => {
    const twips = numberIn(at(chain, "tcMar", side) ?? at(table, "tblCellMar", side), "w");
    return clamp(twips === undefined ? index % 2 * USUAL_PADDING : twips / TWIPS, 1, 72);
  });
  const minHeight = lengthIn([childOf(row, "trPr")], "trHeight", "val");
  const verticalAlign = VERTICAL_ALIGNS[lookUp(chain, "vAlign")?.attribs.val ?? ""];
  return { blocks, style: { frame: { background, borders, padding, minHeight }, verticalAlign } };
}
