import type { Deadline } from "#clients/http/mod.ts";

/** A model that turns texts into vectors. */
export interface Embedder {
  /** Differs for any two models whose vectors cannot be compared, even under one name. */
  readonly id: string;
  /** How many passages to give it at once, and how many such batches may be under way. */
  readonly batch: { size: number; mostAtOnce: number };
  /** The cosine below which two texts are unrelated, if that is known for this model. */
  readonly unrelatedBelow?: number;
  /** Whether it gives no vector for a text in another language. */
  readonly isEnglishOnly?: boolean;
  /** Called whenever the model says that it is busy. */
  onBusy?: () => void;
  /** None for a query in a language that the model does not know. */
  embedQuery(text: string, deadline: Deadline): Promise<number[] | undefined>;
  /** A vector for each text, or none for a text that the model fails on or cannot read. */
  embedPassages(texts: string[], deadline: Deadline): Promise<(number[] | undefined)[]>;
}
