import type { Box } from "../text/blocks.ts";
import { centreX, centreY } from "../text/geometry.ts";
import { joinPhrases, type Phrase, phraseOf, phrasesOf, type Row, rowOf, rowsOf } from "../text/phrases.ts";
import { chunkBy } from "../../../../../base/lists.ts";
import type { Rule, Word } from "../text/marks.ts";
import { BULLET, ENUMERATOR, LEADER, QUANTITY } from "../text/patterns.ts";

/** A part of a page that may be a table. */
export interface Region {
  box: Box;
  lines: Row[];
  across: Rule[];
  down: Rule[];
  /** The usual size of its text. */
  em: number;
}

/** A border between two rows or two columns, and the rules that are drawn along it, if any. */
export interface Edge {
  at: number;
  rules: Rule[];
}

/** Whether a phrase is a figure, or what stands in for one. */
export function isQuantity({ text }: { text: string }): boolean {
  return text.length < 40 && QUANTITY.test(text);
}

/** Which of the spaces between these edges a position falls in. */
export function slotOf(edges: Edge[], position: number): number {
  let slot = 0;
  while (slot < edges.length - 2 && position > edges[slot + 1].at) slot++;
  return slot;
}

/** The first and last column that a phrase reaches into. */
export function columnsOf({ box, size }: Phrase, edges: Edge[]): [number, number] {
  const slack = Math.min(0.3 * size, (box[2] - box[0]) / 2);
  return [slotOf(edges, box[0] + slack), slotOf(edges, box[2] - slack)];
}

/** The edges that some rules make between `from` and `to`. Rules with no room for text between them are one edge. */
export function ruledEdges(rules: Rule[], axis: 0 | 1, { box, em, lines }: Region): Edge[] {
  const at = (rule: Rule): number => rule.box[axis];
  const centres = lines.flatMap(({ phrases }) => phrases.map((phrase) => (axis ? centreY : centreX)(phrase.box)));
  const isOne = (from: number, to: number): boolean =>
    to - from < 2.5 || (to - from < (axis ? 0.8 : 1.1) * em && !centres.some((centre) => centre > from && centre < to));
  const inner = rules.filter((rule) => !isOne(box[axis], at(rule)) && !isOne(at(rule), box[axis + 2]));
  const groups = chunkBy(inner.sort((a, b) => at(a) - at(b)), (rule, group) => isOne(at(group.at(-1)!), at(rule)));
  return [
    { at: box[axis], rules: [] },
    ...groups.map((group) => ({ at: (at(group[0]) + at(group.at(-1)!)) / 2, rules: group })),
    { at: box[axis + 2], rules: [] },
  ];
}

/** Phrases as the lines of a table: without leaders, and with each sign or bullet joined to what it belongs to. */
export function cellLines(phrases: Phrase[], down: Rule[]): Row[] {
  const plain = phrases.flatMap((phrase) =>
    LEADER.test(phrase.text) ? phrasesOf(withoutLeaders(phrase.words), down) : [phrase]
  );
  return rowsOf(plain).map((line) =>
    rowOf(chunkBy(line.phrases, (phrase, group) => belongsTo(group.at(-1)!, phrase, down)).map(joinPhrases))
  );
}

function belongsTo(left: Phrase, right: Phrase, down: Rule[]): boolean {
  const gap = (right.box[0] - left.box[2]) / right.size;
  const isItem = (BULLET.test(left.text) || ENUMERATOR.test(left.text)) && gap < 2.5 &&
    /^\P{N}*\p{L}{2}/u.test(right.text) && !isQuantity(right);
  const isSign = (/^[$€£¥]$/.test(left.text) && isQuantity(right)) ||
    (/^[%)]$/.test(right.text) && gap < 1.2 && /\d$/.test(left.text));
  const y = centreY(right.box);
  return (isItem || isSign) &&
    !down.some(({ box }) => box[0] >= left.box[2] - 1 && box[0] <= right.box[0] + 1 && box[1] < y && box[3] > y);
}

function withoutLeaders(words: Word[]): Word[] {
  return words.flatMap((word) => {
    const pitch = 0.27 * word.size;
    const [, before, dots, after] = /^(.*?)([.·…_]{3,}|…+|^[.·]$|$)(.*)$/s.exec(word.text)!;
    if (!dots) return [word];
    const [x0, y0, x1, y1] = word.box;
    const each = (x1 - x0 - dots.length * pitch) / (before.length + after.length || 1);
    const room = Math.min(Math.max(each, pitch), 0.6 * word.size);
    return [
      { ...word, text: before, box: [x0, y0, x0 + before.length * room, y1] as Box },
      { ...word, text: after, glued: false, box: [x1 - after.length * room, y0, x1, y1] as Box },
    ].filter(({ text }) => text);
  });
}

/** Cuts a phrase before each of these words. */
export function cutPhrase(phrase: Phrase, cuts: (word: Word, last: Word) => boolean): Phrase[] {
  const parts = chunkBy(phrase.words, (word, part) => word.glued === true || !cuts(word, part.at(-1)!));
  return parts.length > 1 ? parts.map(phraseOf) : [phrase];
}
