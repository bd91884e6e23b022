import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";

const MAX_RANGES = 1_000;

/** The page numbers in a range such as "1-3,7,10-", from 1, in order and without repeats. No range means all pages. */
export function parsePages(ranges: string | undefined, pageCount: number, file: string): number[] {
  const text = ranges?.trim() ?? "";
  if (text === "" || text.toLowerCase() === "all") return Array.from({ length: pageCount }, (_, index) => index + 1);
  const parts = text.replace(/\s+/g, " ").replace(/ ?[-–—] ?/g, "-").split(/[,; ]+/).filter(Boolean);
  if (parts.length === 0 || parts.length > MAX_RANGES) throw malformed(text);
  const pages = new Set<number>();
  for (const part of parts) {
    const match = /^(\d+)?(-)?(\d+)?$/.exec(part);
    if (!match || part === "-") throw malformed(part);
    const first = Number(match[1] ?? 1);
    const last = match[2] ? Number(match[3] ?? Math.max(first, pageCount)) : first;
    if (first < 1 || last < first) throw malformed(part);
    if (last > pageCount) {
      const happened = `"pages" asks for page ${last}, but ${file} has ${plural(pageCount, "page")}`;
      throw new ToolError("invalid_input", happened, `Choose pages from 1 to ${pageCount}`);
    }
    for (let page = first; page <= last; page++) pages.add(page);
  }
  return [...pages];
}

/** Refuses a `page` argument that is past a file's end. */
export function requirePage(page: number, pageCount: number, file: string): void {
  if (page <= pageCount) return;
  const happened = `"page" is ${page}, but ${file} has ${plural(pageCount, "page")}`;
  throw new ToolError("invalid_input", happened, `Choose a page from 1 to ${pageCount}`);
}

/** Pages as the shortest text that `parsePages` reads back, such as "1-3,7". */
export function formatPages(pages: number[]): string {
  const runs: [number, number][] = [];
  for (const page of pages) {
    const run = runs.at(-1);
    if (run?.[1] === page - 1) run[1] = page;
    else runs.push([page, page]);
  }
  return runs.map(([first, last]) => first === last ? first : `${first}-${last}`).join(",");
}

function malformed(part: string): ToolError {
  const happened = `"pages" has a range that cannot be read: ${JSON.stringify(part.slice(0, 40))}`;
  return new ToolError("invalid_input", happened, `Count from 1 and upwards, as in "1-3,7,10-"`);
}
