// Decides whether lines of labels and amounts are a statement.
import { fraction } from "#base/statistics.ts";
import { isProse, startsMidway } from "../../text/gutters.ts";
import { isMoney, isSum } from "../figures.ts";
import { areAmounts, type Body } from "./body.ts";
import type { Top } from "./header.ts";
import { type Parts, partsOf } from "./lines.ts";

/** At least this fraction of a statement's records have a label, and of its values are amounts. */
const LABELLED = 0.5;
const AMOUNTS = { accounts: 0.4, other: 0.6 };
/** Accounts have at least this many sums of money. */
const FEWEST_SUMS = 4;
/** At most this fraction of its records have more words than amounts, or prose beside them. */
const WORDY = 0.3;
/** It takes this many records to make a statement, unless it has both a header and formatted amounts, or several columns. */
const FEWEST_RECORDS = 3;

/** An amount as accounts print it, unlike a count, a page's number or an equation's. */
const FORMATTED = /\d[.,]\d|[$€£¥%]/;
/** A class of values, such as "31-60" or "> 90". */
const RANGE = /^([<>≤≥] ?\d+|\d+ ?[-–] ?\d+|\d+\+)$/;

/** Whether a body and the lines above it make a statement, and not a list, contents, or a table of words. */
export function isStatement(body: Body, { header }: Top): boolean {
  const records = body.records.map((record) => partsOf(record, body));
  const values = records.flatMap((record) => record.values);
  // Sums of money under column headings are evidence enough, even among rows of words and totals with no label.
  const isAccounts = header.some(({ phrases }) => phrases.length > 1) && values.filter(isSum).length >= FEWEST_SUMS;
  if (!areAmounts(values, isAccounts ? AMOUNTS.accounts : AMOUNTS.other) || fraction(records, isWordy) > WORDY) {
    return false;
  }
  // Dashes alone are the gaps in a number that is still to be written.
  if (!values.some(({ text }) => /\d/.test(text)) && records.length < FEWEST_RECORDS) return false;
  const isFormatted = values.some(({ text }) => FORMATTED.test(text));
  const isLoneRow = records.length === 1 && isFormatted;
  const isLabelled = isAccounts ? body.hasLabels : fraction(records, ({ label }) => label.length > 0) >= LABELLED;
  if (!isLoneRow && !isLabelled) return false;
  // One column of bare numbers may be contents or an index.
  const signs = Number(isFormatted) + Number(header.length > 0);
  if (body.columns.length === 1) return signs > 0 && records.length > FEWEST_RECORDS - signs;
  return header.some(({ phrases }) => phrases.length > 1) || records.length >= FEWEST_RECORDS - Number(isFormatted);
}

/** Whether the first line of numbers names the columns, as ages, rates or days overdue do. */
export function startsWithHeadings(body: Body, { header }: Top): boolean {
  const [first, second] = body.records.slice(0, 2).map((record) => partsOf(record, body));
  if (!second || second.label.length === 0 || first.values.length < 2 || first.values.some(isMoney)) return false;
  if (first.values.every(({ text }) => RANGE.test(text)) && !second.values.some(({ text }) => RANGE.test(text))) {
    return true;
  }
  if (header.some(({ phrases }) => phrases.length >= first.values.length)) return false;
  const isBold = ({ values }: Parts): boolean => values.every(({ bold }) => bold);
  return first.label.length === 0 || isBold(first) && !isBold(second);
}

/** Tables that are mostly words wrap their cells in more ways, so other finders read them. */
function isWordy({ label, values }: Parts): boolean {
  const isBesideProse = label.length > 1 && isProse(label[0]) && startsMidway(label[0].text);
  return isBesideProse || label.length > Math.max(2, values.length) || values.some(isProse);
}
