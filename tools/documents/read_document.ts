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
  description: "Read any document as Markdown: Office, OpenDocument, RTF, CSV, HTML, EPUB, e-mail, PDF or an image. " +
    "Keeps tables, comments, tracked changes and speaker notes. In a long one, use query.",
  effect: "reads",
  input: {
    path: inputFiles("A file, a folder or a glob"),
    pages: z.string().describe("Like 1-3,7 or a sheet's name").optional(),
    query: z.string().max(500).describe(`Keep parts with all these words or "phrases"`).optional(),
    attachment: z.string().describe("An e-mail's, by number or name").optional(),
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
  render(data, { query }, view) {
    if (!("files" in data)) return readingText(data, query);
    const { total, files, subfolders, unmatched } = data;
    const summary = [
      `${plural(total, "file")}.`,
      unmatched && `Of those read here, ${unmatched} had no match.`,
      subfolders && `${plural(subfolders, "folder")} inside it went unread: end "path" in /** to read those too.`,
    ];
    return [
      summary.filter(Boolean).join(" "),
      ...files.map((file) => entryText({ ...file, path: view.path(file.path) }, query)),
    ].join("\n\n");
  },
});
