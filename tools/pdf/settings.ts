import * as z from "zod";
import { configProgram, type Context, type Grant, type Host } from "#sdk";
import type { Program } from "#sdk/programs.ts";
import { fontFoldersOf } from "#engines/document/font_folders.ts";
import { configureOcr, ocrGrant, ocrSection, type OcrSettings } from "#engines/ocr/config.ts";

/** The config sections that the pdf toolset reads. */
export const sections = {
  pdf: z.strictObject({
    libreoffice: configProgram.optional().describe("LibreOffice's program, for the exact layout of Office files"),
  }).optional(),
  ocr: ocrSection,
};

/** What the pdf tools know of the config and the machine. */
export interface PdfSettings {
  /** Set when `[pdf] libreoffice` is; `program` is missing when nothing of that name was found. */
  libreoffice?: { name: string; program?: Program };
  /** The real paths of the machine's font folders, which the sandbox may read. */
  fontFolders: string[];
  ocr: OcrSettings;
}

/** The context of a pdf tool's `run`. */
export type PdfContext = Context<PdfSettings>;

/** Turns the config into settings. */
export function configure(config: z.output<z.ZodObject<typeof sections>>, host: Host): PdfSettings {
  const name = config.pdf?.libreoffice;
  return {
    ...name && { libreoffice: { name, program: host.program(name) } },
    fontFolders: fontFoldersOf(host),
    ocr: configureOcr(config.ocr, host),
  };
}

/** Fonts and OCR languages to read and, if configured, LibreOffice to run. */
export function grant({ fontFolders, libreoffice, ocr }: PdfSettings): Partial<Grant> {
  return { read: [...fontFolders, ...ocrGrant(ocr).read], run: libreoffice?.program ? [libreoffice.program.path] : [] };
}
