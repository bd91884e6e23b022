import { Buffer } from "node:buffer";
import process from "node:process";
import createCore from "tesseract.js-core/tesseract-core-relaxedsimd-lstm.js";
import { readAsset } from "#base/assets.ts";
import { ToolError } from "#base/errors.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import { languageData } from "../languages.ts";

/** A word as the engine gives it, with the columns of the strip that it covers. */
export interface RawWord {
  text: string;
  confidence: number;
  left: number;
  right: number;
}

/** The parts of the engine's untyped API that are used. */
interface Core {
  FS: { writeFile(path: string, data: Uint8Array): void; unlink(path: string): void };
  TessBaseAPI: new () => Api;
}

interface Api {
  Init(folder: string, languages: string, engineMode: number): number;
  SetVariable(name: string, value: string): boolean;
  SetPageSegMode(mode: number): void;
  SetImageFile(): number;
  SetSourceResolution(dpi: number): void;
  Recognize(monitor: null): number;
  GetTSVText(page: number): string;
  Clear(): void;
  End(): void;
}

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
      return this.api.Recognize(null) === 0 ? wordsOf(this.api.GetTSVText(0)) : [];
    } finally {
      this.api.Clear();
    }
  }

  free(): void {
    this.api.End();
  }
}

function wordsOf(table: string): RawWord[] {
  const words = table.split("\n").flatMap((row) => {
    const [left, , width, , confidence, text] = row.split("\t").slice(6);
    return text?.trim() ? [{ text: text.trim(), confidence: +confidence, left: +left, right: +left + +width }] : [];
  });
  // Some words are given the whole rest of the line, though every word starts where it should.
  return words.map((word) => {
    const later = words.map(({ left }) => left).filter((left) => left > word.left);
    return { ...word, right: Math.min(word.right, ...later.map((left) => left - 2)) };
  });
}
