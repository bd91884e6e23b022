import { type Box, boxAround, centreX, overlapX, width } from "#base/box.ts";
import { chunkBy, commonest, maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Marks, Rule, Style } from "../text/marks.ts";
import { BULLET, CAPTION, ENUMERATOR, isMarker, LEADER, NOTE, RIGHT_TO_LEFT } from "../text/patterns.ts";
import type { Phrase } from "../text/phrases.ts";

/** Lines that belong together, in the style that most of them have. */
export interface Passage extends Style {
  lines: Phrase[];
  text: string;
  box: Box;
}

/** In points. */
const LARGE_TYPE = 18;
/** The lines of a paragraph differ in size by no more than this fraction. OCR measures sizes roughly. */
const SIZE_TOLERANCE = { text: 0.07, scan: 0.22 };
/** A line also counts as having a size if more than this fraction of its words have it. */
const SHARED_SIZE = 0.25;
/** In ems, from baseline to baseline: the nearest and farthest that a next line can be, and what is usual. */
const PITCH = { least: 0.5, most: 2.4, usual: 1.3 };
/** In ems: baselines this close are those of one printed line. */
const SAME_BASELINE = 0.3;
/**
 * A line's distance from the previous one starts a paragraph if it is this many times the distance before or after it,
 * plus `slack` ems. If there is neither, it is compared with the page's usual distance, and must be at least `least`
 * ems.
 */
const WIDER_PITCH = { thanBefore: 1.12, thanAfter: 1.15, thanUsual: 1.15, slack: 0.1, least: 1.55 };
/** A rule separates two lines if it lies this many ems under the first, and spans this fraction of the second. */
const PARTING_RULE = { clearance: 0.1, span: 0.9 };
/** In ems: how far a line starts to the right or left of the one above, to be indented, outdented or just not aligned. */
const SHIFT = { indent: 0.7, outdent: 0.5, unaligned: 0.3 };
/** In ems: the middles of two centred lines are this close. */
const CENTRED = 0.6;
/** In ems: a full line ends this near the column's edge, and a word would fit with this much room to spare. */
const LINE_END = { full: 2, spare: 1.5 };
/** A line that leaves this fraction of the column empty ends its paragraph, even without a full stop. */
const SHORT_LINE = 0.3;
/** A footnote's number is smaller than this fraction of its text's size. */
const NOTE_NUMBER_SIZE = 0.85;
/** A column's edges are measured over this many lines before a break. */
const EDGE_LINES = 4;

const LABELLED = /^\p{Lu}[\p{L}.]*( \p{L}+){0,2}: \S/u;
const SENTENCE_END = /[.:;!?]["”’)]?\d*$/;
const CUT_AT_HYPHEN = /[\p{L}\d]-$/u;
const BARE_NUMBER = /^\d{1,3}$/;

const startsInLowerCase = ({ text }: Phrase): boolean => /^\p{Ll}/u.test(text);

/** Stacks lines into columns, and cuts those where a paragraph, item or heading ends. */
export function passagesOf(lines: Phrase[], { across, scanned }: Marks): Passage[] {
  const stacks = stacksOf(lines, new SpatialIndex(across), SIZE_TOLERANCE[scanned ? "scan" : "text"]);
  const pitches = stacks.flatMap((stack) =>
    stack.slice(1).map((line, index) => ({ line, pitch: pitchOf(stack[index], line) }))
  );
  const runningOn = pitches.filter(({ line }) => startsInLowerCase(line));
  const usualPitch = runningOn.length >= 2 ? median(runningOn.map(({ pitch }) => pitch)) : PITCH.usual;
  return stacks.flatMap((stack) => {
    const next = new Map(stack.map((line, index) => [line, stack[index + 1]]));
    const carriesOn = (line: Phrase, passage: Phrase[]): boolean => {
      const around = [...passage.slice(-EDGE_LINES), line, next.get(line) ?? line];
      const lineBreak = { passage, last: passage.at(-1)!, line, after: next.get(line), column: boxAround(around) };
      return !isSpacedApart(lineBreak, usualPitch) && !changesStyle(lineBreak, scanned) &&
        !startsParagraph(isLeftwards(line) ? mirrored(lineBreak) : lineBreak);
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
interface LineBreak {
  passage: Phrase[];
  last: Phrase;
  line: Phrase;
  after?: Phrase;
  column: Box;
}

function isLeftwards({ text, words }: Phrase): boolean {
  return RIGHT_TO_LEFT.test(text) && fraction(words, (word) => RIGHT_TO_LEFT.test(word.text)) >= 0.5;
}

/** Right-to-left lines as a mirror shows them, so that they start, indent and fall short as other lines do. */
function mirrored({ passage, last, line, after, column }: LineBreak): LineBreak {
  const flipped = (box: Box): Box => ({ ...box, left: -box.right, right: -box.left });
  const mirror = (phrase: Phrase): Phrase => ({
    ...phrase,
    box: flipped(phrase.box),
    words: phrase.words.toReversed().map((word) => ({ ...word, box: flipped(word.box) })),
  });
  // Only the first line and the last two of a passage are looked at.
  const ends = passage.length > 3 ? [passage[0], ...passage.slice(-2)] : passage;
  return {
    passage: ends.map(mirror),
    last: mirror(last),
    line: mirror(line),
    after: after && mirror(after),
    column: flipped(column),
  };
}

const pitchOf = (upper: Phrase, lower: Phrase): number =>
  (lower.baseline - upper.baseline) / Math.max(upper.size, lower.size);

/** Lines of one size, each the only one under the last. */
function stacksOf(lines: Phrase[], rules: SpatialIndex<Rule>, tolerance: number): Phrase[][] {
  const index = new SpatialIndex(lines.filter(({ words }) => !words[0].turned));
  const nearest = (line: Phrase, way: 1 | -1): Phrase | undefined => {
    const { box, baseline, size } = line;
    const reach = baseline + way * PITCH.most * size;
    const near = index.meeting({
      left: box.left,
      top: Math.min(baseline, reach),
      right: box.right,
      bottom: Math.max(baseline, reach),
    })
      .filter((other) => way * (other.baseline - baseline) > PITCH.least * size && overlapX(other.box, box) > 0);
    const first = maxBy(near, (other) => -way * other.baseline);
    const level = near.filter((other) => Math.abs(other.baseline - first!.baseline) < SAME_BASELINE * size);
    return level.length === 1
      ? first
      : level.find((other) => other.size === size && level.every((rival) => rival === other || rival.size !== size));
  };
  const isRuledOff = (upper: Phrase, lower: Phrase): boolean =>
    rules.meeting({
      left: lower.box.left,
      top: upper.box.bottom + PARTING_RULE.clearance * upper.size,
      right: lower.box.right,
      bottom: lower.box.top,
    })
      .some(({ box }) =>
        width(box) > width(upper.box) + upper.size && overlapX(box, lower.box) > PARTING_RULE.span * width(lower.box)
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
    fraction(line.words, (word) => word.size === size && word.text.length > 1) > SHARED_SIZE;
  return has(upper, lower.size) || has(lower, upper.size);
}

function isSpacedApart({ passage, last, line, after }: LineBreak, usualPitch: number): boolean {
  const pitch = pitchOf(last, line);
  const before = passage.length > 1 ? pitchOf(passage.at(-2)!, last) : undefined;
  if (before !== undefined) return pitch > before * WIDER_PITCH.thanBefore + WIDER_PITCH.slack;
  if (after && pitch > pitchOf(line, after) * WIDER_PITCH.thanAfter + WIDER_PITCH.slack) return true;
  const runsOn = startsInLowerCase(line) && !/[.:!?]$/.test(last.text);
  return !runsOn && pitch > Math.max(usualPitch * WIDER_PITCH.thanUsual, WIDER_PITCH.least);
}

function changesStyle({ passage, last, line, column }: LineBreak, scanned: boolean): boolean {
  // Weight is measured against the page's running text, so it is unreliable for much larger type.
  if (scanned && Math.min(last.size, line.size) > LARGE_TYPE) return false;
  const [end, start] = [last.words.at(-1)!, line.words[0]];
  if (last.mono !== line.mono && end.mono !== start.mono && passage.every(({ mono }) => mono === last.mono)) {
    return !startsInLowerCase(line) || line.mono && /[:.]$/.test(last.text);
  }
  const differs = (a: Style, b: Style): boolean => a.bold !== b.bold || a.color !== b.color || a.font !== b.font;
  if (!differs(last, line) || !differs(end, start)) return false;
  const isFull = last.box.right > column.right - LINE_END.full * last.size;
  if (startsInLowerCase(line) && (isFull || scanned)) return false;
  return passage.every((other) => !differs(other, last)) &&
    (last.bold !== line.bold || !isFull || /[.:]$/.test(last.text));
}

/** Whether the text or the alignment of a line shows that it opens a paragraph. */
function startsParagraph(lineBreak: LineBreak): boolean {
  const { passage, last, line, after, column } = lineBreak;
  if (last.mono && line.mono) return false;
  if (standsAlone(last, line)) return true;
  if (CUT_AT_HYPHEN.test(last.text) && !isMarker(line.words[0].text)) return false;
  const em = line.size;
  const room = column.right - last.box.right;
  const wouldFit = room > width(line.words[0].box) + LINE_END.spare * em;
  const ended = SENTENCE_END.test(last.text);
  const outdented = passage.length > 1 && line.box.left < last.box.left - SHIFT.outdent * em;
  const byMarker = opensWithMarker(lineBreak, { ended, wouldFit, outdented });
  if (byMarker !== undefined) return byMarker;
  if ((startsInLowerCase(line) && !ended) || isCentredText(lineBreak)) return false;

  const isIndentedFrom = (other?: Phrase): boolean => !!other && line.box.left > other.box.left + SHIFT.indent * em;
  if (isIndentedFrom(last) && (passage.length > 1 || (ended && isIndentedFrom(after)))) return true;
  return outdented || (wouldFit && (ended || room > SHORT_LINE * width(column)));
}

/** Whether either of two lines is an entry by itself, as in a form, a list of contents or a letterhead. */
function standsAlone(last: Phrase, line: Phrase): boolean {
  const isEntry = ({ alone, words }: Phrase): boolean => alone || words.some(({ field }) => field !== undefined);
  const endsInPageNumber = /\d$/.test(last.text) && LEADER.test(last.text);
  return isEntry(last) || isEntry(line) || endsInPageNumber || (LABELLED.test(line.text) && LABELLED.test(last.text));
}

/** Whether a line opens with a bullet, a number or the label of a caption. Undefined if its start does not decide. */
function opensWithMarker(
  { passage, line }: LineBreak,
  { ended, wouldFit, outdented }: Record<"ended" | "wouldFit" | "outdented", boolean>,
): boolean | undefined {
  const [first] = line.words;
  const opener = passage[0].words[0].text;
  const followsEnd = ended || wouldFit;
  // A dash at the start of a line may also be in the middle of a sentence.
  if (BULLET.test(first.text) && line.words.length > 1) {
    return !/[–—-]/.test(first.text) || followsEnd || BULLET.test(opener);
  }
  const isItem = ENUMERATOR.test(first.text) && (followsEnd || ENUMERATOR.test(opener));
  const isNumbered = BARE_NUMBER.test(first.text) &&
    (first.size < NOTE_NUMBER_SIZE * line.size || outdented || (ended && BARE_NUMBER.test(opener)));
  const isLabel = (CAPTION.test(line.text) && followsEnd) || NOTE.test(line.text);
  return isItem || isNumbered || isLabel || undefined;
}

/** Centred lines start and end anywhere, so their indents and their lengths say nothing. */
function isCentredText({ passage, last, line }: LineBreak): boolean {
  const isUnaligned = (other: Phrase): boolean =>
    Math.abs(other.box.left - last.box.left) > SHIFT.unaligned * line.size;
  return Math.abs(centreX(line.box) - centreX(last.box)) < CENTRED * line.size && isUnaligned(line) &&
    (passage.length === 1 || isUnaligned(passage.at(-2)!));
}
