import type { PDFPage, Point, Quad } from "mupdf";
import { type Box, boxAround, edgesOf, grow, height, holds } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { borrow } from "#engines/mupdf.ts";
import { quadOf } from "../page/erase.ts";
import { isScannedWord, type ScannedWord } from "../page/scanned_words.ts";
import { type Glyph, pointIn } from "../page/survey.ts";
import { readingsOf, stretchesOf } from "./readings.ts";
import type { Targets } from "./targets.ts";
import type { Half, Match, Source } from "./terms.ts";

/** What to take out of a page. `areas` cover it, and `spots` touch each of its glyphs but none of the lines around. */
export interface Erasure {
  areas: Quad[];
  spots: Quad[];
}

/** A target on a page. */
export interface Hit extends Erasure {
  target: number;
  insideWord: boolean;
  /** Around each of its stretches, also those in fields. */
  boxes: Box[];
  /** The part of it that is in the values of fields. */
  characters: FieldCharacter[];
  /** The number of the annotation whose picture shows it, if it is not the page that does. */
  annotation?: number;
}

/** One character of the value of one of a page's annotations, both counted from 0. */
export interface FieldCharacter {
  annotation: number;
  at: number;
}

/** A glyph of a page, or one that stands for a character of a field. */
export type PageGlyph = Glyph & { character?: FieldCharacter };

/** A part of a term at the top or foot of a page, which counts only if the page beside has the rest. */
export type HalfHit = Hit & Pick<Half, "side" | "cut" | "isRespaced">;

/** What a search of one page gives. */
export interface Found {
  hits: Hit[];
  halves: HalfHit[];
}

type Place = Omit<Hit, "target" | "insideWord">;

// Shares of the font's size.
const [TOP, MIDDLE, BOTTOM] = [0.85, 0.3, -0.25];
const INK_MARGIN = 0.12;
/** OCR's confidence, out of 100, from which a word is seldom wrong. */
const SURE = 90;

/** The targets among glyphs, in every order in which they may be read. */
export function hitsInGlyphs(glyphs: PageGlyph[], targets: Targets): Found {
  return search(glyphs, targets, { place: placeOfGlyphs });
}

/** The targets that OCR read. Each takes the whole of the words that it is in, since letters have no boxes. */
export function hitsInScan(words: ScannedWord[], targets: Targets): Found {
  return search(words, targets, { place: placeOfWords, isOcr: true });
}

/** The targets that are partly in a page's text, and partly in what OCR read. */
export function hitsInBoth(glyphs: Glyph[], words: ScannedWord[], targets: Targets): Hit[] {
  if (glyphs.length === 0 || words.length === 0) return [];
  const place = (found: Glyph[]): Place => {
    const parts = [
      placeOfWords(found.filter(isScannedWord)),
      placeOfGlyphs(found.filter((one) => !isScannedWord(one))),
    ];
    const mixed = parts.every(({ boxes }) => boxes.length > 0) ? parts : [];
    return {
      areas: mixed.flatMap(({ areas }) => areas),
      spots: mixed.flatMap(({ spots }) => spots),
      boxes: mixed.flatMap(({ boxes }) => boxes),
      characters: [],
    };
  };
  return search([...glyphs, ...words], targets, { place, isOcr: true }).hits.filter(({ boxes }) => boxes.length > 0);
}

/** What OCR read as almost a target, apart from the `hits`. */
export function nearHitsInScan(words: ScannedWord[], targets: Targets, hits: Hit[]): Hit[] {
  const isHit = ({ box }: ScannedWord): boolean => hits.some(({ boxes }) => boxes.some((hit) => holds(hit, box)));
  return distinct(
    readingsOf(words).flatMap(({ glyphs, pieces }) =>
      targets.near(pieces, (piece) => glyphs[piece].confidence >= SURE).flatMap((match) => {
        const found = glyphs.slice(match.first, match.last + 1);
        return found.some(isHit) ? [] : [{ ...match, ...placeOfWords(found) }];
      })
    ),
  );
}

/** The targets in a page's text as it is copied, where a file may give glyphs other letters than their font does. */
export function hitsInCopiedText(page: PDFPage, targets: Targets): Hit[] {
  const list = page.toDisplayList(false);
  return borrow(borrow(list, () => list.toStructuredText("preserve-whitespace")), (text) => {
    if (targets.find([text.asText()]).length === 0) return [];
    const letters: { text: string; quad?: Quad }[] = [];
    text.walk({
      onChar: (letter, _origin, _font, _size, quad) => letters.push({ text: letter, quad }),
      endLine: () => letters.push({ text: "\n" }),
    });
    return targets.find(letters.map(({ text }) => text)).flatMap((match) => {
      const glyphs = letters.slice(match.first, match.last + 1).flatMap(({ quad }) => quad ? [glyphOf(quad)] : []);
      return glyphs.length > 0 ? [{ ...match, ...placeOfGlyphs(glyphs) }] : [];
    });
  });
}

/** What erases a box, with the glyphs that are at least half in it. */
export function erasureOf(box: Box, glyphs: Glyph[]): Erasure {
  const inside = glyphs.filter((glyph) => holds(box, boxOfGlyphs([glyph])));
  return { areas: [quadOf(edgesOf(box))], spots: inside.map(spotOf) };
}

/** One hit for each place, however many readings found it. */
export function distinct<Kind extends Hit>(hits: Kind[]): Kind[] {
  const kept = new Map<number, Box[]>();
  return hits.filter(({ target, boxes }) => {
    if (!kept.has(target)) kept.set(target, []);
    const isNew = !boxes.every((box) => kept.get(target)!.some((known) => holds(known, box)));
    if (isNew) kept.get(target)!.push(...boxes);
    return isNew;
  });
}

/** The upright box around four corners. */
export function boxOfQuad([x0, y0, x1, y1, x2, y2, x3, y3]: Quad): Box {
  const [xs, ys] = [[x0, x1, x2, x3], [y0, y1, y2, y3]];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** The upright box around a stretch of glyphs. */
export function boxOfGlyphs(stretch: Glyph[]): Box {
  return boxOfQuad(areaOf(stretch));
}

function search<Piece extends Glyph>(
  all: Piece[],
  targets: Targets,
  { place, isOcr }: Source & { place(found: Piece[]): Place },
): Found {
  const found = readingsOf(all).map(({ glyphs, pieces, isRearranged }) => {
    const placed = <Kind extends Match>(match: Kind): Kind & Hit => ({
      ...match,
      ...place(glyphs.slice(match.first, match.last + 1)),
    });
    const source = { isOcr, isRearranged };
    return { hits: targets.find(pieces, source).map(placed), halves: targets.halves(pieces, source).map(placed) };
  });
  return { hits: found.flatMap(({ hits }) => hits), halves: found.flatMap(({ halves }) => halves) };
}

function placeOfGlyphs(glyphs: PageGlyph[]): Place {
  const [inFields, onPage] = partition(glyphs, ({ character }) => character);
  // The dashes that a form prints between its fields are no secret.
  const erased = inFields.length > 0 && !onPage.some(({ text }) => /[\p{L}\p{N}]/u.test(text)) ? [] : onPage;
  return {
    areas: stretchesOf(erased).map(areaOf),
    spots: erased.map(spotOf),
    boxes: stretchesOf(glyphs).map(boxOfGlyphs),
    characters: inFields.map(({ character }) => character!),
  };
}

function placeOfWords(words: ScannedWord[]): Place {
  const boxes = stretchesOf(words).map((run) => {
    const box = boxAround(run);
    return grow(box, INK_MARGIN * Math.min(Math.hypot(...run[0].up), 2 * height(box)));
  });
  const spots = words.map((word) =>
    [MIDDLE + 0.01, MIDDLE].flatMap((level) => [...pointIn(word, 0, level), ...pointIn(word, 1, level)]) as Quad
  );
  return { areas: boxes.map((box) => quadOf(edgesOf(box))), spots, boxes, characters: [] };
}

function glyphOf([x0, y0, x1, y1, x2, y2]: Quad): Glyph {
  const up: Point = [(x0 - x2) / (TOP - BOTTOM), (y0 - y2) / (TOP - BOTTOM)];
  return { text: "", origin: [x2 - BOTTOM * up[0], y2 - BOTTOM * up[1]], along: [x1 - x0, y1 - y0], up };
}

function spotOf(glyph: Glyph): Quad {
  const [x, y] = pointIn(glyph, 0.5, MIDDLE);
  return quadOf([x - 0.05, y - 0.05, x + 0.05, y + 0.05]);
}

function areaOf(run: Glyph[]): Quad {
  return [TOP, BOTTOM].flatMap((level) => [...pointIn(run[0], 0, level), ...pointIn(run.at(-1)!, 1, level)]) as Quad;
}
