import { type Axis, type Box, centreX, centreY, endOn, startOn, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import type { Rule, Word } from "../text/marks.ts";
import { BULLET, ENUMERATOR, LEADER, QUANTITY } from "../text/patterns.ts";
import { joinPhrases, type Phrase, phraseOf, phrasesOf, type Row, rowOf, rowsOf } from "../text/phrases.ts";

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
  const slack = Math.min(0.3 * size, width(box) / 2);
  return [slotOf(edges, box.left + slack), slotOf(edges, box.right - slack)];
}

/** The edges that some rules make between `from` and `to`. Rules with no room for text between them are one edge. */
export function ruledEdges(rules: Rule[], axis: Axis, { box, em, lines }: Region): Edge[] {
  const at = (rule: Rule): number => startOn(rule.box, axis);
  const centres = lines.flatMap(({ phrases }) =>
    phrases.map((phrase) => (axis === "y" ? centreY : centreX)(phrase.box))
  );
  const isOne = (from: number, to: number): boolean =>
    to - from < 2.5 ||
    (to - from < (axis === "y" ? 0.8 : 1.1) * em && !centres.some((centre) => centre > from && centre < to));
  const inner = rules.filter((rule) => !isOne(startOn(box, axis), at(rule)) && !isOne(at(rule), endOn(box, axis)));
  const groups = chunkBy(inner.sort((a, b) => at(a) - at(b)), (rule, group) => isOne(at(group.at(-1)!), at(rule)));
  return [
    { at: startOn(box, axis), rules: [] },
    ...groups.map((group) => ({ at: (at(group[0]) + at(group.at(-1)!)) / 2, rules: group })),
    { at: endOn(box, axis), rules: [] },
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
  const gap = (right.box.left - left.box.right) / right.size;
  const isItem = (BULLET.test(left.text) || ENUMERATOR.test(left.text)) && gap < 2.5 &&
    /^\P{N}*\p{L}{2}/u.test(right.text) && !isQuantity(right);
  const isSign = (/^[$€£¥]$/.test(left.text) && isQuantity(right)) ||
    (/^[%)]$/.test(right.text) && gap < 1.2 && /\d$/.test(left.text));
  const y = centreY(right.box);
  return (isItem || isSign) &&
    !down.some(({ box }) =>
      box.left >= left.box.right - 1 && box.left <= right.box.left + 1 && box.top < y && box.bottom > y
    );
}

function withoutLeaders(words: Word[]): Word[] {
  return words.flatMap((word) => {
    const pitch = 0.27 * word.size;
    const [, before, dots, after] = /^(.*?)([.·…_]{3,}|…+|^[.·]$|$)(.*)$/s.exec(word.text)!;
    if (!dots) return [word];
    const { left, right } = word.box;
    const each = (right - left - dots.length * pitch) / (before.length + after.length || 1);
    const room = Math.min(Math.max(each, pitch), 0.6 * word.size);
    return [
      { ...word, text: before, box: { ...word.box, right: left + before.length * room } },
      { ...word, text: after, glued: false, box: { ...word.box, left: right - after.length * room } },
    ].filter(({ text }) => text);
  });
}

/** Cuts a phrase before each of these words. */
export function cutPhrase(phrase: Phrase, cuts: (word: Word, last: Word) => boolean): Phrase[] {
  const parts = chunkBy(phrase.words, (word, part) => word.glued === true || !cuts(word, part.at(-1)!));
  return parts.length > 1 ? parts.map(phraseOf) : [phrase];
}
