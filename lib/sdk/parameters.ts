import * as z from "zod";
import type { PathRole } from "./schema.ts";

type Optional<Type extends z.ZodType> = z.ZodOptional<Type>;
type OutputShape<Output extends z.ZodType> = { output: Output; overwrite: Optional<z.ZodBoolean> };

function path(role: PathRole, description?: string): z.ZodString {
  return z.string().min(1).meta({ description, path: role });
}

/** A file that the host checks, and the tool gets through `read`. */
export function inputFile(description?: string): z.ZodString {
  return path({ kind: "file" }, description);
}

/** A folder that the tool walks itself, so its toolset's grant must include the roots. The tool gets its real path. */
export function inputFolder(description?: string): z.ZodString {
  return path({ kind: "folder" }, description);
}

/** A file or a folder that the host checks. */
export function inputPath(description?: string): z.ZodString {
  return path({ kind: "any" }, description);
}

/** A file as `inputFile` takes it, or a folder as `inputFolder` does. */
export function inputTree(description?: string): z.ZodString {
  return path({ kind: "tree" }, description);
}

/** A file, a folder or a glob, for `expand`. */
export function inputFiles(description?: string): z.ZodString {
  return path({ kind: "glob" }, description);
}

const overwrite = z.boolean().optional();

/** `output` and `overwrite`, where the default is an unused name beside the input, such as `report-SUFFIX.pdf`. */
export function outputFile(name: NonNullable<PathRole["beside"]>): OutputShape<Optional<z.ZodString>> {
  const output = path({ kind: "output", beside: name }, "Default: beside the input").meta({ helpOnly: true });
  return { output: output.optional(), overwrite };
}

/** `output` and `overwrite`, for a tool that cannot choose a name. */
export function requiredOutput(description?: string): OutputShape<z.ZodString> {
  return { output: path({ kind: "output" }, description), overwrite };
}

/** `output` and `overwrite`, for a tool that writes only when asked. */
export function optionalOutput(description: string): OutputShape<Optional<z.ZodString>> {
  return { output: path({ kind: "output" }, description).optional(), overwrite };
}

/** A text that the audit trail must not keep. */
export function secretText(description?: string): z.ZodString {
  return z.string().meta({ description, secret: true });
}

/** The password of an encrypted PDF. */
export const password: Optional<z.ZodString> = secretText().optional();

/** Page ranges, for `parsePages`. */
export const pages: Optional<z.ZodString> = z.string().describe("Like 1-3,7,10-").optional();

/** A moment, for `parseTime`. */
export const moment: Optional<z.ZodString> = z.string().describe("Like 2h or 2025-03-14").optional();

/** A text that may be all digits, such as an id, which some clients then send as a number. */
export const textOrNumber: z.ZodType<string> = z.preprocess(
  (value) => typeof value === "number" ? String(value) : value,
  z.string().trim().min(1).max(1_000),
);

/** Where a paged list or text starts. */
export const offset: Optional<z.ZodInt> = z.int().min(0).optional();

/** `limit` and `offset`, for a list. */
export function paging(usual: number, most = 1_000): { limit: z.ZodDefault<z.ZodInt>; offset: Optional<z.ZodInt> } {
  return { limit: z.int().min(1).max(most).default(usual).meta({ helpOnly: true }), offset };
}

/** The part of a list that `limit` and `offset` ask for, with the fields that a paged result carries. */
export function pageOf<Item>(
  all: Item[],
  { limit, offset = 0 }: { limit: number; offset?: number },
): { items: Item[]; total: number; next_offset?: number } {
  const end = offset + limit;
  return { items: all.slice(offset, end), total: all.length, ...end < all.length && { next_offset: end } };
}
