import { type Box, height, width } from "#base/box.ts";
import { quantile } from "#base/statistics.ts";
import type { Blot } from "../prepare/ink.ts";
import type { Phrase } from "./phrases.ts";

/** The share of its surroundings that stray ink must cover for a ragged phrase to be part of a picture. */
const CLUTTERED = 0.05;

/** Leaves out the chance rows of specks in a photograph or a drawing, judging by shape alone. */
export function withoutPictures(phrases: Phrase[], blots: Blot[], usual: number): Phrase[] {
  const side = Math.ceil(usual);
  const written = new Set(phrases.filter(isRegular).flatMap(({ letters, marks }) => [...letters, ...marks]));
  const lone = new Set(phrases.filter(isTidy).flatMap(({ letters }) => letters));
  const stray = new Map<number, number>();
  const cellAt = (column: number, row: number): number => row * 2 ** 20 + column;
  for (const blot of blots) {
    const isDash = height(blot) < usual / 3 && width(blot) > 2 * height(blot);
    if (written.has(blot) || lone.has(blot) || isDash) continue;
    for (const { y, start, end } of blot.runs) {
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
    const own = letters.reduce((total, blot) => total + (lone.has(blot) ? 0 : blot.area), 0);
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
    Math.min(Math.abs(a.bottom - b.bottom), Math.abs(a.top - b.top)) <= Math.max(0.1 * size, 1);
  const level = letters.slice(1).filter((letter, index) => isLevel(letter, letters[index])).length;
  return level >= 0.6 * (letters.length - 1) && marks.length <= 3 * letters.length;
}
