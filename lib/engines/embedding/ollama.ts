import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "#base/errors.ts";
import { cutAt } from "#base/format.ts";
import type { Deadline } from "#clients/http/mod.ts";
import { OllamaError, withOllama } from "#clients/ollama/client.ts";
import { requireModel } from "#clients/ollama/models.ts";
import type { OllamaSettings } from "#clients/ollama/config.ts";
import { isSameModel, type ModelChoice, refuseRemoteHost } from "#clients/ollama/remote.ts";
import type { Embedder } from "./embedder.ts";

/** Which of Ollama's models embeds, and what it wants before each text. */
export interface OllamaEmbedderSettings extends ModelChoice {
  ollama: OllamaSettings;
  prefixes: { query: string; document: string };
}

const BUSY_PAUSES_MS = [250, 500, 1_000, 2_000, 4_000, 8_000, 16_000];
const MAX_QUERY_CHARS = 2_000;
const MIN_CUT_CHARS = 100;
const ID_LENGTH = 13;

/** An embedding model in Ollama. */
export class OllamaEmbedder implements Embedder {
  readonly batch = { size: 50, mostAtOnce: 5 };
  onBusy?: () => void;
  #cpuMarker: string;

  private constructor(private settings: OllamaEmbedderSettings, readonly id: string, cache: string) {
    this.#cpuMarker = join(cache, `on-cpu-${id}`);
  }

  /** Asks Ollama which weights the configured name stands for now. */
  static find(settings: OllamaEmbedderSettings, cache: string, deadline: Deadline): Promise<OllamaEmbedder> {
    return withOllama(settings.ollama, deadline, async (ollama) => {
      const listed = (await ollama.list()).models?.find(({ name }) => isSameModel(name, settings.model));
      if (listed) refuseRemoteHost(settings, listed);
      else await requireModel(ollama, settings, "embedding");
      const digest = hash("sha256", `${listed?.digest ?? settings.model}\n${settings.prefixes.document}`);
      const id = digest.slice(0, ID_LENGTH);
      return new OllamaEmbedder(settings, id, cache);
    });
  }

  async embedQuery(text: string, deadline: Deadline): Promise<number[]> {
    const [vector] = await this.#embed([this.settings.prefixes.query + cutAt(text, MAX_QUERY_CHARS)], deadline);
    if (!vector) throw new ToolError("unavailable", `${this.settings.model} cannot embed this query`, "Reword it");
    return vector;
  }

  embedPassages(texts: string[], deadline: Deadline): Promise<(number[] | undefined)[]> {
    return this.#embed(texts.map((text) => this.settings.prefixes.document + text), deadline);
  }

  async #embed(texts: string[], deadline: Deadline): Promise<(number[] | undefined)[]> {
    const onCpu = existsSync(this.#cpuMarker);
    try {
      return await this.#request(texts, onCpu, deadline);
    } catch (error) {
      const words = error instanceof OllamaError ? error.words : "";
      const [isNaN, isTooLong] = [/unsupported value: (NaN|[+-]Inf)/, /context length/].map((fault) =>
        fault.test(words)
      );
      if (!isNaN && !isTooLong) throw error;
      if (isNaN && !onCpu) {
        // Some GPUs overflow in FP16 on long input. Going back and forth would load the model again each time.
        Deno.writeTextFileSync(this.#cpuMarker, "");
        return this.#embed(texts, deadline);
      }
      if (texts.length > 1) {
        const half = texts.length >> 1;
        return [
          ...await this.#embed(texts.slice(0, half), deadline),
          ...await this.#embed(texts.slice(half), deadline),
        ];
      }
      const [text] = texts;
      return isTooLong && text.length > MIN_CUT_CHARS
        ? this.#embed([cutAt(text, text.length >> 1)], deadline)
        : [undefined];
    }
  }

  async #request(texts: string[], onCpu: boolean, deadline: Deadline): Promise<number[][]> {
    const { ollama, model } = this.settings;
    const request = { model, input: texts.map((text) => text.toWellFormed()), ...onCpu && { options: { num_gpu: 0 } } };
    for (let attempt = 0;; attempt++) {
      try {
        const { embeddings } = await withOllama(ollama, deadline, (client) => client.embed(request));
        if (embeddings?.length === texts.length && embeddings.every((vector) => vector?.length > 0)) return embeddings;
        throw new ToolError("unavailable", `${model} did not give a vector for each text`, "Choose an embedding model");
      } catch (error) {
        const isBusy = error instanceof ToolError && /answered (429|503)/.test(error.message) ||
          error instanceof OllamaError && [429, 503].includes(error.status);
        const pause = BUSY_PAUSES_MS[attempt] ?? Infinity;
        if (!isBusy || pause * 2 >= deadline.timeLeft()) throw error;
        this.onBusy?.();
        await sleep(pause * (1 + Math.random() / 2));
      }
    }
  }
}
