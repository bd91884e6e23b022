import type { Device, Font, Image, Matrix, Point, Rect, Text } from "mupdf";
import { area, boxOf } from "#base/box.ts";
import { sum } from "#base/statistics.ts";
import { drawOn } from "#engines/image/pixmap.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";

/** A piece of text on a page as a viewer shows it. From `origin`, `along` spans its baseline and `up` its font size. */
export interface Glyph {
  text: string;
  origin: Point;
  along: Point;
  up: Point;
  invisible?: boolean;
}

/** A glyph as a font draws it. `id` is its number in that font. */
export interface DrawnGlyph extends Glyph {
  font: Font;
  id: number;
}

/** What a device is told of. */
export type Callbacks = Partial<Omit<Device, "pointer" | "destroy" | "beginTile">>;

/** Draws a page or an annotation on a device. */
export type Run = (device: Device, matrix: Matrix) => void;

/** What a page or an annotation draws, in the order in which it does, whether or not it can be seen. */
export interface Survey {
  glyphs: DrawnGlyph[];
  pictures: Rect[];
}

/** What a glyph stands for when its font does not say. */
export const UNREADABLE = /[\ufffd\p{Co}\p{Cc}]/u;

/** Records what `run` draws on a device. `others` get what they ask for, in place of the survey. */
export function survey(mupdf: Mupdf, run: Run, others: Callbacks = {}): Survey {
  const found: Survey = { glyphs: [], pictures: [] };
  const addText = (text: Text, ctm: Matrix, invisible: boolean): void =>
    borrow(text, () =>
      text.walk({
        showGlyph(font, matrix, id, code, vertical) {
          const letter = code < 0 ? "" : code > 0x10ffff ? "\ufffd" : String.fromCodePoint(code);
          const last = found.glyphs.at(-1);
          // The later letters of a ligature have no glyph of their own.
          if (id < 0) return void (last && (last.text += letter));
          const [a, b, c, d, x, y] = mupdf.Matrix.concat(matrix, ctm);
          const advance = vertical ? 1 : font.advanceGlyph(id);
          const along: Point = [a * advance, b * advance];
          found.glyphs.push({ text: letter, origin: [x, y], along, up: [c, d], invisible, font, id });
        },
      }));
  const addPicture = (image: Image, ctm: Matrix): void =>
    borrow(image, () => void found.pictures.push(mupdf.Rect.transform([0, 0, 1, 1], ctm)));
  const device = new mupdf.Device({
    fillText: (text, ctm) => addText(text, ctm, false),
    strokeText: (text, _stroke, ctm) => addText(text, ctm, false),
    clipText: (text, ctm) => addText(text, ctm, false),
    ignoreText: (text, ctm) => addText(text, ctm, true),
    fillImage: addPicture,
    fillImageMask: addPicture,
    ...others,
  });
  drawOn(device, () => run(device, mupdf.Matrix.identity));
  return found;
}

/** The glyphs that stand for known text; none if so many do not that the text is garbage. */
export function readable(glyphs: Glyph[]): Glyph[] {
  const inked = glyphs.filter(({ text }) => text.trim());
  const known = inked.filter(({ text }) => !UNREADABLE.test(text));
  return known.length < 0.7 * inked.length ? [] : known;
}

/** The point at a share of a glyph's width and of its size. */
export function pointIn({ origin, along, up }: Glyph, across: number, height: number): Point {
  return [origin[0] + across * along[0] + height * up[0], origin[1] + across * along[1] + height * up[1]];
}

/** The share of a page that pictures cover, with overlaps counted twice. */
export function picturedShare({ pictures }: Survey, bounds: Rect): number {
  return sum(pictures, (picture) => area(boxOf(picture))) / area(boxOf(bounds));
}
