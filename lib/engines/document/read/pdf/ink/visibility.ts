import { area, type Box, boxAround, fractionInside, grow, holds, intersection, width } from "#base/box.ts";
import { chunkBy, maxBy, partition } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { sum } from "#base/statistics.ts";
import type { HiddenPassage } from "../text/page.ts";
import { Probe } from "./probe.ts";
import type { Ink, PaintedShape, View } from "./record.ts";
import type { InkWord } from "./words.ts";

type Reason = HiddenPassage["reason"];

/** A page's words, by whether a reader can see them. */
export interface Sorted {
  visible: InkWord[];
  /** A scan's OCR layer: unseen itself, but it spells what the picture shows. */
  layer: InkWord[];
  hidden: HiddenPassage[];
}

/** In points: smaller type cannot be read, nor can a word of some letters that are squeezed to less than this width. */
const SMALLEST_SIZE = 2;
const SQUEEZED = { letters: 3, width: 0.4 };
/** A scan covers more than this fraction of its page. */
const SCAN_AREA = 0.7;
/** Hidden words are one passage if their baselines are within this many ems and points. */
const PASSAGE_GAP = { ems: 3, points: 3 };
/** Out of 255. Colours further apart than this are surely told apart, and a change under `FAINTEST` is not seen. */
const CLEAR_CONTRAST = 60;
const FAINTEST = 12;
/** The fraction of a word's box under shapes: too little to matter, enough to hide it, and enough to be its background. */
const OVERLAP = { slight: 0.15, covering: 0.4, background: 0.6 };
const WHITE = 0xffffff;

/**
 * Sorts words by whether they can be seen. Geometry decides for most of them, and the rest are rendered to find out.
 */
export function sortByVisibility(words: InkWord[], ink: Ink, view: View): Sorted {
  const shapes = new SpatialIndex(ink.shapes.filter(({ paint }) => paint.mode === "fill"));
  const reasons = new Map<InkWord, Reason>();
  const doubts = new Map<InkWord, Reason>();
  const page = grow(ink.box, 1);
  for (const word of words) {
    const certain = plainlyHidden(word, page);
    const doubt = certain ? undefined : doubtAbout(word, shapes.meeting(word.box));
    if (certain) reasons.set(word, certain);
    if (doubt) doubts.set(word, doubt);
  }
  if (reasons.size + doubts.size === 0) return { visible: words, layer: [], hidden: [] };

  const mayBeLayer = (word: InkWord): boolean => liesOnScan(word, shapes.meeting(word.box), ink.box);
  const probed = [...doubts.keys(), ...words.filter((word) => reasons.get(word) === "invisible" && mayBeLayer(word))];
  if (probed.length === 0) return sorted(words, reasons, []);
  const probe = new Probe(view, intersection(grow(boxAround(probed), 1), ink.box));
  // Covered words are drawn apart from the others, which may lie on top of them.
  for (const group of partition([...doubts.keys()], (word) => doubts.get(word) === "covered")) {
    const changes = group.length > 0 ? probe.changes(group) : [];
    group.forEach((word, index) => changes[index] < FAINTEST && reasons.set(word, doubts.get(word)!));
  }

  const unseen = probed.filter((word) => reasons.has(word) && mayBeLayer(word));
  const layer = unseen.filter(({ box }) => probe.contrast(box) > CLEAR_CONTRAST / 2);
  const letters = (some: InkWord[]): number => sum(some, ({ text }) => text.length);
  // On a page of real text, invisible words over a picture are hidden text, and not a scan's OCR layer.
  const isScan = letters(layer) > letters(words.filter((word) => !reasons.has(word)));
  return sorted(words, reasons, isScan ? layer : []);
}

function plainlyHidden({ box, size, paint, text, turned }: InkWord, page: Box): Reason | undefined {
  if (!holds(page, box)) return "off the page";
  if (
    size < SMALLEST_SIZE || (!turned && text.length > SQUEEZED.letters && width(box) / text.length < SQUEEZED.width)
  ) {
    return "tiny";
  }
  return paint.mode === "none" ? "invisible" : undefined;
}

/** Why a word may be hidden, to judge by the filled shapes that meet it. */
function doubtAbout({ box, paint }: InkWord, shapes: PaintedShape[]): Reason | undefined {
  let covered = 0;
  const under: PaintedShape[] = [];
  for (const shape of shapes) {
    const overlap = fractionInside(box, shape.box);
    if (overlap <= OVERLAP.slight) continue;
    if (shape.paint.order > paint.order) covered += overlap;
    else under.push(shape);
  }
  if (covered > OVERLAP.covering || !holds(paint.clip, box)) return "covered";
  if (!paint.plain) return "invisible";
  const standsOut = (shape: PaintedShape): boolean =>
    shape.paint.plain && distance(shape.paint.color, paint.color) > CLEAR_CONTRAST;
  // This also accepts a word that lies across two shaded cells as visible.
  if (distance(WHITE, paint.color) > CLEAR_CONTRAST && under.every(standsOut)) return undefined;
  const ground = maxBy(under, (shape) => shape.paint.order);
  const isClear = ground && fractionInside(box, ground.box) > OVERLAP.background && standsOut(ground);
  return isClear ? undefined : "same colour as its background";
}

/** The largest difference between two colours in red, green or blue. */
function distance(a: number, b: number): number {
  const difference = (shift: number): number => Math.abs((a >> shift & 255) - (b >> shift & 255));
  return Math.max(difference(0), difference(8), difference(16));
}

/** OCR programs write their text with no paint, or put it under the picture of the whole page. */
function liesOnScan({ box, paint }: InkWord, shapes: PaintedShape[], page: Box): boolean {
  return shapes.some((shape) =>
    shape.kind === "picture" && holds(shape.box, box) &&
    (paint.mode === "none" ||
      (area(shape.box) > SCAN_AREA * area(page) && (shape.paint.order > paint.order || !paint.plain)))
  );
}

function sorted(words: InkWord[], reasons: Map<InkWord, Reason>, layer: InkWord[]): Sorted {
  const visible = words.filter((word) => !reasons.has(word));
  const shown = new SpatialIndex(visible);
  const spelled = new Set(layer);
  // An unseen copy of visible words, such as a shadow or the fill of outlined letters, hides nothing.
  const isCopy = (word: InkWord): boolean => shown.meeting(word.box).some(({ text }) => text === word.text);
  const unseen = words.filter((word) => reasons.has(word) && !spelled.has(word) && !isCopy(word));
  const passages = chunkBy(unseen, (word, passage) => {
    const last = passage.at(-1)!;
    return reasons.get(word) === reasons.get(last) &&
      Math.abs(word.baseline - last.baseline) < PASSAGE_GAP.ems * word.size + PASSAGE_GAP.points;
  });
  const hidden = passages.map((passage) => ({
    reason: reasons.get(passage[0])!,
    text: passage.map(({ text, glued }) => glued ? text : ` ${text}`).join("").trim(),
    box: boxAround(passage),
  }));
  return { visible, layer, hidden: hidden.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)) };
}
