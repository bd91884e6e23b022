import { parse } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Published } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import type { Document, Section } from "#engines/document/model.ts";
import { writable } from "#engines/document/write/xml.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";

/** The files of an export, and for a spreadsheet the number of tables in them. */
export interface Written {
  outputs: Published[];
  tables?: number;
}

/** The arguments of `export_pdf` that say how to write. */
export interface ExportOptions {
  output: string;
  dpi: number;
  language?: string;
  stack?: boolean;
}

/** One export: the PDF, what is asked of it, and what the caller must be told. */
export class Job {
  readonly warnings: string[] = [];

  constructor(
    readonly pdf: OpenPdf,
    readonly request: ExportOptions & { pages: number[] },
    readonly context: PdfContext,
  ) {}

  /** The pages as a document. Those that were read in time are kept, so a second call gets further. */
  async read(): Promise<Document> {
    const { readPages } = await import("#engines/document/read/pdf/pages.ts");
    const { pages, language } = this.request;
    const read = await Array.fromAsync(readPages(this.pdf, { pages, language, partly: true }, this.context));
    if (read.length < pages.length) {
      const happened = `Time ran out with ${read.length} of ${pages.length} pages read, and nothing is written yet`;
      throw new ToolError("timeout", happened, "Call again with the same arguments to go on");
    }
    const note = (applies: (page: Section) => unknown, remark: string): void => {
      const numbers = read.filter(applies).map(({ number }) => number);
      if (numbers.length > 0) {
        this.warnings.push(`${numbers.length > 1 ? "Pages" : "Page"} ${formatPages(numbers)}: ${remark}.`);
      }
    };
    note(({ ocr }) => ocr, "read by OCR, so check names and figures");
    note(({ hidden }) => hidden.length > 0, "text that a reader cannot see is left out");
    for (const remark of new Set(read.flatMap(({ warning }) => warning ?? []))) {
      note(({ warning }) => warning === remark, remark);
    }
    const title = writable(this.pdf.document.getMetaData("info:Title") ?? "").trim() || parse(this.pdf.path).name;
    return { title, sections: read, warnings: [] };
  }

  /** Publishes the one file of an export. */
  async publish(content: Uint8Array | string): Promise<Written> {
    return { outputs: [await this.context.publish(content)] };
  }
}
