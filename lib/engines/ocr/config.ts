import * as z from "zod";
import { realPath } from "#base/paths.ts";
import { configPath } from "#sdk/config_keys.ts";
import type { ModelLocation } from "#sdk/models.ts";
import type { Grant, Host } from "#sdk/toolset.ts";

/** The `[ocr]` section, for a toolset's `sections`. */
export const ocrSection = z.strictObject({
  tessdata: configPath.optional().describe(
    "A folder of LANGUAGE.traineddata files, for more languages than those built in",
  ),
}).optional();

/** What OCR needs of the config. */
export interface OcrSettings {
  tessdata?: string;
  model?: ModelLocation;
}

/** The settings that an `[ocr]` section gives. */
export function configureOcr(section: z.output<typeof ocrSection>, host: Host): OcrSettings {
  return { tessdata: section?.tessdata && realPath(section.tessdata), model: host.model("ocr") };
}

/** What a sandbox that runs OCR must be granted. */
export function ocrGrant({ tessdata, model }: OcrSettings): Pick<Grant, "read"> {
  return { read: [...tessdata ? [tessdata] : [], ...model?.folders ?? []] };
}

/** The `language` argument of a tool. */
export const language: z.ZodOptional<z.ZodString> = z.string().meta({
  description: "Like eng+fra; else detected",
  helpOnly: true,
}).optional();
