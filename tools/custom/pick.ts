import { isRecord } from "#base/json.ts";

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
