// Turns cosines into closeness, from 0 to 1, which a ranking can add to keyword scores.

import type { Match } from "./store.ts";

/** How many passages a search by meaning returns. */
export const MAX_MATCHES = 150;
/** A few passages that are all alike have no spread to speak of, and none of them should stand out. */
const MIN_SPREAD = 0.15;
/** How many of the best keyword hits show how far meaning can be trusted for a query. */
const TRUST_SAMPLE = 20;
/** How many embedded hits show what closeness goes with a keyword score. */
const ESTIMATE_SAMPLE = 10;
/** With less than this fraction of the best hits embedded, meaning only adds noise to their order. */
const MIN_EMBEDDED_FRACTION = 0.25;
/** Even then, meaning orders the files that no keyword found. */
const MIN_TRUST = 0.001;

/** Each model has its own range of cosines, so closeness is a match's place in their spread. Matches come best first. */
export function closenessByKey(matches: Match[], unrelatedBelow: number | undefined): Map<number, number> {
  const [best, worst] = [matches[0]?.[1], matches.at(-1)?.[1] ?? 0];
  const lowest = matches.length < MAX_MATCHES / 2 ? Math.min(worst, best - MIN_SPREAD) : worst;
  const floor = Math.max(lowest, unrelatedBelow ?? -1);
  const spread = Math.max(best - floor, unrelatedBelow === undefined ? Number.EPSILON : MIN_SPREAD);
  return new Map(matches.map(([key, similarity]) => [key, Math.max(similarity - floor, 0) / spread]));
}

/**
 * The closeness of each file that has a keyword score, when only some are embedded. Otherwise those would overtake
 * better files that are not. So a file that is not embedded gets the closeness that embedded ones have for its keyword
 * score, and all closeness counts only as far as the best keyword hits are embedded.
 */
export function fairCloseness(
  measured: Map<number, number>,
  keywordScores: Map<number, number>,
  embedded: Set<number>,
): Map<number, number> {
  const hits = [...keywordScores].filter(([, score]) => score > 0).sort((a, b) => b[1] - a[1]);
  const sum = (some: typeof hits, term: (id: number, score: number) => number): number =>
    some.reduce((total, [id, score]) => total + term(id, score), 0);

  const best = hits.slice(0, TRUST_SAMPLE);
  const embeddedScore = sum(best, (id, score) => embedded.has(id) ? score : 0);
  const fraction = best.length ? embeddedScore / sum(best, (_, score) => score) : 1;
  const trust = Math.max((fraction - MIN_EMBEDDED_FRACTION) / (1 - MIN_EMBEDDED_FRACTION), MIN_TRUST);

  // A least-squares line through the origin.
  const sample = hits.filter(([id]) => embedded.has(id)).slice(0, ESTIMATE_SAMPLE);
  const slope = sum(sample, (id, score) => score * (measured.get(id) ?? 0)) /
    (sum(sample, (_, score) => score ** 2) || 1);

  return new Map([...keywordScores].map(([id, score]) => {
    const estimate = embedded.has(id) ? 0 : slope * score;
    return [id, trust * Math.max(measured.get(id) ?? 0, estimate)];
  }));
}
