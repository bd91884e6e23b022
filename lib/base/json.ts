/** The value of a JSON text, or undefined if it is none. A whole number too long for a double keeps its digits as text. */
export function parseExactJson(text: string): unknown {
  const keepDigits = (_key: string, value: unknown, { source = "" } = {}): unknown =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
  try {
    return JSON.parse(text, keepDigits);
  } catch {
    return undefined;
  }
}

/** Whether a value is a table or a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
