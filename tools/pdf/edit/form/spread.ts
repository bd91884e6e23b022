import { sum } from "#base/statistics.ts";
import type { Field } from "../../extract/form.ts";
import { refusal } from "./values.ts";

const SEPARATORS = /[\s\-–—/.:()]+/;

/** Cuts a value such as "123-45-6789" or "123456789" into one piece for each of the boxes that it is spread over. */
export function spread(value: unknown, parts: Field[], key: string): unknown[] {
  if (Array.isArray(value) && value.length === parts.length) return value;
  const text = typeof value === "object" && value ? undefined : String(value ?? "").trim();
  if (text === "") return parts.map(() => "");
  const lengths = parts.map(({ max_length }) => max_length ?? Infinity);
  // A leading minus is a sign, which no box would keep.
  if (text && !text.startsWith("-")) {
    const groups = text.split(SEPARATORS).filter(Boolean);
    if (groups.length === parts.length && groups.every(({ length }, index) => length <= lengths[index])) return groups;
    const characters = [...groups.join("")];
    // Groups that are as many as the boxes but do not fit them are in another order, as with a date.
    const isMisordered = groups.length === parts.length;
    if (!isMisordered && characters.length === sum(lengths)) {
      return lengths.map((length) => characters.splice(0, length).join(""));
    }
  }
  const sizes = lengths.every(Number.isFinite) ? ` of ${lengths.join(", ")} characters` : "";
  throw refusal(
    key,
    `is spread over ${parts.length} boxes${sizes}, which the value does not fit`,
    "Give the whole value in the form's order, or a list with one item for each box",
  );
}
