import type { ChatRequest, Message, Ollama } from "ollama/browser";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { OllamaError } from "./client.ts";
import { loopIn } from "./loops.ts";
import { requireModel } from "./models.ts";
import type { ModelChoice } from "./remote.ts";

/** One question. `images` are PNG or JPEG files, and `format` is a JSON Schema that the answer must follow. */
export interface Question {
  prompt: string;
  system?: string;
  images?: Uint8Array[];
  format?: object;
}

/** A model, the tokens that it may hold, and how many of those its answer may take. */
export interface ModelSettings extends ModelChoice {
  context: number;
  maxTokens: number;
}

const SHOWN_CHARS = 2_000;
const CHECK_EVERY_CHARS = 200;

/** The model's whole answer. One that is cut, looping or empty is an error. */
export async function chat(
  ollama: Ollama,
  question: Question & ModelSettings,
): Promise<string> {
  const { model, images = [] } = question;
  const capabilities = await requireModel(ollama, question, images.length > 0 ? "vision" : "completion");
  let [text, checked] = ["", 0];
  let ending: string | undefined;
  try {
    for await (const part of await ollama.chat(requestFor(question, capabilities))) {
      text += part.message?.content ?? "";
      if (part.done) ending = part.done_reason;
      if (text.length < checked + CHECK_EVERY_CHARS) continue;
      checked = text.length;
      if (loopIn(text)) throw looping(model, text);
    }
  } catch (error) {
    throw explain(error, question, text);
  }
  if (loopIn(text)) throw looping(model, text);
  if (ending === "length") throw cut(question, text);
  return text;
}

function requestFor(question: Question & ModelSettings, capabilities: string[]): ChatRequest & { stream: true } {
  const { model, prompt, system, images, format, context, maxTokens } = question;
  const messages: Message[] = [
    ...system ? [{ role: "system", content: system }] : [],
    // The client's own encoding goes a character at a time.
    { role: "user", content: prompt, images: images?.map((image) => image.toBase64()) },
  ];
  return {
    model,
    messages,
    format,
    stream: true,
    options: { temperature: 0, num_ctx: context, num_predict: maxTokens },
    // Thinking would use up the answer's tokens.
    ...capabilities.includes("thinking") && { think: false },
    // Or Ollama drops part of a long prompt, or the start of a long exchange, without a word.
    ...{ truncate: false, shift: false },
  };
}

function explain(error: unknown, { model, context }: ModelSettings, text: string): unknown {
  if (error instanceof OllamaError && /exceeds.*context|too long|context length/i.test(error.words)) {
    const remedy = `Shorten it, give fewer images or pages, or raise "context" under [vision] in the config`;
    return new ToolError(
      "too_large",
      `The prompt is too long for ${model}, with a context of ${context} tokens`,
      remedy,
    );
  }
  if (!(error instanceof Error && /did not receive done/i.test(error.message))) return error;
  // Ollama ends a stream in this way when one token has come some thirty times.
  if (/(.{1,40}?)\1{15}\s*$/s.test(text.slice(-800))) return looping(model, text);
  const happened = `The answer of ${model} broke off after ${text.length} characters`;
  return new ToolError("unavailable", happened, "Look at Ollama's log, and call again");
}

function looping(model: string, text: string): ToolError {
  const happened = `${model} fell into a loop, repeating ${JSON.stringify(shorten(text.slice(-60), 60))}`;
  return new ToolError("unavailable", happened, "Ask in other words, crop the image, or choose another model");
}

function cut({ model, maxTokens, context }: ModelSettings, text: string): ToolError {
  return new ToolError(
    "too_large",
    `The answer of ${model} was cut at the length limit (${maxTokens} tokens, in a context of ${context})`,
    `Ask for less, or raise "max_tokens" and "context" under [vision] in the config. ` +
      `The unfinished answer began: ${JSON.stringify(shorten(text, SHOWN_CHARS))}`,
  );
}
