import * as z from "zod";

/** The steps of a task's priority and of a pattern's severity, lowest first. */
export const LEVELS = ["low", "medium", "high", "critical"] as const;
export const STATUSES = ["todo", "doing", "blocked", "done", "cancelled"] as const;

export type Level = typeof LEVELS[number];
export type Status = typeof STATUSES[number];

/** The longest note, mistake, correction or fix. */
export const MAX_TEXT = 20_000;

/** A text as it is stored. SQLite's driver would end it at a NUL, so that becomes the sign for one. */
function storedText(longest: number): z.ZodString {
  return z.string().max(longest).trim().overwrite((text) => text.toWellFormed().replaceAll("\0", "␀"));
}

/** What tools and imports alike accept for each field. */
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

/** A text on one line, so that it cannot pass for more entries of a list. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** A text whose later lines hang under its first. */
export function indented(text: string): string {
  return text.replace(/\r?\n/g, "\n    ");
}
