import { isRecord } from "../../lib/schema.ts";

/** A reply as JSON, or undefined if it is none. A whole number too long for a double becomes text, so an id stays exact. */
export function parseReply(text: string): unknown {
  const exact = (_key: string, value: unknown, { source = "" } = {}): unknown =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
  try {
    return JSON.parse(text, exact);
  } catch {
    return undefined;
  }
}

/** Keeps the fields that dotted paths name, in every item of any list on the way. One that is absent is null. */
export function pickFields(value: unknown, paths: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => pickFields(item, paths));
  if (!isRecord(value)) return value;
  const steps = paths.map((path) => Object.hasOwn(value, path) ? [path] : path.replace(/\[\*?\]/g, "").split("."));
  const fields = [...Map.groupBy(steps, ([first]) => first)].map(([field, some]) => {
    const inner = Object.hasOwn(value, field) ? value[field] : null;
    const rests = some.map((parts) => parts.slice(1).join("."));
    return [field, rests.includes("") ? inner : pickFields(inner, rests)];
  });
  return Object.fromEntries(fields);
}
