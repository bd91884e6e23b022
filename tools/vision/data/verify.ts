// Looks for each extracted value in the text that OCR read.
import { distance } from "fastest-levenshtein";
import { isRecord } from "#base/json.ts";

/** What a model writes in place of null. */
const NOTHING = /^(|null|none|n\/?a|unknown|not (found|available|present|provided|specified|visible))$/i;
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

/** Words and whole numbers, such as "1,204.50", so that 4.50 is not found inside a larger amount. */
function tokensOf(text: string): string[] {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/\d+(?:[.,]\d+)*|\p{L}+|\p{Sc}/gu) ?? [];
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

/** Whether the tokens stand together somewhere: numbers exactly, and words but for OCR's slips and spacing. */
function hasText(page: string[], wanted: string[]): boolean {
  if (wanted.length === 0) return false;
  const isNumber = (token: string): boolean => /^\d/.test(token);
  const lettersOf = (tokens: string[]): string => tokens.map((token) => isNumber(token) ? "#" : token).join("");
  const [letters, numbers] = [lettersOf(wanted), wanted.filter(isNumber)];
  const slips = Math.floor(letters.length / 8);
  const same = (a: string, b: string): boolean =>
    a === b || (/[.,]/.test(a + b) && valuesOf(a).some((value) => valuesOf(b).includes(value)));
  return page.some((_, start) =>
    [0, -1, 1, -2, 2].some((extra) => {
      const run = page.slice(start, start + Math.max(wanted.length + extra, 1));
      const found = run.filter(isNumber);
      return found.length === numbers.length && found.every((number, index) => same(number, numbers[index])) &&
        distance(lettersOf(run), letters) <= slips;
    })
  );
}

/** Whether a date that the model wrote as 2025-03-14 is printed in one of the usual orders. */
function hasDate(page: string[], value: string): boolean {
  const [year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (!year) return false;
  const parts = page.flatMap((token) => token.split(/[.,]/)).filter((part) => !/^(st|nd|rd|th)$/.test(part))
    .map((part) => MONTHS.indexOf(part.slice(0, 3)) + 1 || Number(part));
  const orders = [year, year % 100].flatMap((y) => [[day, month, y], [month, day, y], [y, month, day]]);
  return parts.some((_, start) => orders.some((order) => order.every((part, index) => parts[start + index] === part)));
}
