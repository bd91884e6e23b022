import { type Box, height, width } from "#base/box.ts";
import { quantile } from "#base/statistics.ts";
import type { Component } from "../prepare/ink.ts";
import type { Phrase } from "./phrases.ts";

/** The share of its surroundings that stray ink must cover for a ragged phrase to be part of a picture. */
const CLUTTERED = 0.05;
/** In a tidy phrase, this share of the letters is level with the one before, to within this part of their height. */
const [LEAST_LEVEL, LEVEL_TOLERANCE] = [0.6, 0.1];
const MOST_MARKS_PER_LETTER = 3;

/** Leaves out the chance rows of specks in a photograph or a drawing, judging by shape alone. */
export function withoutPictures(phrases: Phrase[], components: Component[], usual: number): Phrase[] {
  const side = Math.ceil(usual);
  const written = new Set(phrases.filter(isRegular).flatMap(({ letters, marks }) => [...letters, ...marks]));
  const lone = new Set(phrases.filter(isTidy).flatMap(({ letters }) => letters));
  const stray = new Map<number, number>();
  const cellAt = (column: number, row: number): number => row * 2 ** 20 + column;
  for (const component of components) {
    const isDash = height(component) < usual / 3 && width(component) > 2 * height(component);
    if (written.has(component) || lone.has(component) || isDash) continue;
    for (const { y, start, end } of component.runs) {
      for (let column = Math.floor(start / side); column * side < end; column++) {
        const cell = cellAt(column, Math.floor(y / side));
        stray.set(cell, (stray.get(cell) ?? 0) + Math.min(end, (column + 1) * side) - Math.max(start, column * side));
      }
    }
  }
  const clutterAround = ({ box, letters }: Phrase): number => {
    let [sum, cells] = [0, 0];
    for (let row = Math.floor(box.top / side) - 2; row <= box.bottom / side + 2; row++) {
      for (let column = Math.floor(box.left / side) - 2; column <= box.right / side + 2; column++, cells++) {
        sum += stray.get(cellAt(column, row)) ?? 0;
      }
    }
    const own = letters.reduce((total, component) => total + (lone.has(component) ? 0 : component.area), 0);
    return (sum - own) / (cells * side * side);
  };
  return phrases.filter((phrase) => isRegular(phrase) || clutterAround(phrase) < CLUTTERED);
}

/** Whether there are enough letters standing on one line to rule out chance. */
function isRegular(phrase: Phrase): boolean {
  const { letters } = phrase;
  return letters.length >= 3 && width(phrase.box) > 2 * height(phrase.box) && isTidy(phrase);
}

/** Whether most letters are level with their neighbours. */
export function isTidy({ letters, marks }: Phrase): boolean {
  const size = quantile(letters.map(height), 0.75);
  const isLevel = (a: Box, b: Box): boolean =>
    Math.min(Math.abs(a.bottom - b.bottom), Math.abs(a.top - b.top)) <= Math.max(LEVEL_TOLERANCE * size, 1);
  const level = letters.slice(1).filter((letter, index) => isLevel(letter, letters[index])).length;
  return level >= LEAST_LEVEL * (letters.length - 1) && marks.length <= MOST_MARKS_PER_LETTER * letters.length;
}
