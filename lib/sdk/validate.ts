import * as z from "zod";
import { UsageError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { suggest } from "#base/nearest.ts";
import { schemaOf, schemasAt } from "./schema.ts";

/** The first problem with a value. The message never quotes the value, because it may be a secret. */
export interface Fault {
  place: (string | number)[];
  problem: string;
  remedy: string;
}

const MAX_ARGUMENT_DEPTH = 64;
const TYPE_NAMES: Record<string, string> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a table of keys and values",
  record: "a table of keys and values",
};

const parsers = new WeakMap<z.ZodRawShape, z.ZodObject>();

/** Checks a value against a shape that allows no other keys. */
export function check(shape: z.ZodRawShape, value: unknown): { values: Record<string, unknown> } | { fault: Fault } {
  if (!parsers.has(shape)) parsers.set(shape, z.strictObject(shape));
  const result = parsers.get(shape)!.safeParse(value, { reportInput: true });
  if (result.success) return { values: result.data };
  // A mistyped key also makes the right key missing. Reporting the typo is more useful.
  const { issues } = result.error;
  return { fault: describe(issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0], shape) };
}

/** A call's arguments, checked and with defaults filled in. Null counts as absent, as some clients send it. */
export function parseArguments(tool: { name: string; input: z.ZodRawShape }, given: unknown): Record<string, unknown> {
  if (!isRecord(given)) throw new UsageError(`The arguments of ${tool.name} are not an object`, "Give them by name");
  if (isDeeperThan(given, MAX_ARGUMENT_DEPTH)) {
    throw new UsageError(`The arguments nest more than ${MAX_ARGUMENT_DEPTH} levels deep`, "Flatten them");
  }
  const result = check(tool.input, Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
  if ("values" in result) return result.values;
  const { place, problem, remedy } = result.fault;
  throw new UsageError(`The argument "${place.join(".")}" of ${tool.name} ${problem}`, remedy);
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}

function describe(issue: z.core.$ZodIssue, shape: z.ZodRawShape): Fault {
  const place = issue.path as (string | number)[];
  const schemas = schemasAt(schemaOf(shape), place);
  const fault = (problem: string, remedy: string): Fault => ({ place, problem, remedy });
  if (issue.input === undefined && issue.code !== "custom") {
    const description = schemas[0]?.description;
    return fault("is missing", `Add it${description ? ` (${description})` : ""}`);
  }
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = schemas.flatMap(({ properties }) => Object.keys(properties ?? {}));
      return { place: [...place, issue.keys[0]], problem: "is unknown", remedy: suggest(issue.keys[0], known) };
    }
    case "invalid_type": {
      const expected = schemas[0]?.type === "integer" ? "int" : issue.expected;
      return fault("has the wrong type", `Give ${TYPE_NAMES[expected] ?? expected}`);
    }
    case "invalid_value":
      return fault("has a value that is not allowed", `Choose from ${issue.values.join(", ")}`);
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return fault("is empty", "Give it a value");
      return fault("is too small", `Give ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${unit(issue)}`);
    case "too_big":
      return fault("is too large", `Give ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}${unit(issue)}`);
    case "invalid_union": {
      // Report the error from the branch of the union that matches the value's type.
      const inner = issue.errors.flat().find(({ code, path }) => code !== "invalid_type" || path.length > 0);
      if (inner) return describe({ ...inner, path: [...place, ...inner.path] }, shape);
      const types = schemas.flatMap(({ type }) => type ? TYPE_NAMES[type === "integer" ? "int" : type] ?? type : []);
      return fault("has the wrong type", `Give ${types.join(", or ")}`);
    }
    case "invalid_key":
      return fault("is not a valid name", issue.issues[0].message);
    default:
      return fault("is not valid", issue.message);
  }
}

function unit({ origin }: { origin: string }): string {
  return origin === "string" ? " characters" : origin === "array" ? " items" : "";
}
