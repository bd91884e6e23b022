import type { Buffer } from "node:buffer";
import decode, { init } from "@jsquash/webp/decode.js";
import { readAsset } from "#base/assets.ts";
import { flatten } from "./flatten.ts";
import { webpChunks } from "./headers.ts";
import type { Pixels } from "./pixels.ts";

let compiled: WebAssembly.Module | undefined;

/** Decodes a WebP, or the first frame of an animated one. */
export async function decodeWebp(bytes: Uint8Array): Promise<Pixels> {
  compiled ??= await WebAssembly.compile(await readAsset("@jsquash/webp/codec/dec/webp_dec.wasm"));
  // A fresh instance for each file, since wasm memory never shrinks. The package's types lack this form of `init`.
  await (init as (module: unknown) => Promise<void>)(compiled);
  const { width, height, data } = await decode(new Uint8Array(firstFrame(bytes) ?? bytes).buffer);
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3];
    if (alpha < 255) { for (let channel = at; channel < at + 3; channel++) data[channel] *= alpha / 255; }
  }
  return flatten({ width, height, channels: 3, data: data as Uint8ClampedArray });
}

/** The decoder takes no animation, but does take a frame's chunks with no container around them. */
function firstFrame(bytes: Uint8Array): Buffer | undefined {
  const FRAME_HEADER_BYTES = 16;
  return webpChunks(bytes).get("ANMF")?.subarray(FRAME_HEADER_BYTES);
}
