import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFiles, offset, password } from "#sdk";
import { language } from "#engines/ocr/config.ts";
import type { FileReading } from "./read/file.ts";
import type { FolderReading } from "./read/folder.ts";
import { entryText, readingText } from "./read/result_text.ts";
import type { DocumentContext } from "./settings.ts";

export const readDocument = defineTool({
  name: "read_document",
  description: "Read any document as Markdown: Word, Excel, PowerPoint, OpenDocument, RTF, CSV, HTML, EPUB, e-mail, " +
    "PDF or an image. Keeps tables, comments, tracked changes and speaker notes. A long one comes in parts: find " +
    "what you need with query.",
  effect: "reads",
  input: {
    path: inputFiles("A file, a folder or a glob"),
    pages: z.string().describe("Pages, slides or sheets, like 1-3,7 or a sheet's name").optional(),
    query: z.string().max(500).describe(`Keep the parts with all these words or "phrases"`).optional(),
    attachment: z.string().describe("Read this attachment of an e-mail: its number or name").optional(),
    hidden: z.boolean().describe("Quote text that a reader cannot see").optional(),
    encoding: z.string().optional(),
    language,
    offset,
    password,
  },
  positional: ["path"],
  paged: ["markdown", "files"],
  async run(input, context: DocumentContext): Promise<FileReading | FolderReading> {
    const listing = await context.expand(input.path);
    if (listing) return (await import("./read/folder.ts")).readFolder(listing, input, context);
    return (await import("./read/file.ts")).readFile(input, context);
  },
  render(data, { query }) {
    if (!("files" in data)) return readingText(data, query);
    const { total, files, subfolders, unmatched } = data;
    const summary = [
      `${plural(total, "file")}.`,
      unmatched && `Of those read here, ${unmatched} had no match.`,
      subfolders && `${plural(subfolders, "folder")} inside it went unread: end "path" in /** to read those too.`,
    ];
    return [summary.filter(Boolean).join(" "), ...files.map((file) => entryText(file, query))].join("\n\n");
  },
});
