import { type Box, boxAround, centreX, overlapX, width } from "#base/box.ts";
import { chunkBy, commonest, maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Marks, Rule, Style } from "../text/marks.ts";
import { BULLET, CAPTION, ENUMERATOR, LEADER, NOTE } from "../text/patterns.ts";
import type { Phrase } from "../text/phrases.ts";

/** Lines that belong together, in the style that most of them have. */
export interface Passage extends Style {
  lines: Phrase[];
  text: string;
  box: Box;
}

const LARGE_TYPE = 18;
const LABELLED = /^\p{Lu}[\p{L}.]*( \p{L}+){0,2}: \S/u;

/** Stacks lines into columns, and cuts those where a paragraph, item or heading ends. */
export function passagesOf(lines: Phrase[], { across, scanned }: Marks): Passage[] {
  const stacks = stacksOf(lines, new SpatialIndex(across), scanned ? 0.22 : 0.07);
  const pitches = stacks.flatMap((stack) =>
    stack.slice(1).map((line, index) => ({ line, pitch: pitchOf(stack[index], line) }))
  );
  const runningOn = pitches.filter(({ line }) => /^\p{Ll}/u.test(line.text));
  const usualPitch = runningOn.length >= 2 ? median(runningOn.map(({ pitch }) => pitch)) : 1.3;
  return stacks.flatMap((stack) => {
    const next = new Map(stack.map((line, index) => [line, stack[index + 1]]));
    const carriesOn = (line: Phrase, passage: Phrase[]): boolean => {
      const around = [...passage.slice(-4), line, next.get(line) ?? line];
      const seam = { passage, last: passage.at(-1)!, line, after: next.get(line), column: boxAround(around) };
      return !isSpacedApart(seam, usualPitch) && !changesStyle(seam, scanned) && !startsAfresh(seam);
    };
    return chunkBy(stack, carriesOn).map(passageOf);
  });
}

/** Lines as one passage. */
function passageOf(lines: Phrase[]): Passage {
  return {
    lines,
    text: lines.map(({ text }) => text).join(" "),
    box: boxAround(lines),
    font: commonest(lines, ({ font }) => font),
    size: commonest(lines, ({ size }) => size),
    color: commonest(lines, ({ color }) => color),
    bold: lines.every(({ bold }) => bold),
    italic: lines.every(({ italic }) => italic),
    mono: lines.every(({ mono }) => mono),
  };
}

/** The place between a passage so far and the next line. */
interface Seam {
  passage: Phrase[];
  last: Phrase;
  line: Phrase;
  after?: Phrase;
  column: Box;
}

const pitchOf = (upper: Phrase, lower: Phrase): number =>
  (lower.baseline - upper.baseline) / Math.max(upper.size, lower.size);

/** Lines of one size, each the only one under the last. */
function stacksOf(lines: Phrase[], rules: SpatialIndex<Rule>, tolerance: number): Phrase[][] {
  const index = new SpatialIndex(lines.filter(({ words }) => !words[0].turned));
  const nearest = (line: Phrase, way: 1 | -1): Phrase | undefined => {
    const { box, baseline, size } = line;
    const reach = baseline + way * 2.4 * size;
    const near = index.meeting({
      left: box.left,
      top: Math.min(baseline, reach),
      right: box.right,
      bottom: Math.max(baseline, reach),
    })
      .filter((other) => way * (other.baseline - baseline) > 0.5 * size && overlapX(other.box, box) > 0);
    const first = maxBy(near, (other) => -way * other.baseline);
    const level = near.filter((other) => Math.abs(other.baseline - first!.baseline) < 0.3 * size);
    return level.length === 1
      ? first
      : level.find((other) => other.size === size && level.every((rival) => rival === other || rival.size !== size));
  };
  const isRuledOff = (upper: Phrase, lower: Phrase): boolean =>
    rules.meeting({
      left: lower.box.left,
      top: upper.box.bottom + 0.1 * upper.size,
      right: lower.box.right,
      bottom: lower.box.top,
    })
      .some(({ box }) =>
        width(box) > width(upper.box) + upper.size && overlapX(box, lower.box) > 0.9 * width(lower.box)
      );
  const used = new Set<Phrase>();
  return lines.toSorted((a, b) => a.baseline - b.baseline).flatMap((first) => {
    if (used.has(first)) return [];
    const stack = [first];
    for (let last = first; !last.words[0].turned;) {
      const next = nearest(last, 1);
      if (!next || used.has(next) || nearest(next, -1) !== last || isRuledOff(last, next)) break;
      if (Math.abs(next.size - last.size) > tolerance * last.size && !sharesSize(last, next)) break;
      stack.push(last = next);
      used.add(next);
    }
    return [stack];
  });
}

/** Small capitals and formulas give a line another size than the rest of its paragraph, but some words keep it. */
function sharesSize(upper: Phrase, lower: Phrase): boolean {
  const has = (line: Phrase, size: number): boolean =>
    fraction(line.words, (word) => word.size === size && word.text.length > 1) > 0.25;
  return has(upper, lower.size) || has(lower, upper.size);
}

function isSpacedApart({ passage, last, line, after }: Seam, usualPitch: number): boolean {
  const pitch = pitchOf(last, line);
  const before = passage.length > 1 ? pitchOf(passage.at(-2)!, last) : undefined;
  if (before !== undefined) return pitch > before * 1.12 + 0.1;
  if (after && pitch > pitchOf(line, after) * 1.15 + 0.1) return true;
  const runsOn = /^\p{Ll}/u.test(line.text) && !/[.:!?]$/.test(last.text);
  return !runsOn && pitch > Math.max(usualPitch * 1.15, 1.55);
}

function changesStyle({ passage, last, line, column }: Seam, scanned: boolean): boolean {
  // Weight is measured against a page's running text, and is unsure in type that is far larger.
  if (scanned && Math.min(last.size, line.size) > LARGE_TYPE) return false;
  const [end, start] = [last.words.at(-1)!, line.words[0]];
  if (last.mono !== line.mono && end.mono !== start.mono && passage.every(({ mono }) => mono === last.mono)) {
    return !/^\p{Ll}/u.test(line.text) || line.mono && /[:.]$/.test(last.text);
  }
  const differs = (a: Style, b: Style): boolean => a.bold !== b.bold || a.color !== b.color || a.font !== b.font;
  if (!differs(last, line) || !differs(end, start)) return false;
  const isFull = last.box.right > column.right - 2 * last.size;
  if (/^\p{Ll}/u.test(line.text) && (isFull || scanned)) return false;
  return passage.every((other) => !differs(other, last)) &&
    (last.bold !== line.bold || !isFull || /[.:]$/.test(last.text));
}

function startsAfresh({ passage, last, line, after, column }: Seam): boolean {
  const em = line.size;
  const first = line.words[0];
  const hasField = ({ words }: Phrase): boolean => words.some(({ field }) => field !== undefined);
  if (last.mono && line.mono) return false;
  if (
    last.alone || line.alone || hasField(last) || hasField(line) || (LEADER.test(last.text) && /\d$/.test(last.text))
  ) return true;
  if (LABELLED.test(line.text) && LABELLED.test(last.text)) return true;
  const room = column.right - last.box.right;
  const wouldFit = room > width(first.box) + 1.5 * em;
  const ended = /[.:;!?]["”’)]?\d*$/.test(last.text);
  const outdented = line.box.left < last.box.left - 0.5 * em;
  const opener = passage[0].words[0].text;
  if (BULLET.test(first.text) && line.words.length > 1) {
    return !/[–—-]/.test(first.text) || ended || wouldFit || BULLET.test(opener);
  }
  if (ENUMERATOR.test(first.text) && (ended || wouldFit || ENUMERATOR.test(opener))) return true;
  if (
    /^\d{1,3}$/.test(first.text) &&
    (first.size < 0.85 * em || (outdented && passage.length > 1) || (ended && /^\d{1,3}$/.test(opener)))
  ) return true;
  if ((CAPTION.test(line.text) && (ended || wouldFit)) || NOTE.test(line.text)) return true;
  if (/^\p{Ll}/u.test(line.text) && !ended) return false;
  const centred = Math.abs(centreX(line.box) - centreX(last.box)) < 0.6 * em &&
    Math.abs(line.box.left - last.box.left) > 0.3 * em;
  if (centred && (passage.length === 1 || Math.abs(passage.at(-2)!.box.left - last.box.left) > 0.3 * em)) return false;
  const indented = line.box.left > last.box.left + 0.7 * em;
  if (indented && (passage.length > 1 || (ended && after !== undefined && after.box.left < line.box.left - 0.7 * em))) {
    return true;
  }
  if (outdented && passage.length > 1) return true;
  return wouldFit && (ended || room > 0.3 * width(column));
}
