import * as z from "zod";
import { ToolError } from "#base/errors.ts";

/** A bucket, or an object in one. */
export interface Place {
  bucket: string;
  key?: string;
}

/** The arguments that name an object. */
export const objectName = { bucket: z.string(), key: z.string().min(1).max(1_024) };

/** Such as "s3://videos/raw/1.mp4". */
export function describePlace({ bucket, key = "" }: Place): string {
  return `s3://${bucket}/${key}`;
}

/** What to try when the key is an object's whole address, as jobs and rows often hold it. */
export function adviceOnAddress(place: Place | undefined): string | undefined {
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)/s.exec(place?.key ?? "") ?? [];
  return key && `Give the bucket "${bucket}" and the key "${key}"`;
}

/** Escapes every character that a signature escapes, so that all servers read "+" and quotes in the same way. */
export function escape(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(/[!'()*]/g, percent);
}

/** An ASCII character as %XX. */
export function percent(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** The path of a bucket or an object. Buckets are never put in the host's name, since the grant is one host. */
export function pathOf({ bucket, key }: Place): string {
  if (!/^\w[\w.-]{0,254}$/.test(bucket)) {
    throw new ToolError(
      "invalid_input",
      `"${bucket}" is not a bucket's name`,
      "Give the name alone, with no s3:// or slash",
    );
  }
  const parts = key?.split("/") ?? [];
  if (parts.some((part) => part === "." || part === "..")) {
    const happened = `The key has "." or ".." between slashes, so its URL would lead to another object`;
    throw new ToolError("invalid_input", happened, "Give the key as s3_list shows it");
  }
  return `/${[bucket, ...parts].map(escape).join("/")}`;
}
