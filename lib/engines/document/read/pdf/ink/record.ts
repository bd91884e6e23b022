import type { ColorSpace, Image, Matrix, Page, Path, PDFPage, Shade, Text } from "mupdf";
import { type Box, boxAround, boxOf, grow, height, intersection, touches, width } from "#base/box.ts";
import { drawOn } from "#engines/image/pixmap.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import { transform } from "#engines/pdf/geometry.ts";
import type { Shape } from "../text/marks.ts";
import { paintAnnotations, type Painting } from "./annotations.ts";
import { Typeface } from "./fonts.ts";
import { isRectangle, type Outline, outlinesOf } from "./paths.ts";
import { spansOf, type TextSpan } from "./text_spans.ts";

/** How and when something was painted. */
export interface Paint {
  /** Later paint lies on top. */
  order: number;
  color: number;
  /** Whether it is known to put just `color` on the page: no transparency, mask or unusual ink. */
  plain: boolean;
  clip: Box;
  mode: "fill" | "stroke" | "clip" | "none";
  /** Whether it belongs to a reviewer's mark, such as a rectangle around some words. */
  markup: boolean;
}

/** One glyph. It starts at `x`, `y` and runs `advance` points along the unit vector `dx`, `dy`. */
export interface Glyph {
  text: string;
  /** Its place among all the page's glyphs. */
  serial: number;
  x: number;
  y: number;
  dx: number;
  dy: number;
  advance: number;
  size: number;
  face: Typeface;
  paint: Paint;
  struck: boolean;
}

/** A horizontal or vertical line, or a piece of one. */
export interface Stroke {
  box: Box;
  paint: Paint;
}

export interface PaintedShape extends Shape {
  paint: Paint;
  /** For a stroked drawing, how many of its sides are slanted or curved. */
  bends?: number;
}

/** All that a page paints, whether it can be seen or not. */
export interface Ink {
  box: Box;
  glyphs: Glyph[];
  shapes: PaintedShape[];
  strokes: Stroke[];
}

/** A page, and the turn that is applied to it. */
export interface View {
  mupdf: Mupdf;
  page: Page;
  matrix: Matrix;
}

/** A device's callbacks, whose type MuPDF does not export. */
type Callbacks = Mupdf["Device"] extends { new (callbacks: infer Type): unknown; new (pointer: never): unknown } ? Type
  : never;
type Colour = [space: ColorSpace, values: number[], alpha: number];

const EVERYWHERE: Box = { left: -1e9, top: -1e9, right: 1e9, bottom: 1e9 };
const UNIT_SQUARE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
/** In points. */
const THICKEST_RULE = 3.2;
/** In points: a thin shape this long is a rule even if it is not a rectangle, as when its ends are round. */
const LONG_RULE = 8 * THICKEST_RULE;
/** Paint with a higher alpha counts as opaque. */
const OPAQUE = 0.9;

/** Runs a page and its annotations through a device. Form fields are read from their values instead. */
export function paintPage(
  { mupdf, page, matrix }: View,
  callbacks: Callbacks,
  beforeEach?: Painting["beforeEach"],
): void {
  drawOn(new mupdf.Device(callbacks), (device) => {
    page.runPageContents(device, matrix);
    paintAnnotations(page as PDFPage, { device, matrix, beforeEach });
  });
}

/** Frees what MuPDF passed to a device's callback. */
export function release(...passed: unknown[]): void {
  for (
    const item of passed as { destroy?(): void; constructor: { name: string; _finalizer: FinalizationRegistry<0> } }[]
  ) {
    // The binding takes no reference to a shade, yet would drop one when its wrapper is collected.
    if (item?.constructor.name === "Shade") item.constructor._finalizer.unregister(item);
    else item?.destroy?.();
  }
}

/** Notes all that a page paints. */
export function recordInk(view: View): Ink {
  using recorder = new Recorder(view.mupdf, transform(boxOf(view.page.getBounds()), view.matrix));
  paintPage(view, recorder.callbacks(), (isMarkup) => recorder.inMarkup = isMarkup);
  return recorder.ink;
}

class Recorder implements Disposable {
  readonly ink: Ink;
  inMarkup = false;
  #layers = [{ clip: EVERYWHERE, plain: true }];
  #faces = new Map<number, Typeface>();
  #order = 0;
  #serial = 0;
  /** How many masks and pattern tiles are open. What is painted in one does not go straight onto the page. */
  #indirectDepth = 0;

  constructor(private mupdf: Mupdf, box: Box) {
    this.ink = { box, glyphs: [], shapes: [], strokes: [] };
  }

  [Symbol.dispose](): void {
    for (const { font } of this.#faces.values()) font.destroy();
  }

  callbacks(): Callbacks {
    const black = (mode: Paint["mode"]): Paint => ({ ...this.#paint(mode), plain: false });
    const clipToText = (text: Text, ctm: Matrix): void => {
      const bounds = boxOf(text.getBounds(null!, ctm));
      this.#text(text, ctm, black("clip"));
      this.#push(bounds, false);
    };
    return {
      fillText: (text, ctm, ...colour) => this.#text(text, ctm, this.#paint("fill", colour)),
      strokeText: (text, stroke, ctm, ...colour) => {
        this.#text(text, ctm, this.#paint("stroke", colour));
        release(stroke);
      },
      ignoreText: (text, ctm) => this.#text(text, ctm, black("none")),
      clipText: clipToText,
      clipStrokeText: (text, _stroke, ctm) => clipToText(text, ctm),
      fillPath: (path, _evenOdd, ctm, ...colour) => this.#fill(outlines(path, ctm, true), this.#paint("fill", colour)),
      strokePath: (path, stroke, ctm, ...colour) => {
        const thickness = stroke.getLineWidth() * Math.sqrt(Math.abs(ctm[0] * ctm[3] - ctm[1] * ctm[2]));
        this.#stroke(outlines(path, ctm, false), this.#paint("stroke", colour), thickness);
        release(stroke);
      },
      fillImage: (image, ctm) => this.#image(image, ctm),
      fillImageMask: (image, ctm) => this.#image(image, ctm),
      fillShade: (shade: Shade) => {
        this.#shape("fill", this.ink.box, black("fill"));
        release(shade);
      },
      clipPath: (path, _evenOdd, ctm) => {
        const parts = outlines(path, ctm, true);
        this.#push(boundsOf(parts), parts.length === 1 && isRectangle(parts[0]));
      },
      clipStrokePath: () => this.#push(EVERYWHERE, false),
      clipImageMask: (image, ctm) => {
        this.#push(transform(UNIT_SQUARE, ctm), false);
        release(image);
      },
      popClip: () => this.#pop(),
      beginMask: () => {
        this.#indirectDepth++;
        this.#push(EVERYWHERE, false);
      },
      endMask: () => void this.#indirectDepth--,
      beginGroup: (...[, , , , blend, alpha]) => this.#push(EVERYWHERE, blend === "Normal" && alpha > OPAQUE),
      endGroup: () => this.#pop(),
      beginTile: (area, ...[, , , ctm]) => {
        this.#shape("fill", transform(boxOf(area), ctm), black("fill"));
        this.#indirectDepth++;
        return 0;
      },
      endTile: () => void this.#indirectDepth--,
    };
  }

  #push(box: Box, plain: boolean): void {
    const outer = this.#layers.at(-1)!;
    this.#layers.push({ clip: intersection(outer.clip, box), plain: plain && outer.plain });
  }

  #pop(): void {
    if (this.#layers.length > 1) this.#layers.pop();
  }

  #paint(mode: Paint["mode"], colour?: Colour): Paint {
    const { clip, plain } = this.#layers.at(-1)!;
    const [color, exact] = colour ? rgbOf(colour) : [0, false];
    return {
      order: this.#order++,
      color,
      plain: plain && exact && !this.#indirectDepth,
      clip,
      mode,
      markup: this.inMarkup,
    };
  }

  #text(text: Text, ctm: Matrix, paint: Paint): void {
    for (const span of spansOf(text)) this.#span(span, ctm, paint);
    text.destroy();
  }

  #span({ font, matrix, vertical, forEachGlyph }: TextSpan, [a, b, c, d, e, f]: Matrix, paint: Paint): void {
    const { glyphs } = this.ink;
    const face = this.#faceOf(font);
    const rightX = matrix[0] * a + matrix[1] * c, rightY = matrix[0] * b + matrix[1] * d;
    const upX = matrix[2] * a + matrix[3] * c, upY = matrix[2] * b + matrix[3] * d;
    const scale = Math.hypot(rightX, rightY) || 1e-6;
    const size = Math.abs(rightX * upY - rightY * upX) / scale;
    const dx = (vertical ? -rightY : rightX) / scale, dy = (vertical ? rightX : rightY) / scale;
    forEachGlyph((textX, textY, id, unicode) => {
      const serial = this.#serial++;
      const text = unicode > 0 && unicode <= 0x10ffff ? String.fromCodePoint(unicode) : "";
      // The later letters of a ligature come with no glyph.
      if (id < 0) {
        if (glyphs.length > 0) glyphs.at(-1)!.text += text;
        return;
      }
      const x = textX * a + textY * c + e, y = textX * b + textY * d + f;
      if (!Number.isFinite(x + y + size)) return;
      const advance = vertical ? size : face.advance(id) * scale;
      glyphs.push({ text, serial, x, y, dx, dy, advance, size, face, paint, struck: false });
    });
  }

  #faceOf(address: number): Typeface {
    // The binding takes an address in place of a name, though its types do not say so.
    return this.#faces.getOrInsertComputed(address, () => new Typeface(new this.mupdf.Font(address as never)));
  }

  #fill(parts: Outline[], paint: Paint): void {
    // Several parts may be a frame or a letter, with holes in it.
    const whole = parts.length === 1 ? paint : { ...paint, plain: false };
    for (const part of parts) {
      const { box } = part;
      const [thin, long] = [Math.min(width(box), height(box)), Math.max(width(box), height(box))];
      if (thin <= THICKEST_RULE && (isRectangle(part) || long > LONG_RULE)) this.#line(box, paint);
      else if (isRectangle(part)) this.#shape("fill", box, whole);
      else this.#shape("drawing", box, { ...paint, plain: false });
    }
  }

  #stroke(parts: Outline[], paint: Paint, thickness: number): void {
    for (const { box, sides, bends } of parts) {
      if (thickness > 2 * THICKEST_RULE) {
        this.#shape("drawing", grow(box, thickness / 2), { ...paint, plain: false, mode: "fill" });
      } else if (bends > 0) this.#shape("drawing", box, paint, bends);
      if (bends <= sides.length) { for (const side of sides) this.#line(side, paint); }
    }
  }

  #image(image: Image, ctm: Matrix): void {
    const box = transform(UNIT_SQUARE, ctm);
    const paint = this.#paint("fill");
    if (Math.min(width(box), height(box)) <= THICKEST_RULE) this.#line(box, paint);
    else this.#shape("picture", box, paint);
    release(image);
  }

  #line(box: Box, paint: Paint): void {
    const seen = intersection(box, paint.clip);
    if (this.#indirectDepth || !touches(seen, this.ink.box)) return;
    this.ink.strokes.push({ box: intersection(seen, this.ink.box), paint });
  }

  #shape(kind: Shape["kind"], box: Box, paint: Paint, bends?: number): void {
    const seen = intersection(intersection(box, paint.clip), this.ink.box);
    if (!this.#indirectDepth && width(seen) > 0 && height(seen) > 0) {
      this.ink.shapes.push({ kind, box: seen, paint, bends });
    }
  }
}

function outlines(path: Path, ctm: Matrix, filled: boolean): Outline[] {
  return borrow(path, () => outlinesOf(path, ctm, filled));
}

function boundsOf(parts: Outline[]): Box {
  // A curve can bulge past its ends, so a clip with curves is left to the renderer.
  return parts.some(({ bends }) => bends > 0) ? EVERYWHERE : boxAround(parts);
}

/** A colour as 0xRRGGBB, and whether that is sure to be close to what is shown. */
function rgbOf([space, values, alpha]: Colour): [number, boolean] {
  const type = borrow(space, () => space.getType());
  const channels = approximateRgb(type, values);
  const color = channels.reduce((all, value) => all << 8 | Math.round(Math.min(Math.max(value, 0), 1) * 255), 0);
  return [color, alpha > OPAQUE && ["RGB", "Gray", "CMYK"].includes(type)];
}

function approximateRgb(type: string, values: number[]): number[] {
  const [first = 0, second = 0, third = 0, black = 0] = values;
  if (type === "RGB") return values;
  if (type === "Gray") return [first, first, first];
  if (type === "CMYK") return [first, second, third].map((ink) => 1 - ink - black);
  // A spot colour gives the amount of its ink.
  return [1 - first, 1 - first, 1 - first];
}
