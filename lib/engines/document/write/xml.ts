// Fonts map glyphs to these by mistake, and XML cannot hold them.
const UNWRITABLE = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;
const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;" };

/** A copy of a text, or of a document or any part of one, without the characters that Office files refuse. */
export function writable<Value>(value: Value): Value {
  if (typeof value === "string") return value.replace(UNWRITABLE, "") as Value;
  if (Array.isArray(value)) return value.map(writable) as Value;
  if (!value || typeof value !== "object" || value instanceof Uint8Array) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, writable(part)])) as Value;
}

/** A text as the content of an element or an attribute. */
export function escapeXml(text: string): string {
  return text.replace(/[<>&"]/g, (character) => ENTITIES[character]);
}
