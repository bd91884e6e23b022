// Flex boxes, grids and floats are printed as rows of cells with no rules, which is close enough for documents.
import { chunkBy, chunks } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import type { Block, Group } from "../../model.ts";
import type { Frame, Length } from "../../style.ts";
import type { Style } from "./style.ts";
import { wordsIn } from "./values.ts";

/** A block, and the style of its element unless it is bare text. */
export interface Item {
  block: Block;
  style?: Style;
}

interface RowOptions {
  gap: number;
  endsRight: boolean;
  widths?: (Length | undefined)[];
  centered?: boolean;
}

// Items that may wrap and state no width go this many to a row.
const USUAL_ROW = 3;
const LONGEST_ROW = 24;

/** Arranges the items of a flex box or a grid. */
export function sideBySide(items: Item[], style: Style): Block[] {
  const [down, across = down] = wordsIn(style.get("gap") ?? "").map((word) => style.parse(word))
    .map((gap) => typeof gap === "number" ? Math.max(gap, 0) : 0);
  const gaps = { down: down ?? style.points("row-gap"), across: across ?? style.points("column-gap") };
  const flow = ["flex-flow", "flex-direction", "flex-wrap"].map((name) => style.get(name)).join(" ");
  const tracks = style.display.includes("grid") ? tracksOf(style) : undefined;
  if (items.length === 0) return [];
  if (flow.includes("column") || (tracks && tracks.length < 2)) {
    return items.map(({ block }) => groupOf([block], { margin: [0, 0, gaps.down, 0] }));
  }
  const rows = tracks
    ? chunks(items, tracks.length)
    : /\bwrap/.test(flow)
    ? wrapped(items)
    : chunks(items, LONGEST_ROW);
  const justify = style.get("justify-content") ?? "";
  const centered = style.get("align-items") === "center";
  return rows.map((row) => {
    const growth = row.map(({ style }) => parseFloat(style?.get("flex-grow") ?? style?.get("flex") ?? "") || 0);
    const total = sum(growth);
    const widths = tracks ?? (growth.every(Boolean) ? growth.map((each) => ({ share: each / total })) : undefined);
    const spreads = justify.startsWith("space") && total === 0;
    const cells = cellsOf(row, { gap: gaps.across, widths, centered, endsRight: spreads && row.length > 1 });
    const filled = sum(widths?.slice(0, row.length) ?? [], (each) => typeof each === "object" ? each.share : 1);
    const fills = tracks || total > 0 || spreads ||
      row.some(({ block }) => typeof block.style?.frame?.width === "object");
    const place = justify === "center" ? "center" : /end|right/.test(justify) ? "right" : undefined;
    return rowOf(cells, {
      width: fills ? { share: Math.min(filled || 1, 1) } : "fit",
      place,
      margin: [0, 0, gaps.down, 0],
    });
  });
}

/** Puts floats and inline blocks that follow each other in one row. */
export function withFloats(items: Item[]): Block[] {
  const floats = ({ style }: Item): boolean => /left|right|inline/.test(`${style?.get("float")} ${style?.display}`);
  const runs = chunkBy(items, (item, run) => floats(item) && floats(run.at(-1)!));
  return runs.flatMap((run) => run.length > 1 ? wrapped(run) : [run]).map((row) => {
    if (row.length === 1) return row[0].block;
    const toRight = row.filter(({ style }) => style?.get("float") === "right");
    const ordered = [...row.filter((item) => !toRight.includes(item)), ...toRight.reverse()];
    return rowOf(cellsOf(ordered, { gap: 0, endsRight: toRight.length > 0 }), { width: { share: 1 } });
  });
}

function groupOf(blocks: Block[], frame: Frame): Group {
  return { kind: "group", blocks, style: { frame } };
}

function rowOf(cells: Group[], frame: Frame): Group {
  return { kind: "group", blocks: cells, style: { frame, isRow: true } };
}

/** A cell for each item, with an empty one for each gap. An item that stretches gives its box to its cell. */
function cellsOf(items: Item[], { gap, widths, centered, endsRight }: RowOptions): Group[] {
  return items.flatMap(({ block }, index): Group[] => {
    const { width, ...own } = block.style?.frame ?? {};
    const framed = (frame: Frame): Block[] => [{ ...block, style: { ...block.style, frame } }];
    const share = widths?.[index] ?? (typeof width === "object" ? width : undefined);
    const spacer = index > 0 && gap > 0 ? [groupOf([], { padding: [0, 0, 0, gap], width: 0 })] : [];
    const toRight = endsRight && index === items.length - 1 && !share;
    if (share && !centered && !own.margin?.some(Boolean)) {
      const { background, borders, radius, padding, ...rest } = own;
      return [...spacer, groupOf(framed(rest), { background, borders, radius, padding, width: share })];
    }
    const frame = { ...own, ...toRight ? { width: width ?? "fit", place: "right" as const } : !share && { width } };
    const style = { frame: { width: share }, verticalAlign: centered ? "middle" as const : undefined };
    return [...spacer, { kind: "group", blocks: framed(frame), style }];
  });
}

function wrapped(items: Item[]): Item[][] {
  const rows: Item[][] = [];
  let used = Infinity;
  for (const item of items) {
    const width = item.block.style?.frame?.width;
    const share = Math.max(typeof width === "object" ? width.share : 1 / USUAL_ROW, 1 / LONGEST_ROW);
    if (used + share > 1.01) [used, rows[rows.length]] = [0, []];
    rows.at(-1)!.push(item);
    used += share;
  }
  return rows;
}

/** The widths of a grid's columns. */
function tracksOf(style: Style): (Length | undefined)[] {
  const template = (style.get("grid-template-columns") ?? "").replace(/minmax\([^(),]*,([^()]*)\)/g, "$1")
    .replace(
      /repeat\(([^(),]*),([^()]*)\)/g,
      (_, count, tracks) => `${tracks} `.repeat(Math.min(Math.abs(parseInt(count)) || USUAL_ROW, LONGEST_ROW)),
    );
  const words = wordsIn(template).slice(0, LONGEST_ROW);
  if (!words.every((word) => /^[\d.]+fr$/.test(word))) return words.map((word) => style.parse(word));
  const total = sum(words, parseFloat);
  return words.map((word) => ({ share: parseFloat(word) / total || 0 }));
}
