import { setImmediate as breathe } from "node:timers/promises";
import type { StepOutcome } from "#sdk/toolset.ts";
import type { Deadline } from "#clients/http/mod.ts";
import type { Embedder } from "#engines/embedding/embedder.ts";
import type { Collection } from "../collection.ts";
import { lock } from "../database.ts";
import { cutPassages, hasUncutFiles, keysIn, textsOf } from "./passages.ts";
import type { VectorStore } from "./store.ts";

// A query waits in Ollama behind the batches, so more are sent at once only while they come back quickly.
const QUICK_MS = 2_000;
/** While another process embeds, searches spend at most this fraction of the time on looking how far it is. */
const SURVEY_TIME_FRACTION = 0.1;
const MAX_SURVEY_AGE_MS = 5_000;
const PATIENT: Deadline = { signal: new AbortController().signal, timeLeft: () => 600_000 };

/** The state of a collection's passages, by their keys. */
export interface Survey {
  embedded: Set<number>;
  /** Those that the model gives no vector for. */
  refused: Set<number>;
  missing: Set<number>;
  /** Vectors that no passage has. */
  unused: Set<number>;
  /** Whether some files' passages are in none of these sets yet. */
  hasUncutFiles: boolean;
}

/** How many different passages a survey knows of. */
export function passageCount({ embedded, refused, missing }: Survey): number {
  return embedded.size + refused.size + missing.size;
}

/** Whether nothing is left to embed. */
export function isFinished({ missing, hasUncutFiles }: Survey): boolean {
  return missing.size === 0 && !hasUncutFiles;
}

/** Keeps a store's vectors in step with a collection. Any number of processes may have one for the same store. */
export class Embedding {
  #last: { survey: Survey; revision: number; freshUntil: number } | undefined;
  #atOnce = 1;

  constructor(readonly collection: Collection, readonly model: Embedder, readonly store: VectorStore) {
    model.onBusy = () => this.#atOnce = 1;
  }

  /** How far the work is. On a large collection, what other processes have just done may be missing. */
  survey(): Survey | Promise<Survey> {
    const last = this.#last;
    const isCurrent = last?.revision === this.collection.revision &&
      (isFinished(last.survey) || Date.now() < last.freshUntil);
    return isCurrent ? last.survey : this.#surveyAgain();
  }

  /** Has the next survey look at the store again. */
  doubt(): void {
    this.#last = undefined;
  }

  /** Embeds what is missing, the newest files first, and starts no batch once time is up. */
  async work(hasTime: () => boolean, onBatch?: (survey: Survey) => void): Promise<StepOutcome> {
    using turn = await this.#takeTurn();
    if (!turn) return "blocked";
    const { revision } = this.collection;
    await cutPassages(this.collection, hasTime);
    const survey = await this.#surveyAgain();
    if (survey.hasUncutFiles) return "more";
    const texts = textsOf(survey.missing, this.collection);
    const underWay = new Set<Promise<void>>();
    const failures: unknown[] = [];
    let isExhausted = survey.missing.size === 0;
    while (!isExhausted && failures.length === 0) {
      // Taking from the generator itself would close it.
      const batch = Iterator.from({ next: () => texts.next() }).take(this.model.batch.size).toArray();
      isExhausted = batch.length < this.model.batch.size;
      if (batch.length === 0) break;
      const sent: Promise<void> = this.#embedBatch(batch, survey).then(() => onBatch?.(survey))
        .catch((error) => void failures.push(error)).finally(() => underWay.delete(sent));
      underWay.add(sent);
      while (underWay.size >= this.#atOnce) await Promise.race(underWay);
      // A model in this thread would otherwise keep a cancel from arriving.
      await breathe();
      if (!hasTime()) break;
    }
    await Promise.all(underWay);
    if (failures.length) throw failures[0];
    // What is still missing then belongs to files that have changed since they were indexed.
    return isExhausted && revision === this.collection.revision ? "done" : "more";
  }

  /** Removes the vectors of passages that have gone. Only a caller that has just indexed every file can tell which. */
  async prune(): Promise<void> {
    const { collection } = this;
    const survey = await this.survey();
    if (!collection.isWhole || survey.hasUncutFiles || survey.unused.size === 0) return;
    using turn = await this.#takeTurn();
    if (!turn) return;
    collection.database.run("DELETE FROM retired WHERE until <= ?", Date.now());
    const gone = survey.unused.difference(keysIn(collection, "retired"));
    if (gone.size) await this.store.remove([...gone], PATIENT);
    survey.unused.clear();
  }

  #takeTurn(): Promise<Disposable | undefined> {
    return lock(`${this.collection.database.file}.embedding`, () => false);
  }

  async #surveyAgain(): Promise<Survey> {
    const { collection } = this;
    const [began, revision, uncut] = [Date.now(), collection.revision, hasUncutFiles(collection)];
    const [wanted, stored] = [keysIn(collection, "passages"), await this.store.keys(PATIENT)];
    const lacking = wanted.difference(stored);
    const refused = keysIn(collection, "refused WHERE model = ?", this.model.id).intersection(lacking);
    const survey = {
      embedded: wanted.intersection(stored),
      refused,
      missing: lacking.difference(refused),
      unused: stored.difference(wanted),
      hasUncutFiles: uncut,
    };
    const freshUntil = Date.now() + Math.min((Date.now() - began) / SURVEY_TIME_FRACTION, MAX_SURVEY_AGE_MS);
    this.#last = { survey, revision, freshUntil };
    return survey;
  }

  async #embedBatch(batch: [number, string][], survey: Survey): Promise<void> {
    const began = performance.now();
    const made = await this.model.embedPassages(batch.map(([, text]) => text), PATIENT);
    const isQuick = performance.now() - began < QUICK_MS;
    this.#atOnce = isQuick ? Math.min(this.#atOnce + 1, this.model.batch.mostAtOnce) : Math.max(this.#atOnce - 1, 1);
    const vectors = new Map<number, number[]>();
    batch.forEach(([key], index) => {
      if (made[index]) vectors.set(key, made[index]);
      else this.collection.database.run("INSERT OR IGNORE INTO refused VALUES (?, ?)", this.model.id, key);
    });
    if (vectors.size) await this.store.add(vectors, PATIENT);
    for (const [key] of batch) {
      survey.missing.delete(key);
      (vectors.has(key) ? survey.embedded : survey.refused).add(key);
    }
  }
}
