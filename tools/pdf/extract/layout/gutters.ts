import type { Box } from "../blocks.ts";
import { boxAround, BoxIndex, overlapY, width } from "../geometry.ts";
import { share } from "../lists.ts";
import type { Rule } from "../marks.ts";
import { countWords } from "../patterns.ts";
import type { Phrase } from "./phrases.ts";

/** Whether a line is long enough to be running text. */
export function isProse({ text, box, size }: Phrase): boolean {
  return width(box) > 11 * size && countWords(text) >= 4;
}

/** The strips of white between columns of running text, each as a line down its middle. */
export function guttersOf(lines: Phrase[]): Rule[] {
  const index = new BoxIndex(lines);
  const stacks = stacksOf(lines.filter(isProse));
  const gutters: Rule[] = [];
  for (const { box, size } of stacks) {
    const x = box[0] - 0.45 * size;
    if (gutters.some((known) => Math.abs(known.box[0] - x) < size && overlapY(known.box, box) > 0)) continue;
    const blocking = index.meeting([x, -Infinity, x, Infinity]).map((line) => line.box);
    if (blocking.some((other) => overlapY(other, box) > 0)) continue;
    const top = blocking.reduce((most, other) => other[3] <= box[1] ? Math.max(most, other[3]) : most, -1e5);
    const bottom = blocking.reduce((least, other) => other[1] >= box[3] ? Math.min(least, other[1]) : least, 1e5);
    const strip: Box = [x, top, x, bottom];
    const faces = ({ box: other }: { box: Box }): boolean =>
      other[2] < x && x - other[2] < 6 * size && overlapY(other, strip) > 0 && width(other) > 0.45 * width(box);
    if (stacks.some(faces)) gutters.push({ box: strip });
  }
  return gutters;
}

/** Three or more lines of running text, one under another from the same left edge. */
function stacksOf(prose: Phrase[]): { box: Box; size: number }[] {
  const index = new BoxIndex(prose);
  const used = new Set<Phrase>();
  return prose.toSorted((a, b) => a.baseline - b.baseline).flatMap((first) => {
    const stack: Phrase[] = [];
    for (let line: Phrase | undefined = first; line && !used.has(line);) {
      stack.push(line);
      used.add(line);
      const { box, size, baseline }: Phrase = line;
      line = index.meeting([box[0], box[3], box[0] + 2 * size, box[3] + size])
        .find((next) => next.baseline > baseline + size / 2 && Math.abs(next.box[0] - box[0]) < 2 * size);
    }
    // The entries of a table's column each start afresh, where the lines of a paragraph run on.
    const runsOn = share(stack, ({ text }) => !/^[\p{Lu}\d]/u.test(text)) > 0.3;
    return stack.length >= 3 && runsOn ? [{ box: boxAround(stack), size: first.size }] : [];
  });
}
