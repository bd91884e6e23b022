// Looks for each extracted value in the text that OCR read.
import { isRecord } from "#base/json.ts";

/** What a model writes in place of null. */
const NOTHING = /^(|null|none|n\/?a|unknown|not (found|available|present|provided|specified|visible))$/i;
/** These scripts put no space between words, so each letter is a token. */
const UNSPACED_LETTER = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** The data with null for what is not there, and the places, such as `items[0].price`, of values not in the text. */
export function verify(answer: unknown, text: string): { data: unknown; unverified: string[] } {
  const [tokens, amounts] = [tokensOf(text), amountsIn(text)];
  const isOnPage = (value: string | number): boolean =>
    typeof value === "number" ? amounts.has(value) : hasText(tokens, tokensOf(value)) || hasDate(tokens, value);
  const unverified: string[] = [];
  const visit = (value: unknown, place: string, isField = false): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, `${place}[${index}]`));
    if (isRecord(value)) {
      const prefix = place && `${place}.`;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, prefix + key, true)]));
    }
    if (typeof value !== "string" && typeof value !== "number") return value;
    if (value !== "" && isOnPage(value)) return value;
    if (isField && NOTHING.test(String(value).trim())) return null;
    unverified.push(place);
    return value;
  };
  return { data: visit(answer, ""), unverified };
}

/** Words, marks and whole numbers, such as "1,204.50", so that 4.50 is not found inside a larger amount. */
function tokensOf(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase().replace(/\p{Pd}|−/gu, "-").replace(/[‘’]/g, "'");
  return plain.replace(/[“”]/g, '"').replace(UNSPACED_LETTER, " $& ").match(/\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|\S/gu) ?? [];
}

/** Every value that the text's numbers can stand for, whichever mark is the decimal one. */
function amountsIn(text: string): Set<number> {
  const printed = [...text.matchAll(/\d+(?:[.,]\d+)*/g), ...text.matchAll(/\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?/g)];
  return new Set(printed.flatMap(({ 0: digits, index }) => {
    const hasSign = /[-−(]\D{0,3}$/.test(text.slice(Math.max(index - 4, 0), index)) ||
      text[index + digits.length] === "-";
    return valuesOf(digits.replace(/[ '’]/g, "")).flatMap((value) => hasSign ? [value, -value] : [value]);
  }));
}

function valuesOf(digits: string): number[] {
  const spellings = [
    digits.replace(/,(?=\d{3}(\D|$))/g, ""),
    digits.replace(/\.(?=\d{3}(\D|$))/g, "").replace(",", "."),
  ];
  return spellings.map(Number).filter(Number.isFinite);
}

/** Whether the tokens stand together somewhere. One wrong letter may be OCR's slip, but may as well be the model's. */
function hasText(page: string[], wanted: string[]): boolean {
  return wanted.length > 0 &&
    page.some((_, start) => wanted.every((token, index) => isSameToken(token, page[start + index] ?? "")));
}

function isSameToken(first: string, second: string): boolean {
  if (first === second) return true;
  const areAmounts = /^\d/.test(first) && /^\d/.test(second) && /[.,]/.test(first + second);
  return areAmounts && valuesOf(first).some((value) => valuesOf(second).includes(value));
}

/** Whether a date that the model wrote as 2025-03-14 is printed in one of the usual orders. */
function hasDate(page: string[], value: string): boolean {
  const [year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (!year) return false;
  const parts = page.flatMap((token) => token.split(/[.,]/))
    .filter((part) => /[\p{L}\d]/u.test(part) && !/^(st|nd|rd|th|年|月)$/.test(part))
    .map((part) => MONTHS.indexOf(part.slice(0, 3)) + 1 || Number(part));
  const orders = [year, year % 100].flatMap((y) => [[day, month, y], [month, day, y], [y, month, day]]);
  return parts.some((_, start) => orders.some((order) => order.every((part, index) => parts[start + index] === part)));
}
