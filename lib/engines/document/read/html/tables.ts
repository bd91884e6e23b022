import { Element, isTag } from "domhandler";
import { clamp } from "#base/statistics.ts";
import { MAX_COLUMNS, requireTableSize } from "../../limits.ts";
import type { Block, Cell } from "../../model.ts";
import type { Border, Sides } from "../../style.ts";
import { childrenOf, findAll, textOf } from "../parsing/markup.ts";
import type { Flow, Scope } from "./flow.ts";
import type { Style } from "./style.ts";

/** A row, with its own style and those of its ancestors up to the table. */
interface Row {
  cells: Element[];
  scope: Scope;
  styles: Style[];
  part: "header" | "body" | "footer";
}

/** A table, after its caption and any misplaced content inside it. */
export function tableOf(element: Element, scope: Scope, flow: Flow): Block {
  const { frame } = scope.style;
  const strays: Element[] = [];
  const rowsIn = (parent: Element, outer: Scope, around: Style[]): Row[] => {
    const children = childrenOf(parent).map((child) => ({ child, inner: flow.enter(child, outer) }))
      .filter(({ child, inner }) => !flow.leavesOut(child, inner));
    const part = /header|footer/.exec(outer.style.display)?.[0] as Row["part"] ?? "body";
    const loose = children.filter(({ inner }) => inner.style.display === "table-cell").map(({ child }) => child);
    const rows = children.flatMap(({ child, inner }): Row[] => {
      const styles = [inner.style, ...around];
      if (inner.style.display === "table-row") return [{ cells: childrenOf(child), scope: inner, styles, part }];
      if (inner.style.display.endsWith("-group")) return rowsIn(child, inner, styles);
      if (inner.style.display !== "table-cell") strays.push(child);
      return [];
    });
    return loose.length > 0 ? [{ cells: loose, scope: outer, styles: around, part }, ...rows] : rows;
  };
  const found = rowsIn(element, scope, []);
  if (found.length === 0) return { kind: "group", blocks: flow.blocksIn(element, scope), style: { frame } };
  const rows = ["header", "body", "footer"].flatMap((part) => found.filter((row) => row.part === part))
    .filter(({ cells, part }) =>
      part !== "header" || cells.some((cell) => textOf(cell).trim() || cell.children.some(isTag))
    );
  const columns = rows.reduce(
    (most, { cells }) => Math.max(most, cells.reduce((sum, cell) => sum + span(cell, "colspan"), 0)),
    0,
  );
  requireTableSize(flow.page.name, rows.length, columns);
  const firstBodyRow = rows.findIndex(({ cells, part }) =>
    part !== "header" && cells.some(({ name }) => name !== "th")
  );
  const { margin, breakBefore, breakAfter, ...box } = frame;
  const columnWidths = childrenOf(element).filter(({ name }) => name.startsWith("col"))
    .flatMap((group) => group.name === "col" ? group : findAll(group, "col"))
    .map((column) => flow.enter(column, scope).style.length("width"));
  const table: Block = {
    kind: "table",
    rows: rows.map((row) => row.cells.flatMap((cell) => cellOf(cell, row, scope.style, flow))),
    headerRows: Math.max(firstBodyRow, 0),
    style: { frame: box, columnWidths },
  };
  const captions = flow.blocksIn(new Element("div", {}, strays), scope);
  const isLayout = element.attribs.role === "presentation" || (rows.length === 1 && columns === 1);
  // A table that only arranges a page, as in most e-mails, is read as its content.
  const content = isLayout && !flow.page.forPrint ? table.rows.flat().flatMap(({ blocks }) => blocks) : [table];
  return { kind: "group", blocks: [...captions, ...content], style: { frame: { margin, breakBefore, breakAfter } } };
}

function span({ attribs }: Element, name: "colspan" | "rowspan"): number {
  return clamp(parseInt(attribs[name]) || 1, 1, name === "colspan" ? MAX_COLUMNS / 2 : Infinity);
}

function cellOf(element: Element, row: Row, table: Style, flow: Flow): Cell[] {
  const scope = flow.enter(element, row.scope);
  if (flow.leavesOut(element, scope)) return [];
  const styles = [scope.style, ...row.styles];
  const frames = styles.map(({ frame }) => frame);
  // A row's rules above and below are drawn by its cells.
  const borders = [0, 1, 2, 3].map((side) =>
    frames.slice(0, side % 2 ? 1 : 2).map(({ borders }) => borders?.[side]).find(Boolean)
  );
  const align = [...styles, table].map((style) => style.get("vertical-align")).find(Boolean);
  const frame = {
    ...frames[0],
    background: frames.find(({ background }) => background)?.background,
    borders: borders.some(Boolean) ? borders as Sides<Border | undefined> : undefined,
    minHeight: frames[0].minHeight || frames[1]?.minHeight,
  };
  return [{
    blocks: flow.blocksIn(element, scope),
    colspan: span(element, "colspan"),
    rowspan: span(element, "rowspan"),
    style: { frame, verticalAlign: align === "middle" || align === "bottom" ? align : "top" },
  }];
}
