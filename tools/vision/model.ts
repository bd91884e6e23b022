import type { Ollama } from "ollama/browser";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import type { Question } from "#clients/ollama/chat.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { VisionContext } from "./settings.ts";

/** The `model` argument. */
export const model = z.string().min(1).optional();

/** A question with its pictures, for the configured model unless another is named. */
export interface Asking extends Omit<Question, "images"> {
  model?: string;
  pictures?: Pixels[];
  /** Whether saying nothing is an answer. */
  mayBeEmpty?: boolean;
}

/** An answer, and the model that gave it. */
export interface Answer {
  text: string;
  model: string;
}

/** Gemma sees 896 px a side. Other models use more, but pay in tokens for each pixel. */
const MAX_SIDE = 1_344;
/** Models that cut an image into patches fail on one that is smaller than a patch. */
const MIN_SIDE = 32;

/** Asks the model, and waits for no longer than GEMMA_TIMEOUT. */
export async function ask(asking: Asking, context: VisionContext): Promise<Answer> {
  const { chat } = await import("#clients/ollama/chat.ts");
  const { settings } = context;
  const model = asking.model ?? settings.model;
  const images: Uint8Array[] = [];
  for (const picture of asking.pictures ?? []) images.push(await encoded(picture));
  const { configuredModels, maxTokens } = settings;
  const question = { ...asking, model, configuredModels, images, context: settings.context, maxTokens };
  const text = await withModel(context, (ollama) => chat(ollama, question));
  if (text.trim() || asking.mayBeEmpty) return { text: text.replace(/^\s*\n/, "").trimEnd(), model };
  throw new ToolError("unavailable", `${model} gave an empty answer`, "Ask in other words, or choose another model");
}

/** Checks that the model is there, may be used, and can see. */
export async function requireVision(model: string | undefined, context: VisionContext): Promise<void> {
  const { requireModel } = await import("#clients/ollama/models.ts");
  const { settings } = context;
  const choice = { model: model ?? settings.model, configuredModels: settings.configuredModels };
  await withModel(context, (ollama) => requireModel(ollama, choice, "vision"));
}

/** The answer or, for a tool that can do without the model, why there is none. */
export async function unlessFailing<Result>(
  work: Promise<Result>,
  { signal }: VisionContext,
): Promise<Result | ToolError> {
  return await work.catch((error) => error instanceof ToolError && !signal.aborted ? error : Promise.reject(error));
}

async function withModel<Result>(context: VisionContext, work: (ollama: Ollama) => Promise<Result>): Promise<Result> {
  const { withOllama } = await import("#clients/ollama/client.ts");
  const { settings, signal } = context;
  const deadline = { signal, timeLeft: () => Math.min(context.timeLeft(), settings.timeout * 1000) };
  return await withOllama(settings.ollama, deadline, work).catch((error) => {
    if (!(error instanceof ToolError && error.code === "timeout")) throw error;
    throw new ToolError("timeout", error.message, "Raise GEMMA_TIMEOUT, or choose a smaller model");
  });
}

async function encoded(pixels: Pixels): Promise<Uint8Array> {
  const { encodePng } = await import("#engines/image/pixmap.ts");
  const { resize } = await import("#engines/image/resize.ts");
  const scale = Math.min(MAX_SIDE / Math.max(pixels.width, pixels.height), 1);
  const side = (length: number): number => Math.max(Math.round(length * scale), MIN_SIDE);
  return await encodePng(resize(pixels, { width: side(pixels.width), height: side(pixels.height) }));
}
