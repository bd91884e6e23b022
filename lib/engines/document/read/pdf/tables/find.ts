// Finds a page's tables, kind by kind, from the kinds with the strongest evidence to those with the weakest.
import { holds } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import type { Phrase } from "../text/phrases.ts";
import { takeAlignedTables } from "./aligned.ts";
import { takeBandedTables } from "./bands.ts";
import { asBoxedForm } from "./boxed_form.ts";
import { takeFormLines } from "./form_lines.ts";
import { takeGrids } from "./grids.ts";
import { type Page, type Sheet, sheetOf, take } from "./sheet.ts";
import { findStatements } from "./statement/find.ts";
import { isBeyondDoubt, withBestReadings } from "./statement/rivals.ts";

/** Tables, and the phrases that are in none of them. */
export type Found = Pick<Sheet, "tables" | "rest">;

/** More rules than this are hatching or a plan. */
const MAX_RULES = 3_000;
/** Upright text is a watermark only if it is this many times the size of the running text. */
const WATERMARK_SIZE = 2;
/** A watermark lies over at least this many words. */
const WATERMARK_COVERS = 2;

/** Finds the tables that rules or columns of amounts show. Charts are looked for only after these. */
export function findEvidentTables(phrases: Phrase[], page: Page): Found {
  const [watermarks, text] = partition(phrases, (phrase) => isWatermark(phrase, page));
  const sheet = sheetOf(text, page);
  if (page.marks.across.length + page.marks.down.length > MAX_RULES) return { tables: [], rest: phrases };
  takeFormLines(sheet);
  const [certain, statements] = partition(findStatements(sheet), (table) => isBeyondDoubt(table, page.marks));
  for (const table of certain) take(sheet, table);
  const ruled = { ...sheet, tables: [...sheet.tables] };
  takeGrids(ruled);
  takeBandedTables(ruled);
  const byRules = ruled.tables.slice(sheet.tables.length).map((table) => asBoxedForm(table, sheet) ?? table);
  const tables = [...sheet.tables, ...withBestReadings(statements, byRules, sheet.rest)];
  const isFree = (phrase: Phrase): boolean => !tables.some(({ box }) => holds(box, phrase.box));
  return { tables, rest: [...sheet.rest.filter(isFree), ...watermarks] };
}

/** Finds the tables that only the alignment of their text shows. Other aligned lines are kept whole, one to a line. */
export function findAlignedTables(phrases: Phrase[], page: Page): Found {
  const [watermarks, text] = partition(phrases, (phrase) => isWatermark(phrase, page));
  const sheet = sheetOf(text, page);
  takeAlignedTables(sheet);
  return { tables: sheet.tables, rest: [...sheet.rest, ...watermarks] };
}

/** Whether a phrase is slanted or large, and lies over other text. A heading that is turned to fit its cell does not. */
function isWatermark({ words, size, box }: Phrase, page: Page): boolean {
  if (!words[0].turned && size < WATERMARK_SIZE * page.size) return false;
  const covered = page.marks.words.filter((word) => !word.turned && holds(box, word.box) && !words.includes(word));
  return covered.length >= WATERMARK_COVERS;
}
