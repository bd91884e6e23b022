import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { Format } from "#engines/document/formats.ts";
import type { Section } from "#engines/document/model.ts";
import { Query } from "#engines/document/query.ts";
import type { DocumentContext } from "../settings.ts";
import { loadSource, openDocument, type OpenOptions } from "./open.ts";
import { attachmentsText, partText, placeOf } from "./part_text.ts";
import { matchIn, type Part, partsOf } from "./parts.ts";
import { withSecretsMarked } from "./secrets.ts";

/** The arguments of `read_document`. */
export interface ReadRequest extends Pick<OpenOptions, "pages" | "password" | "language" | "encoding"> {
  path: string;
  query?: string;
  attachment?: string;
  hidden?: boolean;
  offset?: number;
}

/** What `read_document` returns for one file. */
export interface FileReading {
  path: string;
  format: Format;
  /** From the start of what was asked for. The host cuts it at `offset`. */
  markdown: string;
  /** How many of `unit` the file has. Text that has no fixed pages has neither. */
  page_count?: number;
  unit?: Section["kind"];
  /** With a query: how many parts match, the pages that they are on, and the terms that are nowhere. */
  matches?: number;
  matching_pages?: number[];
  missing_terms?: string[];
  /** How many passages of hidden text were left out. */
  hidden?: number;
  /** The engines that read the scanned pages: "tesseract", "pp-ocr" or "tesseract+pp-ocr". */
  ocr_engines?: string[];
  attachments?: { name: string; bytes: number }[];
  warnings?: string[];
  next_offset?: number;
}

const MAX_PLACES_LENGTH = 300;

/** Reads a file as far as one result can show, or as far as time allows. */
export async function readFile(request: ReadRequest, context: DocumentContext): Promise<FileReading> {
  const { path, offset = 0 } = request;
  const query = request.query?.trim() ? new Query(request.query) : undefined;
  // A search continues to the end, to say where all the matches are.
  const enough = query ? Infinity : offset + context.maxChars;
  const options = { ...request, maxCharacters: Number.isFinite(enough) ? enough : undefined };
  const source = await loadSource(request, context);
  using document = await openDocument(source, options, context);
  const texts: string[] = [];
  const matches: number[] = [];
  const unsearched: string[] = [];
  const engines = new Set<string>();
  let [length, hidden] = [0, 0];
  let unit: Section["kind"] | undefined;
  for await (const unmasked of document.sections) {
    const section = withSecretsMarked(unmasked, { format: document.format, name: source.name });
    if (section.kind !== "flow") unit = section.kind;
    hidden += section.hidden.length;
    if (section.ocrEngine) engines.add(section.ocrEngine);
    if (query && (section.warning || section.isHidden)) unsearched.push(placeOf(section) || "its text");
    for (const part of query ? matchingParts(section, query) : [{ section, blocks: section.blocks }]) {
      texts.push(partText(part, { quotesHidden: request.hidden }));
      matches.push(section.number);
      length += texts.at(-1)!.length;
    }
    if (length > enough && document.hasMore()) break;
  }

  const hasMore = document.hasMore();
  const { attachments = [] } = document;
  const warnings = [...document.warnings];
  if (unsearched.length > 0) {
    warnings.push(`Not searched in full: ${shorten(unsearched.join(", "), MAX_PLACES_LENGTH)}.`);
  }
  if (attachments.length > 0 && !hasMore) texts.push(attachmentsText(attachments, request.attachment));
  const markdown = texts.filter(Boolean).join("\n\n");
  if (offset > markdown.length) throw pastTheEnd(offset, markdown.length, hasMore);
  return {
    path,
    format: document.format,
    markdown,
    ...unit && { page_count: document.sectionCount, unit },
    ...query && { matches: matches.length, missing_terms: query.missing },
    ...query && unit && { matching_pages: [...new Set(matches)] },
    ...hidden > 0 && { hidden },
    ...engines.size > 0 && { ocr_engines: [...engines] },
    ...attachments.length > 0 && { attachments: attachments.map(({ name, bytes }) => ({ name, bytes: bytes.length })) },
    ...warnings.length > 0 && { warnings },
    ...hasMore && { next_offset: markdown.length },
  };
}

function matchingParts(section: Section, query: Query): Part[] {
  if (section.isHidden) return [];
  return partsOf(section).flatMap((part) => matchIn(part, query) ?? []);
}

function pastTheEnd(offset: number, length: number, hasMore: boolean): ToolError {
  if (hasMore) {
    return new ToolError("timeout", `Time ran out before "offset" was reached`, `Call again, or ask for later "pages"`);
  }
  const happened = `"offset" is ${offset}, but the text has ${length} characters`;
  return new ToolError(
    "invalid_input",
    happened,
    "Keep the other arguments as they were, or leave it out to start over",
  );
}
