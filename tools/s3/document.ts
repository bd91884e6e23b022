// The text of an object that is a document. This sandbox has a network, so the host has it parsed elsewhere.
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { readUpTo } from "#base/streams.ts";
import type { Context, ParsedPart } from "#sdk";
import { fetchSpan, type Part } from "./download.ts";
import { describePlace, type Place } from "./place.ts";
import type { S3Source } from "./source.ts";

const MAX_DOCUMENT_BYTES = 64 * 1024 * 1024;
/** How a PDF, a zipped or a compound Office file, and RTF start. */
const SIGNATURE = /^(%PDF-|PK\W\W|\xd0\xcf.\xe0|\{\\rtf)/;
/** E-mail has no signature, and text in UTF-16 or a Windows code page is first mistaken for binary. */
const MAIL_NAME = /\.eml$/i;
const TEXT_NAME = /\.(txt|md|csv|tsv|html?)$/i;

/**
 * Returns the whole object as a document if its first bytes, `start`, show that it is one. Otherwise returns `start`.
 */
export async function asDocument(
  start: Part,
  { place, offset = 0 }: { place: Place; offset?: number },
  context: Context<S3Source>,
): Promise<Part & { next_offset?: number }> {
  const { size, text, hex = "", next_range: _range, ...facts } = start;
  const head = text ?? String.fromCharCode(...Uint8Array.fromHex(hex));
  const key = place.key ?? "";
  if (!SIGNATURE.test(head) && !MAIL_NAME.test(key) && !(text === undefined && TEXT_NAME.test(key))) return start;
  if (size > MAX_DOCUMENT_BYTES) {
    return {
      ...start,
      warnings: [`It is past the limit of ${formatBytes(MAX_DOCUMENT_BYTES)} for reading a document.`],
    };
  }
  const { bytes } = await readUpTo(fetchSpan(place, { start: 0, end: size, size }, context), size);
  const enough = offset + context.maxChars;
  const request = { name: describePlace(place), bytes, maxCharacters: Number.isFinite(enough) ? enough : undefined };
  try {
    const { format, parts, warnings, hasMore } = await context.parseDocument(request);
    const markdown = parts.map((part, index) => partText(part, parts[index - 1])).join("\n\n");
    return {
      ...facts,
      size,
      end: size,
      format,
      text: markdown,
      warnings,
      ...hasMore && { next_offset: markdown.length },
    };
  } catch (error) {
    if (!(error instanceof ToolError) || !["invalid_input", "too_large", "denied"].includes(error.code)) throw error;
    return { ...start, warnings: [`It was not read as a document: ${error.message}`] };
  }
}

function partText({ place, ocr, warning, markdown }: ParsedPart, before?: ParsedPart): string {
  const label = place && place !== before?.place && `<!-- ${place}${ocr ? ", OCR" : ""} -->`;
  return [label, warning && `[${warning}]`, markdown].filter(Boolean).join("\n");
}
