import type { Note } from "./parse.ts";

// An empty box, Obsidian's "in progress", or one of Logseq's keywords.
const OPEN_TASK = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+\[[ /]\]|[-*] (?:TODO|DOING|NOW|LATER))\s+(?=\S)/;

/** The lines of a note, counted from 1, that hold an open task. Those in code or comments do not count. */
export function openTaskLines({ prose }: Note, content: string[]): number[] {
  return prose.flatMap((line, index) => OPEN_TASK.test(line) && OPEN_TASK.test(content[index]) ? index + 1 : []);
}

/** What a task's line says after its box. */
export function taskText(line: string): string {
  return line.replace(OPEN_TASK, "").trim();
}
