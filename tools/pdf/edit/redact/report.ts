import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { sum } from "#base/statistics.ts";
import { formatPages } from "#sdk/pages.ts";
import { type EngineName, engineOfAll } from "#engines/ocr/reading.ts";
import { listSome } from "../../written.ts";
import type { Attachments } from "./attachments.ts";
import { describeDoubts, type Doubt } from "./doubts.ts";
import { distinct, type Hit } from "./hits.ts";
import type { PagePlan } from "./plan.ts";
import type { Targets } from "./targets.ts";

/** How often something was removed. `elsewhere` counts fields, notes, bookmarks, metadata and attachments. */
export interface Count {
  count: number;
  pages: number[];
  elsewhere: number;
}

/** What `redact_pdf` removed. */
export interface Redacted {
  redactions: number;
  terms: (Count & { term: string })[];
  patterns: (Count & { pattern: string })[];
  /** How many boxes `regions` named. */
  regions: number;
  not_found: string[];
  ocr_pages: number[];
  /** What read those pages. */
  ocr_engine?: EngineName;
  removed_attachments: string[];
  warnings: string[];
}

/** What was done to a file. `elsewhere` has each match outside the pages. */
export interface Work {
  plans: PagePlan[];
  elsewhere: { target: number; insideWord?: boolean }[];
  attachments: Attachments;
  repairedFonts: string[];
}

/** Counts what was removed, and words the warnings. */
export function report({ plans, elsewhere, attachments, repairedFonts }: Work, targets: Targets): Redacted {
  const hits = plans.map(({ inText, inPixels }) => distinct([...inText, ...inPixels]));
  // A term that a page's end cuts is on two pages, and counts once.
  const whole = hits.flat().filter((hit) => !("side" in hit && hit.side === "after"));
  const isOnPage = ({ areas }: Hit): boolean => areas.length > 0;
  const countOf = (target: number): Count => {
    const isOwn = (match: { target: number }): boolean => match.target === target;
    const pages = hits.flatMap((onPage, index) => onPage.filter(isOwn).some(isOnPage) ? [index + 1] : []);
    const own = whole.filter(isOwn);
    const known = own.filter((hit) => !isOnPage(hit)).length + elsewhere.filter(isOwn).length;
    // An appearance mostly shows a text that is counted already.
    const others = known || plans.flatMap(({ showing }) => showing).filter(isOwn).length;
    return { count: own.filter(isOnPage).length + others, pages, elsewhere: others };
  };
  const terms = targets.terms.map((term, target) => ({ term, ...countOf(target) }));
  const patterns = targets.patterns.map((pattern, at) => ({ pattern, ...countOf(terms.length + at) }));
  const regions = sum(plans, ({ regions }) => regions.length);
  const read = plans.flatMap(({ scanned }, index) => scanned?.hasWords ? [index + 1] : []);
  const engine = engineOfAll(plans.flatMap(({ scanned }) => scanned?.engines ?? []).map((engine) => ({ engine })));
  const partial = [...whole, ...elsewhere].filter(({ insideWord }) => insideWord).length;
  const { emptied, removed } = attachments;
  const remarks: [number, string][] = [
    [partial, `${plural(partial, "match was", "matches were")} inside a longer word; whole_words spares those.`],
    [
      read.length,
      `Page ${formatPages(read)} was read by OCR (${engine}), which can miss a word. Look it over with view_page.`,
    ],
    [
      repairedFonts.length,
      `Text in ${listSome(repairedFonts)} copied as other letters, and now copies as OCR read it.`,
    ],
    [emptied.length, `Attachments that held a term are now empty: ${listSome(emptied)}.`],
    [removed.length, `Attachments that could not be searched were removed: ${listSome(removed)}.`],
  ];
  return {
    redactions: sum([...terms, ...patterns], ({ count }) => count) + regions,
    terms,
    patterns,
    regions,
    not_found: terms.filter(({ count }) => count === 0).map(({ term }) => term),
    ocr_pages: read,
    ...read.length > 0 && { ocr_engine: engine },
    removed_attachments: removed,
    warnings: remarks.filter(([count]) => count > 0).map(([, remark]) => remark),
  };
}

/** The warning for what `accept_unread` left in the file. */
export function doubtWarnings(doubts: Doubt[], targets: Targets): string[] {
  return doubts.length > 0 ? [`The file still has ${describeDoubts(doubts, targets)}.`] : [];
}

/** Fails the call if a term was found nowhere, since it is then likely to be in the file in another spelling. */
export function refuseMissing({ terms, removed_attachments: removed }: Redacted): void {
  const missing = terms.flatMap(({ count }, at) => count === 0 ? [`${at + 1}`] : []);
  if (missing.length === 0) return;
  const which = missing.length > 1 ? `Terms ${listSome(missing)} were` : `Term ${missing[0]} was`;
  const unsearched = removed.length > 0 ? ` (${listSome(removed)} cannot be searched, and would be removed)` : "";
  const remedy = "Check how the file spells it with extract_pdf, or pass allow_missing";
  throw new ToolError("invalid_input", `${which} not found anywhere${unsearched}, so no file was written`, remedy);
}
