import { isRecord } from "#base/json.ts";
import { suggest } from "#base/nearest.ts";
import type { KeyPath } from "#sdk";
import type { Declaration, Values } from "./declaration.ts";

// `{{name}}` is the way to write `{name}` itself.
const PLACE = /\{(\{[a-z]\w*\})\}|(?<!\$)\{([a-z]\w*)\}/gi;

/** The names of the `{placeholders}` in a text. */
export function placesIn(template: string): string[] {
  return [...template.matchAll(PLACE)].flatMap(([, , name]) => name ?? []);
}

/** Refuses a `{placeholder}` that is not a parameter, in any text under a key. It runs before secrets are filled in. */
export function checkPlaces({ name, keys, host, fault }: Declaration, key: KeyPath): void {
  const known = Object.keys(keys.params ?? {});
  const visit = (value: unknown, at: KeyPath): void => {
    if (typeof value === "object") Object.entries(value!).forEach(([part, item]) => visit(item, [...at, part]));
    const unknown = typeof value === "string" && placesIn(value).find((place) => !known.includes(place));
    if (!unknown) return;
    const choice = suggest(unknown, known).replace(/[^?]$/, "$&.");
    const remedy = `${choice} Or add params.${unknown}, or write {{${unknown}}} for the text itself`;
    throw fault(at, `{${unknown}} is not a parameter of ${name}`, remedy);
  };
  visit(host.asWritten(["tools", name, ...key]).value, key);
}

/**
 * Fills in placeholders in one pass, so that no value is read as a template. Returns undefined if a value is missing.
 */
export function fill(template: string, values: Values, encode = (text: string): string => text): string | undefined {
  const isParameter = (name: string): boolean => Object.hasOwn(values, name);
  if (placesIn(template).some((name) => isParameter(name) && values[name] === undefined)) return undefined;
  return template.replace(
    PLACE,
    (whole, escaped?: string, name = "") => escaped ?? (isParameter(name) ? encode(String(values[name])) : whole),
  );
}

/**
 * Fills in the strings inside JSON. A string that is just one placeholder gets the value with its type, or is left out
 * if the value is missing.
 */
export function fillValue(template: unknown, values: Values): unknown {
  if (Array.isArray(template)) {
    return template.map((item) => fillValue(item, values)).filter((item) => item !== undefined);
  }
  if (isRecord(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fillValue(item, values)]));
  }
  if (typeof template !== "string") return template;
  const [name] = placesIn(template);
  return template === `{${name}}` && Object.hasOwn(values, name) ? values[name] : fill(template, values);
}
