// How `recall` prints its results. Paths and titles repeat much, so each is said once.

import { relative } from "node:path";
import { shorten } from "#base/format.ts";
import { commonFolder } from "#base/paths.ts";
import { seenFrom, titleBesides } from "./naming.ts";

/** A note, or a place in a document, that answers a query. */
export interface Result {
  path: string;
  title: string;
  line?: number;
  page?: number;
  place?: string;
  snippet: string;
  matched: string[];
  spelled?: Record<string, string>;
  date?: string;
  status?: string;
  superseded_by?: string;
}

const TITLE_CHARS = 80;

/** The folder that several results share, and then two lines for each. */
export function resultLines(results: Result[]): string[] {
  const folder = results.length > 1 ? commonFolder(results.map(({ path }) => path)) : "/";
  const lines = results.map((result, index) => {
    const { path, line, page, place, title, date, status, superseded_by, snippet, matched } = result;
    const isRepeat = results.findIndex((other) => other.path === path) < index;
    const standing = superseded_by ? `SUPERSEDED by ${seenFrom(path, superseded_by)}` : status;
    const shownDate = isRepeat || date && path.includes(date) ? undefined : date;
    const spellings = Object.entries(result.spelled ?? {}).map(([typed, written]) => `"${written}" for "${typed}"`);
    const about = [shownDate, standing, ...spellings, matched.length === 0 && "no word matches"].filter(Boolean).join(
      ", ",
    );
    const heading = [
      (folder === "/" ? path : relative(folder, path)) + (line ? `:${line}` : ""),
      page ? `page ${page}` : place,
      !isRepeat && shorten(titleBesides(path, title) ?? "", TITLE_CHARS),
      about && `(${about})`,
    ];
    return `${heading.filter(Boolean).join(" ")}\n  ${snippet}`;
  });
  return folder === "/" ? lines : [`In ${folder}/`, ...lines];
}
