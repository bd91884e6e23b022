import type { Match } from "./store.ts";

const ROWS_PER_BLOCK = 4_096;

/** Vectors in memory, packed side by side so that they can be scanned quickly. */
export class Matrix {
  /** Several blocks, so that growing never copies what is there. */
  #blocks: Int8Array[] = [];
  #dimensions = 0;
  #rows = new Map<number, number>();
  #freeRows: number[] = [];
  #inverseLengths: number[] = [];

  has(key: number): boolean {
    return this.#rows.has(key);
  }

  keys(): MapIterator<number> {
    return this.#rows.keys();
  }

  set(key: number, values: Int8Array): void {
    this.#dimensions ||= values.length;
    if (values.length !== this.#dimensions) return;
    const row = this.#rows.get(key) ?? this.#freeRows.pop() ?? this.#inverseLengths.length;
    const block = this.#blocks[Math.floor(row / ROWS_PER_BLOCK)] ??= new Int8Array(ROWS_PER_BLOCK * values.length);
    block.set(values, row % ROWS_PER_BLOCK * values.length);
    let squares = 0;
    for (let index = 0; index < values.length; index++) squares += values[index] * values[index];
    this.#inverseLengths[row] = 1 / (Math.sqrt(squares) || 1);
    this.#rows.set(key, row);
  }

  delete(key: number): void {
    const row = this.#rows.get(key);
    if (row !== undefined) this.#freeRows.push(row);
    this.#rows.delete(key);
  }

  /** The vectors with the highest cosines to one, best first, among all or among some keys. */
  nearest(vector: number[], most: number, among?: number[]): Match[] {
    const length = Math.hypot(...vector) || 1;
    const query = Float64Array.from(vector, (value) => value / length);
    let matches: Match[] = [];
    let least = -Infinity;
    const best = (): Match[] => matches.sort((a, b) => b[1] - a[1]).slice(0, most);
    const consider = (row: number | undefined, key: number): void => {
      if (row === undefined) return;
      const block = this.#blocks[Math.floor(row / ROWS_PER_BLOCK)];
      const similarity = dot(query, block, row % ROWS_PER_BLOCK * this.#dimensions) * this.#inverseLengths[row];
      if (!(similarity > least) || matches.push([key, similarity]) < most * 4) return;
      matches = best();
      least = matches.at(-1)![1];
    };
    if (among) among.forEach((key) => consider(this.#rows.get(key), key));
    else this.#rows.forEach(consider);
    return best();
  }
}

/** Four sums at once, since one would make each addition wait for the last. */
function dot(query: Float64Array, block: Int8Array, start: number): number {
  let first = 0, second = 0, third = 0, fourth = 0;
  let index = 0;
  for (let at = start; index + 3 < query.length; index += 4, at += 4) {
    first += query[index] * block[at];
    second += query[index + 1] * block[at + 1];
    third += query[index + 2] * block[at + 2];
    fourth += query[index + 3] * block[at + 3];
  }
  for (; index < query.length; index++) first += query[index] * block[start + index];
  return first + second + third + fourth;
}
