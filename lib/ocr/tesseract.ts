import process from "node:process";
import createCore from "tesseract.js-core/tesseract-core-relaxedsimd-lstm.js";
import { readAsset } from "../assets.ts";
import { ToolError } from "../errors.ts";
import type { Box, Pixels } from "../image/pixels.ts";
import type { OcrSettings } from "./config.ts";
import { languageData } from "./languages.ts";

/** A word as the engine gives it. */
export interface RawWord {
  text: string;
  confidence: number;
  box: Box;
}

/** A line as the engine gives it, in the pixels that it was shown. */
export interface RawLine {
  words: RawWord[];
  baseline: Corners;
  size: number;
  block: number;
  paragraph: number;
}

interface Corners {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

/** Tesseract's page segmentation modes. */
export const MODES = { page: 3, column: 4, block: 6, line: 7, sparse: 11 } as const;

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
  GetJSONText(): string;
  Clear(): void;
}

interface JsonLine {
  baseline: Corners;
  rowAttributes: { rowHeight: number };
  words: { text: string; confidence: number; bbox: Corners }[];
}

const LSTM_ONLY = 1;

let compiled: Promise<WebAssembly.Module> | undefined;
let loaded: { key: string; engine: Tesseract } | undefined;

/** The engine for these languages. The last one is kept for the next call. */
export async function loadTesseract(languages: string[], settings: OcrSettings): Promise<Tesseract> {
  const key = languages.join("+");
  if (loaded?.key === key) return loaded.engine;
  const core = await instantiate();
  for (const name of languages) core.FS.writeFile(`/${name}.traineddata`, await languageData(name, settings));
  const api = new core.TessBaseAPI();
  if (await Promise.try(() => api.Init("/", key, LSTM_ONLY)).catch(() => -1) !== 0) {
    const happened = `The OCR data for ${key} in ${settings.tessdata} is damaged, or is for Tesseract 3`;
    throw new ToolError("unavailable", happened, "Replace it with the file from tessdata_fast");
  }
  for (const name of languages) core.FS.unlink(`/${name}.traineddata`);
  loaded = { key, engine: new Tesseract(core, api) };
  return loaded.engine;
}

async function instantiate(): Promise<Core> {
  compiled ??= readAsset("tesseract.js-core/tesseract-core-relaxedsimd-lstm.wasm").then(WebAssembly.compile);
  const module = await compiled;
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

/** Tesseract, which reads dark text on a light ground. */
export class Tesseract {
  constructor(private core: Core, private api: Api) {}

  /** The lines of a grey picture, in reading order. */
  read({ width, height, data }: Pixels, mode: keyof typeof MODES): RawLine[] {
    const header = new TextEncoder().encode(`P5\n${width} ${height}\n255\n`);
    const file = new Uint8Array(header.length + data.length);
    file.set(header);
    file.set(data, header.length);
    this.core.FS.writeFile("/input", file);
    try {
      this.api.SetPageSegMode(MODES[mode]);
      this.api.SetImageFile();
      this.api.SetSourceResolution(300);
      return this.api.Recognize(null) === 0 ? linesOf(this.api.GetJSONText()) : [];
    } finally {
      this.core.FS.unlink("/input");
      this.api.Clear();
    }
  }
}

function linesOf(json: string): RawLine[] {
  const { blocks }: { blocks: { paragraphs: { lines: JsonLine[] }[] }[] } = JSON.parse(json);
  const paragraphs = blocks.flatMap(({ paragraphs }, block) => paragraphs.map(({ lines }) => ({ lines, block })));
  return paragraphs.flatMap(({ lines, block }, paragraph) =>
    lines.map(({ words, baseline, rowAttributes }) => ({
      words: words.filter(({ text }) => text.trim()).map(({ text, confidence, bbox: { x0, y0, x1, y1 } }) => ({
        text: text.trim(),
        confidence,
        box: { x: x0, y: y0, width: x1 - x0, height: y1 - y0 },
      })),
      baseline,
      size: rowAttributes.rowHeight,
      block,
      paragraph,
    }))
  ).filter(({ words }) => words.length > 0);
}
