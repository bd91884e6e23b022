// Draws tables as accounts set them: labels on the left, and amounts flush right in their columns.
import { text } from "../fixtures.ts";
import { widthOf } from "./typed.ts";

export const SIZE = 9;
export const PITCH = 13;

export const at = (words: string, x: number, y: number, style = {}) => text(words, x, y, { size: SIZE, ...style });
export const flushRight = (words: string, x: number, y: number, style = {}) =>
  at(words, x - widthOf(words, SIZE), y, style);
export const centred = (words: string, x: number, y: number, style = {}) =>
  at(words, x - widthOf(words, SIZE) / 2, y, style);

/**
 * Draws rows from the baseline `y` down, with amounts that end at `ends`. Spaces before a label indent it. A `$` goes to
 * the left of its column, and a `%` or a `)` hangs to its right.
 */
export function rows(all: string[][], y: number, ends: number[]) {
  return all.map(([label = "", ...amounts], index) => {
    const baseline = y + index * PITCH;
    const cells = amounts.map((amount, column) => {
      const [, sign, digits, close, percent] = /^(\$ )?(.*?)(\))?( %)?$/.exec(amount);
      const end = ends[column];
      return (sign ? at("$", end - 62, baseline) : "") + flushRight(digits, end, baseline) +
        (close ? at(")", end, baseline) : "") + (percent ? at("%", end + 7, baseline) : "");
    });
    return at(label.trim(), 60 + 5 * label.search(/\S|$/), baseline) + cells.join("");
  }).join("");
}

/** The pipe table that has these rows, the first as its header. Blank rows are left out. */
export function pipes([header, ...body]: string[][]) {
  const line = (row) => `| ${header.map((_, column) => row[column]?.trim() ?? "").join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...body.filter(({ length }) => length).map(line)].join(
    "\n",
  );
}
