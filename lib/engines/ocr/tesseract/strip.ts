import { centreX, width } from "#base/box.ts";
import { quantile } from "#base/statistics.ts";
import { soften } from "#engines/image/filters.ts";
import { blank, type Pixels } from "#engines/image/pixels.ts";
import { resize } from "#engines/image/resize.ts";
import { baselineAt, type Measured } from "./segment/metrics.ts";

/** How a line is drawn for the engine. */
export interface Rendering {
  /** The height of a capital, of the strip's 36 pixels. */
  ascent: number;
  /** How much wider than they are the letters are drawn. */
  stretch: number;
  /** Below 1, this darkens faint ink; above, it thins strokes. */
  gamma: number;
  /** How many times the strip is softened, which joins the dots of a broken letter. */
  blur: number;
}

/** One line as the engine likes it: black on white, level, at its own size and with no wide gaps. */
export interface Strip {
  pixels: Pixels;
  /** The x on the sheet of an x in the strip. */
  onSheet(x: number): number;
}

/** The height that the engine's networks take. */
const HEIGHT = 36;
/** In a wider margin the engine sees quotation marks. */
const MARGIN = 3;
/** Gaps are closed to this many capitals' heights, since blank pixels cost as much time as letters. */
const MAX_GAP = 0.8;
/** Where the middle of a capital lies, as a share of the height. */
const MIDDLE = 0.45;
/** The share of a strip's pixels that become fully black, and the share of that black which becomes white. */
const BLACK = 0.03;
const WHITE = 0.05;
/** The width of a letter, in heights of a capital. */
const USUAL_WIDTH = 0.62;
const MAX_WIDENING = 1.5;

/** Draws some phrases side by side. */
export function stripOf(phrases: Measured[], ink: Pixels, rendering: Rendering): Strip {
  let end = MARGIN;
  const parts = phrases.map((phrase, index) => {
    const previous = phrases[index - 1];
    const part = cutOut(pastOverlap(phrase, previous), ink, {
      ...rendering,
      stretch: rendering.stretch * widening(phrase.letters.length < 4 ? phrases : [phrase]),
    });
    const gap = previous ? (part.left - previous.box.right) * part.scale : 0;
    const start = end + Math.round(Math.min(Math.max(gap, 0), MAX_GAP * rendering.ascent));
    end = start + part.pixels.width;
    return { ...part, start, end };
  });
  const pixels = blank({ width: end + MARGIN, height: HEIGHT }, 1);
  for (const { pixels: part, start } of parts) {
    for (let y = 0; y < HEIGHT; y++) {
      pixels.data.set(part.data.subarray(y * part.width, (y + 1) * part.width), y * pixels.width + start);
    }
  }
  const onSheet = (x: number): number => {
    const { left, start, end, scale } = parts.find(({ end }, index) =>
      x < (end + (parts[index + 1]?.start ?? Infinity)) / 2
    )!;
    return left + (Math.min(Math.max(x, start), end) - start) / scale;
  };
  return { pixels, onSheet };
}

/** A phrase less its start, if the one before covers that: the letters there would be read twice. */
function pastOverlap(phrase: Measured, previous?: Measured): Measured {
  const shared = previous ? previous.box.right - phrase.box.left : 0;
  if (shared < phrase.ascent / 4 || shared >= width(phrase.box)) return phrase;
  const left = phrase.box.left + shared;
  return { ...phrase, box: { ...phrase.box, left }, base: baselineAt(phrase, left) };
}

/** How much condensed type, such as a till's, must be widened to have the usual proportions. */
function widening(phrases: Measured[]): number {
  const widths = phrases.flatMap(({ letters, ascent }) => letters.map((letter) => width(letter) / ascent));
  return widths.length < 3 ? 1 : Math.min(Math.max(USUAL_WIDTH / quantile(widths, 0.75), 1), MAX_WIDENING);
}

function cutOut(phrase: Measured, ink: Pixels, rendering: Rendering): { pixels: Pixels; left: number; scale: number } {
  const height = Math.round(HEIGHT * phrase.ascent / rendering.ascent);
  const above = height * (HEIGHT * MIDDLE + rendering.ascent / 2) / HEIGHT;
  const fringe = Math.ceil(phrase.ascent / 12);
  const left = Math.max(phrase.box.left - fringe, 0);
  const width = Math.min(phrase.box.right + fringe, ink.width) - left;
  const [rise, drop] = reachOf(phrase);
  const cut = blank({ width, height }, 1, 0);
  for (let x = 0; x < width; x++) {
    const base = baselineAt(phrase, left + x);
    const top = Math.round(base - above);
    // Whatever lies beyond the phrase's own letters belongs to the line above or below.
    const last = Math.min(Math.round(base + drop) + fringe, top + height, ink.height);
    for (let y = Math.max(Math.round(base - rise) - fringe, top, 0); y < last; y++) {
      cut.data[(y - top) * width + x] = ink.data[y * ink.width + left + x];
    }
  }
  const size = { width: Math.max(Math.round(width * rendering.stretch * HEIGHT / height), 1), height: HEIGHT };
  const pixels = resize(cut, size);
  for (let pass = 0; pass < rendering.blur; pass++) soften(pixels);
  toBlackOnWhite(pixels, rendering.gamma);
  return { pixels, left, scale: size.width / width };
}

/** How far a phrase's ink goes above its baseline, and below. */
function reachOf(phrase: Measured): [number, number] {
  let [rise, drop] = [0, 0];
  for (const component of [...phrase.letters, ...phrase.marks]) {
    const base = baselineAt(phrase, centreX(component));
    rise = Math.max(rise, base - component.top);
    drop = Math.max(drop, component.bottom - base);
  }
  return [rise, drop];
}

/** Turns ink into black on white, with its darkest strokes fully black. */
function toBlackOnWhite({ data }: Pixels, gamma: number): void {
  const counts = new Uint32Array(256);
  for (const value of data) counts[value]++;
  let black = 255;
  for (let seen = counts[255]; seen < BLACK * data.length && black > 20;) seen += counts[--black];
  const white = WHITE * black;
  const shades = Uint8Array.from(
    counts,
    (_, value) => 255 - 255 * Math.min(Math.max((value - white) / (black - white), 0), 1) ** gamma,
  );
  for (let at = 0; at < data.length; at++) data[at] = shades[data[at]];
}
