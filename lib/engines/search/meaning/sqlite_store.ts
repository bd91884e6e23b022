import { Database } from "../database.ts";
import type { Match, VectorStore } from "./store.ts";

interface Held {
  values: Int8Array;
  length: number;
}

/** Vectors in a SQLite file, at a byte for each number, and scanned in memory. */
export class SqliteStore implements VectorStore {
  #database: Database;
  #held = new Map<number, Held>();

  constructor(file: string) {
    this.#database = new Database(file, "CREATE TABLE vectors (key INTEGER PRIMARY KEY, vector BLOB)");
  }

  keys(): Promise<Set<number>> {
    return this.#database.mending(() => {
      const keys = new Set(this.#database.column<number>("SELECT key FROM vectors"));
      for (const key of this.#held.keys()) if (!keys.has(key)) this.#held.delete(key);
      for (const key of keys.difference(this.#held)) {
        const bytes = this.#database.value<Uint8Array>("SELECT vector FROM vectors WHERE key = ?", key);
        if (bytes) this.#hold(key, new Int8Array(bytes));
      }
      return keys;
    });
  }

  add(vectors: Map<number, number[]>): Promise<void> {
    return this.#write(() => {
      for (const [key, vector] of vectors) {
        const scale = 127 / Math.max(...vector.map(Math.abs));
        const values = Int8Array.from(vector, (value) => Math.round(value * scale));
        this.#database.run("INSERT OR REPLACE INTO vectors VALUES (?, ?)", key, new Uint8Array(values.buffer));
        this.#hold(key, values);
      }
    });
  }

  remove(keys: number[]): Promise<void> {
    return this.#write(() => {
      for (const key of keys) {
        this.#database.run("DELETE FROM vectors WHERE key = ?", key);
        this.#held.delete(key);
      }
    });
  }

  nearest(vector: number[], { most, among }: { most: number; among?: number[] }): Promise<Match[]> {
    const length = Math.hypot(...vector) || 1;
    const query = Float32Array.from(vector, (value) => value / length);
    let [matches, least]: [Match[], number] = [[], -Infinity];
    const best = (): Match[] => matches.sort((a, b) => b[1] - a[1]).slice(0, most);
    for (const key of among ?? this.#held.keys()) {
      const held = this.#held.get(key);
      const similarity = held ? dot(query, held.values) / held.length : -Infinity;
      if (similarity > least && matches.push([key, similarity]) > most * 4) least = (matches = best()).at(-1)![1];
    }
    return Promise.resolve(best());
  }

  #write(change: () => void): Promise<void> {
    return this.#database.mending(() => this.#database.transaction(change));
  }

  #hold(key: number, values: Int8Array): void {
    let squares = 0;
    for (let index = 0; index < values.length; index++) squares += values[index] ** 2;
    this.#held.set(key, { values, length: Math.sqrt(squares) || 1 });
  }
}

function dot(query: Float32Array, values: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += query[index] * values[index];
  return sum;
}
