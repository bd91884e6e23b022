// Not from node:crypto, which would add 4 MB to every start.
import { sha256 } from "@noble/hashes/sha2.js";

/** A text's SHA-256, in hex. */
export function sha256Of(text: string): string {
  return sha256(new TextEncoder().encode(text)).toHex();
}
