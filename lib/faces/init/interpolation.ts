import { ToolError } from "#base/errors.ts";

/** A variable's value, or undefined if it is not set. */
export type Lookup = (name: string) => string | undefined;

const START = /\$(?:\$|([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(:?[-+?])?)/g;
const MAX_DEPTH = 20;

/**
 * Expands `$NAME`, `${NAME}`, `${NAME:-default}` and similar forms as Compose does. An unset required variable is
 * empty.
 */
export function interpolate(text: string, lookup: Lookup, depth = 0): string {
  if (depth > MAX_DEPTH) throw new ToolError("too_large", `Variables nest more than ${MAX_DEPTH} deep`, "Flatten them");
  let [result, position] = ["", 0];
  for (const { 0: start, 1: bare, 2: braced, 3: operator = "", index } of text.matchAll(START)) {
    if (index < position) continue;
    result += text.slice(position, index);
    position = index + start.length;
    if (!braced) {
      result += bare ? lookup(bare) ?? "" : "$";
      continue;
    }
    const end = closingBrace(text, position);
    const other = (): string => interpolate(text.slice(index + start.length, end), lookup, depth + 1);
    const value = lookup(braced);
    const isSet = operator.startsWith(":") ? Boolean(value) : value !== undefined;
    if (operator.endsWith("+")) result += isSet ? other() : "";
    else result += operator.endsWith("-") && !isSet ? other() : value ?? "";
    position = end + 1;
  }
  return result + text.slice(position);
}

function closingBrace(text: string, start: number): number {
  for (let at = start, open = 1; at < text.length; at++) {
    if (text.startsWith("${", at)) open++;
    if (text[at] === "}" && --open === 0) return at;
  }
  return text.length;
}
