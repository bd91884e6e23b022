import { defineToolset } from "#sdk";
import type { HelpRequest } from "#engines/document/read/pdf/helper.ts";
import { ocrWork } from "#engines/ocr/thread_work.ts";
import { compareDocuments } from "./compare_documents.ts";
import { readDocument } from "./read_document.ts";
import { configure, type DocumentContext, grant, sections } from "./settings.ts";

export const documents = defineToolset({
  name: "documents",
  summary: "Read and compare Office files, web pages, e-mail, PDFs and images, offline.",
  content: "prose",
  on: "default",
  sections,
  configure,
  grant,
  tools: [readDocument, compareDocuments],
  parseDocument: async (request, context: DocumentContext) => (await import("./read/parse.ts")).parse(request, context),
  threadWork: {
    ...ocrWork,
    readPdf: async (request: HelpRequest) => (await import("#engines/document/read/pdf/helper.ts")).help(request),
  },
});
