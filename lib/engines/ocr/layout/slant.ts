import { type Box, centreX, centreY, height, width } from "#base/box.ts";
import { blank, type Pixels, type Point, type Size } from "#engines/image/pixels.ts";

const MAX_SAMPLES = 4_000;

/**
 * The degrees, from -45 up to 135, by which the lines slope down to the right. Letters are nearer to those of their own
 * line than to any other, which gives the rough direction; the angle at which they fall into the sharpest rows refines it.
 */
export function slantOf(letters: Box[], size: number): number {
  const centres = letters.map((letter) => ({ x: centreX(letter), y: centreY(letter) }));
  const samples = centres.filter((_, index) => index % Math.ceil(centres.length / MAX_SAMPLES) === 0);
  if (samples.length < 4) return 0;
  const rough = roughDirection(letters, size);
  // Few letters line up by chance at some angle, so a slant has to be clearly better than none.
  const square = Math.round(rough / 90) * 90;
  const sharpest = (around: number, reach: number, step: number): number => {
    let best = { angle: square, score: 1.03 * sharpness(samples, square, size) };
    for (let angle = around - reach; angle <= around + reach; angle += step) {
      const score = sharpness(samples, angle, size);
      if (score > best.score) best = { angle, score };
    }
    return best.angle;
  };
  return samples.length < 12 ? square : sharpest(sharpest(rough, 12, 0.5), 0.5, 0.05);
}

function roughDirection(letters: Box[], size: number): number {
  const sorted = letters.toSorted((a, b) => centreX(a) - centreX(b));
  // Angles are doubled, so that opposite directions add up.
  let [cosines, sines] = [0, 0];
  for (let index = 0; index < sorted.length; index += Math.ceil(sorted.length / MAX_SAMPLES)) {
    const letter = sorted[index];
    let nearest = { distance: 3 * size, angle: NaN };
    for (const step of [-1, 1]) {
      for (let at = index + step; at >= 0 && at < sorted.length; at += step) {
        const other = sorted[at];
        const across = centreX(other) - centreX(letter);
        if (Math.abs(across) > nearest.distance) break;
        const down = centreY(other) - centreY(letter);
        const distance = Math.sqrt(across * across + down * down);
        if (distance < nearest.distance) nearest = { distance, angle: Math.atan2(down, across) };
      }
    }
    // Letters that have run together are a word, which lies along its line.
    const length = Math.log2(width(letter) / height(letter));
    if (Math.abs(length) > 1.3 && Math.max(width(letter), height(letter)) > 2 * size) cosines += 2 * Math.sign(length);
    else if (!Number.isNaN(nearest.angle)) {
      cosines += Math.cos(2 * nearest.angle);
      sines += Math.sin(2 * nearest.angle);
    }
  }
  const degrees = Math.round(Math.atan2(sines, cosines) * 90 / Math.PI);
  return degrees < -45 ? degrees + 180 : degrees;
}

function sharpness(points: Point[], degrees: number, size: number): number {
  const [sin, cos] = [Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)];
  const places = points.map(({ x, y }) => (y * cos - x * sin) * 4 / size);
  const first = Math.min(...places);
  const rows = new Float32Array(Math.ceil(Math.max(...places) - first) + 3);
  for (const place of places) {
    const [row, part] = [Math.floor(place - first), (place - first) % 1];
    rows[row] += 1 - part;
    rows[row + 1] += 1;
    rows[row + 2] += part;
  }
  return rows.reduce((sum, count) => sum + count * count, 0);
}

/** The size of a picture once it is turned by some degrees, with nothing cut off. */
export function turnedSize({ width, height }: Size, degrees: number): Size {
  const [sin, cos] = [Math.sin, Math.cos].map((of) => Math.abs(of(degrees * Math.PI / 180)));
  return { width: Math.round(width * cos + height * sin), height: Math.round(width * sin + height * cos) };
}

/** Where a point of the levelled picture lies in the original, whose lines slope by `degrees`. */
export function unlevelled({ x, y }: Point, original: Size, degrees: number): Point {
  const [sin, cos] = [Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)];
  const level = turnedSize(original, degrees);
  const [across, down] = [x - level.width / 2, y - level.height / 2];
  return { x: original.width / 2 + across * cos - down * sin, y: original.height / 2 + across * sin + down * cos };
}

/** The ink turned back by the degrees that its lines slope. */
export function levelled(ink: Pixels, degrees: number): Pixels {
  if (degrees === 0) return ink;
  const { width, height, data } = ink;
  const [sin, cos] = [Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)];
  const level = blank(turnedSize(ink, degrees), 1, 0);
  const out = level.data;
  for (let row = 0, to = 0; row < level.height; row++) {
    const first = unlevelled({ x: 0.5, y: row + 0.5 }, ink, degrees);
    for (
      let column = 0, x = first.x - 0.5, y = first.y - 0.5;
      column < level.width;
      column++, to++, x += cos, y += sin
    ) {
      if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
      const left = x | 0, top = y | 0, at = top * width + left;
      const upper = data[at] + (data[at + 1] - data[at]) * (x - left);
      const lower = data[at + width] + (data[at + width + 1] - data[at + width]) * (x - left);
      out[to] = upper + (lower - upper) * (y - top) + 0.5;
    }
  }
  return level;
}
