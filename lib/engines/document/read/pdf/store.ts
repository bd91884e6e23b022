import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { programFolder } from "#base/self.ts";
import { VERSION } from "#base/version.ts";
import { hasModel, installedLanguages } from "#engines/ocr/languages.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { PageOptions } from "./page.ts";
import type { PdfPage } from "./text/page.ts";

const MAX_REMEMBERED_CHARS = 24_000_000;
const KEPT_MS = 24 * 60 * 60 * 1000;

/** Pages as JSON, which is far smaller than their objects; the oldest first. */
const remembered = new Map<string, string>();
let rememberedChars = 0;
/** A file that stays open for several calls is hashed once. */
const digests = new WeakMap<OpenPdf, string>();

/**
 * The pages of one file that have been read in one way. All are kept in memory. Those that took OCR are kept on disk
 * for a day too, for other processes, unless the file is encrypted.
 */
export class PageStore {
  #key: string;
  #folder?: string;

  constructor(pdf: OpenPdf, options: PageOptions, cache: string) {
    // A page that could not be read is tried again once a language or a model has been added.
    const way = [VERSION, programFolder, options.ocr, options.language, installedLanguages(options), hasModel(options)];
    const digest = digests.getOrInsertComputed(pdf, () => sha256(pdf.bytes));
    this.#key = sha256([digest, ...way].join());
    if (!pdf.encrypted) this.#folder = join(cache, "pages");
    this.#onDisk(removeOld);
  }

  get(page: number): PdfPage | undefined {
    const name = `${this.#key}-${page}.json`;
    const json = remembered.get(name);
    return json ? JSON.parse(json) : this.#onDisk((folder) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  }

  put(content: PdfPage): void {
    const [name, json] = [`${this.#key}-${content.number}.json`, JSON.stringify(content)];
    rememberedChars += json.length - (remembered.get(name)?.length ?? 0);
    remembered.set(name, json);
    for (const [oldest, { length }] of remembered) {
      if (rememberedChars <= MAX_REMEMBERED_CHARS) break;
      remembered.delete(oldest);
      rememberedChars -= length;
    }
    if (!content.ocr) return;
    this.#onDisk((folder) => {
      const part = join(folder, `${crypto.randomUUID()}.part`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(part, json, { mode: 0o600 });
      renameSync(part, join(folder, name));
    });
  }

  /** A cache that is missing, damaged, full or read-only only makes the call slower. */
  #onDisk<Result>(work: (folder: string) => Result): Result | undefined {
    try {
      return this.#folder === undefined ? undefined : work(this.#folder);
    } catch {
      return undefined;
    }
  }
}

function sha256(data: Uint8Array | string): string {
  return createHash("sha256").update(data).digest("hex");
}

function removeOld(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - statSync(file).mtimeMs > KEPT_MS) rmSync(file, { force: true });
  }
}
