import { quantile, weightedMedian } from "../statistics.ts";
import type { Phrase } from "./phrases.ts";
import type { Row } from "./rows.ts";

/** A phrase, with the line that it stands on and the size of its type. */
export interface Measured extends Phrase {
  /** The baseline's y at the phrase's left edge. */
  base: number;
  slope: number;
  /** The height of a capital above the baseline. */
  ascent: number;
}

const SURE_LETTERS = 5;

/** The y of a phrase's baseline at some x. */
export function baselineAt({ base, slope, x: left }: Measured, x: number): number {
  return base + slope * (x - left);
}

/** Measures a row's phrases. A short one may lack tall letters or have only low ones, so it leans on its neighbours. */
export function measureRow({ phrases }: Row): Measured[] {
  const all = phrases.map(measure);
  const ascent = weightedMedian(all, ({ ascent }) => ascent, ({ width }) => width);
  const sure = all.filter((phrase) => phrase.letters.length >= SURE_LETTERS);
  return all.map((phrase) => {
    const guide = sure.toSorted((a, b) => distance(a, phrase) - distance(b, phrase))[0];
    const guided = guide && baselineAt(guide, Math.min(Math.max(phrase.x, guide.x), guide.x + guide.width));
    const hangs = guide && guide !== phrase && distance(guide, phrase) < 3 * ascent &&
      Math.abs(guided - phrase.base) < 0.4 * ascent;
    const base = hangs ? guided : phrase.base;
    const own = phrase.ascent + base - phrase.base;
    return {
      ...phrase,
      base,
      ascent: own > 0.6 * ascent && own < 1.15 * ascent ? Math.max(ascent, own) : Math.max(own, 3),
    };
  });
}

function distance(a: Phrase, b: Phrase): number {
  return a === b ? -Infinity : Math.max(a.x - b.x - b.width, b.x - a.x - a.width);
}

function measure(phrase: Phrase): Measured {
  const feet = phrase.letters.map(({ x, y, width, height }) => ({
    x: x + width / 2 - phrase.x,
    top: y,
    y: y + height,
  }));
  const half = Math.floor(feet.length / 2);
  const slopes = feet.slice(0, half).map((foot, index) =>
    (feet[index + half].y - foot.y) / (feet[index + half].x - foot.x || 1)
  );
  const slope = feet.length < 8 ? 0 : Math.min(Math.max(quantile(slopes), -0.08), 0.08);
  const base = quantile(feet.map(({ x, y }) => y - slope * x), 0.45);
  const top = quantile(feet.map(({ x, top }) => top - slope * x), 0.1);
  return { ...phrase, base, slope, ascent: base - top };
}
