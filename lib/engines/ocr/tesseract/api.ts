import { Buffer } from "node:buffer";
import process from "node:process";
import createCore from "tesseract.js-core/tesseract-core-relaxedsimd-lstm.js";
import { readAsset } from "#base/assets.ts";
import { ToolError } from "#base/errors.ts";
import { fraction } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import { languageData } from "../languages.ts";

/** A word as the engine gives it, with the columns of the strip that it covers. */
export interface RawWord {
  text: string;
  confidence: number;
  /** The share of its characters that the engine is unsure of. */
  unsureShare: number;
  left: number;
  right: number;
}

/** The parts of the engine's untyped API that are used. */
interface Core {
  FS: { writeFile(path: string, data: Uint8Array): void; unlink(path: string): void };
  TessBaseAPI: new () => Api;
  destroy(object: unknown): void;
}

interface Api {
  Init(folder: string, languages: string, engineMode: number): number;
  SetVariable(name: string, value: string): boolean;
  SetPageSegMode(mode: number): void;
  SetImageFile(): number;
  SetSourceResolution(dpi: number): void;
  Recognize(monitor: null): number;
  GetIterator(): Results;
  Clear(): void;
  End(): void;
}

/** A cursor over what was read. Each method takes the level to work at. */
interface Results {
  GetUTF8Text(level: number): string;
  getBoundingBox(level: number): { x0: number; x1: number };
  Confidence(level: number): number;
  Empty(level: number): boolean;
  IsAtBeginningOf(level: number): boolean;
  Next(level: number): boolean;
}

const [WORD, CHARACTER] = [3, 4];
/** A character of clear print has a confidence of 99. */
const SURE_CHARACTER = 97;
const LSTM_ONLY = 1;
const RAW_LINE = 13;

/** Each takes about 15 MB. */
const MOST_KEPT = 4;

let instance: Promise<Core> | undefined;
/** By their languages; the one used last comes last. */
const kept = new Map<string, Tesseract>();

/** The engine for these languages. It may be freed once several others have been loaded. */
export async function loadTesseract(languages: string[], settings: OcrSettings): Promise<Tesseract> {
  const key = languages.join("+");
  const engine = kept.get(key) ?? await start(languages, settings);
  kept.delete(key);
  kept.set(key, engine);
  for (const [oldest, unused] of [...kept].slice(0, -MOST_KEPT)) {
    unused.free();
    kept.delete(oldest);
  }
  return engine;
}

async function start(languages: string[], settings: OcrSettings): Promise<Tesseract> {
  const core = await (instance ??= instantiate());
  const key = languages.join("+");
  for (const name of languages) core.FS.writeFile(`/${name}.traineddata`, await languageData(name, settings));
  const api = new core.TessBaseAPI();
  if (await Promise.try(() => api.Init("/", key, LSTM_ONLY)).catch(() => -1) !== 0) {
    // Damaged data may have aborted the whole instance.
    instance = undefined;
    kept.clear();
    const happened = `The OCR data for ${key} in ${settings.tessdata} is damaged, or is for Tesseract 3`;
    throw new ToolError("unavailable", happened, "Replace it with the file from tessdata_fast");
  }
  for (const name of languages) core.FS.unlink(`/${name}.traineddata`);
  return new Tesseract(core, api);
}

async function instantiate(): Promise<Core> {
  const module = await WebAssembly.compile(await readAsset("tesseract.js-core/tesseract-core-relaxedsimd-lstm.wasm"));
  // Under Node it wants `require` and `__dirname`, which a bundle lacks. This mark makes it take the browser's way.
  Object.assign(process, { type: "renderer" });
  const starting = createCore({
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
      WebAssembly.instantiate(module, imports).then(done),
    print: () => {},
    printErr: () => {},
  });
  Reflect.deleteProperty(process, "type");
  return await starting as Core;
}

/** Tesseract's line reader. Its own page layout is not used, since that loses text in forms, tables and screenshots. */
export class Tesseract {
  constructor(private core: Core, private api: Api) {
    api.SetPageSegMode(RAW_LINE);
    // Or it would read each doubtful line again as a negative.
    api.SetVariable("tessedit_do_invert", "0");
  }

  /** The words of one line of dark text on white, in reading order. */
  read({ width, height, data }: Pixels): RawWord[] {
    this.core.FS.writeFile("/input", Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]));
    try {
      this.api.SetImageFile();
      this.api.SetSourceResolution(300);
      if (this.api.Recognize(null) !== 0) return [];
      const results = this.api.GetIterator();
      const words = wordsOf(results);
      this.core.destroy(results);
      return words;
    } finally {
      this.api.Clear();
    }
  }

  free(): void {
    this.api.End();
  }
}

function wordsOf(results: Results): RawWord[] {
  const words: RawWord[] = [];
  for (let hasMore = !results.Empty(WORD); hasMore;) {
    const { x0: left, x1: right } = results.getBoundingBox(WORD);
    const [text, confidence] = [results.GetUTF8Text(WORD).trim(), results.Confidence(WORD)];
    const characters: number[] = [];
    do {
      characters.push(results.Confidence(CHARACTER));
      hasMore = results.Next(CHARACTER);
    } while (hasMore && !results.IsAtBeginningOf(WORD));
    const unsureShare = fraction(characters, (character) => character < SURE_CHARACTER);
    if (text) words.push({ text, confidence, unsureShare, left, right });
  }
  // Some words are given the whole rest of the line, though every word starts where it should.
  return words.map((word) => {
    const later = words.map(({ left }) => left).filter((left) => left > word.left);
    return { ...word, right: Math.min(word.right, ...later.map((left) => left - 2)) };
  });
}
