// Puts text into a note's text, and leaves every other character as it is.

import { ToolError } from "#base/errors.ts";
import { readFrontMatter } from "#engines/markdown/front_matter.ts";
import { type Heading, LIST_ITEM, outlineOf } from "#engines/markdown/outline.ts";
import { fold } from "#engines/search/terms.ts";

/** What to write, and where. */
export interface Edit {
  text: string;
  section?: string;
  replace?: boolean;
}

/** A note's text after an edit. New lines end as the note's own do. */
export function edited(stored: string, { text, section, replace }: Edit): string {
  const mark = stored.startsWith("\ufeff") ? "\ufeff" : "";
  const lines = stored.slice(mark.length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const newline = /\r\n?|\n/.exec(stored)?.[0] ?? "\n";
  const added = text.trim() ? text.replace(/^[\r\n]+/, "").trimEnd().split(/\r\n?|\n/) : [];
  const splice = (start: number, end: number, fresh: string[]): string =>
    mark + joined(lines.slice(0, start), fresh, lines.slice(end), newline);
  if (!section) return splice(replace ? 0 : lines.length, lines.length, added);

  // `read_note` gives a section with its heading, so it may come back with it.
  if (/^#+ /.test(added[0] ?? "") && keyOf(added[0]) === keyOf(section)) added.splice(0, added[1] === "" ? 2 : 1);
  const bare = lines.map((line) => line.replace(/[\r\n]+$/, ""));
  const { headings } = outlineOf(bare, readFrontMatter(bare).lineCount);
  const heading = headingCalled(section, headings);
  if (!heading) {
    const title = section.replace(/\s+/g, " ");
    return splice(lines.length, lines.length, [/^#+ /.test(title) ? title : `## ${title}`, "", ...added]);
  }
  // Added text goes before any subsection, or it would be under that one's heading.
  const next = headings.find(({ line, level }) => line > heading.line && (!replace || level <= heading.level));
  const end = bare.slice(0, next ? next.line - 1 : bare.length).findLastIndex((line) => line.trim()) + 1;
  return splice(replace ? heading.lastLine : end, end, added);
}

function headingCalled(section: string, headings: Heading[]): Heading | undefined {
  const exact = headings.filter(({ text, level }) => [text, `${"#".repeat(level)} ${text}`].includes(section));
  const found = exact.length ? exact : headings.filter(({ text }) => keyOf(text) === keyOf(section));
  if (found.length <= 1) return found[0];
  throw new ToolError(
    "invalid_input",
    `Nothing was changed: "${section}" is the heading of lines ${found.map(({ line }) => line).join(" and ")}`,
    "Name a heading that the note has once",
  );
}

function keyOf(heading: string): string {
  return fold(heading).replace(/^#+ /, "").replace(/[^\p{L}\p{N}+#]+/gu, " ").trim() || heading;
}

/** `before` and `after` have their line ends. A blank line sets new text apart, unless it continues a list or table. */
function joined(before: string[], fresh: string[], after: string[], newline: string): string {
  if (fresh.length === 0) return [...before, ...after].join("");
  const last = before.at(-1) ?? newline;
  const continues = [LIST_ITEM, /^\s*\|/].some((kind) => kind.test(last) && kind.test(fresh[0]));
  return [
    ...before,
    /[\r\n]$/.test(last) ? "" : newline,
    last.trim() && !continues ? newline : "",
    ...fresh.map((line) => line + newline),
    after[0]?.trim() ? newline : "",
    ...after,
  ].join("");
}
