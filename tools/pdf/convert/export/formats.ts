// How `export_pdf` writes each format. A writer is loaded only when its format is asked for.
import { ToolError } from "#base/errors.ts";
import type { Document } from "#engines/document/model.ts";
import type { PictureOptions } from "#engines/document/write/load_images.ts";
import { withFormulasAsFigures } from "#engines/document/write/printed_page.ts";
import type { Sheet } from "#engines/document/write/sheets/sheet.ts";
import { stacked } from "#engines/document/write/sheets/stack.ts";
import { sheetsOf } from "#engines/document/write/sheets/tables.ts";
import { writeText } from "#engines/document/write/text.ts";
import { outlineOf } from "#engines/pdf/outline.ts";
import type { Job, Written } from "./job.ts";
import { pictureOf, writeJpeg, writePng } from "./pictures.ts";

/** The export to each format, by its extension. */
export const FORMATS: Record<string, (job: Job) => Promise<Written>> = {
  async docx(job) {
    const { writeDocx } = await import("#engines/document/write/docx/write.ts");
    return job.publish(await writeDocx(withFormulasAsFigures(await job.read()), picturesOf(job)));
  },
  async xlsx(job) {
    const { writeXlsx } = await import("#engines/document/write/sheets/xlsx.ts");
    const { sheets, tables } = await readSheets(job);
    return { ...await job.publish(writeXlsx(sheets)), tables };
  },
  pptx: async (job) => (await import("./slides.ts")).exportSlides(job),
  async csv(job) {
    const { writeCsv } = await import("#engines/document/write/sheets/csv.ts");
    const { sheets, tables } = await readSheets(job);
    const outputs = [];
    for (const [index, sheet] of sheets.entries()) {
      outputs.push(await job.context.publish(writeCsv(sheet), sheets.length > 1 ? index + 1 : undefined));
    }
    return { outputs, tables };
  },
  md: async (job) => exportText(job, (await import("#engines/document/write/markdown.ts")).writeMarkdown),
  txt: (job) => exportText(job, writeText),
  async html(job) {
    const { writeHtml } = await import("#engines/document/write/html.ts");
    return job.publish(await writeHtml(withFormulasAsFigures(await job.read()), picturesOf(job)));
  },
  png: writePng,
  jpg: writeJpeg,
};

function picturesOf(job: Job): PictureOptions {
  return { drawRegion: (page, box) => pictureOf(job, page, box) };
}

async function exportText(job: Job, write: (document: Document) => string): Promise<Written> {
  const text = write(await job.read());
  if (!text.trim()) job.warnings.push("No text was found. Export as png to get the pictures.");
  return job.publish(text);
}

/** The tables on the pages, as a sheet each or all in one, and how many they are. There is at least one. */
async function readSheets(job: Job): Promise<{ sheets: Sheet[]; tables: number }> {
  const { sheets, warnings } = sheetsOf(await job.read());
  if (sheets.length === 0) {
    throw new ToolError("invalid_input", `No table was found in ${job.pdf.path}`, "Export it as docx, md or txt");
  }
  job.warnings.push(...warnings);
  return { sheets: job.request.stack ? [stacked(sheets, outlineOf(job.pdf.document))] : sheets, tables: sheets.length };
}
