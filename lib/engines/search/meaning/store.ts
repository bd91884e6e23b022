import type { Deadline } from "#clients/http/mod.ts";

/** A stored vector's key, and its cosine with a query. */
export type Match = [key: number, similarity: number];

/** The vectors that one model made of one collection's passages, by the hash of each text. */
export interface VectorStore {
  /** Every key, including those that other processes have added. */
  keys(deadline: Deadline): Promise<Set<number>>;
  add(vectors: Map<number, number[]>, deadline: Deadline): Promise<void>;
  remove(keys: number[], deadline: Deadline): Promise<void>;
  /** The vectors most like one, best first, among all or among some keys. */
  nearest(vector: number[], wanted: { most: number; among?: number[] }, deadline: Deadline): Promise<Match[]>;
}
