// PP-OCRv6's two networks: one finds lines of text, and the other reads a line.
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import { getModelCommand } from "#sdk/models.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { loadOnnx, openSession } from "#engines/onnx/runtime.ts";

/** One network, which takes a grey picture. */
export interface Network {
  run(pixels: Pixels): Promise<Float32Array>;
  /** The characters that it can write, if it reads. */
  characters: string[];
}

const FILES = { detector: "PP-OCRv6_det_small.onnx", recognizer: "PP-OCRv6_rec_small.onnx" };
/** How the entry "character" of an ONNX file's metadata starts. The length of its value follows, as a varint. */
const CHARACTERS_ENTRY = "\x0a\x09character\x12";
/** The approximate activation function saves a tenth of the time, and reads as well. */
const FAST_GELU = { extra: { optimization: { enable_gelu_approximation: "1" } } };

const loaded = new Map<string, Promise<Network>>();

/** A network from the model's folder. It is loaded on first use, and kept. */
export function loadNetwork(folder: string, name: keyof typeof FILES): Promise<Network> {
  const file = join(folder, FILES[name]);
  const loading = loaded.get(file) ?? open(file).catch((error) => {
    loaded.delete(file);
    const remedy = `Run "toolbox models remove ocr", and then "${getModelCommand("ocr")}"`;
    throw new ToolError("unavailable", `The OCR model ${file} cannot be loaded: ${messageOf(error)}`, remedy);
  });
  loaded.set(file, loading);
  return loading;
}

async function open(file: string): Promise<Network> {
  const onnx = await loadOnnx();
  const bytes = await Deno.readFile(file);
  const session = await openSession(onnx, bytes, FAST_GELU);
  return {
    characters: charactersIn(Buffer.from(bytes.buffer)),
    async run(pixels) {
      const input = new onnx.Tensor("float32", planesOf(pixels), [1, 3, pixels.height, pixels.width]);
      const outputs = await session.run({ [session.inputNames[0]]: input });
      return outputs[session.outputNames[0]].data as Float32Array;
    },
  };
}

/** Three equal colour planes, with shades from -1 to 1. */
function planesOf({ data }: Pixels): Float32Array {
  const planes = new Float32Array(3 * data.length);
  for (let at = 0; at < data.length; at++) planes[at] = data[at] / 127.5 - 1;
  return planes.copyWithin(data.length, 0, data.length).copyWithin(2 * data.length, 0, data.length);
}

/** onnxruntime-web does not give out a model's metadata, so this reads the one entry from the file. */
function charactersIn(file: Buffer): string[] {
  const entry = file.lastIndexOf(CHARACTERS_ENTRY);
  if (entry < 0) return [];
  let [at, length] = [entry + CHARACTERS_ENTRY.length, 0];
  for (let shift = 0, more = true; more; shift += 7, at++) {
    length |= (file[at] & 0x7f) << shift;
    more = file[at] > 0x7f;
  }
  return file.toString("utf8", at, at + length).replace(/\n$/, "").split("\n");
}
