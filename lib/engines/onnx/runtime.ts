import type * as ort from "onnxruntime-web";
import { readAsset } from "#base/assets.ts";

/** The API of onnxruntime-web: `InferenceSession` and `Tensor`. */
export type Onnx = typeof ort;
export type { InferenceSession, Tensor } from "onnxruntime-web";

let loading: Promise<Onnx> | undefined;

/**
 * Loads onnxruntime-web on first use. The runtime has one thread pool for all its sessions, so the first caller in a
 * Worker decides the number of threads.
 */
export function loadOnnx(threads: 1 | 2): Promise<Onnx> {
  return loading ??= load(Math.min(threads, navigator.hardwareConcurrency)).catch((error) => {
    loading = undefined;
    throw error;
  });
}

/** Opens the bytes of an ONNX file. The session's memory is freed only by its `release`. */
export function openSession(onnx: Onnx, model: Uint8Array): Promise<ort.InferenceSession> {
  return onnx.InferenceSession.create(model, { executionProviders: ["wasm"], logSeverityLevel: 3 });
}

async function load(threads: number): Promise<Onnx> {
  const [code, wasm] = await Promise.all([
    readAsset("onnxruntime-web/dist/ort.wasm.bundle.min.mjs"),
    readAsset("onnxruntime-web/dist/ort-wasm-simd-threaded.wasm"),
  ]);
  // Deno warns on stderr about this option, which is meant for Node's workers.
  const source = new TextDecoder().decode(code).replace('workerData:"em-pthread",', "");
  // Imported from a file in a Worker, the library throws "Invalid URL". Its threads also load from this address.
  const onnx: Onnx = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  onnx.env.logLevel = "error";
  onnx.env.wasm.wasmBinary = wasm;
  onnx.env.wasm.numThreads = threads;
  // The library would otherwise work this path out from its own address, which a blob does not allow.
  onnx.env.wasm.wasmPaths = { wasm: "unused.wasm" };
  return onnx;
}
