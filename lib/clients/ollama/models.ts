import type { Ollama } from "ollama/browser";
import { ToolError } from "#base/errors.ts";
import { OllamaError } from "./client.ts";
import { type ModelChoice, refuseCloudName, refuseRemoteHost } from "./remote.ts";

/** What a model must be able to do, by Ollama's names. */
export type Capability = "completion" | "vision" | "embedding";

/** What Ollama says of a model. */
export interface ModelFacts {
  capabilities: string[];
  /** The most tokens that it can hold, or Infinity if unknown. Ollama silently lowers a larger context to this. */
  maxContext: number;
}

const LACKS: Record<Capability, [string, string]> = {
  completion: ["cannot write text", "gemma3:4b-it-qat"],
  vision: ["has no vision, and would answer without seeing the image", "gemma3:4b-it-qat"],
  embedding: ["does not make embeddings", "nomic-embed-text"],
};
const MAX_LISTED = 20;

/** Checks that a model is pulled, may be used and can do what is needed. */
export async function requireModel(ollama: Ollama, choice: ModelChoice, needed: Capability): Promise<ModelFacts> {
  const { model } = choice;
  refuseCloudName(choice);
  const shown = await ollama.show({ model }).catch(async (error) => {
    const isMissing = error instanceof OllamaError && (error.status === 404 || /invalid model name/.test(error.words));
    throw isMissing ? await notPulled(ollama, model) : error;
  });
  refuseRemoteHost(choice, shown);
  const info = new Map<string, unknown>(Object.entries(shown?.model_info ?? {}));
  const maxContext = Number(info.get(`${info.get("general.architecture")}.context_length`)) || Infinity;
  // Older versions of Ollama list no capabilities, and show a vision encoder only among the model's own keys.
  const hasVisionEncoder = Boolean(shown?.projector_info) ||
    info.keys().some((key) => /\.vision\./.test(key));
  const capabilities = shown?.capabilities ?? ["completion", "embedding", ...hasVisionEncoder ? ["vision"] : []];
  if (capabilities.includes(needed)) return { capabilities, maxContext };
  const [lack, example] = LACKS[needed];
  throw new ToolError("invalid_input", `The model ${model} ${lack}`, `Choose another, such as ${example}`);
}

async function notPulled(ollama: Ollama, model: string): Promise<ToolError> {
  const names = ((await ollama.list()).models ?? []).map(({ name }) => name).sort();
  const listed = names.slice(0, MAX_LISTED).join(", ") + (names.length > MAX_LISTED ? ", …" : "");
  const others = names.length > 0 ? `, or choose one that is there: ${listed}` : "; it has no models yet";
  return new ToolError("not_found", `Ollama does not have the model ${model}`, `Run "ollama pull ${model}"${others}`);
}
