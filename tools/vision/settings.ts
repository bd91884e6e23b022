import * as z from "zod";
import { type Failure, toFailure, ToolError } from "#base/errors.ts";
import { durationSeconds } from "#base/parse_time.ts";
import { configSeconds, type Context, type Host } from "#sdk";
import type { ModelSettings } from "#clients/ollama/chat.ts";
import { configureOllama, ollamaSection, type OllamaSettings } from "#clients/ollama/config.ts";
import { configureOcr, ocrSection, type OcrSettings } from "#engines/ocr/config.ts";

/** What the vision tools know of the config. `timeout` is the seconds that one answer of the model may take. */
export interface VisionSettings extends ModelSettings {
  ocr: OcrSettings;
  ollama: OllamaSettings;
  timeout: number;
}

/** The context of a vision tool. */
export type VisionContext = Context<VisionSettings>;

const DEFAULTS = { model: "gemma3:4b-it-qat", timeout: 180, context: 16_384, maxTokens: 4_096 };

/** The parts of the config that the toolset reads. */
export const sections = {
  ocr: ocrSection,
  ollama: ollamaSection,
  vision: z.strictObject({
    model: z.string().min(1).optional().describe("An Ollama model with vision. GEMMA_MODEL beats it"),
    timeout: configSeconds.optional().describe("How long one answer may take. GEMMA_TIMEOUT beats it"),
    context: z.int().min(256).optional().describe("The tokens that a prompt, its images and its answer may take"),
    max_tokens: z.int().min(1).optional().describe("The tokens that an answer may take"),
  }).optional(),
};

/** The settings that the environment and the config give. */
export function configure(config: z.output<z.ZodObject<typeof sections>>, host: Host): VisionSettings {
  const { vision = {} } = config;
  const typed = host.env("GEMMA_TIMEOUT")?.trim();
  const timeout = typed ? Number(typed) || durationSeconds(typed) || 0 : vision.timeout ?? DEFAULTS.timeout;
  const configuredModels = [host.env("GEMMA_MODEL")?.trim(), vision.model].flatMap((name) => name || []);
  return {
    ocr: configureOcr(config.ocr, host),
    ollama: timeout > 0 ? configureOllama(config.ollama, host) : { problem: badTimeout(typed) },
    model: configuredModels[0] ?? DEFAULTS.model,
    configuredModels,
    timeout: timeout > 0 ? timeout : DEFAULTS.timeout,
    context: vision.context ?? DEFAULTS.context,
    maxTokens: vision.max_tokens ?? DEFAULTS.maxTokens,
  };
}

function badTimeout(typed?: string): Failure {
  const happened = `GEMMA_TIMEOUT is ${JSON.stringify(typed)}, which is not a length of time`;
  return toFailure(new ToolError("invalid_input", happened, `Give seconds, such as 120, or a length such as "5m"`));
}
