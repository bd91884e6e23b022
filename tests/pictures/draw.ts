// Pictures whose content the tests choose. MuPDF draws them in fonts from npm, so nothing has to be installed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { colord } from "colord";
import type { Device, Pixmap } from "mupdf";
import { loadMupdf } from "#engines/mupdf.ts";

const mupdf = await loadMupdf();
const { Matrix } = mupdf;
const RGB = mupdf.ColorSpace.DeviceRGB;
const LINE_SPACING = 1.5;
const dejavu = (name: string) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`);

/** The paths of two font files. */
export const FONTS = {
  sans: dejavu("DejaVuSans"),
  mono: dejavu("DejaVuSansMono"),
  serif: dejavu("DejaVuSerif"),
  cjk: "zh-Hans",
};

const faces = new Map();

/** Something to draw. Positions are in pixels from the top left, and colours are like "#fa0". */
type Mark = (device: Device) => void;

/** Lines that hold letters of every height, and numbers. */
export const INVOICE = [
  "Invoice 20417 for the harbour office",
  "Please pay the total of 318.50 by Friday",
  "Questions go to the billing department",
];

/** An RGB picture with these marks on it. With the paper "none" it is transparent. */
export function draw(width: number, height: number, marks: Mark[] = [], paper = "#fff"): Pixmap {
  const picture = new mupdf.Pixmap(RGB, [0, 0, width, height], paper === "none");
  picture.clear();
  const device = new mupdf.DrawDevice(Matrix.identity, picture);
  if (paper !== "none") box([0, 0, width, height], { fill: paper })(device);
  for (const mark of marks) mark(device);
  device.close();
  return picture;
}

/** A small page with these lines. */
export function page(lines = INVOICE, { paper = "#fff", ...style } = {}) {
  return draw(640, 60 + 36 * lines.length, [writing(lines, style)], paper);
}

/** Lines of text, the first with its baseline at `y`. `font` is a font file's path. */
export function writing(lines: string[], { x = 30, y = 50, size = 24, font = FONTS.sans, ink = "#000" } = {}): Mark {
  const face = faces.getOrInsertComputed(
    font,
    () => new mupdf.Font(font, font === FONTS.cjk ? undefined : readFileSync(font)),
  );
  const text = new mupdf.Text();
  lines.forEach((line, index) => {
    text.showString(face, [size, 0, 0, -size, x, Math.round(y + index * size * LINE_SPACING)], line);
  });
  return (device) => device.fillText(text, Matrix.identity, RGB, components(ink), 1);
}

/** A rectangle, with a `fill` colour, a `stroke` colour or both. */
export function box([x, y, width, height]: number[], style): Mark {
  const path = new mupdf.Path();
  path.rect(x, y, x + width, y + height);
  return shape(path, style);
}

/** The ellipse that fits in a rectangle, styled like `box`. */
export function ellipse([x, y, width, height]: number[], style): Mark {
  const corners = 120;
  const path = new mupdf.Path();
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * corner / corners;
    path[corner ? "lineTo" : "moveTo"](x + width * (1 + Math.cos(angle)) / 2, y + height * (1 + Math.sin(angle)) / 2);
  }
  path.closePath();
  return shape(path, style);
}

/** Another picture, moved by a matrix. */
export function placed(picture: Pixmap, matrix = Matrix.identity): Mark {
  const size = Matrix.scale(picture.getWidth(), picture.getHeight());
  return (device) => device.fillImage(new mupdf.Image(picture), Matrix.concat(size, matrix), 1);
}

/** A picture turned clockwise, on white paper that is large enough for it. */
export function rotated(picture: Pixmap, degrees: number) {
  return transformed(picture, Matrix.rotate(degrees));
}

/** A picture resampled to `factor` times its size. */
export function scaled(picture: Pixmap, factor: number) {
  return transformed(picture, Matrix.scale(factor, factor));
}

/** A grey copy of an opaque picture. `shade` maps each pixel, row by row, from 0 for black to 1 for white. */
export function shaded(picture: Pixmap, shade: (grey: number, x: number, y: number) => number) {
  const width = picture.getWidth();
  const copy = draw(width, picture.getHeight());
  const [from, to] = [picture.getPixels(), copy.getPixels()];
  for (let at = 0; at < from.length / 3; at++) {
    to.fill(255 * shade(from[3 * at + 1] / 255, at % width, Math.floor(at / width)), 3 * at, 3 * at + 3);
  }
  return copy;
}

/** The picture in a file. */
export function decoded(bytes: Uint8Array) {
  return new mupdf.Image(bytes).toPixmap().convertToColorSpace(RGB);
}

/** The red, green and blue of a pixel of an opaque picture. */
export function colorAt(picture: Pixmap, x: number, y: number) {
  const at = 3 * (y * picture.getWidth() + x);
  return [...picture.getPixels().subarray(at, at + 3)];
}

/** The smallest box that holds every dark pixel. */
export function inkBox(picture: Pixmap) {
  const [columns, rows] = [new Set<number>(), new Set<number>()];
  const width = picture.getWidth();
  const pixels = picture.getPixels();
  for (let at = 0; at < pixels.length / 3; at++) {
    if (pixels[3 * at + 1] > 200) continue;
    columns.add(at % width);
    rows.add(Math.floor(at / width));
  }
  const [x, y] = [Math.min(...columns), Math.min(...rows)];
  return { x, y, width: Math.max(...columns) - x + 1, height: Math.max(...rows) - y + 1 };
}

function transformed(picture: Pixmap, matrix) {
  const [left, top, right, bottom] = mupdf.Rect.transform(picture.getBounds(), matrix).map(Math.round);
  return draw(right - left, bottom - top, [placed(picture, Matrix.concat(matrix, Matrix.translate(-left, -top)))]);
}

function shape(path, { fill, stroke, lineWidth = 1 }): Mark {
  const pen = new mupdf.StrokeState({ lineCap: "Butt", lineJoin: "Miter", miterLimit: 10, lineWidth });
  return (device) => {
    if (fill) device.fillPath(path, false, Matrix.identity, RGB, components(fill), 1);
    if (stroke) device.strokePath(path, pen, Matrix.identity, RGB, components(stroke), 1);
  };
}

function components(color: string) {
  const { r, g, b } = colord(color).toRgb();
  return [r / 255, g / 255, b / 255];
}
