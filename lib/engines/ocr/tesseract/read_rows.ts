// Reads the rows of one page on two cores: this thread from the top, and the other from the bottom, until they meet.
import { claim, hasSpareCore, keptThread, newClaims, type Thread } from "#sdk/thread.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import type { Measured } from "./segment/metrics.ts";
import { readRow, type SheetWord } from "./read_row.ts";
import { loadTesseract } from "./api.ts";

/** The rows of a sheet, and what to read them with. */
export interface Rows extends OcrSettings {
  rows: Measured[][];
  ink: Pixels;
  languages: string[];
}

/** Rows that two threads read. `claims` is shared, and has a slot for each row. */
export type SharedRows = Rows & { claims: Int32Array };

/** Fewer letters than this are read before a second engine has started. */
const HELP_FROM_LETTERS = 400;

/** The words of each row. */
export async function readRows(job: Rows): Promise<SheetWord[][]> {
  const claims = newClaims(job.rows.length);
  const helped = (await helperFor(job))?.run<SheetWord[][]>("ocrRows", { ...job, claims });
  // A failure counts only if the other thread took a row.
  helped?.catch(() => {});
  const top = await readWhileFree({ ...job, claims }, [...job.rows.keys()]);
  return top.length === job.rows.length ? top : [...top, ...await helped!];
}

/** The second thread's side: the words of the last rows. */
export async function helpWithRows(job: SharedRows): Promise<SheetWord[][]> {
  return (await readWhileFree(job, [...job.rows.keys()].reverse())).reverse();
}

async function readWhileFree(job: SharedRows, order: number[]): Promise<SheetWord[][]> {
  const engine = await loadTesseract(job.languages, job);
  const read = [];
  for (const index of order) {
    if (!claim(job.claims, index)) break;
    read.push(readRow(job.rows[index], { ink: job.ink, engine }));
  }
  return read;
}

async function helperFor({ rows }: Rows): Promise<Thread | undefined> {
  if (!hasSpareCore() || rows.flat().flatMap(({ letters }) => letters).length < HELP_FROM_LETTERS) return undefined;
  const thread = await keptThread();
  // One that is busy has a page of its own.
  return thread.isIdle ? thread : undefined;
}
