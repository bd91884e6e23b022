import type { Matrix, Page } from "mupdf";
import { type Box, boxOf, type Edges, height, width } from "#base/box.ts";
import { painted, pixelsOf, renderPage } from "#engines/image/pixmap.ts";
import { type Quad, warp } from "#engines/image/warp.ts";
import { borrow } from "#engines/mupdf.ts";
import type { Reading } from "#engines/ocr/reading.ts";
import { type OcrOptions, recognize } from "#engines/ocr/recognize.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { withCheckBoxes } from "../text/check_boxes.ts";
import type { View } from "../ink/record.ts";
import type { Marks } from "../text/marks.ts";
import { artworkOf } from "./artwork.ts";
import { apartFromWords, scannedCheckBoxes, SQUARE_SCRIPT, withoutBoxes } from "./check_boxes.ts";
import { fittedToInk, partedAtGaps } from "./gaps.ts";
import type { Raster } from "./raster.ts";
import { withWeights } from "./weight.ts";
import { wordsOfReading } from "./words.ts";

/** Enough to see a hairline and to tell bold from regular. */
const PIXELS_A_POINT = 200 / 72;
const MAX_PIXELS = 9_000_000;

/** What OCR found on a page, and the pixels for each point at which it was read. */
export type PageReading = Reading & { scale: number };

/** Reads a page's text from its pixels. */
export async function recognizePage(page: Page, options: OcrOptions): Promise<PageReading> {
  const raster = await renderPage(page);
  const read = async ({ scale, ...pixels }: Raster): Promise<PageReading> => ({
    ...await recognize(pixels, options),
    scale,
  });
  const boxes = scannedCheckBoxes(raster);
  if (boxes.length === 0) return await read(raster);
  const reading = await read(withoutBoxes(raster, boxes));
  // What was painted out may have been letters.
  return SQUARE_SCRIPT.test(reading.text) ? await read(raster) : reading;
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
  const { boxes, words: read } = apartFromWords(scannedCheckBoxes(raster), marks.words);
  const rest = boxes.length > 0 ? withoutBoxes(raster, boxes) : raster;
  const words = withWeights(read.flatMap((word) => partedAtGaps(fittedToInk(word, rest), rest)), rest);
  return withCheckBoxes({ ...marks, words, ...artworkOf(rest, words) }, boxes);
}

function rasterOf({ mupdf, page, matrix }: View): Raster {
  const box = transform(boxOf(page.getBounds()), matrix);
  const scale = Math.min(PIXELS_A_POINT, Math.sqrt(MAX_PIXELS / (width(box) * height(box))));
  const frame: Edges = [0, 0, Math.max(Math.ceil(box.right * scale), 1), Math.max(Math.ceil(box.bottom * scale), 1)];
  const canvas = { bounds: frame, space: mupdf.ColorSpace.DeviceGray, matrix: mupdf.Matrix.scale(scale, scale) };
  return { ...borrow(painted(mupdf, canvas, (device) => page.run(device, matrix)), pixelsOf), scale };
}
