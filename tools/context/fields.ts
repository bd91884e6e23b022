import * as z from "zod";

/** The levels of a task's priority and of a pattern's severity, lowest first. */
export const LEVELS = ["low", "medium", "high", "critical"] as const;
export const STATUSES = ["todo", "doing", "blocked", "done", "cancelled"] as const;

export type Level = typeof LEVELS[number];
export type Status = typeof STATUSES[number];

/** The longest note, mistake, correction or fix. */
export const MAX_TEXT = 20_000;

/** A text to store. SQLite's driver would cut it at a NUL, so a NUL is replaced by its visible symbol. */
function storedText(longest: number): z.ZodString {
  return z.string().max(longest).trim().overwrite((text) => text.toWellFormed().replaceAll("\0", "␀"));
}

/** The schema of each field, shared by the tools and the import. */
export const fields = {
  id: z.int().min(1),
  title: storedText(500).min(1),
  text: storedText(MAX_TEXT).min(1),
  optionalText: storedText(MAX_TEXT).optional(),
  package: storedText(200).optional(),
  level: z.enum(LEVELS),
  status: z.enum(STATUSES),
  dependencies: z.array(z.int().min(1)).max(1_000),
};

/** Puts a text on one line, so that it cannot look like several entries of a list. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** Indents every line of a text after the first. */
export function indented(text: string): string {
  return text.replace(/\r?\n/g, "\n    ");
}
