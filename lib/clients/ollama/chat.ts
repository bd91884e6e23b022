import type { ChatRequest, Message, Ollama } from "ollama/browser";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { OllamaError } from "./client.ts";
import { loopIn } from "./loops.ts";
import { type ModelFacts, requireModel } from "./models.ts";
import type { ModelChoice } from "./remote.ts";

/** One question. `images` are PNG or JPEG files, and `format` is a JSON Schema that the answer must follow. */
export interface Question {
  prompt: string;
  system?: string;
  images?: Uint8Array[];
  format?: object;
}

/** A model, the size of its context, and how many tokens of that its answer may use. */
export interface ModelSettings extends ModelChoice {
  context: number;
  maxTokens: number;
}

type Exchange = Question & ModelSettings & ModelFacts;

const SHOWN_CHARS = 2_000;
const CHECK_EVERY_CHARS = 200;
/** When thinking is turned off, Ollama leaves the thoughts of some models at the start of the answer. */
const INLINE_THOUGHTS = /^\s*<think>([^]*?)(?:<\/think>|$)/;

/**
 * The model's whole answer, without its thoughts. An answer that is cut off, loops or has only thoughts is an error.
 */
export async function chat(ollama: Ollama, question: Question & ModelSettings): Promise<string> {
  const { model, maxTokens, images = [] } = question;
  const exchange = {
    ...question,
    ...await requireModel(ollama, question, images.length > 0 ? "vision" : "completion"),
  };
  let [content, thinking, checked, answerTokens] = ["", "", 0, 0];
  let isCut = false;
  try {
    for await (const { message, done_reason } of await ollama.chat(requestFor(exchange))) {
      // Each part of the stream holds about one token.
      if (message?.content) answerTokens++;
      isCut = answerTokens > maxTokens || done_reason === "length";
      if (answerTokens > maxTokens) break;
      content += message?.content ?? "";
      thinking += message?.thinking ?? "";
      if (content.length + thinking.length < checked + CHECK_EVERY_CHARS) continue;
      checked = content.length + thinking.length;
      if (loopIn(content || thinking)) throw looping(model, content || thinking);
    }
  } catch (error) {
    throw explain(error, exchange, content || thinking);
  }
  if (loopIn(content)) throw looping(model, content);
  const text = content.replace(INLINE_THOUGHTS, "");
  const thoughts = thinking + (INLINE_THOUGHTS.exec(content)?.[1] ?? "");
  if (thoughts.trim() && !text.trim()) throw onlyThoughts(model);
  if (isCut) throw cut(exchange, text);
  return text;
}

function requestFor(exchange: Exchange): ChatRequest & { stream: true } {
  const { model, prompt, system, images, format, context, maxTokens, capabilities } = exchange;
  const canThink = capabilities.includes("thinking");
  const messages: Message[] = [
    ...system ? [{ role: "system", content: system }] : [],
    // The client library's own base64 encoding is slow, because it goes one character at a time.
    { role: "user", content: prompt, images: images?.map((image) => image.toBase64()) },
  ];
  return {
    model,
    messages,
    format,
    stream: true,
    // Some models think although told not to, and Ollama counts thoughts as answer tokens. So `chat` enforces the limit
    // on the answer itself.
    options: { temperature: 0, num_ctx: context, num_predict: canThink ? context : maxTokens },
    ...canThink && { think: false },
    // Otherwise Ollama silently drops part of a long prompt, or the start of a long exchange.
    ...{ truncate: false, shift: false },
  };
}

function explain(error: unknown, exchange: Exchange, text: string): unknown {
  const { model } = exchange;
  if (error instanceof OllamaError && /exceeds.*context|too long|context length/i.test(error.words)) {
    const { limit, remedy } = contextLimit(exchange);
    const happened = `The prompt is too long for ${model}, with ${limit}`;
    return new ToolError("too_large", happened, `Shorten it, give fewer images or pages, or ${remedy}`);
  }
  if (!(error instanceof Error && /did not receive done/i.test(error.message))) return error;
  // Ollama ends a stream in this way when one token has been repeated about thirty times.
  if (/(.{1,40}?)\1{15}\s*$/s.test(text.slice(-800))) return looping(model, text);
  const happened = `The answer of ${model} broke off after ${text.length} characters`;
  return new ToolError("unavailable", happened, "Look at Ollama's log, and call again");
}

function looping(model: string, text: string): ToolError {
  const happened = `${model} fell into a loop, repeating ${JSON.stringify(shorten(text.slice(-60), 60))}`;
  return new ToolError("unavailable", happened, "Ask in other words, crop the image, or choose another model");
}

function onlyThoughts(model: string): ToolError {
  const happened = `${model} only thought, although it was told not to think, and gave no answer`;
  return new ToolError("unavailable", happened, `Choose a model that does not think, such as an "instruct" variant`);
}

function cut(exchange: Exchange, text: string): ToolError {
  const { limit, remedy } = contextLimit(exchange);
  return new ToolError(
    "too_large",
    `The answer of ${exchange.model} was cut at the length limit (${exchange.maxTokens} tokens, in ${limit})`,
    `Ask for less, raise "max_tokens" under [vision] in the config or, if the prompt is long, ${remedy}. ` +
      `The unfinished answer began: ${JSON.stringify(shorten(text, SHOWN_CHARS))}`,
  );
}

/** Which limit on the context applies, the model's or the config's, and how to lift it. */
function contextLimit({ context, maxContext }: Exchange): { limit: string; remedy: string } {
  return maxContext <= context
    ? { limit: `the model's own limit of ${maxContext} tokens`, remedy: "choose a model with a longer context" }
    : { limit: `a context of ${context} tokens`, remedy: `raise "context" under [vision] in the config` };
}
