import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { contentOf } from "#base/secrets/content.ts";
import { MASK } from "#base/secrets/marks.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { maskRefusal, masksOver } from "#base/secrets/write_back.ts";
import { readUpTo } from "#base/streams.ts";
import type { Context, Published } from "#sdk";
import { describe } from "#clients/http/mod.ts";
import { factsOf, type ObjectFacts, request, requireObject } from "./api.ts";
import { describePlace, type Place } from "./place.ts";
import type { S3Source } from "./source.ts";

/** Some bytes of an object, from `start` to before `end`: as text, or as the hex of the first few. */
export interface Part extends ObjectFacts {
  start: number;
  end: number;
  text?: string;
  hex?: string;
  next_range?: string;
  /** Set if `text` was extracted from a document, and is not the object's raw bytes. */
  format?: string;
  /** Why a document was not read, or not all of it. */
  warnings?: string[];
}

/** The bytes from `start` to before `end` of an object of this size. */
interface ObjectSpan {
  start: number;
  end: number;
  size: number;
}

/** The most of an object that a result shows. */
export const MAX_SHOWN_BYTES = 16 * 1024 * 1024;
const HEX_BYTES = 32;
// Read on each side of a range, which may start or end inside a secret.
const MARGIN_BYTES = 8 * 1024;
// Room for the parts of the result other than the text and the key.
const FRAME_CHARS = 300;

/** The bytes that "0-999", "1000-" or "-500" name in an object of this size. */
export function spanOf(range: string | undefined, size: number): { start: number; end: number } {
  const [, first, last] = /^(?:bytes=)?(\d*) ?- ?(\d*)$/.exec(range?.trim() || "0-") ?? [];
  const start = first ? Number(first) : Math.max(size - Number(last), 0);
  const end = first && last ? Math.min(Number(last) + 1, size) : size;
  if ((first || last) && (start < end || (start === 0 && size === 0))) return { start, end };
  const happened = `"${range}" is not a valid range for an object of ${size} bytes`;
  throw new ToolError("invalid_input", happened, `Give bytes counted from 0, such as "0-999", "1000-" or "-500"`);
}

/** Reads as much of a range as the caller can be shown. */
export async function readPart(place: Place, range: string | undefined, context: Context<S3Source>): Promise<Part> {
  const facts = await describeObject(place, context);
  const span = spanOf(range, facts.size);
  const room = Math.max(
    Math.min(context.maxChars - FRAME_CHARS - describePlace(place).length, MAX_SHOWN_BYTES),
    HEX_BYTES,
  );
  const asked = { start: span.start, end: Math.min(span.end, span.start + room) };
  const wider = { start: Math.max(asked.start - MARGIN_BYTES, 0), end: Math.min(asked.end + MARGIN_BYTES, facts.size) };
  const { bytes: around } = await readUpTo(
    fetchSpan(place, { ...wider, size: facts.size }, context),
    wider.end - wider.start,
  );
  const bytes = around.subarray(asked.start - wider.start, asked.end - wider.start);
  // A range may start or end inside a character.
  const skipped = span.start > 0 ? Math.max(bytes.subarray(0, 4).findIndex((byte) => byte >> 6 !== 2), 0) : 0;
  const cut = (asked.end < facts.size ? [0, 1, 2, 3] : [0]).find((count) =>
    isUtf8(bytes.subarray(skipped, bytes.length - count))
  );
  if (cut === undefined || bytes.includes(0)) {
    return {
      ...facts,
      start: span.start,
      end: Math.min(asked.end, span.start + HEX_BYTES),
      hex: bytes.subarray(0, HEX_BYTES).toHex(),
    };
  }
  const end = asked.end - cut;
  const next_range = asked.end < span.end ? `${end}-${span.end < facts.size ? span.end - 1 : ""}` : undefined;
  const edges = [0, span.start + skipped - wider.start, end - wider.start, around.length];
  const parts = [0, 1, 2].map((part) => new TextDecoder().decode(around.subarray(edges[part], edges[part + 1])));
  if (wider.start > 0 && /\.[ct]sv$/i.test(place.key ?? "")) {
    // Only a table's first line says which of its columns are secret.
    const [header] = (await readText(place, { start: 0, end: MARGIN_BYTES, size: facts.size }, context)).split("\n");
    parts[0] = header + parts[0].replace(/^.*/, "");
  }
  await loadTokenRules();
  const [, text] = new Masker().markParts(parts, "", contentOf(place.key ?? ""));
  return { ...facts, start: span.start + skipped, end, text, next_range };
}

/** Refuses a new text for an object if it has masks where the object has secrets. */
export async function refuseMasksOver(place: Place, bytes: Uint8Array, context: Context<S3Source>): Promise<void> {
  const replacement = isUtf8(bytes) ? new TextDecoder().decode(bytes) : "";
  if (!replacement.includes(MASK)) return;
  // An object that is missing or unreadable was never shown, so the text cannot be a masked copy of it.
  const facts = await requireObject(place, context).catch((error) => {
    if (!(error instanceof ToolError) || !["denied", "not_found"].includes(error.code)) throw error;
  });
  if (!facts) return;
  const span = { start: 0, end: Math.min(facts.size, MAX_SHOWN_BYTES), size: facts.size };
  const stored = await readText(place, span, context);
  await loadTokenRules();
  if (masksOver(stored, replacement, contentOf(place.key ?? ""))) {
    throw maskRefusal(`the new text of ${describePlace(place)}`);
  }
}

/** Streams an object, or a range of it, into the call's output. */
export async function save(
  place: Place,
  range: string | undefined,
  context: Context<S3Source>,
): Promise<ObjectFacts & Published> {
  const facts = await describeObject(place, context);
  const { start, end } = spanOf(range, facts.size);
  const file = join(await context.scratch(), "object");
  let done = 0;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of fetchSpan(place, { start, end, size: facts.size }, context)) {
      context.progress(done += chunk.length, end - start, "Downloading");
      yield chunk;
    }
  }
  await Deno.writeFile(file, ReadableStream.from(counted()));
  return { ...facts, ...await context.publish({ file }) };
}

async function readText(place: Place, span: ObjectSpan, context: Context<S3Source>): Promise<string> {
  return new TextDecoder().decode((await readUpTo(fetchSpan(place, span, context), span.end - span.start)).bytes);
}

/** A refused HEAD has no error message, so a GET is sent to get one. */
async function describeObject(place: Place, context: Context<S3Source>): Promise<ObjectFacts> {
  try {
    return await requireObject(place, context);
  } catch (error) {
    if (!(error instanceof ToolError) || !["denied", "not_found", "invalid_input"].includes(error.code)) throw error;
    await (await request({ place, headers: { range: "bytes=0-0" } }, context)).body.cancel();
    throw error;
  }
}

/** A range is always asked for, since `fetch` would unpack a whole object that is stored gzipped. */
export async function* fetchSpan(
  place: Place,
  { start, end, size }: ObjectSpan,
  context: Context<S3Source>,
): AsyncGenerator<Uint8Array> {
  if (start === end) return;
  const { endpoint } = context.settings;
  const response = await request({ place, headers: { range: `bytes=${start}-${end - 1}` } }, context);
  if (factsOf(response).size !== size || (response.status !== 206 && end - start < size)) {
    await response.body.cancel();
    const happened = `${describePlace(place)} changed as it was read, or ${describe(endpoint)} ignores ranges`;
    throw new ToolError("unavailable", happened, "Call again");
  }
  yield* response.body;
}
