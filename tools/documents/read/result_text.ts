// What read_document's data looks like to the caller.
import { plural } from "#base/format.ts";
import { formatPages } from "#sdk/pages.ts";
import type { FileReading } from "./file.ts";
import type { FolderEntry } from "./folder.ts";

/** One file: which part of it this is, any warnings, and its Markdown. */
export function readingText(reading: FileReading, query?: string): string {
  const { markdown, warnings = [] } = reading;
  const notes = [summaryOf(reading, query), ...warnings.map((warning) => `[${warning}]`)].filter(Boolean).join("\n");
  return [notes, markdown].filter(Boolean).join("\n\n") || "[No text]";
}

/** One file of a folder, under its path. */
export function entryText(entry: FolderEntry, query?: string): string {
  const title = `<!-- file ${entry.path} -->`;
  if ("error" in entry) return `${title}\n[Not read: ${entry.error}]`;
  const rest = entry.next_offset === undefined
    ? ""
    : `\n[More of this file: call with its path and offset=${entry.next_offset}]`;
  return `${title}\n${readingText(entry, query)}${rest}`;
}

function summaryOf(reading: FileReading, query?: string): string {
  const { page_count, unit, matches, matching_pages = [], missing_terms = [], next_offset } = reading;
  const size = page_count && unit ? plural(page_count, unit) : "";
  if (matches === undefined) return page_count && page_count > 1 ? `${size}.` : "";
  const start = size && `${size}; `;
  if (matches > 0) return size ? `${start}matching: ${formatPages(matching_pages)}.` : `Matching parts: ${matches}.`;
  const cause = missing_terms.length > 0
    ? `Not found: ${missing_terms.map((term) => JSON.stringify(term)).join(", ")}. Try a shorter or another word`
    : `Each word is there, but no ${unit ?? "part"} has them all. Try fewer`;
  return `${start}${size ? "n" : "N"}othing${next_offset === undefined ? "" : " so far"} matches ${
    JSON.stringify(query)
  }. ${cause}.`;
}
