import { Element, isTag } from "domhandler";
import { clamp } from "../../../../../tools/pdf/geometry.ts";
import type { Block, Border, Cell, Frame, Sides } from "../../typeset/boxes.ts";
import { MAX_COLUMNS, requireTableSize } from "../parsing/limits.ts";
import { childrenOf, findAll, textOf } from "../parsing/markup.ts";
import type { Flow, Scope } from "./flow.ts";
import type { Style } from "./style.ts";

/** A row, with the styles from its own out to the table's. */
interface Row {
  cells: Element[];
  scope: Scope;
  styles: Style[];
  part: "header" | "body" | "footer";
}

/** A table, under its caption and whatever else strayed into it. */
export function tableOf(element: Element, scope: Scope, frame: Frame, flow: Flow): Block {
  const strays: Element[] = [];
  const rowsIn = (parent: Element, outer: Scope, around: Style[]): Row[] => {
    const children = childrenOf(parent).map((child) => ({ child, inner: flow.enter(child, outer) }))
      .filter(({ inner }) => inner.style.display !== "none");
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
  if (found.length === 0) return { kind: "group", frame, children: flow.blocksIn(element, scope) };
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
  const { margin, anchors, breakBefore, breakAfter, ...box } = frame;
  const table: Block = {
    kind: "table",
    frame: box,
    rows: rows.map((row) => row.cells.flatMap((cell) => cellOf(cell, row, scope.style, flow))),
    headerRows: Math.max(firstBodyRow, 0),
    widths: childrenOf(element).filter(({ name }) => name.startsWith("col"))
      .flatMap((group) => group.name === "col" ? group : findAll(group, "col"))
      .map((column) => flow.enter(column, scope).style.length("width")),
  };
  const captions = flow.blocksIn(new Element("div", {}, strays), scope);
  return { kind: "group", frame: { margin, anchors, breakBefore, breakAfter }, children: [...captions, table] };
}

function span({ attribs }: Element, name: "colspan" | "rowspan"): number {
  return clamp(parseInt(attribs[name]) || 1, 1, name === "colspan" ? MAX_COLUMNS / 2 : Infinity);
}

function cellOf(element: Element, row: Row, table: Style, flow: Flow): Cell[] {
  const scope = flow.enter(element, row.scope);
  if (scope.style.display === "none") return [];
  const styles = [scope.style, ...row.styles];
  const frames = styles.map(({ frame }) => frame);
  // A row's rules above and below are drawn by its cells.
  const borders = [0, 1, 2, 3].map((side) =>
    frames.slice(0, side % 2 ? 1 : 2).map(({ borders }) => borders?.[side]).find(Boolean)
  );
  const align = [...styles, table].map((style) => style.get("vertical-align")).find(Boolean);
  return [{
    frame: {
      ...frames[0],
      background: frames.find(({ background }) => background)?.background,
      borders: borders.some(Boolean) ? borders as Sides<Border | undefined> : undefined,
      minHeight: frames[0].minHeight || frames[1]?.minHeight,
    },
    children: flow.blocksIn(element, scope),
    colspan: span(element, "colspan"),
    rowspan: span(element, "rowspan"),
    verticalAlign: align === "middle" || align === "bottom" ? align : "top",
  }];
}
