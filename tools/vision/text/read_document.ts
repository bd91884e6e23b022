import { mean } from "#base/statistics.ts";
import { ToolError } from "#base/errors.ts";
import { formatPages, parsePages } from "#sdk/pages.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "#engines/ocr/config.ts";
import { languagesOf } from "#engines/ocr/languages.ts";
import { readingsOf } from "#engines/ocr/read_pages.ts";
import { engineOfAll, type Reading } from "#engines/ocr/reading.ts";
import { describeUnread, modelHint } from "#engines/ocr/report.ts";
import { unlessFailing } from "../model.ts";
import { open, type Source } from "../pictures.ts";
import type { VisionContext } from "../settings.ts";
import { agreement, type Difference, differingNumbers } from "./agreement.ts";
import { isBetterSupported } from "./support.ts";
import { transcribe } from "./transcribe.ts";

interface Request extends Source {
  engine: "auto" | "ollama" | "embedded";
  language?: string;
  model?: string;
}

/** What `ocr` returns. */
export interface Transcript {
  text: string;
  engine: "ollama" | "embedded";
  /** From 0 to 100: the embedded engine's own, or how far that engine agrees with the model. */
  confidence: number;
  /** What the embedded reading came from: "tesseract", "pp-ocr" or "tesseract+pp-ocr". */
  embedded_engine: string;
  /** The languages that Tesseract read in. */
  languages: string[];
  /** The pages with text that the embedded engine could not read, and left out. */
  unread_pages?: number[];
  /** What would read the rest, or read better. */
  advice?: string;
  model?: string;
  /** The pages whose text is the model's. `engine` is "ollama" when all are. */
  model_pages?: number[];
  /** Why the text is not the model's. */
  fallback?: string;
  differences?: (Difference & { page: number })[];
  page_count: number;
  /** The pages that there was no room or time for. */
  next_pages?: string;
}

interface ReadPage {
  number: number;
  reading: Reading;
  /** What the model read, if it was asked. */
  byModel?: string;
  /** Whether the result has that, in place of the embedded reading. */
  isModelChosen: boolean;
}

/** Room for the lines that follow the text. */
const NOTES_CHARS = 1_000;
/** A rejected reading that shares a smaller percentage of the words is no witness to the page's numbers. */
const MIN_WITNESS_AGREEMENT = 50;
const NOT_BETTER = `Nothing showed that it reads this better. Pass engine="ollama" for its reading`;

/** Reads as many of the pages as fit in the result and before the deadline. */
export async function readDocument(request: Request, context: VisionContext): Promise<Transcript> {
  const options = { ...context.settings.ocr, language: request.language };
  languagesOf(request.language, options);
  using picture = await open(request, context);
  const numbers = parsePages(request.pages, picture.pageCount, request.path);
  const pages: ReadPage[] = [];
  let fallback: string | undefined;
  let [room, slowest] = [context.maxChars - NOTES_CHARS, 0];
  const askModel = async (page: Pixels, reading: Reading): Promise<string | undefined> => {
    const work = transcribe({ page, reading, model: request.model }, context);
    const result = request.engine === "auto" ? await unlessFailing(work, context) : await work;
    if (!(result instanceof ToolError)) return result;
    fallback = result.message;
  };
  const readings = readingsOf(picture, numbers, options);
  for (const number of numbers) {
    const start = performance.now();
    const { page, reading } = (await readings.next()).value!;
    // Where the embedded engine sees no writing, nothing could support what the model says.
    const hasWriting = reading.text !== "" || reading.unread.length > 0;
    const asksModel = request.engine === "ollama" || (request.engine === "auto" && hasWriting && !fallback);
    const byModel = asksModel ? await askModel(page, reading) : undefined;
    const isModelChosen = byModel !== undefined && (request.engine === "ollama" || isBetterSupported(byModel, reading));
    const read = { number, reading, byModel, isModelChosen };
    room -= textOf(read).length + 20;
    if (room < 0 && pages.length > 0) break;
    context.progress(pages.push(read), numbers.length, `Read page ${number}`);
    slowest = Math.max(slowest, performance.now() - start);
    if (room < 0 || context.timeLeft() < 2 * slowest) break;
  }
  const modelPages = pages.filter(({ isModelChosen }) => isModelChosen).map(({ number }) => number);
  const isByModel = modelPages.length === pages.length;
  if (request.engine === "auto" && modelPages.length === 0) fallback ??= NOT_BETTER;
  return {
    text: joined(pages.map(textOf), numbers),
    engine: isByModel ? "ollama" : "embedded",
    confidence: Math.round(isByModel ? agreementOn(pages) : embeddedConfidence(pages)),
    ...modelPages.length > 0 && { model: request.model ?? context.settings.model, model_pages: modelPages },
    ...pages.some(({ byModel }) => byModel !== undefined) && { differences: pages.flatMap(differencesOn) },
    fallback,
    ...aboutEmbedded(pages, options),
    page_count: picture.pageCount,
    next_pages: formatPages(numbers.slice(pages.length)) || undefined,
  };
}

function aboutEmbedded(
  pages: ReadPage[],
  settings: OcrSettings,
): Pick<Transcript, "embedded_engine" | "languages" | "unread_pages" | "advice"> {
  const readings = pages.map(({ reading }) => reading);
  const about = {
    embedded_engine: engineOfAll(readings),
    languages: [...new Set(readings.flatMap(({ languages }) => languages))],
  };
  const unread = pages.filter(({ reading }) => reading.unread.length > 0);
  if (unread.length === 0) {
    const least = Math.min(...readings.filter(({ text }) => text).map(({ confidence }) => confidence));
    return { ...about, advice: modelHint(least, settings) };
  }
  const numbers = unread.map(({ number }) => number);
  const part = unread.some(({ reading }) => reading.text) ? "Some text" : "The text";
  return {
    ...about,
    unread_pages: numbers,
    advice: describeUnread(`${part} of page ${formatPages(numbers)}`, settings),
  };
}

function textOf({ reading, byModel = "", isModelChosen }: ReadPage): string {
  return isModelChosen ? byModel : reading.text;
}

function embeddedConfidence(pages: ReadPage[]): number {
  return mean(pages.filter(({ reading }) => reading.text).map(({ reading }) => reading.confidence));
}

function agreementOn(pages: ReadPage[]): number {
  return agreement(pages.map(({ byModel }) => byModel).join("\n"), pages.map(({ reading }) => reading.text).join("\n"));
}

function differencesOn(page: ReadPage): (Difference & { page: number })[] {
  const { number, reading, byModel = "", isModelChosen } = page;
  if (!isModelChosen && agreementOn([page]) < MIN_WITNESS_AGREEMENT) return [];
  return differingNumbers(byModel, reading.text).map((difference) => ({ page: number, ...difference }));
}

function joined(texts: string[], asked: number[]): string {
  return asked.length === 1 ? texts[0] : texts.map((text, index) => `[Page ${asked[index]}]\n${text}`).join("\n\n");
}
