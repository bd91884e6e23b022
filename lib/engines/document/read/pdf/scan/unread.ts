// Finds writing on a page of real text that is not part of that text: a pasted scan, or letters drawn as outlines.
import {
  area,
  type Box,
  boxAround,
  centreY,
  edgesOf,
  height,
  holds,
  intersection,
  mapEdges,
  width,
} from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { clusters } from "#base/spatial_index.ts";
import { sum } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { painted, pixelsOf } from "#engines/image/pixmap.ts";
import { borrow } from "#engines/mupdf.ts";
import type { View } from "../ink/record.ts";
import type { Marks, Shape, Word } from "../text/marks.ts";

/** A picture under this fraction of the page, or narrower than this in points, is a logo, an icon or a portrait. */
const SMALLEST_PICTURE = { area: 0.04, width: 140 };
/**
 * Decoding a picture costs as much as reading a page, so one is looked at only if it could hold much of the page's
 * text: it has this fraction of the area of the page's own words. Outlines need this fraction of its own letters.
 */
const BESIDE_TEXT = { pictureArea: 0.75, letters: 0.2 };
/** A picture is the background of a slide or a cover if the page's own words cover this fraction of it. */
const BACKDROP = 0.08;
/** A page with more pictures than this is a mosaic or a map. */
const MAX_PICTURES = 2_000;
/** In points: the outline of a letter, or of a word whose letters touch. A short line has `fewest` of them. */
const LETTER = { least: 2, most: 30, fewest: 40 };
/** A short line of outlines has this many letters, at most so many points apart, and is this much wider than tall. */
const OUTLINED_LINE = { letters: 6, space: 8, aspect: 2 };
/** Stamps stand in this fraction of the page's height, at the top or the bottom. */
const STAMP_MARGIN = 0.1;

/** Enough to tell the lines of small print apart. */
const PIXELS_A_POINT = 1.25;
const MAX_PIXELS = 1_500_000;
/** In pixels. Lines are looked for in strips of this width, so that a crooked scan or two columns still show them. */
const STRIP = 100;
/** Out of 255: a pixel this far from the paper's shade is ink. */
const INK = 45;
/** A row of pixels through a strip of text meets at least this many strokes. A rule or a bar is one. */
const MIN_STROKES = 7;
/** In pixels: the height of the small letters of a line. The texture of a photograph runs on for longer. */
const LINE_HEIGHT = { least: 3, most: 22 };
/** Writing is on paper, which is most of its area. */
const MIN_PAPER = 0.55;
/** A few words, in pieces of lines that are each a strip wide, count if they are this fraction of all the ink. */
const PLAIN_TEXT = { pieces: 4, ink: 0.55 };
/**
 * Beside a logo, a frame or a table's rules, writing is less of the ink, as a chart's labels are too. It then takes
 * many pieces, or a few lines that run on across three strips as sentences do.
 */
const MIXED_TEXT = { pieces: 30, longLines: 3, ink: 0.25 };

/** The parts of an upright page that look like lines of writing, and are not its own words. */
export function unreadRegions(marks: Marks, view: View): Box[] {
  if (marks.scanned) return [];
  const pictures = marks.shapes.filter(({ kind }) => kind === "picture");
  const textArea = (words: Word[]): number => sum(words, ({ box }) => area(box));
  const leastArea = Math.max(SMALLEST_PICTURE.area * area(marks.box), BESIDE_TEXT.pictureArea * textArea(marks.words));
  const mayBeScan = (box: Box): boolean =>
    area(box) > leastArea && width(box) > SMALLEST_PICTURE.width &&
    textArea(marks.words.filter((word) => holds(box, word.box))) < BACKDROP * area(box);
  // A scan may be stored as many strips.
  const pasted = pictures.length > MAX_PICTURES ? [] : clusters(pictures, 1).map(boxAround).filter(mayBeScan);
  const letters = marks.shapes.filter(isLetter);
  const fewest = Math.max(LETTER.fewest, BESIDE_TEXT.letters * sum(marks.words, ({ text }) => text.length));
  const outlined = letters.length >= fewest ? [boxAround(letters)] : [];
  const written = [...pasted, ...outlined].filter((region) => showsWriting(drawWithoutWords(region, marks, view)));
  return written.length === 0 && marks.words.every((word) => isStamp(word, marks)) ? linesOfLetters(letters) : written;
}

/** Whether a word is where a filing note or a Bates number is stamped. */
export function isStamp({ turned, box }: Word, page: Marks): boolean {
  return turned || Math.abs(centreY(box) / height(page.box) - 0.5) > 0.5 - STAMP_MARGIN;
}

/** Outlines that stand in a row. On a page with only a stamp as text, even a few of them are all that it says. */
function linesOfLetters(letters: Shape[]): Box[] {
  if (letters.length > MAX_PICTURES) return [];
  return clusters(letters, OUTLINED_LINE.space).filter(({ length }) => length >= OUTLINED_LINE.letters).map(boxAround)
    .filter((box) => width(box) > OUTLINED_LINE.aspect * height(box));
}

/** Whether a shape may be a letter that was turned into an outline. */
export function isLetter({ kind, box }: Shape): boolean {
  return kind === "drawing" && height(box) > LETTER.least && height(box) < LETTER.most && width(box) < LETTER.most;
}

/** A region in grey, with the page's own words wiped, and the shade of its paper. */
function drawWithoutWords(region: Box, { words }: Marks, { mupdf, page, matrix }: View): Pixels & { paper: number } {
  const scale = Math.min(PIXELS_A_POINT, Math.sqrt(MAX_PIXELS / area(region)));
  const inPixels = (box: Box): Box => mapEdges(box, (edge) => Math.round(edge * scale));
  const frame = inPixels(region);
  const canvas = {
    bounds: edgesOf(frame),
    space: mupdf.ColorSpace.DeviceGray,
    matrix: mupdf.Matrix.scale(scale, scale),
  };
  const pixels = borrow(painted(mupdf, canvas, (device) => page.runPageContents(device, matrix)), pixelsOf);
  const paper = medianShade(pixels);
  for (const word of words) {
    const { left, top, right, bottom } = intersection(inPixels(word.box), frame);
    for (let y = top; y < bottom && left < right; y++) {
      const row = (y - frame.top) * pixels.width - frame.left;
      pixels.data.fill(paper, row + left, row + right);
    }
  }
  return { ...pixels, paper };
}

function medianShade({ data }: Pixels): number {
  const counts = new Uint32Array(256);
  for (let at = 0; at < data.length; at++) counts[data[at]]++;
  let seen = 0;
  return counts.findIndex((count) => (seen += count) >= data.length / 2);
}

function showsWriting({ data, width, height, paper }: Pixels & { paper: number }): boolean {
  const rows = [...Array(height).keys()];
  const strips = Array.from({ length: Math.ceil(width / STRIP) }, (_, strip) => {
    const [left, right] = [strip * STRIP, Math.min((strip + 1) * STRIP, width)];
    return rows.map((y): PixelRow => ({ y, ...inkIn(data.subarray(y * width + left, y * width + right), paper) }));
  });
  const inkOf = (some: PixelRow[][]): number => sum(some.flat(), ({ ink }) => ink);
  if (inkOf(strips) > (1 - MIN_PAPER) * data.length) return false;

  const pieces = strips.map(piecesOfLines);
  const goesOn = (piece: PixelRow[], strip: PixelRow[][] = []): boolean =>
    strip.some((other) => other[0].y <= piece.at(-1)!.y && piece[0].y <= other.at(-1)!.y);
  const longLines = pieces.map((strip, at) =>
    strip.filter((piece) => goesOn(piece, pieces[at - 1]) && goesOn(piece, pieces[at + 1])).length
  );
  const count = pieces.flat().length;
  const written = inkOf(pieces.flat()) / inkOf(strips);
  if (count >= PLAIN_TEXT.pieces && written > PLAIN_TEXT.ink) return true;
  return written > MIXED_TEXT.ink && (count >= MIXED_TEXT.pieces || Math.max(...longLines) >= MIXED_TEXT.longLines);
}

/** One row of a strip: how many of its pixels are ink, and in how many separate strokes. */
interface PixelRow {
  y: number;
  ink: number;
  strokes: number;
}

function inkIn(pixels: Pixels["data"], paper: number): Omit<PixelRow, "y"> {
  let ink = 0, strokes = 0, wasInk = false;
  for (let at = 0; at < pixels.length; at++) {
    const isInk = Math.abs(pixels[at] - paper) > INK;
    if (isInk) ink++;
    if (isInk && !wasInk) strokes++;
    wasInk = isInk;
  }
  return { ink, strokes };
}

/** The stretches of a strip's rows that are as busy and as tall as a line of text. */
function piecesOfLines(strip: PixelRow[]): PixelRow[][] {
  return chunkBy(strip.filter(({ strokes }) => strokes >= MIN_STROKES), ({ y }, piece) => y === piece.at(-1)!.y + 1)
    .filter(({ length }) => length >= LINE_HEIGHT.least && length <= LINE_HEIGHT.most);
}
