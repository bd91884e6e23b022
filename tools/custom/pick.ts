import { isRecord } from "#base/json.ts";

/** Keeps the fields that dotted paths name. A path applies to every item of a list. A missing field is null. */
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
