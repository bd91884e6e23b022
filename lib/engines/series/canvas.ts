import type { DrawDevice, Font, Pixmap } from "mupdf";
import { borrow, type Mupdf } from "#engines/mupdf.ts";

/** Red, green and blue, as 0xRRGGBB. */
export type Colour = number;

/** Pixels from the left and from the top. */
export type Point = [number, number];

/** How a text is set. `align` is the share of its width that lies left of its point. */
export interface Lettering {
  size: number;
  align?: number;
  maxWidth?: number;
}

const INK = 0x222222;

/** A white picture to draw lines and text on. Use `using`. */
export class Canvas {
  #pixmap: Pixmap;
  #device: DrawDevice;
  #font: Font;

  constructor(private mupdf: Mupdf, width: number, height: number) {
    this.#pixmap = new mupdf.Pixmap(mupdf.ColorSpace.DeviceRGB, [0, 0, width, height], false);
    this.#pixmap.clear(255);
    this.#device = new mupdf.DrawDevice(mupdf.Matrix.identity, this.#pixmap);
    this.#font = new mupdf.Font("Helvetica");
  }

  /** Joins the points. One alone is a dot. */
  line(points: Point[], colour: Colour, width: number): void {
    const { Path, StrokeState, Matrix, ColorSpace } = this.mupdf;
    const lineWidth = points.length === 1 ? width * 2.5 : width;
    borrow(
      new StrokeState({ lineCap: "Round", lineJoin: "Round", lineWidth, miterLimit: 1 }),
      (stroke) =>
        borrow(new Path(), (path) => {
          path.moveTo(...points[0]);
          for (const point of points) path.lineTo(...point);
          this.#device.strokePath(path, stroke, Matrix.identity, ColorSpace.DeviceRGB, channelsOf(colour), 1);
        }),
    );
  }

  /** Writes a text on one line whose middle is at the point's height, and shortens one that is too wide. */
  text(whole: string, [x, y]: Point, { size, align = 0, maxWidth = Infinity }: Lettering): void {
    const { Text, Matrix, ColorSpace } = this.mupdf;
    let [shown, width] = ["", 0];
    for (const letter of whole.replace(/\s+/g, " ")) {
      const glyph = this.#font.encodeCharacter(letter);
      // A letter that this font lacks comes from another, and is at most a square.
      width += size * (glyph ? this.#font.advanceGlyph(glyph) : 1);
      shown += width > maxWidth - size ? "…" : letter;
      if (width > maxWidth - size) break;
    }
    borrow(new Text(), (text) => {
      text.showString(this.#font, [size, 0, 0, -size, x - width * align, y + size * 0.35], shown);
      this.#device.fillText(text, Matrix.identity, ColorSpace.DeviceRGB, channelsOf(INK), 1);
    });
  }

  /** Ends the drawing, and gives it as a PNG file. */
  png(): Uint8Array {
    this.#device.close();
    return this.#pixmap.asPNG();
  }

  [Symbol.dispose](): void {
    for (const owned of [this.#device, this.#pixmap, this.#font]) owned.destroy();
  }
}

function channelsOf(colour: Colour): [number, number, number] {
  return [(colour >> 16) / 255, (colour >> 8 & 255) / 255, (colour & 255) / 255];
}
