import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk";
import { request, requestXml, type S3Request, textOf } from "./api.ts";
import type { Place } from "./place.ts";
import type { S3Source } from "./source.ts";

/** Where an upload goes, and as what. */
export interface Target {
  place: Place;
  headers: Record<string, string>;
}

// The smallest part that S3 accepts. `fetch` copies each part, and the copies stay until garbage collection.
const PART_BYTES = 5 * 1024 * 1024;
// Each process and thread on the way copies a read, and large copies stay in memory longer.
const READ_BYTES = 128 * 1024;
const MAX_PARTS = 10_000;
// A cancelled call is killed after a second.
const ABORT_MS = 800;
const RETRY_PAUSES_MS = [200, 1_000, 3_000];

/** Sends some bytes with their checksum, and returns their ETag. */
export async function putBytes(
  asked: S3Request,
  body: Uint8Array<ArrayBuffer>,
  context: Context<S3Source>,
): Promise<string> {
  const headers = { ...asked.headers, "content-md5": createHash("md5").update(body).digest("base64") };
  const response = await request({ ...asked, method: "PUT", headers, body }, context);
  await response.body?.cancel();
  return response.headers.get("etag") ?? "";
}

/** A part is safe to send again, since it only replaces the part of its number. */
async function putPart(asked: S3Request, part: Uint8Array<ArrayBuffer>, context: Context<S3Source>): Promise<string> {
  for (let failures = 0;; failures++) {
    try {
      return await putBytes(asked, part, context);
    } catch (error) {
      const pause = RETRY_PAUSES_MS[failures] ?? Infinity;
      const mayPass = error instanceof ToolError && (error.code === "unavailable" || error.code === "timeout");
      if (!mayPass || context.signal.aborted || 2 * pause >= context.timeLeft()) throw error;
      await sleep(pause, undefined, { signal: context.signal });
    }
  }
}

/** Uploads a file, in parts if it is large, and returns its size. The object appears whole or not at all. */
export async function putFile(target: Target, path: string, context: Context<S3Source>): Promise<number> {
  const { place } = target;
  const { bytes, modified } = await context.stat(path);
  if (bytes <= PART_BYTES) return putBytes(target, await context.read(path), context).then(() => bytes);

  const started = await requestXml("InitiateMultipartUploadResult", {
    ...target,
    method: "POST",
    query: { uploads: "" },
  }, context);
  const query = { uploadId: textOf(started, "UploadId") };
  try {
    const length = Math.max(PART_BYTES, Math.ceil(bytes / MAX_PARTS));
    const parts: string[] = [];
    const buffer = new Uint8Array(length);
    for (let start = 0; start < bytes; start += length) {
      context.progress(start, bytes, "Uploading");
      const part = buffer.subarray(0, bytes - start);
      for (let at = 0; at < part.length; at += READ_BYTES) {
        part.set(await context.read(path, { start: start + at, length: Math.min(READ_BYTES, part.length - at) }), at);
      }
      const partNumber = parts.length + 1;
      const tag = await putPart({ place, query: { ...query, partNumber } }, part, context);
      parts.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${tag}</ETag></Part>`);
    }
    if ((await context.stat(path)).modified !== modified) {
      throw new ToolError(
        "unavailable",
        `${path} changed as it was read, so nothing was stored`,
        "Call again once it has been written completely",
      );
    }
    const body = `<CompleteMultipartUpload>${parts.join("")}</CompleteMultipartUpload>`;
    await requestXml("CompleteMultipartUploadResult", { place, method: "POST", query, body }, context);
    return bytes;
  } catch (error) {
    // Parts that are left behind are billed, and no listing shows them.
    const call = { ...context, signal: AbortSignal.timeout(ABORT_MS), timeLeft: () => Infinity };
    await request({ place, method: "DELETE", query }, call).catch(() => {});
    throw error;
  }
}
