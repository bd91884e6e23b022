import { type Candidate, offsetsOf } from "./keywords.ts";

/** The lines of a candidate, counted from 1, on which each term stands. A line is there once for each time. */
export function linesOf({ body }: Candidate, terms: Iterable<string>): Map<string, number[]> {
  const starts = [0];
  for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) starts.push(at);
  return new Map([...terms].map((term) => {
    let line = 0;
    return [
      term,
      offsetsOf(term, body).map((offset) => {
        while (starts[line] < offset) line++;
        return line;
      }),
    ];
  }));
}

/** The line that holds most of the terms' weight. Its neighbours count too, for less. */
export function bestLine(lines: Map<string, number[]>, weights: Map<string, number>): number | undefined {
  const scores = new Map<number, number>();
  for (const [term, places] of lines) {
    const shares = new Map<number, number>();
    for (const distance of [3, 2, 1, 0]) {
      for (const line of places) {
        for (const near of [line - distance, line + distance]) shares.set(near, distance ? 0.4 / distance : 1);
      }
    }
    for (const [line, share] of shares) scores.set(line, (scores.get(line) ?? 0) + share * weights.get(term)!);
  }
  const held = [...new Set([...lines.values()].flat())].sort((a, b) => a - b);
  return held.reduce((best, line) => scores.get(line)! > scores.get(best)! ? line : best, held[0]);
}
