import { hash } from "node:crypto";
import { formatBytes } from "#base/format.ts";
import { secretKindOf } from "#base/secrets/files.ts";
import { decodeText } from "#base/text.ts";
import { reasonFor } from "./walk.ts";

/** A file's text with "\n" for every line break, or why it has none. */
export type Reading = { text: string; info: Deno.FileInfo } | { problem: string };

/** Reads a file that a walk found. */
export function readDocument(path: string, maxBytes: number): Reading {
  try {
    const info = Deno.lstatSync(path);
    if (!info.isFile) return { problem: "it is not a regular file" };
    if (info.size > maxBytes) return { problem: `it is larger than ${formatBytes(maxBytes)}` };
    const text = decodeText(Deno.readFileSync(path)).replace(/\r\n?/g, "\n");
    if (text.includes("\0")) return { problem: "it is binary" };
    const secret = secretKindOf(path, text);
    if (secret) return { problem: `it holds ${secret}` };
    return { text, info };
  } catch (error) {
    return { problem: reasonFor(error) };
  }
}

/** A hash of a text, small enough to be an exact number and a row's id. */
export function contentKey(text: string): number {
  return parseInt(hash("sha256", text).slice(0, 13), 16);
}
