import type { Element } from "domhandler";
import { clamp } from "../../../../../tools/pdf/geometry.ts";
import { type Cell, eachSide, type Table } from "../../typeset/boxes.ts";
import { MAX_COLUMNS, requireTableSize } from "../parsing/limits.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { isOn, isTrue, numberIn } from "../office/package.ts";
import { blocksIn, elementsIn, type Story } from "./paragraphs.ts";
import { borderOf, type Chain, lengthIn, lookUp, shadingIn, TWIPS } from "./styles.ts";

const LOOK_BITS = { firstRow: 0x20, lastRow: 0x40, firstColumn: 0x80, lastColumn: 0x100, noHBand: 0x200 };
const USUAL_PADDING = 5.4;
const LOGICAL_SIDES: Record<string, string> = { left: "start", right: "end" };

/** A table, with its merged cells and the look that its style gives to each row and column. */
export function tableOf(element: Element, story: Story): Table {
  const own = childOf(element, "tblPr");
  const lineage = story.styles.lineage(childOf(own, "tblStyle"), "table");
  const table = [own, ...lineage.map((style) => childOf(style, "tblPr"))];
  const sources = elementsIn(element, /^tr$/).filter((row) => !childOf(row, "trPr", "del"));
  const grid = childrenOf(childOf(element, "tblGrid"), "gridCol").map((column) => (numberIn(column, "w") ?? 0) / TWIPS);
  const { attribs: look } = lookUp(table, "tblLook") ?? { attribs: { val: "04a0" } as Record<string, string> };
  const shows = (name: keyof typeof LOOK_BITS): boolean =>
    isTrue(look[name]) || (parseInt(look.val, 16) & LOOK_BITS[name]) !== 0;
  const above: Cell[] = [];
  const rows = sources.map((row, index) => {
    const spanOf = (parent: Element, ...path: string[]): number =>
      clamp(Math.floor(numberIn(childOf(parent, ...path)) ?? 0), 0, MAX_COLUMNS);
    let column = spanOf(row, "trPr", "gridBefore");
    const cells: Cell[] = column ? [{ frame: {}, children: [], colspan: column }] : [];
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
      if (merge && merge.attribs.val !== "restart" && above[column]) above[column].rowspan!++;
      else {
        const cell = cellOf(source, { table, edges }, { ...story, cellStyles: [...parts, ...lineage] });
        cell.frame.minHeight = lengthIn([childOf(row, "trPr")], "trHeight", "val");
        cells.push(above[column] = { ...cell, colspan, rowspan: 1 });
      }
      column += colspan;
      requireTableSize(story.part.file.name, sources.length, column);
    }
    return cells;
  });
  const width = lookUp(table, "tblW");
  const place = lookUp(table, "jc")?.attribs.val;
  const share = clamp((numberIn(width, "w") ?? 0) / (width?.attribs.w?.endsWith("%") ? 100 : 5_000), 0, 1);
  return {
    kind: "table",
    frame: {
      width: width?.attribs.type === "pct" && share ? { share } : undefined,
      place: place === "center" || place === "right" ? place : undefined,
      margin: [0, 0, 2, Math.max(lengthIn(table, "tblInd", "w") ?? 0, 0)],
    },
    rows,
    headerRows: Math.max(sources.findIndex((row) => !isOn(childOf(row, "trPr", "tblHeader"))), 0),
    widths: grid.map((width) => width > 0 ? width : undefined),
  };
}

/** `edges` says which sides of the cell are sides of the table. */
function cellOf(source: Element, { table, edges }: { table: Chain; edges: boolean[] }, story: Story): Cell {
  const chain = [source, ...story.cellStyles ?? []].map((owner) => childOf(owner, "tcPr"));
  const at = (links: Chain, name: string, side: string): Element | undefined =>
    lookUp(links, name, side) ?? lookUp(links, name, LOGICAL_SIDES[side]);
  const background = shadingIn([...chain, ...table]);
  const align = lookUp(chain, "vAlign")?.attribs.val;
  return {
    frame: {
      background,
      borders: eachSide((side, index) =>
        borderOf(
          at(chain, "tcBorders", side) ??
            at(table, "tblBorders", edges[index] ? side : index % 2 ? "insideV" : "insideH"),
        )
      ),
      padding: eachSide((side, index) => {
        const twips = numberIn(at(chain, "tcMar", side) ?? at(table, "tblCellMar", side), "w");
        return clamp(twips === undefined ? index % 2 * USUAL_PADDING : twips / TWIPS, 1, 72);
      }),
    },
    children: blocksIn(source, { ...story, background: background ?? story.background }),
    verticalAlign: align === "center" ? "middle" : align === "bottom" ? align : "top",
  };
}
