import { type Candidate, type Keywords, offsetsOf, saturate, timesIn } from "#engines/search/keywords.ts";
import { isStopWord, type Query } from "#engines/search/query.ts";
import { listOf } from "#engines/search/terms.ts";

const TITLE_WEIGHT = 3;
// A long question has no one passage that holds its words, and some of them are in any title. Between these numbers of
// terms, the weights go from those for a few keywords to those for a paragraph.
const SHORT_QUERY = 20;
const LONG_QUERY = 30;
const LONG_TITLE_WEIGHT = 2;
const KEY_WEIGHT = 2;
const PAIR_WEIGHT = 0.4;
const PASSAGE_WEIGHT = 0.3;
const FEEDBACK_WEIGHT = 0.5;
const FEEDBACK_NOTES = 5;
const FEEDBACK_TERMS = 20;
// In characters of terms: about six words, and about eighty.
const NEAR = 40;
const PASSAGE = 500;

/** Scores notes by their words: BM25, with more for words that stand together and for those of the best notes. */
export function scoreNotes(query: Query, candidates: Candidate[], keywords: Keywords): Map<number, number> {
  const brevity = Math.min(Math.max((LONG_QUERY - query.sequence.length) / (LONG_QUERY - SHORT_QUERY), 0), 1);
  const titleWeight = LONG_TITLE_WEIGHT + brevity * (TITLE_WEIGHT - LONG_TITLE_WEIGHT);
  const byQuery = bm25(query.terms, keywords, titleWeight);
  const byCloseness = closeness(query, keywords, PASSAGE_WEIGHT * brevity);
  const scores = new Map(candidates.map((note) => [note.id, byQuery(note) + byCloseness(note)]));
  const byRelated = bm25(relatedTerms(candidates, scores), keywords, titleWeight);
  const likeness = candidates.map((note) => scores.get(note.id) ? byRelated(note) : 0);
  const scale = FEEDBACK_WEIGHT * Math.max(...scores.values()) / (Math.max(...likeness) || 1);
  return new Map(candidates.map(({ id }, index) => [id, scores.get(id)! + scale * likeness[index]]));
}

/** What a note gains from having the words near one another. */
function closeness(query: Query, keywords: Keywords, passageWeight: number): (note: Candidate) => number {
  return (note) => {
    const [places, inTitle] = [note.body, note.title].map((text) =>
      new Map([...query.terms.keys()].map((term) => [term, offsetsOf(term, text)]))
    );
    const together = query.sequence.slice(1).reduce((sum, second, index) => {
      const first = query.sequence[index];
      if (first === second) return sum;
      const count = timesNear(places.get(first)!, places.get(second)!) +
        TITLE_WEIGHT * timesNear(inTitle.get(first)!, inTitle.get(second)!);
      return count ? sum + saturate(count) * Math.min(keywords.rarity(first), keywords.rarity(second)) : sum;
    }, 0);
    return PAIR_WEIGHT * together +
      passageWeight * bestPassage([...inTitle.keys()].filter((term) => inTitle.get(term)!.length), places, keywords);
  };
}

function bm25(terms: Map<string, number>, keywords: Keywords, titleWeight: number): (note: Candidate) => number {
  const sought = [...terms].map(([term, weight]) => ({ spelled: `${term} `, worth: weight * keywords.rarity(term) }));
  return ({ title, keys, body }) => {
    // A title says as much about a long note as about a short one, so only the text is held to its length.
    const length = 0.25 + 0.75 * body.length / keywords.usualLength;
    return sought.reduce((score, { spelled, worth }) => {
      const count = timesIn(body, spelled) / length + titleWeight * timesIn(title, spelled) +
        KEY_WEIGHT * timesIn(keys, spelled);
      return score + worth * saturate(count);
    }, 0);
  };
}

/** How many of the first offsets have one of the second close by. Both are in order. */
function timesNear(first: number[], second: number[]): number {
  let next = 0;
  return first.filter((offset) => {
    while (second[next] < offset - NEAR / 2) next++;
    return second[next] <= offset + NEAR;
  }).length;
}

/** The most that the different terms in one stretch of a note tell. A long chat or diary answers in one place. */
function bestPassage(inTitle: string[], places: Map<string, number[]>, keywords: Keywords): number {
  const hits = [...places].flatMap(([term, offsets]) => offsets.map((offset) => ({ term, offset })))
    .sort((a, b) => a.offset - b.offset);
  const inside = new Map(inTitle.map((term) => [term, 1]));
  let score = inTitle.reduce((sum, term) => sum + keywords.rarity(term), 0);
  let [best, first] = [score, 0];
  const count = (term: string, change: number): void => {
    const before = inside.get(term) ?? 0;
    inside.set(term, before + change);
    if (before === 0 || before + change === 0) score += change * keywords.rarity(term);
  };
  for (const { term, offset } of hits) {
    count(term, 1);
    while (hits[first].offset < offset - PASSAGE) count(hits[first++].term, -1);
    best = Math.max(best, score);
  }
  return best;
}

/** The terms that the best notes share. Other notes on the topic have them too, whatever words the question used. */
function relatedTerms(candidates: Candidate[], scores: Map<number, number>): Map<string, number> {
  const best = candidates.toSorted((a, b) => scores.get(b.id)! - scores.get(a.id)!).slice(0, FEEDBACK_NOTES);
  const weights = new Map<string, number>();
  for (const { id, title, body } of best) {
    const terms = listOf(title + body.slice(0, 20_000));
    const weight = (scores.get(id)! / (scores.get(best[0].id) || 1)) ** 4 / terms.length;
    for (const term of terms) if (!isStopWord(term)) weights.set(term, (weights.get(term) ?? 0) + weight);
  }
  return new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, FEEDBACK_TERMS));
}
