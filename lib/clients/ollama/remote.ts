// Ollama passes the prompts of some models on to a hosted service. Only the user may choose that, never the agent.
import { ToolError } from "#base/errors.ts";

/** A model to use, and the models that the user's own settings name. */
export interface ModelChoice {
  model: string;
  configuredModels: string[];
}

/** Such as "gpt-oss:120b-cloud" or "glm-4.6:cloud". Ollama ignores case and spaces there, and U+0085 is a space to Go. */
const CLOUD_NAME = /[:-][\s\x85]*cloud[\s\x85]*$/i;

/** Whether two names mean the same model. Ollama ignores letter case, and the default tag is "latest". */
export function isSameModel(first: string, second: string): boolean {
  const plain = (name: string): string => name.trim().toLowerCase().replace(/:latest$/, "");
  return plain(first) === plain(second);
}

/** Refuses a cloud model by its name. Call it before any request: Ollama forwards even a question about such a model. */
export function refuseCloudName(choice: ModelChoice): void {
  if (CLOUD_NAME.test(choice.model)) refuseUnlessConfigured(choice, "Ollama's cloud");
}

/** Refuses a model of any name whose entry, from /api/show or /api/tags, says that it runs elsewhere. */
export function refuseRemoteHost(choice: ModelChoice, entry: object | undefined): void {
  const { remote_host, remote_model } = (entry ?? {}) as { remote_host?: string; remote_model?: string };
  if (remote_host || remote_model) refuseUnlessConfigured(choice, URL.parse(remote_host ?? "")?.host || "another host");
}

function refuseUnlessConfigured({ model, configuredModels }: ModelChoice, destination: string): void {
  if (configuredModels.some((configured) => isSameModel(configured, model))) return;
  throw new ToolError(
    "denied",
    `The model ${model} runs on ${destination}, so nothing was sent to it`,
    `Choose a local model. Only the user can allow this one, by naming it as "model" in toolbox's config`,
  );
}
