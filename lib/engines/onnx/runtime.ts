import type * as ort from "onnxruntime-web";
import { readAsset } from "#base/assets.ts";

/** The API of onnxruntime-web: `InferenceSession` and `Tensor`. */
export type Onnx = typeof ort;
export type SessionOptions = ort.InferenceSession.SessionOptions;
export type { InferenceSession, Tensor } from "onnxruntime-web";

let loading: Promise<Onnx> | undefined;

/**
 * Loads onnxruntime-web on first use. It runs on the caller's thread. Its own thread pool spins while it waits, and makes
 * two cores only 1.5 times as fast as one, so work is shared by giving each Worker a session.
 */
export function loadOnnx(): Promise<Onnx> {
  return loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
}

/** Opens the bytes of an ONNX file. The session's memory is freed only by its `release`. */
export function openSession(
  onnx: Onnx,
  model: Uint8Array,
  options: SessionOptions = {},
): Promise<ort.InferenceSession> {
  return onnx.InferenceSession.create(model, { executionProviders: ["wasm"], logSeverityLevel: 3, ...options });
}

async function load(): Promise<Onnx> {
  const [code, wasm] = await Promise.all([
    readAsset("onnxruntime-web/dist/ort.wasm.bundle.min.mjs"),
    readAsset("onnxruntime-web/dist/ort-wasm-simd-threaded.wasm"),
  ]);
  // Imported from a file in a Worker, the library throws "Invalid URL".
  const onnx: Onnx = await import(URL.createObjectURL(new Blob([code as BlobPart], { type: "text/javascript" })));
  onnx.env.logLevel = "error";
  onnx.env.wasm.wasmBinary = wasm;
  onnx.env.wasm.numThreads = 1;
  // The library would otherwise work this path out from its own address, which a blob does not allow.
  onnx.env.wasm.wasmPaths = { wasm: "unused.wasm" };
  return onnx;
}
