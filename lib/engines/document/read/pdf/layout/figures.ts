import {
  area,
  type Box,
  boxAround,
  type Boxed,
  edgesOf,
  fractionInside,
  grow,
  height,
  holds,
  union,
  width,
} from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { clusters, SpatialIndex } from "#base/spatial_index.ts";
import { sum } from "#base/statistics.ts";
import { isProse, startsMidway } from "../text/gutters.ts";
import type { Marks, Shape } from "../text/marks.ts";
import { CAPTION, countWords, NOTE, QUANTITY } from "../text/patterns.ts";
import type { Phrase } from "../text/phrases.ts";

/** A picture or chart, and the text that labels it. */
export interface Drawing extends Boxed {
  labels: Phrase[];
}

/** In points: a smaller picture is an icon, unless it is as wide and low as a signature or a formula. */
const SMALLEST = 24;
const LOW_PICTURE = { width: 60, height: 12 };
/** In points: the strips of one picture are no further apart. */
const STRIP_GAP = 0.5;
/** Shapes are snapped to a grid of this many points, so that a map of a million strokes is as quick as a bar chart. */
const GRID = 4;

/** Finds pictures and charts among the shapes that no table has taken. */
export function findDrawings(
  marks: Marks,
  phrases: Phrase[],
  { tables, size }: { tables: Box[]; size: number },
): Drawing[] {
  const index = new SpatialIndex(phrases);
  const textIn = (box: Box): Phrase[] => index.meeting(box).filter((phrase) => holds(box, phrase.box));
  const isFree = ({ box }: Boxed): boolean =>
    !tables.some((table) => fractionInside(grow(box, 0.5), grow(table, 4)) > 0.8);
  const isBackdrop = (box: Box): boolean => {
    const inside = textIn(box);
    return inside.length > 0 && (area(box) > 0.6 * area(marks.box) || inside.filter(isProse).length >= 2 ||
      sum(inside, (phrase) => area(phrase.box)) > 0.25 * area(box));
  };
  const shapes = coarse(marks.shapes).filter((shape) =>
    isFree(shape) && (height(shape.box) < size || !isBackdrop(shape.box))
  );
  const [large, small] = partition(
    shapes.filter(({ kind }) => kind === "picture"),
    ({ box }) => Math.min(width(box), height(box)) >= SMALLEST,
  );
  // A picture may also be stored as many thin strips.
  const low = clusters(small, STRIP_GAP).map((strips) => ({ box: boxAround(strips) })).filter(({ box }) =>
    width(box) >= LOW_PICTURE.width && height(box) >= LOW_PICTURE.height && textIn(box).length === 0
  );
  const pictures = [...large, ...low];
  const axes = [...marks.across, ...marks.down].filter((rule) =>
    !rule.faint && isFree(rule) && width(rule.box) < 0.9 * width(marks.box)
  );
  // Shaded cells with text in them fill the box around them, which bars do not.
  const isTiled = (parts: (Boxed & Partial<Shape>)[]): boolean => {
    const whole = area(boxAround(parts));
    const cells = parts.filter(({ kind, box }) => kind === "fill" && area(box) < 0.3 * whole && textIn(box).length > 0);
    return sum(cells, ({ box }) => area(box)) > 0.6 * whole;
  };
  const charts = clusters<Boxed & Partial<Shape>>([...shapes.filter(({ kind }) => kind !== "picture"), ...axes], size)
    .filter((parts) => isChart(parts) && !isBackdrop(boxAround(parts)) && !isTiled(parts))
    .map((parts) => ({ box: boxAround(parts), drawn: true }));

  const taken = new Set<Phrase>();
  return clusters([...pictures.map(({ box }) => ({ box, drawn: false })), ...charts], -1).map((parts) => {
    const drawing: Drawing = { box: boxAround(parts), labels: [] };
    const isDrawn = parts.some(({ drawn }) => drawn);
    for (let round = 0; round < 3; round++) {
      const { box } = drawing;
      for (const phrase of index.meeting(grow(box, 1.6 * size))) {
        if (taken.has(phrase) || !isLabel(phrase, { inside: holds(box, phrase.box), size, index })) continue;
        // Text flows around a picture, so only small print beside one is its label.
        if (!isDrawn && phrase.size > 0.75 * size && !parts.some((part) => holds(part.box, phrase.box))) continue;
        taken.add(phrase);
        drawing.labels.push(phrase);
        drawing.box = union(drawing.box, phrase.box);
      }
    }
    return drawing;
  });
}

function coarse(shapes: Shape[]): Shape[] {
  if (shapes.length < 2_000) return shapes;
  const cell = (edge: number): number => Math.round(edge / (4 * GRID));
  return [...new Map(shapes.map((shape) => [`${shape.kind}${edgesOf(shape.box).map(cell)}`, shape])).values()];
}

function isChart(parts: (Boxed & Partial<Shape>)[]): boolean {
  const box = boxAround(parts);
  const drawn = parts.filter(({ kind }) => kind === "drawing").length;
  const bars = parts.filter(({ kind, box: bar }) => kind === "fill" && width(bar) < 0.9 * width(box)).length;
  return Math.min(width(box), height(box)) >= 1.5 * SMALLEST && (drawn + bars >= 3 || (drawn > 0 && parts.length >= 4));
}

function isLabel(
  phrase: Phrase,
  { inside, size, index }: { inside: boolean; size: number; index: SpatialIndex<Phrase> },
): boolean {
  const { text, box } = phrase;
  if (CAPTION.test(text) || NOTE.test(text)) return false;
  if (QUANTITY.test(text) || phrase.words[0].turned) return true;
  if (phrase.size > 1.25 * size) return false;
  if (inside) return !isProse(phrase) || phrase.size < 0.9 * size;
  // The short last line of a paragraph or caption is not a label.
  const carriesOn = index.meeting(grow(box, 0, (startsMidway(text) ? 1.1 : 0.6) * phrase.size))
    .some((other) => other !== phrase && other.size === phrase.size && (isProse(other) || CAPTION.test(other.text)));
  return !carriesOn && countWords(text) <= 5 && (phrase.size < 0.95 * size || !phrase.bold);
}
