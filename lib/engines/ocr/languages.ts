import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readAsset } from "#base/assets.ts";
import { messageOf, ToolError } from "#base/errors.ts";
import type { OcrSettings } from "./config.ts";

const BUILT_IN = "eng";
const MAX_LANGUAGES = 4;
const DOWNLOADS = "https://github.com/tesseract-ocr/tessdata_fast";

/** The languages that can be read: English, and those in the configured folder. */
export function installedLanguages({ tessdata }: OcrSettings): string[] {
  const files = tessdata && existsSync(join(tessdata, ".")) ? readdirSync(tessdata) : [];
  const names = files.flatMap((file) => /^(\w+)\.traineddata$/.exec(file)?.[1] ?? []);
  return [...new Set([BUILT_IN, ...names.filter((name) => name !== "osd" && name !== "equ").sort()])];
}

/** The installed languages that a text such as "eng+deu" names. A missing one says how to get it. */
export function languagesOf(language: string | undefined, settings: OcrSettings): string[] {
  const installed = installedLanguages(settings);
  const asked = language?.split(/[+,\s]+/).filter(Boolean) ?? [];
  if (asked.length > MAX_LANGUAGES) {
    throw new ToolError("invalid_input", `"language" names ${asked.length} languages`, `Give at most ${MAX_LANGUAGES}`);
  }
  const names = asked.map((typed) => {
    const found = installed.find((name) => name.toLowerCase() === typed.toLowerCase()) ??
      installed.find((name) => isSameLanguage(name, typed));
    if (found) return found;
    const where = settings.tessdata ?? `a folder, and name that as "tessdata" under [ocr] in the config`;
    throw new ToolError(
      "not_found",
      `There is no OCR data for the language ${JSON.stringify(typed.slice(0, 40))}, only for ${installed.join(", ")}`,
      `Get its file, such as deu.traineddata for German, from ${DOWNLOADS} or a tesseract-ocr-* package. Put it in ${where}`,
    );
  });
  return names.length > 0 ? [...new Set(names)] : [BUILT_IN];
}

/** Whether "de", "de-AT" or "German" was typed for Tesseract's "deu". */
function isSameLanguage(name: string, typed: string): boolean {
  if (!/^[a-z]{3}$/.test(name)) return false;
  const spellings = [new Intl.Locale(name).language, new Intl.DisplayNames("en", { type: "language" }).of(name)];
  return spellings.some((spelling) => spelling?.toLowerCase() === typed.toLowerCase().replace(/-[a-z]{2}$/, ""));
}

/** A language's data. English is always the built-in one, which the page preparation is tuned for. */
export async function languageData(name: string, { tessdata = "" }: OcrSettings): Promise<Uint8Array> {
  if (name === BUILT_IN) return gunzipSync(await readAsset("@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz"));
  const file = join(tessdata, `${name}.traineddata`);
  return await Deno.readFile(file).catch((error) => {
    throw new ToolError("unavailable", `${file} cannot be read: ${messageOf(error)}`, "Check its permissions");
  });
}
