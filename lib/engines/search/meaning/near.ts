import type { Collection } from "../collection.ts";
import { allOf, type Condition } from "../keywords.ts";
import { closenessByKey, fairCloseness, MAX_MATCHES } from "./closeness.ts";
import { advance, unusable } from "./coverage.ts";
import type { Embedding, Survey } from "./embedding.ts";
import { briefly, type Call, openEmbedding } from "./open.ts";
import { keysIn } from "./passages.ts";

/** A passage that means much the same as a query. */
export interface Near {
  /** The id of its file. */
  id: number;
  start: number;
  end: number;
  /** From 1 for the nearest down to 0. */
  closeness: number;
}

/** What a search by meaning found. */
export interface Found {
  /** Best first. */
  near: Near[];
  /**
   * The closeness of each of some files, given their keyword scores by id. A file that is not embedded gets an estimate,
   * so that it does not fall behind those that are.
   */
  closenessOf?(keywordScores: Map<number, number>): Map<number, number>;
  notice?: string;
}

/** The passages nearest to a text. Whatever is down, this gives none and says why. */
export async function findNear(
  collection: Collection,
  { text, conditions }: { text: string; conditions: Condition[] },
  context: Call,
): Promise<Found> {
  let embedding: Embedding | undefined;
  try {
    embedding = await openEmbedding(collection, context);
    if (!embedding) return { near: [] };
    const { model, store } = embedding;
    const embedQuery = () => model.embedQuery(text, briefly(context));
    // In Ollama the query would wait behind the passages. The built-in model is loaded only if there is a use for it.
    const early = context.settings.meaning!.embedder.kind === "ollama" ? await embedQuery() : undefined;
    const { embedded, notice } = await advance(embedding, context, "brief");
    const vector = embedded > 0 ? early ?? await embedQuery() : undefined;
    if (!vector) return { near: [], notice };

    const [where, ...values] = allOf(conditions);
    const allowed = `id IN (SELECT id FROM documents WHERE ${where})`;
    const among = conditions.length ? [...keysIn(collection, `passages WHERE ${allowed}`, ...values)] : undefined;
    if (among?.length === 0) return { near: [], notice };
    const survey = await embedding.survey();
    const matches = await store.nearest(vector, { most: MAX_MATCHES, among }, briefly(context));
    // The store has been emptied behind our back.
    if (matches.length < Math.min(embedded, MAX_MATCHES) && !among) embedding.doubt();
    const sql = `SELECT id, start, end, key FROM passages
      WHERE key IN (SELECT value FROM json_each(?)) ${among ? `AND +${allowed}` : ""}`;
    const keys = JSON.stringify(matches.map(([key]) => key));
    const rows = collection.database.all<Near & { key: number }>(sql, keys, ...values);
    const used = new Set(rows.map(({ key }) => key));
    const closeness = closenessByKey(matches.filter(([key]) => used.has(key)), model.unrelatedBelow);
    const near = rows.map(({ key, ...place }) => ({ ...place, closeness: closeness.get(key)! }))
      .sort((a, b) => b.closeness - a.closeness);
    const byFile = new Map(near.toReversed().map(({ id, closeness }) => [id, closeness]));
    const closenessOf = (scores: Map<number, number>): Map<number, number> =>
      fairCloseness(byFile, scores, embeddedAmong([...scores.keys()], collection, survey));
    return { near, closenessOf, notice };
  } catch (error) {
    embedding?.doubt();
    return { near: [], notice: unusable(error).notice };
  }
}

/** Those of some files that have a vector, and no passage that waits for one. */
function embeddedAmong(ids: number[], { database }: Collection, { embedded, refused }: Survey): Set<number> {
  const sql = "SELECT id, key FROM passages WHERE id IN (SELECT value FROM json_each(?))";
  const files = Map.groupBy(database.all<{ id: number; key: number }>(sql, JSON.stringify(ids)), ({ id }) => id);
  const isEmbedded = (passages: { key: number }[]): boolean =>
    passages.some(({ key }) => embedded.has(key)) && passages.every(({ key }) => embedded.has(key) || refused.has(key));
  return new Set(files.keys().filter((id) => isEmbedded(files.get(id)!)));
}
