// Tells the figures in a table from its words.
import { QUANTITY } from "../text/patterns.ts";
import type { Phrase } from "../text/phrases.ts";

/** A currency's sign by itself. */
export const CURRENCY = /^([A-Z]{1,2})?[$€£¥₹]$/;

/** A year or a span of years, as it heads a column. */
export const YEAR = /^(FY ?)?(19|20)\d\d([-–/]\d{2,4})?\D{0,2}$/;

/** No figure, with its signs and marks, has this many characters. */
const LONGEST_FIGURE = 40;
/** A word that is smaller than this fraction of its phrase's size is a footnote's mark or an exponent. */
const SCRIPT_SIZE = 0.85;

const DATE = /^\d{1,4}([./-])\d{1,2}\1\d{2,4}$/;
const MONTH = /^(\d{1,2} )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (\d{1,2},? )?\d{4}$/i;
const QUARTER = /^(\d(st|nd|rd|th)|[1-4]Q|[12]H)$/;
/** What goes with an amount: a currency, a percent sign, a note's letter, a unit of change, or "credit" and "debit". */
const SIGNS = /([A-Z]{1,2})?[$€£¥₹]|%|\([a-z]\)|(?<=[\d)] ?)(bps|pts\.?|ppts?|[CD][Rr])$/g;
/** The day of a date that wraps, as "28," does between "January" and its year. */
const DAY = /^\d{1,2},$/;
/** What statements print where there is no amount, or none that means anything. */
const PLACEHOLDER = /^([-–—−]+|\(?n[./]?[am]\.?\)?|nil|\*+)$/i;

/** Whether a text is a figure, or what stands in for one. */
export function isQuantity({ text }: { text: string }): boolean {
  return text.length < LONGEST_FIGURE && QUANTITY.test(text);
}

/** Whether a phrase is a year, a quarter or a date, which more often heads a column than fills one. */
export function isPeriod(phrase: Phrase): boolean {
  const text = withoutMarks(phrase).replace(/ ?\(\w\)$/, "");
  return /\d/.test(text) && [YEAR, DATE, DAY, MONTH, QUARTER].some((pattern) => pattern.test(text));
}

/** Whether a phrase is an amount or its placeholder, whatever currency, percent sign or footnote goes with it. */
export function isAmount(phrase: Phrase): boolean {
  if (phrase.text.length >= LONGEST_FIGURE) return false;
  const text = withoutMarks(phrase).replace(SIGNS, "").trim();
  return (PLACEHOLDER.test(text) || QUANTITY.test(text)) && !isPeriod(phrase);
}

/** Whether a text is an amount with a currency or with thousands, which no heading is. */
export function isMoney({ text }: { text: string }): boolean {
  return /\p{Sc}|\d,\d{3}/u.test(text);
}

/** Whether a phrase is a sum of money and nothing else. "$000" is a unit. */
export function isSum(phrase: Phrase): boolean {
  return isMoney(phrase) && isAmount(phrase) && /[1-9]/.test(phrase.text);
}

function withoutMarks({ words, size, text }: Phrase): string {
  const main = words.filter((word) => word.size >= SCRIPT_SIZE * size);
  return main.length === words.length ? text : main.map((word) => word.text).join(" ");
}
