// Who reads the documents that an index lists, and in what order.

import { basename } from "node:path";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "#base/errors.ts";
import { formatBytes, plural } from "#base/format.ts";
import type { Context } from "#sdk";
import type { StepOutcome } from "#sdk/toolset.ts";
import { MAX_DOCUMENT_BYTES } from "#engines/document/limits.ts";
import type { Collection } from "#engines/search/collection.ts";
import { lock } from "#engines/search/database.ts";
import { type FileParts, type ListedFile, PARTS, storeParts } from "#engines/search/parts.ts";
import { LISTED } from "#engines/search/preparing.ts";
import { reasonFor } from "#engines/search/walk.ts";
import { fileKey } from "../note/links.ts";
import { type Contents, isCanvas, problemOf, readMore } from "./contents.ts";
import { ContentsStore } from "./contents_store.ts";
import { entryOf, foldersOf, isPicture, nameOf } from "./format.ts";

/** The task that `backgroundStep` gets when documents are waiting. It names their index. */
export interface ReadingTask {
  read: string;
}

/** How much may be done to a file. */
interface Effort {
  /** False takes only what needs no sandbox: content that was read before, and canvases. */
  parses: boolean;
  /** A larger file is left for later. */
  maxBytes: number;
  pdfCharacters: number;
}

const [TEXT, OCR] = ["text", "ocr"];
const LOOK_UP: Effort = { parses: false, maxBytes: 16 * 1024 * 1024, pdfCharacters: 0 };
const QUICK: Effort = { parses: true, maxBytes: 2 * 1024 * 1024, pdfCharacters: 50_000 };
/** A piece of a PDF is then about a hundred pages, or a few seconds. */
const FULL: Effort = { parses: true, maxBytes: Infinity, pdfCharacters: 300_000 };
/** How long a call looks for files that have only been moved or touched. */
const LOOK_UP_MS = 200;
/** A command has no background, so for this long it starts on the text of small files before it answers. */
const QUICK_MS = 1_500;
const OTHER_PROCESS_POLL_MS = 200;
/** Some file systems keep a file this small with its metadata, and give it no block. */
const INLINE_BYTES = 4_096;
/** How much of a document's start says what it is, and whose. */
const SUMMARY_CHARS = 2_000;
const SCAN_NAME = /(?<![a-z])scan(s|ned)?(?![a-z])/i;

const listings = new WeakMap<Collection, { revision: number; files: ListedFile[] }>();

/** One call's view of the documents in an index. */
export class Library {
  #store: ContentsStore;

  constructor(private collection: Collection, private context: Context) {
    this.#store = ContentsStore.in(context.cache);
  }

  /** How many notes and documents can be searched, and how many documents are not wholly read yet. */
  counts(): { notes: number; documents: number; unread: number } {
    const sql = `SELECT count(*) AS parts, count(DISTINCT file) AS documents FROM documents WHERE ${PARTS[0]}`;
    const { parts, documents } = this.collection.database.get<{ parts: number; documents: number }>(sql)!;
    return { notes: this.collection.size - parts, documents, unread: this.#waiting().length };
  }

  /** Reads all that is waiting, or only what does not hold up an answer. Returns what to say of the rest. */
  async catchUp(patience: "brief" | "whole"): Promise<string | undefined> {
    try {
      if (this.#files().length) await this.#store.tidy(this.#files().map(({ path }) => path));
      if (patience === "whole") await this.#finish();
      else await this.#readFor(LOOK_UP_MS, LOOK_UP, ({ stage }) => stage === LISTED);
      if (this.#waiting().length === 0) return undefined;
      const state = await this.context.inBackground({ read: this.collection.database.file } satisfies ReadingTask);
      if (state === "running") return this.#notice("Reading goes on: call again later.");
      if (state === "paused") return this.#notice("Reading waits for mains power.");
      using turn = await this.#takeTurn();
      if (turn) await this.#readFor(QUICK_MS, QUICK, ({ stage }) => stage !== OCR);
      return this.#notice(`"toolbox recall-stats" reads the rest.`);
    } catch (error) {
      if (!(error instanceof ToolError) || this.context.signal.aborted) throw error;
      return this.#notice(`Reading has stopped: ${error.message}`);
    }
  }

  /** One step of the background work. It trusts the index as the last call left it. */
  step(): Promise<StepOutcome> {
    return this.collection.database.mending(() => this.#work(() => this.context.timeLeft() > 0));
  }

  async #finish(): Promise<void> {
    const { signal } = this.context;
    while (await this.#work(() => !signal.aborted) !== "done") {
      await sleep(OTHER_PROCESS_POLL_MS, undefined, { signal });
    }
  }

  /** Reads the files in their order, and one at least. */
  async #work(hasTime: () => boolean): Promise<StepOutcome> {
    const total = this.#waiting().length;
    if (total === 0) return "done";
    using turn = await this.#takeTurn();
    if (!turn) return "blocked";
    // A round reads one piece of each file that has text, or else of each that needs OCR.
    for (let waiting = this.#waiting(); waiting.length; waiting = this.#waiting()) {
      const round = waiting.filter((file) => needsOcr(file) === needsOcr(waiting[0]));
      for (const [index, file] of round.entries()) {
        this.context.progress(Math.max(total - waiting.length + index, 0), total, "Reading documents");
        await this.#advance(file, FULL);
        if (!hasTime()) return "more";
      }
    }
    return "done";
  }

  async #readFor(milliseconds: number, effort: Effort, isChosen: (file: ListedFile) => boolean): Promise<void> {
    const end = performance.now() + milliseconds;
    for (const file of this.#waiting().filter(isChosen)) {
      if (performance.now() > end) return;
      await this.#advance(file, effort);
    }
  }

  /** Reads the next piece of a file, and indexes all that is known of it. */
  async #advance(file: ListedFile, { parses, maxBytes, pdfCharacters }: Effort): Promise<void> {
    const { collection, context } = this;
    const { path } = file;
    const opened = openFile(path, maxBytes);
    if (!opened) return;
    if ("problem" in opened) return storeParts(collection, file, { stage: null, parts: [], problem: opened.problem });
    const key = ContentsStore.keyOf(path, opened.bytes);
    let contents = await this.#store.find(key, path);
    // A copy of this file may have been read further than this one, so that OCR is next when it is not yet due.
    const isDue = !contents || stageOf(contents) === TEXT || stageOf(contents) === OCR && file.stage === OCR;
    if (isDue && (parses || isCanvas(path))) {
      const source = { name: basename(path), bytes: opened.bytes };
      contents = await readMore(source, { before: contents, pdfCharacters }, context);
      await this.#store.save(key, contents);
    }
    const read = contents ? indexed(contents, path, collection.folders) : { stage: TEXT, parts: [] };
    storeParts(collection, file, { ...read, modified: opened.modified });
    await breathe();
  }

  #takeTurn(): Promise<Disposable | undefined> {
    return lock(`${this.collection.database.file}.reading`, () => false);
  }

  #notice(whatNext: string): string | undefined {
    const waiting = this.#waiting();
    const scans = waiting.filter(needsOcr).length;
    if (waiting.length === 0) return undefined;
    return `Still unread, in whole or in part: ${plural(waiting.length, "document")}${
      scans ? ` (${scans} for OCR)` : ""
    }. ${whatNext}`;
  }

  /** The files that are not wholly read: those with text before scans and pictures, and the newest first. */
  #waiting(): ListedFile[] {
    return this.#files().filter(({ stage }) => stage !== null).sort((a, b) =>
      Number(needsOcr(a)) - Number(needsOcr(b))
    );
  }

  /** The files that are wanted. A picture is only if a note shows it or it is a scan, and else loses what it had. */
  #files(): ListedFile[] {
    const { collection } = this;
    const { database, revision, folders } = collection;
    const known = listings.get(collection);
    if (known?.revision === revision) return known.files;
    const embedded = new Set(database.column<string>("SELECT DISTINCT value FROM labels WHERE kind = 'embed'"));
    const isScan = (path: string): boolean =>
      /\.tiff?$/i.test(path) || SCAN_NAME.test([...foldersOf(path, folders), nameOf(path)].join("/"));
    // A stamp grows with the time of a file's last change.
    const sql = "SELECT path, stamp, stage FROM documents WHERE file NOT NULL AND file = path ORDER BY stamp DESC";
    const files: ListedFile[] = [];
    for (const file of database.all<ListedFile>(sql)) {
      if (!isPicture(file.path) || embedded.has(fileKey(file.path)) || isScan(file.path)) files.push(file);
      else if (file.stage !== LISTED) storeParts(collection, file, { stage: LISTED, parts: [] });
    }
    listings.set(collection, { revision, files });
    return files;
  }
}

function needsOcr({ path, stage }: ListedFile): boolean {
  return stage === OCR || isPicture(path);
}

function stageOf({ nextPage, scans }: Contents): string | null {
  if (nextPage !== undefined) return TEXT;
  return scans.length ? OCR : null;
}

function indexed(contents: Contents, path: string, roots: string[]): FileParts {
  const parts = contents.parts.map((part, index) => ({ key: index + 1, text: part.text, part }))
    .filter(({ text }) => text.trim());
  const opening = parts.slice(0, 3).map(({ text }) => text).join("\n").replace(/[-|*_ ]{2,}/g, " ");
  return {
    stage: stageOf(contents),
    problem: problemOf(contents),
    summary: parts.length ? `${contents.title ?? ""}\n${opening.slice(0, SUMMARY_CHARS)}` : undefined,
    parts: parts.map(({ key, text, part }) => ({ key, text, entry: entryOf(part, path, roots) })),
  };
}

/** A file's content, or why it is not to be read. There is neither for a file that is larger than `maxBytes`. */
function openFile(
  path: string,
  maxBytes: number,
): { bytes: Uint8Array; modified?: number } | { problem: string } | undefined {
  try {
    const { isFile, size, blocks, mtime } = Deno.lstatSync(path);
    if (!isFile) return { problem: "it is not a regular file" };
    if (size > MAX_DOCUMENT_BYTES) return { problem: `it is larger than ${formatBytes(MAX_DOCUMENT_BYTES)}` };
    // Opening it would download it.
    if (blocks === 0 && size > INLINE_BYTES) {
      return { problem: "it is a cloud drive's placeholder, not yet downloaded" };
    }
    return size > maxBytes ? undefined : { bytes: Deno.readFileSync(path), modified: mtime?.getTime() };
  } catch (error) {
    return { problem: reasonFor(error) };
  }
}
