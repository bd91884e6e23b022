import { load } from "js-yaml";
import { parse as parseToml } from "smol-toml";
import { isRecord } from "#base/json.ts";

/** A note's properties, and how many lines they take. */
export interface FrontMatter {
  properties: Record<string, unknown>;
  lineCount: number;
  problem?: string;
}

const MAX_LINES = 1_000;
const MAX_VALUES = 5_000;
const KEY = /^["']?([\p{L}\p{N}_][^:="'\n]{0,60}?)["']? ?[:=](?: |$)/u;
// Not YAML, but what people and templates write.
const FORGIVEN = /\[\[|\{\{|<%|^[@#]/;

/** The key that a line of front matter starts, if any. */
export function keyOn(line: string): string | undefined {
  return KEY.exec(line)?.[1];
}

/** Reads YAML between `---` lines, or TOML between `+++`. Of broken YAML, each key is read by itself. */
export function readFrontMatter(lines: string[]): FrontMatter {
  const start = lines.findIndex((line) => line.trim() !== "");
  const fence = lines[start]?.trimEnd();
  if (fence !== "---" && fence !== "+++") return { properties: {}, lineCount: 0 };
  const length = lines.slice(start + 1, MAX_LINES).findIndex((line) => [fence, "..."].includes(line.trimEnd()));
  const inner = lines.slice(start + 1, start + 1 + Math.max(length, 0));
  if (length < 0 && keyOn(lines[start + 1] ?? "")) {
    return { properties: {}, lineCount: 0, problem: "its front matter is never closed, so it is read as text" };
  }
  // Two rules with prose between them.
  if (length < 0 || !inner.some(keyOn) && inner.some((line) => /^[^#\s]/.test(line))) {
    return { properties: {}, lineCount: 0 };
  }
  const parse = (part: string[]): Record<string, unknown> | undefined => {
    try {
      const parsed = (fence === "+++" ? parseToml : load)(part.join("\n"));
      return isRecord(parsed) ? tidy(parsed, { left: MAX_VALUES }) as Record<string, unknown> : undefined;
    } catch {
      return undefined;
    }
  };
  const lineCount = start + length + 2;
  const whole = parse(inner);
  if (whole) return { properties: whole, lineCount };

  const starts = inner.flatMap((line, index) => keyOn(line) ? index : []);
  let problem: string | undefined;
  const entries = starts.flatMap((first, index): [string, unknown][] => {
    const part = inner.slice(first, starts[index + 1]);
    const parsed = parse(part);
    if (parsed) return Object.entries(parsed);
    const values = part.map((line) => line.replace(KEY, "").replace(/^\s*- /, "").trim()).filter(Boolean);
    if (!values.some((value) => FORGIVEN.test(value))) {
      problem ??= `its front matter is broken at line ${start + first + 2}, which is read as plain text`;
    }
    return [[keyOn(part[0])!, values.length === 1 ? values[0] : values]];
  });
  return { properties: Object.fromEntries(entries), lineCount, problem };
}

/** Plain data of a bounded size, since YAML's aliases can multiply. */
function tidy(value: unknown, budget: { left: number }): unknown {
  budget.left -= typeof value === "string" ? 1 + value.length / 100 : 1;
  if (budget.left < 0) throw new RangeError("The properties are too large");
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) {
    // YAML reads an unquoted [[link]] as a list in a list.
    const [only] = value;
    const isLink = value.length === 1 && Array.isArray(only) && only.every((part) => typeof part !== "object");
    return isLink ? tidy(`[[${only.join(", ")}]]`, budget) : value.map((item) => tidy(item, budget));
  }
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([k, v]) => [k, tidy(v, budget)])) : value;
}

/** Every text and number in a property's value. */
export function textsIn(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}
