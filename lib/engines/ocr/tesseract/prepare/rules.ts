import { median, quantile } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { type Component, grainOf, type Letter } from "./ink.ts";

/** A way through a picture's bytes: `along` is the step to the next pixel of a line, and `across` to the next line. */
interface Direction {
  along: number;
  across: number;
  length: number;
  lines: number;
}

/**
 * Erases underlines, frames and table rules from both pictures, and leaves the letters that touch or cross them.
 * Returns a test for the crumbs that a ragged rule leaves behind.
 */
export function eraseRules(
  { strokes, ink }: { strokes: Pixels; ink: Pixels },
  letter: Letter,
): (component: Component) => boolean {
  const { width, height, data } = ink;
  const thickest = Math.max(3, Math.round(letter.height / 3));
  const faintest = Math.max(0.2 * letter.strength, 20, 2 * grainOf(ink));
  const ruled = new Uint8Array(data.length);
  const erased: [at: number, across: number][] = [];

  const thicknessAt = (at: number, across: number): number => {
    let count = 1;
    for (const step of [across, -across]) {
      for (let next = at + step; count <= thickest + 1 && strokes.data[next]; next += step) {
        count++;
      }
    }
    return count;
  };
  const erase = (start: number, count: number, { along, across }: Direction): void => {
    const places = Array.from({ length: count }, (_, index) => start + index * along);
    const thicknesses = places.map((at) => thicknessAt(at, across));
    const usual = quantile(thicknesses, 0.4);
    // The feet of blurred letters join up too, but fade between one letter and the next.
    const shades = places.map((at) => Math.max(data[at], data[at - across] ?? 0, data[at + across] ?? 0));
    if (usual > thickest || (count < 12 * letter.height && quantile(shades, 0.15) < 0.6 * median(shades))) return;
    places.forEach((at, index) => {
      ruled[at] = 1;
      if (thicknesses[index] <= usual + 1) erased.push([at, across]);
    });
  };

  const level = { along: 1, across: width, length: width, lines: height };
  eachRun(ink, level, { faintest, shortest: 4 * letter.height }, (start, count) => erase(start, count, level));
  const upright = { along: width, across: 1, length: height, lines: width };
  eachRun(ink, upright, { faintest, shortest: 1.8 * letter.height }, (start, count) => {
    // A short one could be the stem of a large letter, unless it meets a level rule.
    const isJoined = [0, 1, 2, count - 3, count - 2, count - 1].some((index) => ruled[start + index * width]);
    if (isJoined || count >= 6 * letter.height) erase(start, count, upright);
  });

  for (const [at] of erased) strokes.data[at] = 0;
  // A rule's soft edge is too faint to be a stroke, but the engine would see it.
  for (const [at, across] of erased) {
    data[at] = 0;
    for (const near of [at - across, at + across]) if (strokes.data[near] === 0) data[near] = 0;
  }
  return ({ runs, area }) => {
    let count = 0;
    for (const { y, start, end } of runs) for (let x = start; x < end; x++) count += ruled[y * width + x];
    return count > area / 2;
  };
}

/** Calls `found` for each long unbroken run of ink. */
function eachRun(
  { data }: Pixels,
  { along, across, length, lines }: Direction,
  { faintest, shortest }: { faintest: number; shortest: number },
  found: (start: number, count: number) => void,
): void {
  const stride = Math.max(Math.floor(shortest), 1);
  for (let line = 0; line < lines; line++) {
    const first = line * across;
    // No run that is long enough fits between two of these probes.
    for (let probe = 0; probe < length; probe += stride) {
      if (data[first + probe * along] < faintest) continue;
      let start = probe;
      while (start > 0 && data[first + (start - 1) * along] >= faintest) start--;
      while (probe < length && data[first + probe * along] >= faintest) probe++;
      if (probe - start >= shortest) found(first + start * along, probe - start);
    }
  }
}
