import * as z from "zod";
import { realPath } from "#base/paths.ts";
import { configPath } from "#sdk/config_keys.ts";
import type { Grant } from "#sdk/toolset.ts";

/** The `[ocr]` section, for a toolset's `sections`. */
export const ocrSection = z.strictObject({
  tessdata: configPath.optional().describe("A folder of LANGUAGE.traineddata files, for more languages than English"),
}).optional();

/** What OCR needs of the config. */
export interface OcrSettings {
  tessdata?: string;
}

/** The settings that an `[ocr]` section gives. */
export function configureOcr(section: z.output<typeof ocrSection>): OcrSettings {
  return { tessdata: section?.tessdata && realPath(section.tessdata) };
}

/** What a sandbox that runs OCR must be granted. */
export function ocrGrant({ tessdata }: OcrSettings): Pick<Grant, "read"> {
  return { read: tessdata ? [tessdata] : [] };
}

/** The `language` argument of a tool. */
export const language: z.ZodOptional<z.ZodString> = z.string().describe("Like deu or eng+fra").optional();
