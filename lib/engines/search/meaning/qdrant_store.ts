import { ToolError } from "#base/errors.ts";
import { type Deadline, describe, type Endpoint, fetchJson, type HttpRequest } from "#clients/http/mod.ts";
import type { Match, VectorStore } from "./store.ts";

interface Page {
  points: { id: number; score: number }[];
  next_page_offset?: number | null;
}

const PAGE_SIZE = 10_000;
const WAIT = { wait: true };

/** Vectors in a Qdrant collection. It is sent no text and no path. */
export class QdrantStore implements VectorStore {
  #creation: Promise<unknown> | undefined;

  constructor(private endpoint: Endpoint, private name: string) {}

  async keys(deadline: Deadline): Promise<Set<number>> {
    const exists = await this.#exists(deadline);
    this.#creation = exists ? Promise.resolve() : undefined;
    const keys = new Set<number>();
    let offset: number | null | undefined = exists ? undefined : null;
    while (offset !== null) {
      const json = { offset, limit: PAGE_SIZE, with_payload: false, with_vector: false };
      const page: Page = await this.#call<Page>({ path: "/points/scroll", json }, deadline);
      for (const { id } of page.points) keys.add(id);
      offset = page.next_page_offset ?? null;
    }
    return keys;
  }

  async add(vectors: Map<number, number[]>, deadline: Deadline): Promise<void> {
    const points = [...vectors].map(([id, vector]) => ({ id, vector }));
    const json = { vectors: { size: points[0].vector.length, distance: "Cosine" } };
    await (this.#creation ??= this.#call({ path: "", method: "PUT", json }, deadline));
    await this.#call({ path: "/points", method: "PUT", query: WAIT, json: { points } }, deadline);
  }

  async remove(keys: number[], deadline: Deadline): Promise<void> {
    await this.#call({ path: "/points/delete", query: WAIT, json: { points: keys } }, deadline);
  }

  async nearest(
    vector: number[],
    { most, among }: { most: number; among?: number[] },
    deadline: Deadline,
  ): Promise<Match[]> {
    const json = { query: vector, limit: most, filter: among && { must: [{ has_id: among }] } };
    const { points } = await this.#call<Page>({ path: "/points/query", json }, deadline);
    return points.map(({ id, score }) => [id, score]);
  }

  /** Removes the collection, if it is there. */
  async drop(deadline: Deadline): Promise<void> {
    if (await this.#exists(deadline)) await this.#call({ path: "", method: "DELETE" }, deadline);
  }

  async #exists(deadline: Deadline): Promise<boolean> {
    return (await this.#call<{ exists: boolean }>({ path: "/exists", method: "GET" }, deadline)).exists;
  }

  async #call<Result>({ path, ...rest }: HttpRequest, deadline: Deadline): Promise<Result> {
    // Every request here can be sent again without harm.
    const request = { method: "POST", reads: true, ...rest, path: `/collections/${this.name}${path}` };
    const reply = await fetchJson<{ result?: Result } | null>(this.endpoint, request, deadline);
    if (reply?.result) return reply.result;
    throw new ToolError("unavailable", `${describe(this.endpoint)} did not answer as Qdrant does`, "Check the address");
  }
}
