// Opens a file of any format as sections. Those of a PDF or an image come one at a time, since each may need OCR.
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type Format, formatOf, readDocument, type Source } from "#engines/document/formats.ts";
import { MAX_DOCUMENT_BYTES } from "#engines/document/limits.ts";
import type { Attachment, Section } from "#engines/document/model.ts";
import type { DocumentContext } from "../settings.ts";
import { SectionChoice } from "./section_choice.ts";

/** What to read of a file, and how. */
export interface OpenOptions {
  pages?: string;
  password?: string;
  language?: string;
  encoding?: string;
  /** False leaves scans and images unread, each with a warning. */
  ocr?: boolean;
  /** Reading may stop once it has this much text. */
  maxCharacters?: number;
}

/** A file that is being read. */
export interface OpenDocument extends Disposable {
  format: Format;
  title?: string;
  /** How many pages, sheets, slides or chapters the whole file has. */
  sectionCount: number;
  /** Ends early, and `hasMore` then says so, when the call's time is nearly up. */
  sections: Iterable<Section> | AsyncIterable<Section>;
  warnings: string[];
  attachments?: Attachment[];
  /** Whether some of what was asked for has not been given by `sections` yet. */
  hasMore(): boolean;
}

const MAX_ATTACHMENT_DEPTH = 10;

/** The file at one of a call's paths, or an attachment of it. "2/1" is the first attachment of its second. */
export async function loadSource(
  { path, attachment }: { path: string; attachment?: string },
  { read }: DocumentContext,
): Promise<Source> {
  let source: Source = { name: path, bytes: await read(path, { maxBytes: MAX_DOCUMENT_BYTES }) };
  for (const step of attachment?.split("/", MAX_ATTACHMENT_DEPTH) ?? []) {
    source = await attachmentOf(source, step.trim());
  }
  return source;
}

async function attachmentOf(source: Source, wanted: string): Promise<Source> {
  const format = formatOf(source);
  const { attachments = [] } = format === "pdf" || format === "image" ? {} : await readDocument(source, {}, format);
  const named = attachments.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (named.length > 1) {
    const happened = `${source.name} has ${named.length} attachments named ${wanted}`;
    throw new ToolError("invalid_input", happened, "Give its number");
  }
  const found = named[0] ?? attachments[Number(wanted) - 1];
  if (found) return found;
  const names = attachments.map(({ name }) => name);
  const remedy = names.length > 0 ? suggest(wanted, names) : `It has none, so leave "attachment" out`;
  throw new ToolError("not_found", `${source.name} has no attachment "${wanted}"`, remedy);
}

/** Opens a file in the format that its content shows. Hold the result with `using`. */
export async function openDocument(
  source: Source,
  options: OpenOptions,
  context: DocumentContext,
): Promise<OpenDocument> {
  if (source.bytes.length === 0) {
    throw new ToolError("invalid_input", `${source.name} is empty`, "Download or save it again");
  }
  const format = formatOf(source);
  if (format === "pdf") return (await import("./open_pdf.ts")).openPdfDocument(source, options, context);
  if (format === "image") return (await import("./open_image.ts")).openImageDocument(source, options, context);

  const { encoding, maxCharacters } = options;
  const pages = options.pages?.trim();
  const choice = pages ? new SectionChoice(pages, source.name) : undefined;
  const wantsSection = choice && choice.includes.bind(choice);
  const { title, sections, sectionCount = sections.length, warnings, attachments, hasMore = false } =
    await readDocument(source, { encoding, maxCharacters, wantsSection }, format);
  if (choice && !hasMore) choice.requireFound(sections);
  return {
    format,
    title,
    sectionCount,
    sections,
    warnings,
    attachments,
    hasMore: () => hasMore,
    [Symbol.dispose]() {},
  };
}
