import { parse } from "node:path";
import { ToolError } from "../../../../lib/errors.ts";
import { formatPages } from "../../../../lib/pages.ts";
import type { Published } from "../../../../lib/tool.ts";
import type { PageContent } from "../../../../lib/engines/document/read/pdf/text/blocks.ts";
import type { OpenPdf } from "../../../../lib/engines/pdf/open.ts";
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

// Fonts map glyphs to these by mistake, and XML cannot hold them.
const UNWRITABLE = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

/** One export: the PDF, what is asked of it, and what the caller must be told. */
export class Job {
  readonly warnings: string[] = [];

  constructor(
    readonly pdf: OpenPdf,
    readonly request: ExportOptions & { pages: number[] },
    readonly context: PdfContext,
  ) {}

  get title(): string {
    return writable(this.pdf.document.getMetaData("info:Title") ?? "").trim() || parse(this.pdf.path).name;
  }

  /** The pages as blocks. Those that were read in time are kept, so a second call gets further. */
  async read(): Promise<PageContent[]> {
    const { readPages } = await import("../../../../lib/engines/document/read/pdf/pages.ts");
    const { pages, language } = this.request;
    const read = await Array.fromAsync(readPages(this.pdf, { pages, language, partly: true }, this.context));
    if (read.length < pages.length) {
      const happened = `Time ran out with ${read.length} of ${pages.length} pages read, and nothing is written yet`;
      throw new ToolError("timeout", happened, "Call again with the same arguments to go on");
    }
    const note = (applies: (page: PageContent) => unknown, remark: string): void => {
      const numbers = read.filter(applies).map(({ page }) => page);
      if (numbers.length > 0) {
        this.warnings.push(`${numbers.length > 1 ? "Pages" : "Page"} ${formatPages(numbers)}: ${remark}.`);
      }
    };
    note(({ ocr }) => ocr, "read by OCR, so check names and figures");
    note(({ hidden }) => hidden.length > 0, "text that a reader cannot see is left out");
    for (const remark of new Set(read.flatMap(({ warning }) => warning ?? []))) {
      note(({ warning }) => warning === remark, remark);
    }
    return read.map((page) =>
      JSON.parse(JSON.stringify(page), (_, value) => typeof value === "string" ? writable(value) : value)
    );
  }

  /** Publishes the one file of an export. */
  async publish(content: Uint8Array | string): Promise<Written> {
    return { outputs: [await this.context.publish(content)] };
  }
}

/** A text without the characters that Office files refuse. */
export function writable(text: string): string {
  return text.replace(UNWRITABLE, "");
}

/** A text as the content of an element or an attribute. */
export function escapeXml(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
