// Tiny Gemma 3 models whose answers a test chooses, which real Ollama imports and runs, vision tower and all.
// Their layers are zero, so the next token follows from the last alone: a template ends with a token that starts one
// script, and each token of the script leads to the next. They prove the protocol, and nothing about quality.
import { Buffer } from "node:buffer";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The pieces of an answer, each of which is one token. With `loops` it starts again for ever. */
interface Script {
  says: string[];
  loops?: boolean;
  /** It has no vision, and holds only `BLIND_CONTEXT` tokens. */
  blind?: boolean;
  /** Ollama takes all before "</think>" for thoughts, even with `think: false`, as it does for Qwen3-VL. */
  thinks?: boolean;
}

export const BLIND_CONTEXT = 2_048;
const WIDTH = 64;
const LAYERS = 6; // With fewer, there is no layer for Ollama's global cache, and it crashes.
const IMAGE_TOKENS_END = 256_001; // Gemma's image tokens have fixed ids, which the embedding must reach.
const END = 0;
const TURNS = "{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}";

/** Gives a daemon from `startOllama` one model for each script, under its name. */
export async function createScripted(ollama, scripts: Record<string, Script>) {
  const { tokens, next } = chainOf(scripts);
  for (const blind of new Set(Object.values(scripts).map(({ blind = false }) => blind))) {
    const base = blind ? "base-blind" : "base";
    const folder = join(ollama.folder, base);
    mkdirSync(folder);
    writeFileSync(join(folder, "config.json"), JSON.stringify(configOf(blind)));
    writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(tokenizerOf(tokens)));
    const tensors = { ...textTensors(tokens.length, next, blind), ...blind ? {} : visionTensors() };
    writeFileSync(join(folder, "model.safetensors"), safetensors(tensors));
    // Threads that wait for each other by spinning crawl on a busy machine.
    await ollama.create(base, `FROM ${folder}\nPARAMETER num_thread 1`);
  }
  for (const [name, { blind, thinks }] of Object.entries(scripts)) {
    const parser = thinks ? "PARSER qwen3-vl-thinking\n" : "";
    await ollama.create(name, `FROM ${blind ? "base-blind" : "base"}\n${parser}TEMPLATE """${TURNS}<${name}>"""`);
  }
}

/** The vocabulary, and which token follows which. */
function chainOf(scripts: Record<string, Script>) {
  const tokens = ["<eos>", ...Array.from({ length: 256 }, (_, byte) => spell(Uint8Array.of(byte)))];
  const next = new Map<number, number>();
  for (const [name, { says, loops }] of Object.entries(scripts)) {
    const start = tokens.push(`<${name}>`) - 1;
    for (const piece of says) next.set(tokens.length - 1, tokens.push(spell(Buffer.from(piece))) - 1);
    next.set(tokens.length - 1, loops ? start + 1 : END);
  }
  if (new Set(tokens).size < tokens.length) throw new Error("Each piece must be new, and longer than one byte");
  if (next.size >= WIDTH) throw new Error("The scripts have too many pieces");
  return { tokens, next };
}

/** Bytes as a byte-level BPE vocabulary writes them, with the unprintable ones moved past U+00FF. */
function spell(bytes: Uint8Array) {
  const moved = (byte) => byte <= 32 ? 256 + byte : byte >= 127 && byte <= 160 ? 162 + byte : byte === 173 ? 323 : byte;
  return String.fromCharCode(...Array.from(bytes, moved));
}

function tokenizerOf(tokens: string[]) {
  const entries = tokens.map((content, id) => ({ id, content, special: true }));
  return {
    added_tokens: entries.filter(({ content }) => /^<[\w-]+>$/.test(content)),
    model: { type: "BPE", vocab: Object.fromEntries(entries.map(({ id, content }) => [content, id])), merges: ["< p"] },
  };
}

function configOf(blind: boolean) {
  const text = { hidden_size: WIDTH, intermediate_size: WIDTH, num_hidden_layers: LAYERS, head_dim: 32 };
  const common = { num_attention_heads: 1, num_key_value_heads: 1 };
  const shape = {
    ...text,
    sliding_window: 32,
    max_position_embeddings: blind ? BLIND_CONTEXT : 32_768,
    rms_norm_eps: 1e-6,
  };
  if (blind) return { architectures: ["Gemma3ForCausalLM"], ...common, ...shape };
  const tower = { ...text, num_hidden_layers: 1, num_attention_heads: 1, image_size: 224, patch_size: 14 };
  return { architectures: ["Gemma3ForConditionalGeneration"], ...common, text_config: shape, vision_config: tower };
}

function zeros(...shape: number[]) {
  return { shape, values: new Float16Array(shape.reduce((product, side) => product * side)) };
}

function textTensors(vocabulary: number, next: Map<number, number>, blind: boolean) {
  const embedding = zeros(blind ? vocabulary : IMAGE_TOKENS_END, WIDTH);
  const head = zeros(vocabulary, WIDTH);
  [...next].forEach(([from, to], state) => {
    embedding.values[from * WIDTH + state] = 1;
    head.values[to * WIDTH + state] = 10;
  });
  const tensors = { "model.embed_tokens.weight": embedding, "lm_head.weight": head, "model.norm.weight": zeros(WIDTH) };
  const layer = {
    ...named(["input", "post_attention", "pre_feedforward", "post_feedforward"], "*_layernorm.weight", [WIDTH]),
    ...named(["q", "k", "v"], "self_attn.*_proj.weight", [32, WIDTH]),
    ...named(["o"], "self_attn.*_proj.weight", [WIDTH, 32]),
    ...named(["q", "k"], "self_attn.*_norm.weight", [32]),
    ...named(["gate", "up", "down"], "mlp.*_proj.weight", [WIDTH, WIDTH]),
  };
  for (let index = 0; index < LAYERS; index++) Object.assign(tensors, prefixed(`model.layers.${index}.`, layer));
  return tensors;
}

function visionTensors() {
  const linear = [
    "self_attn.q_proj",
    "self_attn.k_proj",
    "self_attn.v_proj",
    "self_attn.out_proj",
    "mlp.fc1",
    "mlp.fc2",
  ];
  const norms = ["encoder.layers.0.layer_norm1", "encoder.layers.0.layer_norm2", "post_layernorm"];
  return {
    ...prefixed("vision_tower.vision_model.", {
      "embeddings.patch_embedding.weight": zeros(WIDTH, 3, 14, 14),
      "embeddings.position_embedding.weight": zeros(256, WIDTH),
      ...named(linear, "encoder.layers.0.*.weight", [WIDTH, WIDTH]),
      ...named(norms, "*.weight", [WIDTH]),
      ...named([...norms, "embeddings.patch_embedding"], "*.bias", [WIDTH]),
    }),
    "multi_modal_projector.mm_soft_emb_norm.weight": zeros(WIDTH),
    "multi_modal_projector.mm_input_projection_weight": zeros(WIDTH, WIDTH),
  };
}

function named(parts: string[], pattern: string, shape: number[]) {
  return Object.fromEntries(parts.map((part) => [pattern.replace("*", part), zeros(...shape)]));
}

function prefixed(prefix: string, tensors) {
  return Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [prefix + name, tensor]));
}

function safetensors(tensors) {
  let end = 0;
  const index = Object.entries(tensors).map(([name, { shape, values }]) => [
    name,
    { dtype: "F16", shape, data_offsets: [end, end += values.byteLength] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(index)));
  const parts = Object.values(tensors).map(({ values }) => Buffer.from(values.buffer));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...parts]);
}
