import type * as z from "zod";
import type { Context, Grant, Host } from "#sdk";
import { fontFoldersOf } from "#engines/document/font_folders.ts";
import { configureOcr, ocrGrant, ocrSection, type OcrSettings } from "#engines/ocr/config.ts";

/** The config sections that the documents toolset reads. */
export const sections = { ocr: ocrSection };

export interface DocumentSettings {
  /** For a redline as a PDF. */
  fontFolders: string[];
  ocr: OcrSettings;
}

/** The context of a documents tool's `run`. */
export type DocumentContext = Context<DocumentSettings>;

/** Turns the config into settings. */
export function configure(config: z.output<z.ZodObject<typeof sections>>, host: Host): DocumentSettings {
  return { fontFolders: fontFoldersOf(host), ocr: configureOcr(config.ocr, host) };
}

/** Fonts and OCR data. This sandbox parses hostile files, so it has no network and no folder of the user's documents. */
export function grant({ fontFolders, ocr }: DocumentSettings): Partial<Grant> {
  return { read: [...fontFolders, ...ocrGrant(ocr).read] };
}
