// Removes the dots that lead the eye from a label to its value.
import { chunkBy } from "#base/lists.ts";
import type { Word } from "../text/marks.ts";

/** In ems: forms space their dots this far apart. Closer dots make one phrase, and further ones are empty cells. */
const SPACED_PITCH = { least: 0.85, most: 2.2 };
/** This many evenly spaced dots in a line show that a page uses such leaders. */
const SPACED_RUN = 5;
/** In points: how far a dot may be from its place in a leader. */
const PITCH_TOLERANCE = 0.5;
/** In ems: the width of a dot, and of a wide letter. */
const DOT_WIDTH = 0.27;
const LETTER_WIDTH = 0.6;

/**
 * A page's words without the widely spaced leaders of a form, each dot of which would be a phrase by itself. A long
 * label leaves room for only a dot or two, which stand under the dots of other lines.
 */
export function withoutSpacedLeaders(words: Word[]): Word[] {
  const dots = words.filter(({ text, glued }) => !glued && /^[.·]$/.test(text));
  if (dots.length < SPACED_RUN) return words;
  const leaders = [...Map.groupBy(dots, ({ baseline }) => Math.round(baseline)).values()]
    .flatMap((line) => chunkBy(line.sort((a, b) => a.box.left - b.box.left), keepsPitch))
    .filter(({ length }) => length >= SPACED_RUN).flat();
  if (leaders.length === 0) return words;
  const places = new Set(leaders.map(({ box }) => Math.round(box.left)));
  const dropped = new Set(dots.filter(({ box }) => [-1, 0, 1].some((off) => places.has(Math.round(box.left) + off))));
  return words.filter((word) => !dropped.has(word));
}

function keepsPitch(dot: Word, run: Word[]): boolean {
  const pitch = dot.box.left - run.at(-1)!.box.left;
  return pitch > SPACED_PITCH.least * dot.size && pitch < SPACED_PITCH.most * dot.size &&
    (run.length < 2 || Math.abs(pitch - (run[1].box.left - run[0].box.left)) < PITCH_TOLERANCE);
}

/** A phrase's words without the close dots among them, which may be part of a word. */
export function withoutLeaders(words: Word[]): Word[] {
  return words.flatMap((word) => {
    const pitch = DOT_WIDTH * word.size;
    const [, before, dots, after] = /^(.*?)([.·…_]{3,}|…+|^[.·]$|$)(.*)$/s.exec(word.text)!;
    if (!dots) return [word];
    const { left, right } = word.box;
    const each = (right - left - dots.length * pitch) / (before.length + after.length || 1);
    const room = Math.min(Math.max(each, pitch), LETTER_WIDTH * word.size);
    return [
      { ...word, text: before, box: { ...word.box, right: left + before.length * room } },
      { ...word, text: after, glued: false, box: { ...word.box, left: right - after.length * room } },
    ].filter(({ text }) => text);
  });
}
