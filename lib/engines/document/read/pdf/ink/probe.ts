import type { Device, Text } from "mupdf";
import { area, type Box, edgesOf, intersection, mapEdges } from "#base/box.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { painted, pixelsOf } from "#engines/image/pixmap.ts";
import { borrow } from "#engines/mupdf.ts";
import { paintPage, release, type View } from "./record.ts";
import type { InkWord } from "./words.ts";

const TEXT_CALLS = ["fillText", "strokeText", "clipText", "clipStrokeText", "ignoreText"] as const;
const OTHER_CALLS = [
  ...["fillPath", "strokePath", "fillShade", "fillImage", "fillImageMask"],
  ...["clipPath", "clipStrokePath", "clipImageMask", "popClip"],
  ...["beginMask", "endMask", "beginGroup", "endGroup", "beginTile", "endTile"],
] as const;
const MAX_PIXELS = 2_000_000;

/** Draws part of a page with chosen words only, to learn what those words change. */
export class Probe {
  #scale: number;
  #frame: Box;
  #bare: Pixels;

  constructor(private view: View, region: Box) {
    this.#scale = Math.min(1.25, Math.sqrt(MAX_PIXELS / (area(region) || 1)));
    this.#frame = this.#inPixels(region);
    this.#bare = this.#draw([]);
  }

  /** For each word, the most that painting these words changes a pixel in its box, from 0 to 255. */
  changes(words: InkWord[]): number[] {
    const [drawn, bare] = [this.#draw(words).data, this.#bare.data];
    return words.map(({ box }) => this.#largest(box, (at) => Math.abs(drawn[at] - bare[at])));
  }

  /** How far the lightest and darkest pixels of a box are apart, with no text drawn. */
  contrast(box: Box): number {
    const { data } = this.#bare;
    const green = (at: number): number => data[at - at % 3 + 1];
    return this.#largest(box, green) + this.#largest(box, (at) => 255 - green(at)) - 255;
  }

  #inPixels(box: Box): Box {
    const { left, top, right, bottom } = mapEdges(box, (edge) => edge * this.#scale);
    return { left: Math.floor(left), top: Math.floor(top), right: Math.ceil(right), bottom: Math.ceil(bottom) };
  }

  #largest(box: Box, measure: (at: number) => number): number {
    const { left, top } = this.#frame;
    const part = intersection(this.#inPixels(box), this.#frame);
    let most = 0;
    for (let y = part.top; y < part.bottom; y++) {
      const row = (y - top) * this.#bare.width - left;
      for (let at = (row + part.left) * 3; at < (row + part.right) * 3; at++) most = Math.max(most, measure(at));
    }
    return most;
  }

  #draw(words: InkWord[]): Pixels {
    const { mupdf } = this.view;
    const canvas = { bounds: edgesOf(this.#frame), matrix: mupdf.Matrix.scale(this.#scale, this.#scale) };
    return borrow(painted(mupdf, canvas, (device) => paintPage(this.view, this.#relay(device, words))), pixelsOf);
  }

  /** Callbacks that pass everything on to a device, but for the glyphs of other words. */
  #relay(device: Device, words: InkWord[]): Record<string, (...passed: never[]) => unknown> {
    const { ColorSpace, Text } = this.view.mupdf;
    const wanted = new Set<number>();
    for (const { serials: [first, last] } of words) {
      for (let serial = first; serial <= last; serial++) wanted.add(serial);
    }
    const pass = (name: string, passed: unknown[]): unknown => {
      const at = passed.findIndex((item) => item instanceof ColorSpace) + 1;
      // The binding refuses a colour with two inks or more than four, so grey stands in.
      const odd = at > 0 && Array.isArray(passed[at]) && ![1, 3, 4].includes((passed[at] as number[]).length);
      const result = Reflect.apply(
        Reflect.get(device, name),
        device,
        odd ? passed.toSpliced(at - 1, 2, ColorSpace.DeviceGray, [0.5]) : passed,
      );
      release(...passed);
      return result;
    };
    let serial = 0;
    const thinned = (text: Text): Text => {
      const kept = new Text();
      text.walk({
        showGlyph: (font, trm, ...[id, unicode, vertical]) =>
          wanted.has(serial++) && kept.showGlyph(font, trm, id, unicode, vertical),
      });
      release(text);
      return kept;
    };
    return Object.fromEntries([
      ...OTHER_CALLS.map((name) => [name, (...passed: unknown[]) => pass(name, passed)]),
      ...TEXT_CALLS.map((name) => [name, (text: Text, ...rest: unknown[]) => pass(name, [thinned(text), ...rest])]),
    ]);
  }
}
