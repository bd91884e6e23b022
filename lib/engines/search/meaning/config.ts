import { hostname } from "node:os";
import * as z from "zod";
import { type Failure, toFailure } from "#base/errors.ts";
import { configPath, configSecret } from "#sdk/config_keys.ts";
import type { ModelLocation } from "#sdk/models.ts";
import type { Grant, Host } from "#sdk/toolset.ts";
import { type Endpoint, endpointFrom, hostAndPort } from "#clients/http/mod.ts";
import { configureOllama, ollamaGrant, ollamaSection } from "#clients/ollama/config.ts";
import type { OllamaEmbedderSettings } from "#engines/embedding/ollama.ts";

const DEFAULT_MODEL = "nomic-embed-text";

/** The sections of the config that move search by meaning to Ollama. */
export const meaningSections = {
  ollama: ollamaSection,
  embeddings: z.strictObject({
    model: z.string().min(1).optional().describe(`An embedding model that Ollama has; ${DEFAULT_MODEL} by default`),
    query_prefix: z.string().optional().describe("Put before each query, for a model that toolbox does not know"),
    document_prefix: z.string().optional().describe("Put before each passage, likewise"),
    qdrant: z.strictObject({ url: z.string(), token: configSecret.optional(), ca: configPath.optional() }).optional()
      .describe("Keeps the vectors in Qdrant, and not in SQLite"),
  }).optional(),
};

/** How texts are embedded, and where their vectors are kept. */
export interface MeaningSettings {
  embedder: BuiltInSettings | OllamaEmbedderSettings & { kind: "ollama" };
  /** `owner` keeps apart the machines that share one Qdrant. */
  qdrant?: { endpoint: Endpoint; owner: string };
  /** What is wrong with the config. Keywords still answer. */
  problem?: Failure;
}

interface BuiltInSettings {
  kind: "built-in";
  model: ModelLocation;
  /** The command that embeds everything, for where there is no server. */
  command: string;
}

const RETRIEVE = "Represent this sentence for searching relevant passages: ";
const PREFIXES: [model: RegExp, query: string, document: string][] = [
  [/nomic-embed-text/, "search_query: ", "search_document: "],
  [/embeddinggemma/, "task: search result | query: ", "title: none | text: "],
  [/qwen3-embedding|e5.*instruct/, "Instruct: Given a question, retrieve passages that answer it\nQuery: ", ""],
  [/arctic-embed(2|.*v2)/, "query: ", ""],
  [/mxbai-embed|arctic-embed|bge-(small|base|large)/, RETRIEVE, ""],
  [/\be5\b/, "query: ", "passage: "],
];

/** The settings for search by meaning through Ollama, if the config asks for that. */
export function configureMeaning(
  { embeddings, ollama }: z.output<z.ZodObject<typeof meaningSections>>,
  host: Host,
): MeaningSettings | undefined {
  // Asked first, so that a variable that is unset in either section cannot fail a search by keywords.
  const [problem] = [host.unset(["embeddings"]), host.unset(["ollama"])].filter(Boolean);
  if (!embeddings) return undefined;
  const { model = DEFAULT_MODEL, query_prefix, document_prefix, qdrant } = embeddings;
  const [, query = "", document = ""] = PREFIXES.find(([names]) => names.test(model.toLowerCase())) ?? [];
  const prefixes = { query: query_prefix ?? query, document: document_prefix ?? document };
  const configuredModels = embeddings.model ? [embeddings.model] : [];
  const embedder = {
    kind: "ollama" as const,
    ollama: configureOllama(ollama, host),
    model,
    configuredModels,
    prefixes,
  };
  const settings = { embedder, problem };
  if (!qdrant || problem) return settings;
  try {
    const endpoint = endpointFrom({ service: "Qdrant", variable: "embeddings.qdrant" }, qdrant, host);
    return { ...settings, qdrant: { endpoint, owner: hostname() } };
  } catch (error) {
    return { ...settings, problem: toFailure(error) };
  }
}

/** The settings for search by meaning with the built-in model, unless the environment turns that off. */
export function builtInMeaning(host: Host, command: string): MeaningSettings | undefined {
  if (host.env("TOOLBOX_BUILT_IN_EMBEDDINGS") === "off") return undefined;
  return { embedder: { kind: "built-in", model: host.model("embeddings"), command } };
}

/** What a sandbox that searches by meaning must be granted. */
export function meaningGrant(settings: MeaningSettings | undefined): Pick<Grant, "read" | "net"> {
  if (!settings) return { read: [], net: [] };
  const { embedder, qdrant } = settings;
  if (embedder.kind === "built-in") return { read: embedder.model.folders, net: [] };
  return { read: [], net: [...ollamaGrant(embedder.ollama).net, ...qdrant ? [hostAndPort(qdrant.endpoint.url)] : []] };
}
