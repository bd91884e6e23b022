/** A cell's number, with the spreadsheet format that shows it as it was printed. `digits` spells it with a point. */
export interface Amount {
  digits: string;
  format: string;
  isPercent: boolean;
}

/** The character before the fraction. */
export type DecimalMark = "." | ",";

const SHAPE = /^([-−–+(]?) ?(\p{Sc}?) ?([-−–]?)([\d.,'’\s]*\d)( ?[%\p{Sc}]|)(\)?)$/u;
const BODIES = {
  ".": /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|)(?:\.(\d+))?$/,
  ",": /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d+))?$/,
};
/** A spreadsheet would round a longer number, which is an identifier anyway. */
const MOST_DIGITS = 15;

/**
 * The number in a text; none if it is anything else, or has a leading zero. "(1)" marks a note, unless it stands among
 * amounts.
 */
export function amountOf(text: string, mark: DecimalMark, isAmongAmounts = false): Amount | undefined {
  // Accounts set a currency or a percent sign outside the brackets of a negative amount.
  const bracketed = text.trim().replace(/^(\p{Sc}) ?\(/u, "($1").replace(/\) ?%$/, "%)");
  const [, sign, prefix, innerSign, body, suffix, close] = SHAPE.exec(bracketed) ?? [];
  const parts = body && BODIES[mark].exec(body);
  if (!parts || (sign === "(") !== (close === ")") || sign && innerSign || prefix && suffix) return undefined;
  const [whole, fraction = ""] = [parts[1].replace(/\D/g, ""), parts[2]];
  const isPlainWhole = !fraction && !suffix && !prefix;
  const isTelephone = sign === "+" && whole.length > 6;
  const isNote = sign === "(" && whole.length < 2 && !isAmongAmounts;
  if (isPlainWhole && (isTelephone || isNote)) return undefined;
  if (whole.length + fraction.length > MOST_DIGITS) return undefined;
  const isPercent = suffix.endsWith("%");
  const core = (whole === parts[1] ? "0" : "#,##0") + (fraction && `.${"0".repeat(fraction.length)}`);
  const shown = (prefix && `"${prefix}"`) + core + (isPercent ? "%" : suffix && `"${suffix}"`);
  return {
    digits: `${sign && sign !== "+" || innerSign ? "-" : ""}${whole || 0}${fraction && `.${fraction}`}`,
    format: sign === "(" ? `${shown};\\(${shown}\\)` : sign === "+" ? `+${shown};-${shown}` : shown,
    isPercent,
  };
}

/** Whether a text is a number, with either mark. */
export function isNumeric(text: string): boolean {
  return Boolean(amountOf(text, ".") ?? amountOf(text, ","));
}
