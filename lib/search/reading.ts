import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { isPrivateKey } from "../files/secrets.ts";
import { formatBytes } from "../format.ts";
import { decodeText } from "../text.ts";
import { reasonFor } from "./walk.ts";

/** A file's text with "\n" for every line break, or why it has none. `flaw` says what the text lacks. */
export type Reading = { text: string; info: Deno.FileInfo; flaw?: string } | { problem: string };

/** Reads a file that a walk found. */
export function readDocument(path: string, maxBytes: number): Reading {
  try {
    const info = Deno.lstatSync(path);
    if (!info.isFile) return { problem: "it is not a regular file" };
    if (info.size > maxBytes) return { problem: `it is larger than ${formatBytes(maxBytes)}` };
    const bytes = Deno.readFileSync(path);
    const text = decodeText(bytes).replace(/\r\n?/g, "\n");
    if (text.includes("\0")) return { problem: "it is binary, or UTF-16 (save it as UTF-8)" };
    if (isPrivateKey(text.slice(0, 4_096))) return { problem: "it holds a private key" };
    return { text, info, flaw: isUtf8(bytes) ? undefined : "some of its letters are lost (save it as UTF-8)" };
  } catch (error) {
    return { problem: reasonFor(error) };
  }
}

/** A hash of a text, small enough to be an exact number and a row's id. */
export function contentKey(text: string): number {
  return parseInt(hash("sha256", text).slice(0, 13), 16);
}
