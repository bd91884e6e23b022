import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readAsset } from "#base/assets.ts";
import { messageOf, ToolError } from "#base/errors.ts";
import { findModel, getModelCommand } from "#sdk/models.ts";
import type { OcrSettings } from "./config.ts";

/** The language that a page is first tried in. */
export const ENGLISH = "eng";

/** The most used first. The build packs only the assets that are named in full. */
const BUILT_IN: Record<string, () => Promise<Uint8Array>> = {
  eng: () => readAsset("@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz"),
  deu: () => readAsset("@tesseract.js-data/deu/4.0.0_best_int/deu.traineddata.gz"),
  fra: () => readAsset("@tesseract.js-data/fra/4.0.0_best_int/fra.traineddata.gz"),
  spa: () => readAsset("@tesseract.js-data/spa/4.0.0_best_int/spa.traineddata.gz"),
  ita: () => readAsset("@tesseract.js-data/ita/4.0.0_best_int/ita.traineddata.gz"),
  por: () => readAsset("@tesseract.js-data/por/4.0.0_best_int/por.traineddata.gz"),
  nld: () => readAsset("@tesseract.js-data/nld/4.0.0_best_int/nld.traineddata.gz"),
  pol: () => readAsset("@tesseract.js-data/pol/4.0.0_best_int/pol.traineddata.gz"),
};
/** What the OCR model reads besides the Latin alphabet, by Tesseract's names. */
const OF_MODEL = ["chi_sim", "chi_tra", "jpn"];
/** Tesseract's names that do not start with the language's ISO 639 code, or that name another script than its usual. */
const LOCALES: Record<string, string> = { chi_sim: "zh", chi_tra: "zh-Hant", frk: "de", grc: "el" };
const MAX_LANGUAGES = 4;
/** Where Tesseract's language data is published. */
export const DOWNLOADS = "https://github.com/tesseract-ocr/tessdata_fast";

/** The languages that Tesseract has data for: those built in, and those in the configured folder. */
export function tesseractLanguages({ tessdata }: OcrSettings): string[] {
  const files = tessdata && existsSync(join(tessdata, ".")) ? readdirSync(tessdata) : [];
  const names = files.flatMap((file) => /^(\w+)\.traineddata$/.exec(file)?.[1] ?? []);
  return [...new Set([...Object.keys(BUILT_IN), ...names.filter((name) => name !== "osd" && name !== "equ").sort()])];
}

/** The languages that can be read, by either engine. */
export function installedLanguages(settings: OcrSettings): string[] {
  return [...new Set([...tesseractLanguages(settings), ...hasModel(settings) ? OF_MODEL : []])];
}

/** Whether the OCR model is present now. */
export function hasModel({ model }: OcrSettings): boolean {
  return model !== undefined && findModel(model) !== undefined;
}

/** The installed languages that a text such as "eng+deu" names; none if there is no text. A missing one says how to get it. */
export function languagesOf(language: string | undefined, settings: OcrSettings): string[] {
  const asked = language?.split(/[+,\s]+/).filter(Boolean) ?? [];
  if (asked.length > MAX_LANGUAGES) {
    throw new ToolError("invalid_input", `"language" names ${asked.length} languages`, `Give at most ${MAX_LANGUAGES}`);
  }
  const installed = installedLanguages(settings);
  const names = asked.map((typed) => {
    const found = findLanguage(installed, typed);
    if (found) return found;
    const where = settings.tessdata ?? `a folder, and name that as "tessdata" under [ocr] in the config`;
    throw new ToolError(
      "not_found",
      `There is no OCR data for the language ${JSON.stringify(typed.slice(0, 40))}, only for ${installed.join(", ")}`,
      findLanguage(OF_MODEL, typed)
        ? `Run "${getModelCommand("ocr")}"`
        : `Get its file, such as rus.traineddata for Russian, from ${DOWNLOADS} or a tesseract-ocr-* package. Put it in ${where}`,
    );
  });
  return [...new Set(names)];
}

/** The language that "deu", "de", "de-AT" or "German" stands for. */
function findLanguage(names: string[], typed: string): string | undefined {
  const bare = typed.toLowerCase().replace(/-[a-z]{2}$/, "");
  return names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? names.find((name) => {
    const code = localeOf(name)?.language;
    return code && [code, new Intl.DisplayNames("en", { type: "language" }).of(code)?.toLowerCase()].includes(bare);
  });
}

function localeOf(name: string): Intl.Locale | undefined {
  const [, code, script] = /^([a-z]{3})(?:_(latn|cyrl)$)?(?:_|$)/.exec(name) ?? [];
  return code ? new Intl.Locale(LOCALES[name] ?? LOCALES[code] ?? code, { script }) : undefined;
}

/** The script that a language is written in, such as "Latn". Data that is named after a script stands for itself. */
export function scriptOf(name: string): string {
  return localeOf(name)?.maximize().script ?? name;
}

/** Whether the OCR model reads a language. */
export function isForModel(name: string): boolean {
  return scriptOf(name) === "Latn" || OF_MODEL.includes(name);
}

/** Whether only the OCR model reads a language. */
export function needsModel(name: string, settings: OcrSettings): boolean {
  return !tesseractLanguages(settings).includes(name);
}

/** A language's data. The built-in file beats the folder's, since the page preparation is tuned for it. */
export async function languageData(name: string, { tessdata = "" }: OcrSettings): Promise<Uint8Array> {
  if (Object.hasOwn(BUILT_IN, name)) return gunzipSync(await BUILT_IN[name]());
  const file = join(tessdata, `${name}.traineddata`);
  return await Deno.readFile(file).catch((error) => {
    throw new ToolError("unavailable", `${file} cannot be read: ${messageOf(error)}`, "Check its permissions");
  });
}
