import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { check } from "#sdk/validate.ts";
import { fields } from "../fields.ts";

/** The version of the exported JSON. It is independent of the database's version. */
export const EXPORT_VERSION = 1;

const AGAIN = `Give a file that "toolbox context export" wrote, saved as UTF-8`;

// Other spellings of a date leave the order of day and month in doubt.
const date = z.string().trim()
  .refine(
    (text) =>
      /^\d{4}-\d\d-\d\d($|[T ]\d)/.test(text) && z.iso.date().safeParse(text.slice(0, 10)).success &&
      !isNaN(Date.parse(text)),
    "Give a date such as 2025-03-14 or 2025-03-14T09:30:00Z",
  )
  .transform((text) =>
    new Date(/:\d\d(\.\d+)?$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text}Z` : text).toISOString()
  );
const anyCase = <Choice extends z.ZodType>(choice: Choice): z.ZodType<z.output<Choice>> =>
  z.string().trim().toLowerCase().pipe(choice as z.ZodType<z.output<Choice>, string>);
// Leaves room for the ids that come after it.
const id = fields.id.max(2 ** 31).optional();
const uid = fields.title.optional();

const task = z.strictObject({
  id,
  uid,
  title: fields.title,
  status: anyCase(fields.status).default("todo"),
  priority: anyCase(fields.level).default("medium"),
  package: fields.package.nullable(),
  created: date.optional(),
  updated: date.optional(),
  depends_on: fields.dependencies.default([]),
  notes: z.array(z.strictObject({ date, text: fields.text })).default([]),
});

const pattern = z.strictObject({
  id,
  uid,
  mistake: fields.text,
  correction: fields.text,
  severity: anyCase(fields.level).default("medium"),
  package: fields.package.nullable(),
  auto_fix: fields.optionalText.nullable(),
  times_seen: z.int().min(1).max(2 ** 31).default(1),
  first_seen: date.optional(),
  last_seen: date.optional(),
  earlier_corrections: z.array(fields.text).default([]),
});

const shape = {
  version: z.int().optional(),
  // `--json` adds this to a printed export in which it masked something.
  masked: z.boolean().optional(),
  tasks: z.array(task).default([]),
  patterns: z.array(pattern).default([]),
};

export type ImportedTask = z.output<typeof task> & { uid: string };
export type ImportedPattern = z.output<typeof pattern>;

/** A validated export, with defaults for the fields that a handwritten one may leave out. */
export interface Document {
  tasks: ImportedTask[];
  patterns: ImportedPattern[];
}

/** Reads an export. `source` names it in errors. */
export function readDocument(bytes: Uint8Array, source: string): Document {
  const refusal = (happened: string, remedy: string): ToolError =>
    new ToolError("invalid_input", `${source} ${happened}, so nothing was imported`, remedy);
  if (!isUtf8(bytes)) throw refusal("is not JSON in UTF-8", AGAIN);
  const json = parseJson(new TextDecoder().decode(bytes), refusal);
  if (!isRecord(json) || !("tasks" in json || "patterns" in json)) throw refusal(`has no "tasks" or "patterns"`, AGAIN);
  if (Number(json.version) > EXPORT_VERSION) {
    throw refusal(`is from a newer toolbox (version ${json.version})`, "Upgrade toolbox");
  }
  const result = check(shape, json);
  if ("fault" in result) {
    const { place, problem, remedy } = result.fault;
    throw refusal(`has a field, ${place.join(".")}, that ${problem}`, remedy);
  }
  const { tasks: written, patterns } = result.values as z.output<z.ZodObject<typeof shape>>;
  const tasks = withUids(written);
  for (const key of ["id", "uid"] as const) {
    const twins = [...Map.groupBy(tasks, (task) => task[key])].find(([value, all]) => value && all.length > 1);
    if (twins) throw refusal(`has two tasks whose ${key} is ${twins[0]}`, "Give each its own");
  }
  const ids = new Set(tasks.map(({ id }) => id));
  const unknown = tasks.flatMap(({ depends_on }) => depends_on).find((id) => !ids.has(id));
  if (unknown) {
    throw refusal(`has a dependency on a task #${unknown} that it does not hold`, "Add that task, or drop it");
  }
  return { tasks, patterns };
}

function parseJson(text: string, refusal: (happened: string, remedy: string) => ToolError): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The slower parser accepts comments and trailing commas, and can report where an error is.
    const errors: ParseError[] = [];
    try {
      const json = parse(text, errors, { allowTrailingComma: true });
      if (errors.length === 0) return json;
    } catch {
      throw refusal("nests too deeply", AGAIN);
    }
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw refusal(`is not JSON (${printParseErrorCode(errors[0].error)} on line ${line})`, AGAIN);
  }
}

/** Gives each task without a uid a derived one, which is the same at every import. */
function withUids(tasks: z.output<typeof task>[]): ImportedTask[] {
  const seen = new Map<string, number>();
  return tasks.map((task) => {
    const key = JSON.stringify([task.title, task.package || null, task.created]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { ...task, uid: task.uid ?? createHash("sha256").update(key + seen.get(key)).digest("hex").slice(0, 32) };
  });
}
