// Reads a document a piece at a time: first all of its text, and then by OCR the pages that have none.

import { toFailure } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { chunkBy } from "#base/lists.ts";
import { secretKindOf, SNIFFED_BYTES } from "#base/secrets/files.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import type { Context, ParsedDocument, ParsedPart, ParseRequest } from "#sdk";
import { parseCanvas } from "./canvas.ts";

/** A page, a slide, a stretch of a sheet, or what stands under a heading. Its secrets are masked. */
export interface Part {
  text: string;
  page?: number;
  place?: string;
  /** Why it may be incomplete. */
  warning?: string;
}

/** What has been read of a file. It depends on the file's content alone, so it holds when the file is moved. */
export interface Contents {
  title?: string;
  parts: Part[];
  /** The page at which the reading of text goes on. */
  nextPage?: number;
  /** The pages that wait for OCR. */
  scans: number[];
  /** Why the file, or the rest of it, is left out. */
  problem?: string;
}

type Source = Pick<ParseRequest, "name" | "bytes">;

/** Where the reading of a file with no pages stops, such as a large export of data. */
const MAX_CHARACTERS = 2_000_000;
/** A longer sheet is cut into parts of about this length, so that words from distant rows do not add up to a match. */
const PART_CHARACTERS = 4_000;
/** How many pages are recognized before the work is saved. */
const SCANS_AT_ONCE = 4;

export function isCanvas(path: string): boolean {
  return /\.canvas$/i.test(path);
}

/**
 * Reads the next piece of a file, and returns all that is read so far. A fault of the file becomes its `problem`. It
 * throws for one that may pass, such as a cancel. `pdfCharacters` bounds a piece of a PDF.
 */
export async function readMore(
  source: Source,
  { before, pdfCharacters }: { before?: Contents; pdfCharacters: number },
  context: Context,
): Promise<Contents> {
  const secret = secretKindOf(source.name, new TextDecoder().decode(source.bytes.subarray(0, SNIFFED_BYTES)));
  if (secret) return { parts: [], scans: [], problem: `it holds ${secret}` };
  await loadTokenRules();
  try {
    if (before && before.nextPage === undefined) return await recognize(source, before, context);
    const maxCharacters = /\.pdf$/i.test(source.name) ? pdfCharacters : MAX_CHARACTERS;
    const pages = before && `${before.nextPage}-`;
    return withText(before, await parse({ ...source, pages, ocr: false, maxCharacters }, context));
  } catch (error) {
    const { code, message } = toFailure(error);
    if (context.signal.aborted || code === "unavailable" || code === "timeout") throw error;
    // The second sentence of an error advises the caller of another tool.
    const [problem] = message.replaceAll(source.name, "it").split(/\.(?: |$)/);
    return { title: before?.title, parts: before?.parts ?? [], scans: [], problem };
  }
}

/** What is left out of a file that has been read. */
export function problemOf({ problem, parts, scans }: Contents): string | undefined {
  const waiting = new Set(scans);
  const [first, ...others] = parts.filter(({ warning, page }) => warning && !waiting.has(page!));
  const more = others.length ? ` (and ${plural(others.length, "more place")})` : "";
  return problem ?? (first && `${labelOf(first) ?? "its text"}: ${first.warning}${more}`);
}

/** Such as "page 3". */
export function labelOf({ page, place }: Pick<Part, "page" | "place">): string | undefined {
  return page ? `page ${page}` : place;
}

async function parse(request: ParseRequest, context: Context): Promise<ParsedDocument> {
  if (isCanvas(request.name)) return parseCanvas(request.name, request.bytes);
  try {
    return await context.parseDocument(request);
  } catch (error) {
    // The reader's process may have been killed for a reason that is not this file.
    if (toFailure(error).code !== "internal" || context.signal.aborted) throw error;
    return context.parseDocument(request);
  }
}

function withText(before: Contents | undefined, parsed: ParsedDocument): Contents {
  const title = parsed.title && new Masker().mark(parsed.title, "prose");
  const parts = [...before?.parts ?? [], ...partsOf(parsed.parts)];
  if (parsed.format !== "pdf" && parsed.format !== "image") {
    const cut = `only its first ${MAX_CHARACTERS.toLocaleString("en")} characters are indexed`;
    let length = 0;
    const kept = parts.filter(({ text }) => (length += text.length) - text.length < MAX_CHARACTERS);
    return {
      title,
      parts: kept,
      scans: [],
      problem: parsed.hasMore || kept.length < parts.length ? cut : parsed.warnings[0],
    };
  }
  return {
    title,
    parts,
    nextPage: parsed.hasMore ? parts.length + 1 : undefined,
    scans: parts.flatMap(({ warning, page }) => warning ? page! : []),
  };
}

async function recognize(source: Source, before: Contents, context: Context): Promise<Contents> {
  const asked = before.scans.slice(0, SCANS_AT_ONCE);
  const parsed = await parse({ ...source, pages: asked.join(), ocr: true }, context);
  const read = new Map(partsOf(parsed.parts).map((part) => [part.page, part]));
  const done = parsed.hasMore ? asked.filter((page) => read.has(page)) : asked;
  return {
    ...before,
    parts: before.parts.map((part) => read.get(part.page) ?? part),
    scans: before.scans.filter((page) => !done.includes(page)),
  };
}

function partsOf(parsed: ParsedPart[]): Part[] {
  const texts = new Masker().markParts(parsed.map(({ markdown }) => markdown), "\n\n", "prose");
  return parsed.flatMap(({ kind, number, place, heading, warning }, index): Part[] => {
    if (kind === "page") return [{ text: texts[index], page: number, warning }];
    const under = heading && `under "${new Masker().mark(heading, "prose")}"`;
    const where = [place, under].filter(Boolean).join(", ") || undefined;
    return cut(texts[index]).map((text, nth) => ({ text, place: where, warning: nth === 0 ? warning : undefined }));
  });
}

function cut(text: string): string[] {
  let length = 0;
  const groups = chunkBy(text.split("\n"), (_line, group) => {
    length = (group.length === 1 ? 0 : length) + group.at(-1)!.length;
    return length < PART_CHARACTERS;
  });
  return groups.map((lines) => lines.join("\n"));
}
