// Finds what differs between two lists of words: first by whole sentences, which is quick and shows what has moved, and
// then word by word inside the sentences that are left.
import { diffArrays } from "diff";
import type { Token } from "./tokens.ts";

/** Tokens from `start` to before `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Words of the first version, and the words of the second that take their place. Either span may be empty. */
export interface Difference {
  before: Span;
  after: Span;
}

/** A difference, or text that has moved. For a move, `left` is its old position, as an index in the second version. */
export interface Edit extends Difference {
  left?: number;
}

interface Side {
  words: Token[];
  isTypeset: boolean;
}

interface Sentence extends Span {
  key: string;
}

const SENTENCE_END = /^[.;:!?。]$/;
/** A clause number such as 4.2 is compared separately, because a clause that moves gets a new number. */
const CLAUSE_NUMBER = /^\d+\.[\d.]+$/;
/** Shorter sentences, such as "Not applicable.", recur by chance. */
const FEWEST_TOKENS_MOVED = 6;
/** The cost of a diff grows with the square of its edits. Past this many, a stretch counts as rewritten whole. */
const MAX_EDITS = 4_000;
/** Two long differences with at most this many equal tokens between them are reported as one. */
const MOST_TOKENS_BRIDGED = 2;

export const lengthOf = ({ start, end }: Span): number => end - start;

/** The edits that turn the first version into the second, in the second's order. */
export function editsBetween(first: Side, second: Side): Edit[] {
  const [older, newer] = [sentencesOf(first.words), sentencesOf(second.words)];
  const keysOf = (items: { key: string }[]): string[] => items.map(({ key }) => key);
  const gaps = differences(keysOf(older), keysOf(newer)).map(({ before, after }) => ({
    removed: older.slice(before.start, before.end),
    added: newer.slice(after.start, after.end),
    before: tokenSpan(older, before),
    after: tokenSpan(newer, after),
  }));
  const moves = movesAmong(gaps);
  const isMoved = { before: coveredBy(moves, "before"), after: coveredBy(moves, "after") };
  const changes = gaps.flatMap(({ before, after }) => {
    // A moved token matches nothing, so that the words around it are matched with each other.
    const keys = (words: Token[], { start, end }: Span, side: "before" | "after"): string[] =>
      words.slice(start, end).map(({ key }, index) => isMoved[side].has(start + index) ? `moved ${side}` : key);
    const found = differences(keys(first.words, before, "before"), keys(second.words, after, "after"));
    return found.map((one) => ({ before: shifted(one.before, before.start), after: shifted(one.after, after.start) }));
  });
  const isHyphenation = ({ before, after }: Difference): boolean =>
    withoutHyphens(first.words, before) === withoutHyphens(second.words, after);
  const real = first.isTypeset || second.isTypeset ? changes.filter((change) => !isHyphenation(change)) : changes;
  const edits = [...moves, ...bridged(real).flatMap((change) => withoutMoves(change, isMoved))];
  return edits.sort((a, b) =>
    a.after.start - b.after.start || a.after.end - b.after.end || a.before.start - b.before.start
  );
}

function sentencesOf(words: Token[]): Sentence[] {
  const sentences: Sentence[] = [];
  for (let start = 0, end = 1; end <= words.length; end++) {
    const endsHere = end === words.length || SENTENCE_END.test(words[end - 1].key) ||
      CLAUSE_NUMBER.test(words[end - 1].key) || CLAUSE_NUMBER.test(words[end].key);
    if (!endsHere) continue;
    sentences.push({ start, end, key: words.slice(start, end).map(({ key }) => key).join(" ") });
    start = end;
  }
  return sentences;
}

/** The stretches in which two lists differ. */
function differences(older: string[], newer: string[]): Difference[] {
  const parts = diffArrays(older, newer, { maxEditLength: MAX_EDITS });
  if (!parts) return [{ before: { start: 0, end: older.length }, after: { start: 0, end: newer.length } }];
  const found: Difference[] = [];
  let [inOlder, inNewer] = [0, 0];
  let open: Difference | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      found.push(open = { before: { start: inOlder, end: inOlder }, after: { start: inNewer, end: inNewer } });
    }
    if (!added) inOlder += count;
    if (!removed) inNewer += count;
    if (open) [open.before.end, open.after.end] = [inOlder, inNewer];
  }
  return found;
}

function tokenSpan(sentences: Sentence[], { start, end }: Span): Span {
  const tokenAt = (index: number): number => sentences[index - 1]?.end ?? 0;
  return { start: tokenAt(start), end: tokenAt(end) };
}

function shifted({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}

/** Finds sentences that were removed in one place and added unchanged in another. Adjacent ones form one move. */
function movesAmong(gaps: (Difference & { removed: Sentence[]; added: Sentence[] })[]): Edit[] {
  const leaving = gaps.flatMap((gap) => gap.removed.map((sentence) => ({ sentence, gap })));
  const byKey = Map.groupBy(
    leaving.filter(({ sentence }) => lengthOf(sentence) >= FEWEST_TOKENS_MOVED),
    ({ sentence }) => sentence.key,
  );
  const moves: Edit[] = [];
  for (const gap of gaps) {
    for (const { start, end, key } of gap.added) {
      const candidates = byKey.get(key) ?? [];
      const index = candidates.findIndex((candidate) => candidate.gap !== gap);
      if (index < 0) continue;
      const [{ sentence, gap: source }] = candidates.splice(index, 1);
      const last = moves.at(-1);
      if (last?.after.end === start && last.before.end === sentence.start) {
        [last.before.end, last.after.end] = [sentence.end, end];
      } else {moves.push({
          before: { start: sentence.start, end: sentence.end },
          after: { start, end },
          left: source.after.start,
        });}
    }
  }
  return moves;
}

function coveredBy(moves: Edit[], side: "before" | "after"): Set<number> {
  return new Set(
    moves.flatMap(({ [side]: span }) => Array.from({ length: lengthOf(span) }, (_, at) => span.start + at)),
  );
}

/** "agree-ment" at a line's end is "agreement", and "thirdparty" may be a "third-party" that was joined there. */
function withoutHyphens(words: Token[], { start, end }: Span): string {
  return words.slice(start, end).map(({ key }) => key).join(" ").replace(/(?<=\p{L}) - (?=\p{L})/gu, "");
}

function bridged(changes: Difference[]): Difference[] {
  const sizeOf = ({ before, after }: Difference): number => Math.max(lengthOf(before), lengthOf(after));
  const joined: Difference[] = [];
  for (const change of changes) {
    const last = joined.at(-1);
    const between = last ? change.after.start - last.after.end : Infinity;
    if (!last || between > MOST_TOKENS_BRIDGED || between >= Math.min(sizeOf(last), sizeOf(change))) {
      joined.push(change);
    } else [last.before.end, last.after.end] = [change.before.end, change.after.end];
  }
  return joined;
}

/** What is left of a difference once the moved text is taken out of it. */
function withoutMoves({ before, after }: Difference, isMoved: Record<"before" | "after", Set<number>>): Difference[] {
  const [removed, added] = [piecesOf(before, isMoved.before), piecesOf(after, isMoved.after)];
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, index) => ({
    before: removed[index] ?? { start: before.end, end: before.end },
    after: added[index] ?? { start: after.end, end: after.end },
  }));
}

function piecesOf({ start, end }: Span, skipped: Set<number>): Span[] {
  const pieces: Span[] = [];
  for (let at = start; at < end; at++) {
    if (skipped.has(at)) continue;
    if (pieces.at(-1)?.end === at) pieces.at(-1)!.end++;
    else pieces.push({ start: at, end: at + 1 });
  }
  return pieces;
}
