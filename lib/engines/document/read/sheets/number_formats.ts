import { format, getFormatInfo } from "numfmt";

/** A number as a spreadsheet shows it in a pattern such as "#,##0.00". */
export function formatNumber(number: number, pattern: string): string {
  // "General" would turn a long id into 1.23457E+11, which no one can look up.
  if (pattern === "General" && Number.isSafeInteger(number)) return String(number);
  const plain = String(number);
  return format(pattern, number, { throws: false, invalid: plain, overflow: plain, nbsp: false }).trim();
}

/** Whether a pattern shows a date. */
export function isDatePattern(pattern: string): boolean {
  try {
    return /^date/.test(getFormatInfo(pattern).type);
  } catch {
    return false;
  }
}
