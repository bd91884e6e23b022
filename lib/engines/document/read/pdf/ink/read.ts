import type { Page, PDFPage } from "mupdf";
import { type Box, holds } from "#base/box.ts";
import { commonest, partition } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { median } from "#base/statistics.ts";
import type { Mupdf } from "#engines/mupdf.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { withCheckBoxes } from "../text/check_boxes.ts";
import type { Marks, Word } from "../text/marks.ts";
import type { HiddenPassage } from "../text/page.ts";
import { type Markup, markupOf } from "./annotations.ts";
import { drawnCheckBoxes, spellBallotBoxes } from "./check_boxes.ts";
import { fieldBoxes, fieldWords, linksOf } from "./fields.ts";
import { highlightsAmong } from "./highlights.ts";
import { type Glyph, type PaintedShape, recordInk, type View } from "./record.ts";
import { rulesOf } from "./rules.ts";
import { markStrikes } from "./strikes.ts";
import { sortByVisibility } from "./visibility.ts";
import { withoutOverprints, wordsOf } from "./words.ts";

/** The page's content as the file stores it. The marks are `scanned` if their words are a scan's OCR layer. */
export interface PageInk {
  marks: Marks;
  hidden: HiddenPassage[];
  markup: Markup[];
  view: View;
}

const USUAL_SIZE = 10;
/** A page is left as it is if this fraction of its glyphs are level, to within a quarter of a degree. */
const MIN_UPRIGHT = 0.4;
const LEVEL_COSINE = 0.99999;
/** In degrees: text at a larger slant is a watermark or a label, and says nothing about the page. */
const MAX_SLANT = 15;

/** Reads a page's own text, rules and shapes, turned so that most of the text is upright. */
export function readInk(mupdf: Mupdf, page: Page): PageInk {
  let view: View = { mupdf, page, matrix: mupdf.Matrix.identity };
  let ink = recordInk(view);
  const degrees = directionOf(ink.glyphs);
  if (degrees !== 0) {
    const turn = mupdf.Matrix.rotate(-degrees);
    const { left, top } = transform(ink.box, turn);
    view = { ...view, matrix: mupdf.Matrix.concat(turn, mupdf.Matrix.translate(-left, -top)) };
    ink = recordInk(view);
  }
  const markup = markupOf(page as PDFPage);
  const struckOut = markup.flatMap(({ type, spans }) => type === "StrikeOut" ? spans : []);
  markStrikes(ink, struckOut.map((span) => transform(span, view.matrix)));
  spellBallotBoxes(ink.glyphs);
  const { visible, layer, hidden } = sortByVisibility(wordsOf(ink.glyphs).filter(({ text }) => text), ink, view);
  const words: Word[] = withoutOverprints([...visible, ...layer]);
  addLinks(words, view);
  const [shown, unseen] = partition(
    fieldWords(view, commonest(words, ({ size }) => size) ?? USUAL_SIZE),
    ({ seen }) => seen,
  );
  const toPage = mupdf.Matrix.invert(view.matrix);
  const highlights = highlightsAmong(ink.shapes, words);
  const marks: Marks = {
    box: ink.box,
    words: [...words, ...shown.map(({ word }) => word)],
    ...rulesOf(ink, highlights),
    shapes: ink.shapes.filter((shape) => !isWhite(shape) && !highlights.has(shape)),
    scanned: layer.length > 0,
    toPage,
  };
  return {
    view,
    markup,
    marks: withCheckBoxes(marks, drawnCheckBoxes(ink, marks, fieldBoxes(view))),
    hidden: [...hidden, ...unseen.map(({ word: { text, box } }) => ({ reason: "invisible" as const, text, box }))]
      .map((passage) => ({ ...passage, box: transform(passage.box, toPage) })),
  };
}

/** White areas are mostly backgrounds for text, and show nothing. */
function isWhite({ paint }: PaintedShape): boolean {
  return paint.plain && paint.color === 0xffffff;
}

/** The degrees clockwise in which most text runs: a quarter turn, and the slant of a crooked scan's OCR layer. */
function directionOf(glyphs: Glyph[]): number {
  const angle = ({ dx, dy }: Glyph): number => Math.atan2(dy, dx) * 180 / Math.PI;
  const slant = (glyph: Glyph): number => angle(glyph) - 90 * Math.round(angle(glyph) / 90);
  const quarter = (glyph: Glyph): number => (Math.round(angle(glyph) / 90) + 4) % 4;
  let upright = 0;
  for (const { dx } of glyphs) if (dx > LEVEL_COSINE) upright++;
  if (upright >= MIN_UPRIGHT * glyphs.length) return 0;
  const square = glyphs.filter((glyph) => Math.abs(slant(glyph)) < MAX_SLANT);
  const usual = commonest(square, quarter) ?? 0;
  return 90 * usual + Math.round(10 * median(square.filter((glyph) => quarter(glyph) === usual).map(slant))) / 10;
}

function addLinks(words: Word[], view: View): void {
  const areas = linksOf(view);
  if (areas.length === 0) return;
  const links = new SpatialIndex(areas);
  // A link may be only part of a word, as a note's number or an address in brackets is.
  const isOn = (word: Word, link: Box): boolean => holds(link, word.box) || holds(word.box, link);
  for (const word of words) word.link = links.meeting(word.box).find(({ box }) => isOn(word, box))?.address;
}
