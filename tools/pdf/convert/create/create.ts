import { dirname, extname } from "node:path";
import { ToolError } from "#base/errors.ts";
import { formatBytes, plural } from "#base/format.ts";
import type { Published } from "#sdk";
import { type Format, formatOf, readDocument, type Source } from "#engines/document/formats.ts";
import { MAX_DOCUMENT_BYTES, MAX_TEXT_BYTES } from "#engines/document/limits.ts";
import { parsePageSize } from "#engines/document/paper.ts";
import { Draft } from "#engines/document/typeset/draft.ts";
import type { Page } from "#engines/document/typeset/marks.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import { loadMupdf } from "#engines/mupdf.ts";
import { openPdfBytes } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { printWithLibreOffice } from "./libreoffice.ts";
import { readLinked } from "./linked.ts";
import { IMAGE_NAME, readFolder, readImage } from "./scans.ts";

/** The arguments of `create_pdf`. */
export interface CreateRequest {
  path?: string;
  content?: string;
  output?: string;
  page_size?: string;
  encoding?: string;
}

/** What `create_pdf` returns. */
export interface Created extends Published {
  page_count: number;
  missing_characters: string[];
  warnings: string[];
}

interface Printed {
  bytes: Uint8Array;
  pageCount: number;
}

const OFFICE_NAME = /\.((doc|dot|xls|xlt|ppt|pps|pot)[xm]|doc|xls|ppt|rtf|od[tspg])$/i;
/** Formats that have no built-in reader. */
const LIBREOFFICE_NAME = /\.(doc|ppt)$/i;
const WHOLE_PAGE = /^\s*<(!doctype|html|head|body|style|meta|\?xml)\b/i;
const HEAD_BYTES = 16;
const COMPOUND_FILE_FIRST_BYTE = 0xd0;
const MOST_WARNINGS = 12;
const MOST_CHARACTERS_NAMED = 12;

/** Makes and publishes the PDF. */
export async function create(request: CreateRequest, context: PdfContext): Promise<Created> {
  requireOneSource(request);
  const paper = request.page_size ? parsePageSize(request.page_size) : undefined;
  const { settings: { fontFolders }, signal } = context;
  using draft = new Draft(await loadMupdf(), { fontFolders, paper, signal });
  const { bytes, pageCount } = await byLibreOffice(request, draft, context) ??
    written(await pagesOf(request, draft, context), draft);
  const missing = [...draft.fonts.missing];
  const warnings = [...missing.length > 0 ? [missingWarning(missing)] : [], ...draft.warnings];
  const more = warnings.splice(MOST_WARNINGS).length;
  if (more > 0) warnings.push(`There are ${more} more warnings.`);
  return { ...await context.publish(bytes), page_count: pageCount, missing_characters: missing, warnings };
}

function written(pages: Page[], draft: Draft): Printed {
  return { bytes: draft.write(pages), pageCount: pages.length };
}

/** LibreOffice's print of an Office file, if it is configured. */
async function byLibreOffice(
  { path = "" }: CreateRequest,
  draft: Draft,
  context: PdfContext,
): Promise<Printed | undefined> {
  const { name, program } = context.settings.libreoffice ?? {};
  // LibreOffice goes by content, and would also open a web page that has such a name.
  if (!OFFICE_NAME.test(path)) return undefined;
  const head = await context.read(path, { length: HEAD_BYTES });
  if (!startsAsOffice(head)) return undefined;
  const remedy = name
    ? `Install ${name}, or correct [pdf] libreoffice`
    : `Set libreoffice = "soffice" under [pdf] in the config`;
  // Many programs save RTF under the name of a Word file.
  if (!program && LIBREOFFICE_NAME.test(path) && head[0] === COMPOUND_FILE_FIRST_BYTE) {
    throw new ToolError("unavailable", `${path} needs LibreOffice`, `${remedy}, or save it as docx, xlsx or pptx`);
  }
  if (name && !program) draft.warnings.add(`LibreOffice was not found, so the layout is not exact. ${remedy}.`);
  if (!program) return undefined;
  if (draft.options.paper) draft.warnings.add(`"page_size" is not used: LibreOffice keeps the file's own.`);
  const bytes = await context.read(path, { maxBytes: MAX_DOCUMENT_BYTES });
  const source = { name: path, extension: extname(path).toLowerCase(), bytes };
  using pdf = await openPdfBytes(await printWithLibreOffice(source, program, context), { path });
  return { bytes: pdf.bytes, pageCount: pdf.pageCount };
}

/** Whether a file starts as a zip, a compound file or RTF does. */
function startsAsOffice(head: Uint8Array): boolean {
  return /^(PK\W\W|ÐÏ|\{\\rtf)/.test(String.fromCharCode(...head));
}

function requireOneSource({ path, content, output }: CreateRequest): void {
  if ((path === undefined) === (content === undefined)) {
    throw new ToolError("invalid_input", "create_pdf needs exactly one source", `Give either "path" or "content"`);
  }
  if (content !== undefined && !output) {
    throw new ToolError("invalid_input", `A PDF made from "content" has no name`, `Give one as "output"`);
  }
  if (content && content.length > MAX_TEXT_BYTES) {
    throw new ToolError("too_large", `"content" is past the limit of ${formatBytes(MAX_TEXT_BYTES)}`, "Split it");
  }
}

async function pagesOf(request: CreateRequest, draft: Draft, context: PdfContext): Promise<Page[]> {
  const { path, content = "", output } = request;
  if (path !== undefined && (await context.stat(path)).kind === "folder") {
    return readFolder({ folder: path, output }, draft, context);
  }
  const { source, format } = path === undefined ? contentSource(content) : await fileSource(path, context);
  if (format === "image") return readImage(source, draft);
  const folder = path && dirname(path);
  const document = await readDocument(source, {
    encoding: path === undefined ? "utf-8" : request.encoding,
    pictures: true,
    forPrint: true,
    readLinked: (address, maxBytes) => readLinked(address, { folder, maxBytes }, context),
  }, format);
  return draft.typeset(document, source.name);
}

function contentSource(content: string): { source: Source; format: Format } {
  const isHtml = WHOLE_PAGE.test(content) ||
    (/^\s*<\w/.test(content) && content.trimEnd().endsWith(">") && !/^(#+|[-*]) /m.test(content));
  const source = { name: `"content"`, bytes: new TextEncoder().encode(content) };
  requireNotEmpty(source);
  return { source, format: isHtml ? "html" : "markdown" };
}

async function fileSource(path: string, context: PdfContext): Promise<{ source: Source; format: Format }> {
  const head = await context.read(path, { length: HEAD_BYTES });
  const isOffice = startsAsOffice(head);
  const guess = isOffice ? undefined : formatOf({ name: path, bytes: head });
  if (guess === "pdf") {
    throw new ToolError("invalid_input", `${path} is a PDF already`, "Use it as it is, or convert it with export_pdf");
  }
  // The image reader knows how to convert the formats that it refuses.
  if (guess === "image" || IMAGE_NAME.test(path) || /\.svg$/i.test(path)) {
    return { source: { name: path, bytes: await context.read(path, { maxBytes: MAX_IMAGE_BYTES }) }, format: "image" };
  }
  // The attachments of a message make it large, and are not printed.
  const maxBytes = isOffice || /\.eml$/i.test(path) ? MAX_DOCUMENT_BYTES : MAX_TEXT_BYTES;
  const source = { name: path, bytes: await context.read(path, { maxBytes }) };
  requireNotEmpty(source);
  return { source, format: formatOf(source) };
}

function requireNotEmpty({ name, bytes }: Source): void {
  if (!new TextDecoder().decode(bytes.subarray(0, MAX_TEXT_BYTES)).trim()) {
    throw new ToolError("invalid_input", `${name} is empty`, "Give it some text");
  }
}

function missingWarning(characters: string[]): string {
  const named = characters.slice(0, MOST_CHARACTERS_NAMED)
    .map((character) => `${character} (U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")})`);
  return `No font has ${plural(characters.length, "character")}, printed as □: ${named.join(", ")}` +
    `${characters.length > named.length ? ", …" : ""}. Install a font that has them, such as Noto, or replace them.`;
}
