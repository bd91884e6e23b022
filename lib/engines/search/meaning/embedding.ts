import { setTimeout as sleep } from "node:timers/promises";
import type { Deadline } from "#clients/http/mod.ts";
import type { Collection } from "../collection.ts";
import { lock } from "../database.ts";
import type { Model } from "./model.ts";
import { cutPassages, keysIn, textsOf } from "./passages.ts";
import type { VectorStore } from "./store.ts";

const BATCH_SIZE = 50;
const MAX_AT_ONCE = 5;
// A query waits in Ollama behind the batches, so more are sent at once only while they come back quickly.
const QUICK_MS = 2_000;
const OTHER_PROCESS_POLL_MS = 1_000;
const PATIENT: Deadline = { signal: new AbortController().signal, timeLeft: () => 600_000 };

/** Keeps a store's vectors in step with a collection. The work outlives the call that starts it. */
export class Embedding {
  /** How many different passages there are, once that is known, and how many of them have a vector. */
  passages: number | undefined;
  embedded = 0;
  /** How many the model fails on. */
  refused = 0;
  /** What stopped the last run. */
  failure: unknown;
  #running: Promise<void> | undefined;
  #finished: number | undefined;
  #atOnce = 1;

  constructor(private collection: Collection, readonly model: Model, readonly store: VectorStore) {
    model.onBusy = () => this.#atOnce = 1;
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Starts the work unless it is done or under way, and resolves when it stops. */
  start(): Promise<void> {
    if (this.#running || this.#finished === this.collection.revision) return this.#running ?? Promise.resolve();
    this.failure = undefined;
    return this.#running = this.#run().catch((error) => void (this.failure = error)).finally(() =>
      this.#running = undefined
    );
  }

  /** Has the next run look at the store again. */
  doubt(): void {
    this.#finished = undefined;
  }

  async #run(): Promise<void> {
    const { collection } = this;
    while (this.#finished !== collection.revision) {
      const { revision } = collection;
      using turn = await lock(`${collection.database.file}.embedding`, () => false);
      await cutPassages(collection);
      const [wanted, stored] = [keysIn(collection, "passages"), await this.store.keys(PATIENT)];
      const refused = keysIn(collection, "refused WHERE model = ?", this.model.id).intersection(wanted);
      const missing = wanted.difference(stored).difference(refused);
      [this.passages, this.embedded, this.refused] = [wanted.size, wanted.intersection(stored).size, refused.size];
      if (turn) {
        if (collection.isWhole) await this.#prune(stored.difference(wanted));
        await this.#embedAll(textsOf(missing, collection));
      }
      if (turn || missing.size === 0) this.#finished = revision;
      else await sleep(OTHER_PROCESS_POLL_MS);
    }
  }

  async #prune(unused: Set<number>): Promise<void> {
    this.collection.database.run("DELETE FROM retired WHERE until <= ?", Date.now());
    const gone = unused.difference(keysIn(this.collection, "retired"));
    if (gone.size) await this.store.remove([...gone], PATIENT);
  }

  async #embedAll(texts: Iterator<[number, string]>): Promise<void> {
    const underWay = new Set<Promise<void>>();
    const failures: unknown[] = [];
    while (failures.length === 0) {
      // Taking from the generator itself would close it.
      const batch = Iterator.from({ next: () => texts.next() }).take(BATCH_SIZE).toArray();
      if (batch.length === 0) break;
      const sent: Promise<void> = this.#embedBatch(batch).catch((error) => void failures.push(error))
        .finally(() => underWay.delete(sent));
      underWay.add(sent);
      while (underWay.size >= this.#atOnce) await Promise.race(underWay);
    }
    await Promise.all(underWay);
    if (failures.length) throw failures[0];
  }

  async #embedBatch(batch: [number, string][]): Promise<void> {
    const began = performance.now();
    const made = await this.model.embedPassages(batch.map(([, text]) => text), PATIENT);
    const isQuick = performance.now() - began < QUICK_MS;
    this.#atOnce = isQuick ? Math.min(this.#atOnce + 1, MAX_AT_ONCE) : Math.max(this.#atOnce - 1, 1);
    const vectors = new Map<number, number[]>();
    batch.forEach(([key], index) => {
      if (made[index]) vectors.set(key, made[index]);
      else this.collection.database.run("INSERT OR IGNORE INTO refused VALUES (?, ?)", this.model.id, key);
    });
    if (vectors.size) await this.store.add(vectors, PATIENT);
    this.embedded += vectors.size;
    this.refused += batch.length - vectors.size;
  }
}
