/** Parses JSON, or returns undefined if it is invalid. A number that a double would round is kept as a string. */
export function parseExactJson(text: string): unknown {
  const keepDigits = (_key: string, value: unknown, { source = "" } = {}): unknown =>
    typeof value === "number" && !isExact(value, source) ? source : value;
  try {
    return JSON.parse(text, keepDigits);
  } catch {
    return undefined;
  }
}

function isExact(value: number, source: string): boolean {
  if (/^-?\d+$/.test(source)) return Number.isSafeInteger(value);
  const digitsOf = (number: string): string => number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  return Number.isFinite(value) && digitsOf(source) === digitsOf(value.toExponential());
}

/** Whether a value is a table or a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
