import { outlineOf } from "#engines/markdown/outline.ts";

/** A heading, and all that lies under it. */
export interface Section {
  title: string;
  level: number;
  /** From the heading to the next one that is no deeper. */
  text: string;
  /** The same without the heading. */
  body: string;
}

/** The sections of a Markdown text with "\n" line ends, in order. A section comes before its subsections. */
export function sectionsOf(markdown: string): Section[] {
  const lines = markdown.split("\n");
  const { headings } = outlineOf(lines);
  const ends = headings.map(() => lines.length);
  const open: number[] = [];
  for (const [index, { level, line }] of headings.entries()) {
    while (open.length && headings[open.at(-1)!].level >= level) ends[open.pop()!] = line - 1;
    open.push(index);
  }
  return headings.map(({ text: title, level, line, lastLine }, index) => ({
    title,
    level,
    text: lines.slice(line - 1, ends[index]).join("\n").trimEnd(),
    body: lines.slice(lastLine, ends[index]).join("\n").trim(),
  }));
}
