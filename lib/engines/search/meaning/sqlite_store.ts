import { Database } from "../database.ts";
import { Matrix } from "./matrix.ts";
import type { Match, VectorStore } from "./store.ts";

/** Vectors in a SQLite file, at a byte for each number, and scanned in memory. */
export class SqliteStore implements VectorStore {
  #database: Database;
  #matrix = new Matrix();
  /** Stored keys that are not in memory yet. A process that only embeds never loads them. */
  #unloaded = new Set<number>();

  constructor(file: string) {
    this.#database = new Database(file, "CREATE TABLE vectors (key INTEGER PRIMARY KEY, vector BLOB)");
  }

  keys(): Promise<Set<number>> {
    return this.#use(() => {
      const keys = new Set<number>(JSON.parse(this.#database.value("SELECT json_group_array(key) FROM vectors")!));
      for (const key of this.#matrix.keys()) if (!keys.has(key)) this.#matrix.delete(key);
      this.#unloaded = new Set(keys.values().filter((key) => !this.#matrix.has(key)));
      return keys;
    });
  }

  add(vectors: Map<number, number[]>): Promise<void> {
    return this.#write(() => {
      for (const [key, vector] of vectors) {
        const scale = 127 / Math.max(...vector.map(Math.abs));
        const values = Int8Array.from(vector, (value) => Math.round(value * scale));
        this.#database.run("INSERT OR REPLACE INTO vectors VALUES (?, ?)", key, new Uint8Array(values.buffer));
        this.#unloaded.add(key);
      }
    });
  }

  remove(keys: number[]): Promise<void> {
    return this.#write(() => {
      for (const key of keys) {
        this.#database.run("DELETE FROM vectors WHERE key = ?", key);
        this.#matrix.delete(key);
      }
    });
  }

  nearest(vector: number[], { most, among }: { most: number; among?: number[] }): Promise<Match[]> {
    return this.#use(() => {
      for (const key of this.#unloaded) {
        const bytes = this.#database.value<Uint8Array>("SELECT vector FROM vectors WHERE key = ?", key);
        if (bytes) this.#matrix.set(key, new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
      }
      this.#unloaded.clear();
      return this.#matrix.nearest(vector, most, among);
    });
  }

  #write(change: () => void): Promise<void> {
    return this.#use(() => this.#database.transaction(change));
  }

  #use<Result>(work: () => Result): Promise<Result> {
    return this.#database.mending(work).finally(() => this.#database.releaseMemory());
  }
}
