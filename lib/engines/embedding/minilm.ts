import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { messageOf, ToolError } from "#base/errors.ts";
import { cutAt } from "#base/format.ts";
import { getModelCommand } from "#sdk/models.ts";
import { type InferenceSession, loadOnnx, type Onnx, openSession } from "#engines/onnx/runtime.ts";
import type { Embedder } from "./embedder.ts";
import { isEnglish } from "./english.ts";

const DIMENSIONS = 384;
/** The model reads 256 tokens, of which two mark the start and the end. */
const WINDOW_TOKENS = 254;
const [START_TOKEN, END_TOKEN] = [101, 102];
const MAX_QUERY_CHARS = 1_000;

/** all-MiniLM-L6-v2, run in this thread. It knows only English. */
export class MiniLm implements Embedder {
  /** Change this whenever the same text would get another vector. */
  readonly id = "minilm1";
  /** In wasm a batch is no faster than its passages one by one, and a small one loses little to a kill. */
  readonly batch = { size: 4, mostAtOnce: 1 };
  readonly unrelatedBelow = 0.25;
  readonly isEnglishOnly = true;
  #tokenizer: Promise<Tokenizer> | undefined;
  #network: Promise<{ onnx: Onnx; session: InferenceSession }> | undefined;

  /** Nothing is read from the model's folder until a text needs it. */
  constructor(readonly folder: string) {}

  embedQuery(text: string): Promise<number[] | undefined> {
    return this.#embed(cutAt(text, MAX_QUERY_CHARS));
  }

  async embedPassages(texts: string[]): Promise<(number[] | undefined)[]> {
    const vectors = [];
    for (const text of texts) vectors.push(await this.#embed(text));
    return vectors;
  }

  /** The mean of the tokens' vectors, at length 1. A long text is read a window at a time, so that all of it counts. */
  async #embed(text: string): Promise<number[] | undefined> {
    const tokenizer = await (this.#tokenizer ??= this.#load("tokenizer.json", parseTokenizer));
    if (!isEnglish(text, (word) => tokenizer.token_to_id(word) !== undefined)) return undefined;
    const { ids } = tokenizer.encode(text, { add_special_tokens: false });
    const sum = new Float64Array(DIMENSIONS);
    for (let start = 0; start < ids.length; start += WINDOW_TOKENS) {
      const states = await this.#run([START_TOKEN, ...ids.slice(start, start + WINDOW_TOKENS), END_TOKEN]);
      for (let index = 0; index < states.length; index++) sum[index % DIMENSIONS] += states[index];
    }
    const length = Math.hypot(...sum);
    return length > 0 ? Array.from(sum, (value) => value / length) : undefined;
  }

  /** The vectors of some tokens, one after another. */
  async #run(tokens: number[]): Promise<Float32Array> {
    const { onnx, session } = await (this.#network ??= this.#load("model_quantized.onnx", openNetwork));
    const tensor = (values: number[]) =>
      new onnx.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);
    const { last_hidden_state } = await session.run({
      input_ids: tensor(tokens),
      attention_mask: tensor(tokens.map(() => 1)),
      token_type_ids: tensor(tokens.map(() => 0)),
    }).catch((error) => {
      // Keywords can still answer.
      throw new ToolError("unavailable", `The built-in model failed (${messageOf(error)})`, "Restart toolbox");
    });
    return last_hidden_state.data as Float32Array;
  }

  async #load<Part>(file: string, open: (bytes: Uint8Array) => Part | Promise<Part>): Promise<Part> {
    const path = join(this.folder, file);
    try {
      return await open(await Deno.readFile(path));
    } catch (error) {
      // The next text tries again, since the user may fix the file.
      this.#tokenizer = this.#network = undefined;
      const remedy = `Run "${getModelCommand("embeddings")}"`;
      throw new ToolError("unavailable", `${path} cannot be loaded (${messageOf(error)})`, remedy);
    }
  }
}

function parseTokenizer(bytes: Uint8Array): Tokenizer {
  return new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
}

async function openNetwork(bytes: Uint8Array): Promise<{ onnx: Onnx; session: InferenceSession }> {
  const onnx = await loadOnnx();
  return { onnx, session: await openSession(onnx, bytes) };
}
