import { plainText } from "#engines/markdown/outline.ts";
import { fieldKey } from "./fields.ts";
import { nameKey } from "./links.ts";
import type { Note } from "./parse.ts";

const MAX_VALUE_CHARS = 200;

/** A property, or a property with one value, as the index labels it: "status" or "status=in progress". */
export function propertyLabel(key: string, value?: string): string {
  if (value === undefined) return fieldKey(key);
  const plain = plainText(value.slice(0, MAX_VALUE_CHARS)).replace(/T00:00:00\.000Z$/, "");
  return `${fieldKey(key)}=${nameKey(plain)}`;
}

/** The labels of a note's front matter. */
export function propertyLabels({ fields }: Note): string[] {
  return fields.filter(({ place }) => place === "property")
    .flatMap(({ key, values }) => [propertyLabel(key), ...values.map(({ text }) => propertyLabel(key, text))]);
}
