const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH =
  "(?<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";
const [YEAR, DAY] = ["(?<year>(?:19|20)\\d\\d)", "(?<day>\\d\\d?)(?:st|nd|rd|th)?"];
const SPELLINGS = [
  `${YEAR}[-/._ 年](?<month>\\d\\d?)[-/._ 月]${DAY}`,
  `${YEAR}(?<month>\\d\\d)(?<day>\\d\\d)(?:\\d{4}|\\d{6})?`,
  `${DAY}(?: of)?[-_. ]*${MONTH}[-_., ]*${YEAR}`,
  `(?<![a-z])${MONTH}[-_. ]*${DAY}[-_., ]+${YEAR}`,
  `${YEAR}[-_ ]${MONTH}[-_ ]${DAY}`,
  `(?<first>\\d\\d?)(?<mark>[-/._])(?<second>\\d\\d?)[-/._]${YEAR}`,
  `(?<![a-z])${MONTH}[-_., ]+${YEAR}`,
  `^${YEAR}-(?<month>\\d\\d)(?![-\\d])`,
].map((spelling) => new RegExp(`(?<!\\d)${spelling}(?!\\d)`, "i"));

/** A day as YYYY-MM-DD, or the spelling of one that could be either of two. */
export type WrittenDate = { date: string } | { ambiguous: string };

/** The date in a text. A month alone counts as its first day. */
export function dateIn(text: string): WrittenDate | undefined {
  if (!/\d{4}/.test(text)) return undefined;
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text.slice(0, 300));
    if (!match) continue;
    const { year, name, first, second, mark, ...parts } = match.groups!;
    // Dots always put the day first. Slashes and dashes do so in some countries.
    if (first && mark !== "." && +first <= 12 && +second <= 12 && +first !== +second) return { ambiguous: match[0] };
    const named = name && MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
    const [day, month] = !first
      ? [parts.day ?? 1, named || parts.month]
      : +second > 12
      ? [second, first]
      : [first, second];
    const time = new Date(Date.UTC(+year, +month - 1, +day));
    if (time.getUTCMonth() === +month - 1) return { date: time.toISOString().slice(0, 10) };
  }
  return undefined;
}

/** The local day of a moment, as YYYY-MM-DD. */
export function dayOf(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A day's month and year in words, so that "in May 2023" finds its notes. */
export function monthOf(date: string): string {
  return `${MONTHS[Number(date.slice(5, 7)) - 1]} ${date.slice(0, 4)}`;
}
