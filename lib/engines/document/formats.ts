// Detects a file's format from its content, and reads it with that format's reader, which is loaded on first use.
import { extname } from "node:path";
import { ToolError } from "#base/errors.ts";
import { MAX_XML_BYTES } from "./limits.ts";
import type { Document } from "./model.ts";
import { openCompoundFile } from "./read/parsing/compound_file.ts";
import { encrypted } from "./read/parsing/errors.ts";
import type { Reader, ReadOptions, Source } from "./read/parsing/reader.ts";
import { Zip } from "./read/parsing/zip.ts";

export type { ReadOptions, Source };

const READERS = {
  docx: async () => (await import("./read/docx/read.ts")).readDocx,
  xlsx: async () => (await import("./read/xlsx/read.ts")).readXlsx,
  pptx: async () => (await import("./read/pptx/read.ts")).readPptx,
  odt: async () => (await import("./read/odf/text_document.ts")).readOdt,
  ods: async () => (await import("./read/odf/spreadsheet.ts")).readOds,
  odp: async () => (await import("./read/odf/presentation.ts")).readOdp,
  rtf: async () => (await import("./read/rtf/read.ts")).readRtf,
  xls: async () => (await import("./read/xls/read.ts")).readXls,
  eml: async () => (await import("./read/mail/eml.ts")).readEml,
  msg: async () => (await import("./read/mail/msg.ts")).readMsg,
  epub: async () => (await import("./read/epub.ts")).readEpub,
  html: async () => (await import("./read/html/read.ts")).readHtml,
  markdown: async () => (await import("./read/markdown.ts")).readMarkdown,
  csv: async () => (await import("./read/csv.ts")).readCsv,
  text: async () => (await import("./read/text.ts")).readText,
} satisfies Record<string, () => Promise<Reader>>;

/** A format that `readDocument` reads. PDFs and images need OCR and a cache, so their callers read them. */
export type DocumentFormat = keyof typeof READERS;
export type Format = DocumentFormat | "pdf" | "image";

const HEAD_BYTES = 1024;
const ZIP_SIGNATURE = "PK\x03\x04";
const COMPOUND_FILE_SIGNATURE = "\xd0\xcf\x11\xe0";

/** Formats by how their files start. */
const SIGNATURES: [RegExp, Format][] = [
  [/^\s*%PDF-/, "pdf"],
  [/^(\xef\xbb\xbf)?\s*\{\\rtf/, "rtf"],
  [/^(\x89PNG\r|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}|\0\0\0.ftyp(hei|mif1|avif))/s, "image"],
];
/** Zip-based formats, recognized by the path of one of their entries. */
const ZIP_ENTRIES: [RegExp, Format][] = [
  [/^word\/[^/]+\.xml$/, "docx"],
  [/^xl\/workbook[^/]*\.xml$/, "xlsx"],
  [/^ppt\/presentation[^/]*\.xml$/, "pptx"],
  [/^meta-inf\/container\.xml$/, "epub"],
];
/** OpenDocument formats, by their declared media type. A drawing is read like a presentation, as pages of shapes. */
const OPEN_DOCUMENT_TYPES: [RegExp, Format][] = [
  [/opendocument\.text/, "odt"],
  [/opendocument\.spreadsheet/, "ods"],
  [/opendocument\.(presentation|graphics)/, "odp"],
];
/** Compound files that have no reader: the name of their main stream, what they are, and what to save them as. */
const OLD_FORMATS = [
  ["worddocument", "an old Word file (.doc)", "docx"],
  ["powerpoint document", "an old PowerPoint file (.ppt)", "pptx"],
];
/** Text formats are recognized by extension, because their contents can look alike. */
const TEXT_EXTENSIONS: [RegExp, Format][] = [
  [/^\.(md|markdown|mdown|mkd)$/, "markdown"],
  [/^\.(x?html|htm)$/, "html"],
  [/^\.(csv|tsv|tab)$/, "csv"],
  [/^\.(txt|text|log)$/, "text"],
];
const HTML_START = /^(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--[^]*?-->\s*)?<(!doctype html|html|head|body|table)\b/i;
/** The headers of a message are looked for in this much of its start. */
const MAIL_HEAD_BYTES = 64 * 1024;
const MAIL_HEADERS = /^(From \S.*\r?\n)?([\w.-]+:.*\r?\n([ \t].*\r?\n)*)+/;
/** A memo can start with "From:" and "To:" too, but only a mail program writes these. */
const TRANSPORT_HEADER = /^(mime-version|message-id|received|return-path):/im;

/** The format of a file. Throws for a zip or an Office file that has no reader. */
export function formatOf(source: Source): Format {
  const head = String.fromCharCode(...source.bytes.subarray(0, HEAD_BYTES));
  if (head.startsWith(ZIP_SIGNATURE)) return zippedFormat(source);
  if (head.startsWith(COMPOUND_FILE_SIGNATURE)) return compoundFormat(source);
  return SIGNATURES.find(([signature]) => signature.test(head))?.[1] ?? textFormat(source, head);
}

/** Reads a file, in the format that its content shows unless one is given. */
export async function readDocument(
  source: Source,
  options: ReadOptions = {},
  format: Format = formatOf(source),
): Promise<Document> {
  if (format === "pdf" || format === "image") {
    throw new ToolError("invalid_input", `${source.name} is a PDF or an image`, "Read it with extract_pdf or ocr");
  }
  const read: Reader = await READERS[format]();
  const document = await read(source, options);
  // A reader that sets `sectionCount` has already selected the sections.
  if (document.sectionCount !== undefined) return document;
  const count = document.sections.length;
  const sections = document.sections.filter(({ number, name }) =>
    options.wantsSection?.({ number, name, count }) ?? true
  );
  return { ...document, sections, sectionCount: count };
}

function zippedFormat(source: Source): Format {
  const zip = new Zip(source);
  const { paths } = zip;
  const declared = new TextDecoder().decode(
    zip.read("mimetype", HEAD_BYTES) ?? zip.read("META-INF/manifest.xml", MAX_XML_BYTES),
  );
  const format = OPEN_DOCUMENT_TYPES.find(([type]) => type.test(declared))?.[1] ??
    ZIP_ENTRIES.find(([entry]) => paths.some((path) => entry.test(path)))?.[1];
  if (format) return format;
  const happened = `${source.name} is a zip file that holds no document, workbook or presentation`;
  throw new ToolError("invalid_input", happened, "Unpack it, or save it as docx, xlsx or pptx");
}

function compoundFormat(source: Source): Format {
  const { name } = source;
  const { streams } = openCompoundFile(source);
  if (streams.has("encryptedpackage")) throw encrypted(name);
  if (streams.has("workbook") || streams.has("book")) return "xls";
  if (streams.has("__properties_version1.0")) return "msg";
  const [, what = "a Windows compound file that holds no document", format = "PDF"] =
    OLD_FORMATS.find(([stream]) => streams.has(stream)) ?? [];
  const remedy = `Save it as ${format}, as "soffice --convert-to ${format.toLowerCase()}" does`;
  throw new ToolError("invalid_input", `${name} is ${what}, which cannot be read`, remedy);
}

function isMail({ bytes }: Source, extension: string): boolean {
  const [headers = "", mailboxLine] = MAIL_HEADERS.exec(new TextDecoder().decode(bytes.subarray(0, MAIL_HEAD_BYTES))) ??
    [];
  if (extension === ".eml") return headers !== "";
  // A mailbox holds many messages, so it is left as text.
  return !mailboxLine && TRANSPORT_HEADER.test(headers) && /^(from|content-type):/im.test(headers);
}

function textFormat(source: Source, head: string): Format {
  const extension = extname(source.name).toLowerCase();
  if (isMail(source, extension)) return "eml";
  const named = TEXT_EXTENSIONS.find(([extensions]) => extensions.test(extension))?.[1];
  if (named) return named;
  if (HTML_START.test(head)) return "html";
  // Many programs export delimited text under the name of a workbook.
  return extension === ".xls" ? "csv" : "text";
}
