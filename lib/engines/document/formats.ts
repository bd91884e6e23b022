// Tells a file's format by its content, and reads it with that format's reader, which is loaded on first use.
import { extname } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Document } from "./model.ts";
import type { Reader, ReadOptions, Source } from "./read/parsing/reader.ts";
import { Zip } from "./read/parsing/zip.ts";

export type { ReadOptions, Source };

const READERS = {
  docx: async () => (await import("./read/docx/read.ts")).readDocx,
  xlsx: async () => (await import("./read/xlsx/read.ts")).readXlsx,
  pptx: async () => (await import("./read/pptx/read.ts")).readPptx,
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
  [/^(\x89PNG\r|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}|\0\0\0.ftyp(hei|mif1|avif))/s, "image"],
];
/** Zipped formats by the path of an entry that they have. */
const ZIP_ENTRIES: [RegExp, Format][] = [
  [/^word\/[^/]+\.xml$/, "docx"],
  [/^xl\/workbook[^/]*\.xml$/, "xlsx"],
  [/^ppt\/presentation[^/]*\.xml$/, "pptx"],
];
/** Kinds of text by extension, since any of them can look like another. */
const TEXT_EXTENSIONS: [RegExp, Format][] = [
  [/^\.(md|markdown|mdown|mkd)$/, "markdown"],
  [/^\.(x?html|htm)$/, "html"],
  [/^\.(csv|tsv|tab)$/, "csv"],
  [/^\.(txt|text|log)$/, "text"],
];
const HTML_START = /^(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--[^]*?-->\s*)?<(!doctype html|html|head|body|table)\b/i;

/** The format of a file. It throws for a zip or an Office file that no reader takes. */
export function formatOf(source: Source): Format {
  const head = String.fromCharCode(...source.bytes.subarray(0, HEAD_BYTES));
  if (head.startsWith(ZIP_SIGNATURE)) return zippedFormat(source);
  if (head.startsWith(COMPOUND_FILE_SIGNATURE)) {
    const happened = `${source.name} has a password, or is in an older format`;
    throw new ToolError("invalid_input", happened, "Open it, and save it as docx, xlsx or pptx with no password");
  }
  return SIGNATURES.find(([signature]) => signature.test(head))?.[1] ?? textFormat(source.name, head);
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
  // A reader that states a count has chosen the sections itself.
  if (document.sectionCount !== undefined) return document;
  const count = document.sections.length;
  const sections = document.sections.filter(({ number, name }) =>
    options.wantsSection?.({ number, name, count }) ?? true
  );
  return { ...document, sections, sectionCount: count };
}

function zippedFormat(source: Source): Format {
  const { paths } = new Zip(source);
  const format = ZIP_ENTRIES.find(([entry]) => paths.some((path) => entry.test(path)))?.[1];
  if (format) return format;
  const happened = `${source.name} is a zip file that holds no document, workbook or presentation`;
  throw new ToolError("invalid_input", happened, "Unpack it, or save it as docx, xlsx or pptx");
}

function textFormat(name: string, head: string): Format {
  const extension = extname(name).toLowerCase();
  const named = TEXT_EXTENSIONS.find(([extensions]) => extensions.test(extension))?.[1];
  if (named) return named;
  if (HTML_START.test(head)) return "html";
  // Many programs export delimited text under the name of a workbook.
  return extension === ".xls" ? "csv" : "text";
}
