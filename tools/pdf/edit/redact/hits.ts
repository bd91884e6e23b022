import type { PDFPage, Point, Quad } from "mupdf";
import { chunkBy } from "#base/lists.ts";
import { borrow } from "#engines/mupdf.ts";
import { boxAround, covers, grow, middleOf } from "../../geometry.ts";
import { quadOf } from "../page/erase.ts";
import type { ScannedWord } from "../page/scanned_words.ts";
import { type Glyph, pointIn } from "../page/survey.ts";
import type { Half, Match, Terms } from "./terms.ts";

/** A term on a page. `areas` cover it, and `spots` touch each of its glyphs but none of the lines around. */
export interface Hit {
  term: number;
  insideWord: boolean;
  areas: Quad[];
  spots: Quad[];
}

/** A part of a term at the top or foot of a page, which counts only if the page beside has the rest. */
export type HalfHit = Hit & Pick<Half, "side" | "cut" | "isRespaced">;

/** What a search of one page gives. */
export interface Found {
  hits: Hit[];
  halves: HalfHit[];
}

// Shares of the font's size.
const [TOP, MIDDLE, BOTTOM] = [0.85, 0.3, -0.25];
const WORD_GAP = 0.15;
const INK_MARGIN = 0.12;

/** The terms among glyphs, read both in the order in which they are drawn and in that in which they stand. */
export function hitsInGlyphs(glyphs: Glyph[], terms: Terms): Found {
  const [drawn, standing] = [glyphs, inLines(glyphs)].map((order) => {
    const pieces = order.map((glyph, index) => separator(order[index - 1], glyph) + glyph.text);
    const placed = <Kind extends Match>(match: Kind): Kind & Hit => {
      const found = order.slice(match.first, match.last + 1);
      return { ...match, areas: areasOf(found), spots: found.map((glyph) => spotAt(pointIn(glyph, 0.5, MIDDLE))) };
    };
    return { hits: terms.find(pieces).map(placed), halves: terms.halves(pieces).map(placed) };
  });
  return { hits: [...drawn.hits, ...standing.hits], halves: [...drawn.halves, ...standing.halves] };
}

/** The terms in a page's text as it is copied, where a file may give glyphs other letters than their font does. */
export function hitsInCopiedText(page: PDFPage, terms: Terms): Hit[] {
  const list = page.toDisplayList(false);
  return borrow(borrow(list, () => list.toStructuredText("preserve-whitespace")), (text) => {
    if (terms.find([text.asText()]).length === 0) return [];
    const letters: { text: string; quad?: Quad }[] = [];
    text.walk({
      onChar: (letter, _origin, _font, _size, quad) => letters.push({ text: letter, quad }),
      endLine: () => letters.push({ text: "\n" }),
    });
    return terms.find(letters.map(({ text }) => text)).map(({ first, last, ...match }) => {
      const glyphs = letters.slice(first, last + 1).flatMap(({ quad }) => quad ? [glyphOf(quad)] : []);
      return { ...match, areas: areasOf(glyphs), spots: glyphs.map((glyph) => spotAt(pointIn(glyph, 0.5, MIDDLE))) };
    });
  });
}

/** The terms that OCR read. Each takes the whole of the words that it is in, since letters have no boxes. */
export function hitsInScan(lines: ScannedWord[][], terms: Terms): Found {
  const words = lines.flat();
  const pieces = lines.flatMap((line) => line.map(({ text }, index) => (index ? " " : "\n") + text));
  const placed = <Kind extends Match>(match: Kind): Kind & Hit => {
    const found = words.slice(match.first, match.last + 1);
    const areas = stretchesOf(found).map((run) => quadOf(grow(boxAround(run), INK_MARGIN * Math.hypot(...run[0].up))));
    const spots = found.map((word) =>
      [
        ...pointIn(word, 0, MIDDLE + 0.01),
        ...pointIn(word, 1, MIDDLE + 0.01),
        ...pointIn(word, 0, MIDDLE),
        ...pointIn(word, 1, MIDDLE),
      ] as Quad
    );
    return { ...match, areas, spots };
  };
  return { hits: terms.find(pieces, true).map(placed), halves: terms.halves(pieces, true).map(placed) };
}

/** One hit for each place, however many readings found it. */
export function distinct<Kind extends Hit>(hits: Kind[]): Kind[] {
  const kept = new Map<number, Quad[]>();
  return hits.filter(({ term, areas }) => {
    if (!kept.has(term)) kept.set(term, []);
    const [x, y] = middleOf(areas[0]);
    const isNew = !kept.get(term)!.some((quad) => covers(boxOf(quad), x, y));
    if (isNew) kept.get(term)!.push(...areas);
    return isNew;
  });
}

/** The upright box around four corners. */
export function boxOf([x0, y0, x1, y1, x2, y2, x3, y3]: Quad): [number, number, number, number] {
  return [Math.min(x0, x1, x2, x3), Math.min(y0, y1, y2, y3), Math.max(x0, x1, x2, x3), Math.max(y0, y1, y2, y3)];
}

function glyphOf([x0, y0, x1, y1, x2, y2]: Quad): Glyph {
  const up: Point = [(x0 - x2) / (TOP - BOTTOM), (y0 - y2) / (TOP - BOTTOM)];
  return { text: "", origin: [x2 - BOTTOM * up[0], y2 - BOTTOM * up[1]], along: [x1 - x0, y1 - y0], up };
}

function spotAt([x, y]: Point): Quad {
  return quadOf([x - 0.05, y - 0.05, x + 0.05, y + 0.05]);
}

/** How far a glyph starts past the end of the one before it, and how far off its line, in font sizes. */
function offset(before: Glyph, glyph: Glyph): { ahead: number; aside: number } {
  const end = pointIn(before, 1, 0);
  const x = glyph.origin[0] - end[0], y = glyph.origin[1] - end[1];
  const upX = before.up[0], upY = before.up[1];
  const square = upX ** 2 + upY ** 2 || 1;
  return { ahead: (y * upX - x * upY) / square, aside: Math.abs(x * upX + y * upY) / square };
}

function separator(before: Glyph | undefined, glyph: Glyph): string {
  if (!before) return "";
  const { ahead, aside } = offset(before, glyph);
  return aside > 0.6 ? "\n" : ahead > WORD_GAP || ahead < -2 ? " " : "";
}

/** Cuts glyphs where they go on in another line or column. */
function stretchesOf<Piece extends Glyph>(glyphs: Piece[]): Piece[][] {
  return chunkBy(glyphs, (glyph, run) => {
    const { ahead, aside } = offset(run.at(-1)!, glyph);
    return aside < 0.6 && ahead > -0.9 && ahead < 2;
  });
}

function areasOf(glyphs: Glyph[]): Quad[] {
  return stretchesOf(glyphs).map((run) =>
    [TOP, BOTTOM].flatMap((height) => [...pointIn(run[0], 0, height), ...pointIn(run.at(-1)!, 1, height)]) as Quad
  );
}

/** Glyphs from top to bottom and left to right. */
function inLines(glyphs: Glyph[]): Glyph[] {
  const upright = glyphs.filter(({ up }) => up[1] < -Math.abs(up[0])).sort((a, b) => a.origin[1] - b.origin[1]);
  const lines = chunkBy(upright, (glyph, [first]) => glyph.origin[1] - first.origin[1] < -0.4 * first.up[1]);
  return lines.flatMap((line) => line.sort((a, b) => a.origin[0] - b.origin[0]));
}
