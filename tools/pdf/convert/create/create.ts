import { dirname, extname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ToolError } from "#base/errors.ts";
import { formatBytes, plural } from "#base/format.ts";
import type { Published } from "#sdk";
import { parsePageSize } from "#engines/document/paper.ts";
import { MAX_OFFICE_BYTES, MAX_TEXT_BYTES } from "#engines/document/read/parsing/limits.ts";
import type { Section } from "#engines/document/typeset/boxes.ts";
import type { Page } from "#engines/document/typeset/marks.ts";
import { paginate } from "#engines/document/typeset/pages.ts";
import { writePdf } from "#engines/document/typeset/writer.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import { loadMupdf } from "#engines/mupdf.ts";
import { openPdfBytes } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { Draft, type TextSource } from "./draft.ts";
import { printWithLibreOffice } from "./libreoffice.ts";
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

type TextReader = (source: TextSource, draft: Draft) => Section[] | Promise<Section[]>;

const TEXT_READERS: [RegExp, () => Promise<TextReader>][] = [
  [
    /^\.(md|markdown|mdown|mkd)$/,
    async () => (await import("#engines/document/read/markdown.ts")).readMarkdown,
  ],
  [/^\.(x?html|htm)$/, async () => (await import("#engines/document/read/html/read.ts")).readHtml],
  [/^\.(csv|tsv)$/, async () => (await import("#engines/document/read/csv.ts")).readCsv],
  [/^/, async () => (await import("#engines/document/read/text.ts")).readText],
];
const OFFICE_NAME = /\.(doc|dot|xls|xlt|ppt|pps|pot)[xm]$/i;
const LIBREOFFICE_NAME = /\.(doc|xls|ppt|rtf|od[tspg])$/i;
const WHOLE_PAGE = /^\s*<(!doctype|html|head|body|style|meta|\?xml)\b/i;
const MOST_WARNINGS = 12;
const MOST_CHARACTERS_NAMED = 12;

/** Makes and publishes the PDF. */
export async function create(request: CreateRequest, context: PdfContext): Promise<Created> {
  requireOneSource(request);
  using draft = new Draft(await loadMupdf(), context, request.page_size ? parsePageSize(request.page_size) : undefined);
  const { bytes, pageCount } = await byLibreOffice(request, draft) ?? written(await pagesOf(request, draft), draft);
  const missing = [...draft.fonts.missing];
  const warnings = [...missing.length > 0 ? [missingWarning(missing)] : [], ...draft.warnings];
  const more = warnings.splice(MOST_WARNINGS).length;
  if (more > 0) warnings.push(`There are ${more} more warnings.`);
  return { ...await context.publish(bytes), page_count: pageCount, missing_characters: missing, warnings };
}

function written(pages: Page[], { document, title }: Draft): Printed {
  return { bytes: writePdf(document, pages, title), pageCount: pages.length };
}

/** LibreOffice's print of an Office file, if it is configured. */
async function byLibreOffice({ path = "" }: CreateRequest, draft: Draft): Promise<Printed | undefined> {
  const { context, paper, warnings } = draft;
  const { name, program } = context.settings.libreoffice ?? {};
  const extension = extname(path).toLowerCase();
  const isNative = OFFICE_NAME.test(path);
  if (!isNative && !LIBREOFFICE_NAME.test(path)) return undefined;
  const head = await headOf(path, context);
  // LibreOffice goes by content, and would also open a web page that has such a name.
  if (!(isNative ? /^PK/ : /^(PK|ÐÏ|\{\\rtf)/).test(head)) {
    const happened = head.startsWith("ÐÏ") ? "has a password, or is in an older format" : `is no ${extension} file`;
    throw new ToolError("invalid_input", `${path} ${happened}`, "Open it, and save it again with no password");
  }
  const remedy = name
    ? `Install ${name}, or correct [pdf] libreoffice`
    : `Set libreoffice = "soffice" under [pdf] in the config`;
  if (!program && !isNative) {
    throw new ToolError("unavailable", `${path} needs LibreOffice`, `${remedy}, or save it as docx, xlsx or pptx`);
  }
  if (name && !program) warnings.add(`LibreOffice was not found, so the layout is not exact. ${remedy}.`);
  if (!program) return undefined;
  if (paper) warnings.add(`"page_size" is not used: LibreOffice keeps the file's own.`);
  const source = { name: path, extension, bytes: await context.read(path, { maxBytes: MAX_OFFICE_BYTES }) };
  using pdf = await openPdfBytes(await printWithLibreOffice(source, program, context), { path });
  return { bytes: pdf.bytes, pageCount: pdf.pageCount };
}

async function headOf(path: string, { read }: PdfContext): Promise<string> {
  return String.fromCharCode(...await read(path, { length: 16 }));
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

async function pagesOf({ path, content = "", output, encoding }: CreateRequest, draft: Draft): Promise<Page[]> {
  const { context } = draft;
  if (path === undefined) {
    const isHtml = WHOLE_PAGE.test(content) ||
      (/^\s*<\w/.test(content) && content.trimEnd().endsWith(">") && !/^(#+|[-*]) /m.test(content));
    return setText({ name: `"content"`, text: content }, isHtml ? ".html" : ".md", draft);
  }
  if ((await context.stat(path)).kind === "folder") return readFolder(path, draft, output);
  const extension = extname(path).toLowerCase();
  const head = await headOf(path, context);
  if (head.startsWith("%PDF-")) {
    throw new ToolError("invalid_input", `${path} is a PDF already`, "Use it as it is, or convert it with export_pdf");
  }
  if (OFFICE_NAME.test(path)) {
    const source = { name: path, bytes: await context.read(path, { maxBytes: MAX_OFFICE_BYTES }) };
    return (await import("./office.ts")).readOffice(source, draft);
  }
  if (IMAGE_NAME.test(path) || extension === ".svg" || /^(.PNG\r|\xff\xd8\xff|II\*\0|MM\0\*)/.test(head)) {
    return readImage({ name: path, bytes: await context.read(path, { maxBytes: MAX_IMAGE_BYTES }) }, draft);
  }
  const text = decode(await context.read(path, { maxBytes: MAX_TEXT_BYTES }), path, encoding);
  return setText({ name: path, text, folder: dirname(path) }, extension, draft);
}

async function setText(source: TextSource, extension: string, draft: Draft): Promise<Page[]> {
  if (!source.text.trim()) throw new ToolError("invalid_input", `${source.name} is empty`, "Give it some text");
  const read = await TEXT_READERS.find(([extensions]) => extensions.test(extension))![1]();
  // A saved log keeps its terminal's colour codes.
  const text = stripVTControlCharacters(source.text).replace(/\r\n?/g, "\n");
  return paginate(await read({ ...source, text }, draft), draft.fonts);
}

function decode(bytes: Uint8Array, path: string, encoding = "utf-8"): string {
  const remedy = `If it is text, give its "encoding", such as windows-1252 or utf-16. ` +
    "Otherwise save it as docx, xlsx, pptx, HTML or an image";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch (error) {
    if (error instanceof RangeError) throw new ToolError("invalid_input", `No encoding is named "${encoding}"`, remedy);
  }
  throw new ToolError("invalid_input", `${path} is not ${encoding.toUpperCase()} text`, remedy);
}

function missingWarning(characters: string[]): string {
  const named = characters.slice(0, MOST_CHARACTERS_NAMED)
    .map((character) => `${character} (U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")})`);
  return `No font has ${plural(characters.length, "character")}, printed as □: ${named.join(", ")}` +
    `${characters.length > named.length ? ", …" : ""}. Install a font that has them, such as Noto, or replace them.`;
}
