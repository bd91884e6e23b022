import { type Axis, boxAround, type Boxed, centreY, endOn, height, overlapY, startOn, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { fraction, sum } from "#base/statistics.ts";

/** A block to be put in order. */
export interface Placed extends Boxed {
  kind: string;
}

/** Boxes may overlap by this many points, and still be side by side or one under the other. */
const SLACK = 2;
/** Among overlapping blocks, a picture is set aside before any text, as if it were this many times as large. */
const FIGURE_WEIGHT = 1_000;
/** More overlapping blocks than this are simply read from the top. */
const MAX_OVERLAPPING = 100;
/** In points: a column may start this far above its neighbour's first block. */
const MAX_HEAD_START = 30;
/** In points: blocks are level if their tops or their middles are this close, and a lower block is a single line. */
const LEVEL = 5;
const ONE_LINE = 18;
/** In a column of labels, this fraction is level with other text, and it has less than that fraction of its area. */
const LABELS = { level: 0.75, area: 0.3 };

/** Orders blocks as they are read, by cutting the page into columns and bands along its white space. */
export function inReadingOrder<Item extends Placed>(items: Item[], leftwards = false): Item[] {
  if (items.length < 2) return items;
  const within = (parts: Item[][]): Item[] => parts.flatMap((part) => inReadingOrder(part, leftwards));
  const columns = cut(items, "x");
  const bands = cut(items, "y");
  // A title over everything comes first, even if it stands clear of the first column.
  if (bands.length > 1 && columns.length > 1 && bands[0].length === 1 && bands[0][0].kind === "heading") {
    return within([bands[0], bands.slice(1).flat()]);
  }
  if (columns.length > 1 && !(bands.length > 1 && startsWithLabels(columns))) {
    return within(leftwards ? columns.reverse() : columns);
  }
  if (columns.length > 1) return within(bands);
  if (bands.length > 1) return within(sections(bands));
  // Something overlaps its neighbours, as a picture does when text flows around it. The rest may split once it is
  // removed.
  const largest = maxBy(items, ({ kind, box }) => width(box) * height(box) * (kind === "figure" ? FIGURE_WEIGHT : 1))!;
  const rest = items.length > MAX_OVERLAPPING
    ? items.filter((item) => item !== largest).sort((a, b) => a.box.top - b.box.top)
    : inReadingOrder(items.filter((item) => item !== largest), leftwards);
  const after = rest.findIndex(({ box }) => box.top > largest.box.top - SLACK && box.right > largest.box.left);
  return rest.toSpliced(after < 0 ? rest.length : after, 0, largest);
}

/** Splits items at each gap along an axis that runs right through them. */
function cut<Item extends Boxed>(items: Item[], axis: Axis): Item[][] {
  const parts: Item[][] = [];
  let end = -Infinity;
  for (const item of items.toSorted((a, b) => startOn(a.box, axis) - startOn(b.box, axis))) {
    if (parts.length === 0 || startOn(item.box, axis) > end - SLACK) parts.push([]);
    parts.at(-1)!.push(item);
    end = Math.max(end, endOn(item.box, axis));
  }
  return parts;
}

/** Joins the bands that are slices of the same columns, where paragraphs happen to end level with each other. */
function sections<Item extends Placed>(bands: Item[][]): Item[][] {
  const joined: Item[][] = [];
  for (let start = 0; start < bands.length;) {
    let end = start + 1;
    let columns = cut(bands[start], "x").map(spanOf);
    for (; end < bands.length; end++) {
      const wider = cut([...columns, ...bands[end]], "x").map(spanOf);
      // What stands alone above the columns comes before them all.
      if (wider.length < 2 || (columns.length < 2 && !opensColumn(bands[end - 1], bands[end]))) break;
      columns = wider;
    }
    // A heading or caption under the columns belongs to the wide block that follows.
    while (
      end < bands.length && end - start > 1 && bands[end - 1].length === 1 &&
      /heading|caption/.test(bands[end - 1][0].kind)
    ) end--;
    joined.push(bands.slice(start, end).flat());
    start = end;
  }
  return joined.length > 1 ? joined : bands;
}

const spanOf = (items: Boxed[]): Boxed => ({ box: boxAround(items) });

/** Whether a lone band is the top of a column that merely starts higher than its neighbour. */
function opensColumn(upper: Placed[], lower: Placed[]): boolean {
  const [above, below] = [boxAround(upper), boxAround(lower)];
  return below.top - above.bottom < MAX_HEAD_START && upper.every(({ kind }) => kind !== "caption");
}

/** Whether the first column holds labels, such as dates or side headings, each level with the start of its text. */
function startsWithLabels([first, ...others]: Placed[][]): boolean {
  const rest = others.flat();
  const areaOf = (items: Boxed[]): number => sum(items, ({ box }) => width(box) * height(box));
  const isLevel = ({ box }: Boxed, others: Boxed[]): boolean =>
    others.some((other) =>
      overlapY(other.box, box) > 0 &&
      (Math.abs(other.box.top - box.top) < LEVEL || Math.abs(centreY(other.box) - centreY(box)) < LEVEL)
    );
  const isLine = ({ box }: Boxed): boolean => height(box) < ONE_LINE;
  // A form's second field on a line, or the date beside an address, belongs to that line.
  if (rest.every((item) => isLine(item) && isLevel(item, first.filter(isLine)))) return true;
  return first.length > 1 && fraction(first, (item) => isLevel(item, rest)) > LABELS.level &&
    (areaOf(first) < LABELS.area * areaOf(rest) || first.every(isLine));
}
