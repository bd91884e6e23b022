import type { Matrix, Page } from "mupdf";
import { type Box, boxOf, type Edges, height, width } from "#base/box.ts";
import { painted, pixelsOf, renderPage } from "#engines/image/pixmap.ts";
import { type Quad, warp } from "#engines/image/warp.ts";
import { borrow } from "#engines/mupdf.ts";
import type { Reading } from "#engines/ocr/reading.ts";
import { type OcrOptions, recognize } from "#engines/ocr/recognize.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { type CheckBox, withCheckBoxes } from "../text/check_boxes.ts";
import type { View } from "../ink/record.ts";
import type { Marks } from "../text/marks.ts";
import { artworkOf } from "./artwork.ts";
import { apartFromWords, eraseBoxes, scannedCheckBoxes } from "./check_boxes.ts";
import { fittedToInk, partedAtGaps } from "./gaps.ts";
import { Ink } from "./ink.ts";
import { lowerPowers, scannedPowers, withPowers } from "./powers.ts";
import type { Raster } from "./raster.ts";
import { eraseStrikes, scannedStrikes, type Strike, withStrikes } from "./strikes.ts";
import { withWeights } from "./weight.ts";
import { wordsOfReading } from "./words.ts";

/** Enough to see a hairline and to tell bold from regular. */
const PIXELS_A_POINT = 200 / 72;
const MAX_PIXELS = 9_000_000;
/** Scripts in which a part of a letter may look like a check box, a strike or a raised digit. */
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Arabic}\p{sc=Devanagari}\p{sc=Thai}]/u;

/** What OCR found on a page, and the pixels for each point at which it was read. */
export type PageReading = Reading & { scale: number };

/** Reads a page's text from its pixels. */
export async function recognizePage(page: Page, options: OcrOptions): Promise<PageReading> {
  const raster = await renderPage(page);
  const read = async ({ scale, ...pixels }: Raster): Promise<PageReading> => ({
    ...await recognize(pixels, options),
    scale,
  });
  const ink = new Ink(raster);
  const [boxes, strikes, powers] = [scannedCheckBoxes(ink), scannedStrikes(ink), scannedPowers(ink)];
  if (boxes.length + strikes.length + powers.length === 0) return await read(raster);
  const cleaned = withoutMarks(ink, boxes, strikes);
  lowerPowers(cleaned, powers, ink.paper);
  const reading = await read(cleaned);
  return DENSE_SCRIPT.test(reading.text) ? await read(raster) : reading;
}

/** A copy of a page with its check boxes and strikes painted out. */
function withoutMarks({ raster, paper }: Ink, boxes: CheckBox[], strikes: Strike[]): Raster {
  const copy = { ...raster, data: raster.data.slice() };
  eraseBoxes(copy, boxes, paper);
  eraseStrikes(copy, strikes, paper);
  return copy;
}

/** The words that OCR found, with the rules and shapes around them, all upright. */
export function marksOfReading(reading: PageReading, { mupdf, page }: View): Marks {
  const { Matrix } = mupdf;
  const bounds = boxOf(page.getBounds());
  const box: Box = {
    left: 0,
    top: 0,
    right: reading.upright.width / reading.scale,
    bottom: reading.upright.height / reading.scale,
  };
  const [origin, across, , down] = reading.corners.map(({ x, y }) => ({ x: x / reading.scale, y: y / reading.scale }));
  // This leaves out a photo's perspective, which a matrix cannot hold.
  const toPage: Matrix = [
    (across.x - origin.x) / box.right,
    (across.y - origin.y) / box.right,
    (down.x - origin.x) / box.bottom,
    (down.y - origin.y) / box.bottom,
    bounds.left + origin.x,
    bounds.top + origin.y,
  ];
  const words = wordsOfReading(reading.lines, reading.scale);
  const marks = { box, words, across: [], down: [], shapes: [], scanned: true, toPage };
  if (!reading.isCropped) return withPixels(marks, { mupdf, page, matrix: Matrix.invert(toPage) });
  const photo = rasterOf({ mupdf, page, matrix: Matrix.translate(-bounds.left, -bounds.top) });
  const { scale } = photo;
  const corners = reading.corners.map(({ x, y }) => ({
    x: x * scale / reading.scale,
    y: y * scale / reading.scale,
  })) as Quad;
  const size = { width: Math.ceil(box.right * scale), height: Math.ceil(box.bottom * scale) };
  return withRaster(marks, { ...warp(photo, corners, size), scale });
}

/** Adds what only a scan's pixels show to its words: their weight, and the rules and shapes among them. */
export function withPixels(marks: Marks, view: View): Marks {
  return withRaster(marks, rasterOf(view));
}

function withRaster(marks: Marks, raster: Raster): Marks {
  const ink = new Ink(raster);
  const { boxes, words: read } = apartFromWords(scannedCheckBoxes(ink), marks.words);
  const isDense = marks.words.some(({ text }) => DENSE_SCRIPT.test(text));
  const [strikes, powers] = isDense ? [[], []] : [scannedStrikes(ink), scannedPowers(ink)];
  const rest = withoutMarks(ink, boxes, strikes);
  const fitted = withWeights(read.flatMap((word) => partedAtGaps(fittedToInk(word, rest), rest)), rest);
  const words = withStrikes(withPowers(fitted, powers, raster.scale), strikes);
  return withCheckBoxes({ ...marks, words, ...artworkOf(rest, words) }, boxes);
}

function rasterOf({ mupdf, page, matrix }: View): Raster {
  const box = transform(boxOf(page.getBounds()), matrix);
  const scale = Math.min(PIXELS_A_POINT, Math.sqrt(MAX_PIXELS / (width(box) * height(box))));
  const frame: Edges = [0, 0, Math.max(Math.ceil(box.right * scale), 1), Math.max(Math.ceil(box.bottom * scale), 1)];
  const canvas = { bounds: frame, space: mupdf.ColorSpace.DeviceGray, matrix: mupdf.Matrix.scale(scale, scale) };
  return { ...borrow(painted(mupdf, canvas, (device) => page.run(device, matrix)), pixelsOf), scale };
}
