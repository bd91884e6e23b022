import { format, getFormatInfo } from "numfmt";

export const DAYS_FROM_1900_TO_1904 = 1_462;

// Excel shows formats 14 and 22 in the user's own order of day and month, so they get an unambiguous order here.
const BUILT_IN_FORMATS: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: "$#,##0;($#,##0)",
  6: "$#,##0;($#,##0)",
  7: "$#,##0.00;($#,##0.00)",
  8: "$#,##0.00;($#,##0.00)",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "yyyy-mm-dd",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  37: "#,##0 ;(#,##0)",
  38: "#,##0 ;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  41: "#,##0;(#,##0);-",
  42: "$#,##0;$(#,##0);$-",
  43: "#,##0.00;(#,##0.00);-",
  44: "$#,##0.00;$(#,##0.00);$-",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};
/** The built-in dates of East Asian editions, whose patterns depend on the language. */
const LOCAL_DATE_FORMAT = /^(2[7-9]|3[016]|5[0-478])$/;

/** The pattern of a format that Excel knows by its number alone. */
export function builtInPattern(id: string): string {
  return BUILT_IN_FORMATS[LOCAL_DATE_FORMAT.test(id) ? 14 : id] ?? "General";
}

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
