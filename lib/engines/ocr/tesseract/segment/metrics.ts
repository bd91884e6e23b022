import { type Boxed, centreX, overlapX, width } from "#base/box.ts";
import { clamp, median, quantile, weightedMedian } from "#base/statistics.ts";
import type { Component } from "../prepare/ink.ts";
import type { Phrase } from "./phrases.ts";

/** A component without its pixels, which would be most of the cost of handing a row to another thread. */
export type Shape = Omit<Component, "runs">;

/** A phrase, with the line that it stands on and the size of its type. */
export interface Measured extends Boxed {
  letters: Shape[];
  marks: Shape[];
  /** The baseline's y at the phrase's left edge. */
  base: number;
  slope: number;
  /** The height of a capital above the baseline. */
  ascent: number;
}

const SURE_LETTERS = 5;

/** The y of a phrase's baseline at some x. */
export function baselineAt({ base, slope, box }: Measured, x: number): number {
  return base + slope * (x - box.left);
}

/** Measures a row's phrases. A short one may lack tall letters or have only low ones, so it leans on its neighbours. */
export function measureRow(phrases: Phrase[]): Measured[] {
  const all = phrases.map(measure);
  const ascent = weightedMedian(all, ({ ascent }) => ascent, ({ box }) => width(box));
  const sure = all.filter((phrase) => phrase.letters.length >= SURE_LETTERS);
  return all.map((phrase) => {
    const guide = sure.toSorted((a, b) => distance(a, phrase) - distance(b, phrase))[0];
    const guided = guide && baselineAt(guide, clamp(phrase.box.left, guide.box.left, guide.box.right));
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

function distance(a: Measured, b: Measured): number {
  return a === b ? -Infinity : -overlapX(a.box, b.box);
}

function measure(phrase: Phrase): Measured {
  const feet = phrase.letters.map((letter) => ({
    x: centreX(letter) - phrase.box.left,
    top: letter.top,
    y: letter.bottom,
  }));
  const half = Math.floor(feet.length / 2);
  const slopes = feet.slice(0, half).map((foot, index) =>
    (feet[index + half].y - foot.y) / (feet[index + half].x - foot.x || 1)
  );
  const slope = feet.length < 8 ? 0 : clamp(median(slopes), -0.08, 0.08);
  const base = quantile(feet.map(({ x, y }) => y - slope * x), 0.45);
  const top = quantile(feet.map(({ x, top }) => top - slope * x), 0.05);
  const [letters, marks] = [phrase.letters.map(shapeOf), phrase.marks.map(shapeOf)];
  return { box: phrase.box, letters, marks, base, slope, ascent: base - top };
}

function shapeOf({ left, top, right, bottom, area, strength }: Component): Shape {
  return { left, top, right, bottom, area, strength };
}
