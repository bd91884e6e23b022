import { ToolError } from "#base/errors.ts";
import { BARRIER, type Match, type Source } from "./terms.ts";

/** One way to write something. In its text, a tab is a wide gap, as between cells, and any other gap is one character. */
interface Shape {
  expression: RegExp;
  /** It is known by a label that comes before it. */
  isLabelled?: boolean;
  /** The part of a match that has the right length and check digits, if any has. */
  verified?(match: string): string | undefined;
}

/** Text with single gaps and plain dashes, and the piece that each of its characters came from. */
interface Spelled {
  text: string;
  pieces: number[];
}

/** A number stands alone: it is no part of a word, an amount or a longer code. */
const ALONE = (body: string): RegExp =>
  new RegExp(String.raw`(?<![\p{L}\d]|\d[.,-])(?:${body})(?![\p{L}\d]|[.,-]\d)`, "giu");
/** A bare run of digits could be anything, so it counts only soon after a label. */
const AFTER = (label: string, body: string): RegExp =>
  new RegExp(String.raw`(?=\d)(?<=\b(?:${label})\b[^\d${BARRIER}]{0,60})(?:${body})(?![\p{L}\d]|[.,-]\d)`, "giu");
const DASH = String.raw`\s?-\s?`;
const JOINT = String.raw`(?:${DASH}|[. \n])`;
const SSN_LABEL = String.raw`ssn|ss ?#|ss no|i?tin|social\ssecurity|taxpayer`;
const PHONE_LABEL = "(?:tele)?phone|tel|telefon|mobile?|cell|fax|call";
const [FEWEST_PHONE_DIGITS, MOST_PHONE_DIGITS] = [7, 15];
const [SHORTEST_CARD, SHORTEST_IBAN] = [13, 15];

const KINDS: Record<string, Shape[]> = {
  ssn: [
    { expression: ALONE(String.raw`\d{3}${DASH}\d\d${DASH}\d{4}|\d{3}([. ])\d\d\1\d{4}`) },
    // In cells of their own, the parts could also be two amounts and a year.
    { expression: ALONE(String.raw`\d{3}[ \t]\d\d[ \t](?!19|20)\d{4}`) },
    { isLabelled: true, expression: AFTER(SSN_LABEL, String.raw`\d{3}\s?\d\d\s?\d{4}`) },
  ],
  card: [{
    expression: ALONE(
      String.raw`(?=[3-6]|2[2-7])(?:\d{13,19}|\d{4}(?:(?:${DASH}|[\s.])\d{4,6}){2,3}(?:(?:${DASH}|\s)\d{1,3})?)`,
    ),
    // One in ten columns of four amounts would pass the check.
    verified: (match) => /^(\d+\n){3}/.test(match) ? undefined : longestStart(match, passesLuhn),
  }],
  phone: [
    { expression: ALONE(String.raw`(?:\+?1${JOINT}?)?(?:\(\d{3}\)${JOINT}?|\d{3}${JOINT})\d{3}${JOINT}\d{4}`) },
    { expression: ALONE(String.raw`\+\d{1,3}(?:${JOINT}?\(\d{1,4}\))?(?:(?:${JOINT}|/)?\d){6,14}`) },
    // National numbers outside North America start with a zero.
    {
      expression: ALONE(String.raw`(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ /-])\d{3,8}(?:[ -]\d{2,4}){0,2}`),
      verified: (match) => digitsOf(match).length >= 10 ? match : undefined,
    },
    { expression: ALONE(String.raw`0[1-9](?:[ .]\d\d){4}`) },
    {
      isLabelled: true,
      expression: AFTER(PHONE_LABEL, String.raw`(?!\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4})\d(?:[ ./-]?\d)+`),
      verified(match) {
        const { length } = digitsOf(match);
        return length >= FEWEST_PHONE_DIGITS && length <= MOST_PHONE_DIGITS ? match : undefined;
      },
    },
  ],
  email: [{
    expression:
      /(?<![\p{L}\d_%+-])[\p{L}\d_][\p{L}\d._%+'-]{0,63}\s?@\s?(?:[\p{L}\d](?:[\p{L}\d]|-\n?){0,62}\n?\.){1,8}\n??\p{L}{2,24}/gu,
  }],
  iban: [{
    expression: /(?<![\p{L}\d])[A-Z]{2}\s?\d\d(?:[\s-]?[A-Z\d]){11,30}(?![\p{L}\d])/giu,
    verified: (match) => longestStart(match, passesMod97),
  }],
};

const OTHER_NAMES: [RegExp, string][] = [
  [/^(us)?(ssn|socialsecurity)(number)?s?$/, "ssn"],
  [/^(credit|debit|payment)?card(number)?s?$/, "card"],
  [/^(tele)?phone(number)?s?$/, "phone"],
  [/^e?mail(address(es)?|s)?$/, "email"],
  [/^ibans?$/, "iban"],
];

/** Finds well-known kinds of number and address, and regular expressions. */
export class Patterns {
  #shapes: (Shape & { target: number })[];

  /** `firstTarget` is the number that matches of the first pattern carry. */
  constructor(given: string[], firstTarget: number, usesLabels: boolean) {
    this.#shapes = given.flatMap((pattern, index) =>
      shapesOf(pattern, index).map((shape) => ({ ...shape, target: firstTarget + index }))
    ).filter(({ isLabelled }) => usesLabels || !isLabelled);
  }

  /** The matches in pieces of text. */
  find(pieces: string[], { isOcr }: Source = {}): Match[] {
    return this.#search(pieces, isOcr, (match, { verified }) => verified ? verified(match) : match);
  }

  /** What looks like a card's number or an IBAN, but has wrong check digits, as when OCR misreads one character. */
  near(pieces: string[]): Match[] {
    const isGrouped = (match: string): boolean => /^(\d{4}|[A-Z]{2}\d\d)([ -][A-Z\d]{4}){3}/.test(match);
    const failing = (match: string, { verified }: Shape): string | undefined =>
      verified && isGrouped(match) && !verified(match) ? match : undefined;
    return this.#search(pieces, true, failing);
  }

  #search(pieces: string[], isOcr = false, accepted: (match: string, shape: Shape) => string | undefined): Match[] {
    if (this.#shapes.length === 0) return [];
    const spellings = spellingsOf(pieces, isOcr);
    const found: (Match & { start: number; end: number })[] = [];
    for (const shape of this.#shapes) {
      const { expression, target } = shape;
      for (const { text, places } of spellings.texts) {
        expression.lastIndex = 0;
        for (let match; (match = expression.exec(text));) {
          const length = match[0].includes(BARRIER) ? 0 : accepted(match[0], shape)?.trimEnd().length ?? 0;
          // Check digits also fit by chance, so a match that passed may overlap the true one.
          const step = length > 0 && !shape.verified
            ? length
            : [...text.slice(match.index, match.index + 2)][0]?.length;
          expression.lastIndex = match.index + (step ?? 1);
          if (length === 0) continue;
          const [start, end] = [places[match.index], places[match.index + length - 1]];
          const [first, last] = [spellings.pieces[start], spellings.pieces[end]];
          found.push({ target, first, last, insideWord: false, start, end });
        }
      }
    }
    return withoutOverlaps(found);
  }
}

/** Several shapes and spellings find the same thing. */
function withoutOverlaps(found: (Match & { start: number; end: number })[]): Match[] {
  const kept: typeof found = [];
  for (const match of found.sort((a, b) => a.target - b.target || a.start - b.start)) {
    const before = kept.at(-1);
    if (before?.target !== match.target || before.end < match.start) kept.push(match);
    else if (match.end > before.end) Object.assign(before, { end: match.end, last: match.last });
  }
  return kept;
}

function shapesOf(pattern: string, index: number): Shape[] {
  const name = pattern.toLowerCase().replace(/[\s_-]/g, "");
  const kind = OTHER_NAMES.find(([names]) => names.test(name))?.[1];
  if (kind) return KINDS[kind];
  const remedy = `Give ${Object.keys(KINDS).join(", ")} or a regular expression, and put plain text in "terms"`;
  // A mistyped name would match nothing, which is no failure.
  if (/^[\p{L}\s_,-]*$/u.test(pattern)) {
    throw new ToolError("invalid_input", `Pattern ${index + 1} is not known`, remedy);
  }
  const source = (/^\/(.+)\/[gimsu]*$/s.exec(pattern)?.[1] ?? pattern).replace(/^\(\?i\)/, "");
  try {
    // Only \p{…} needs the Unicode flag, which refuses common escapes such as \-.
    const flags = /\\p\{|\\u\{/i.test(source) ? "gimu" : "gim";
    // A space in it also stands for a line's end.
    const spaced = source.replace(
      /\\[^]|\[(?:\\[^]|[^\]])*\]| /g,
      (part) => part === " " ? String.raw`\s` : part.replace(/^(\[(?!\^).*) (?=.*\]$)/, String.raw`$1\s`),
    );
    return [{ expression: new RegExp(spaced, flags) }];
  } catch (error) {
    const cause = (error as Error).message.split(": ").at(-1);
    throw new ToolError("invalid_input", `Pattern ${index + 1} is no regular expression: ${cause}`, remedy);
  }
}

/** The ways in which a text may be meant. `places` say where each character is in the first of them. */
function spellingsOf(
  given: string[],
  isOcr: boolean,
): { pieces: number[]; texts: { text: string; places: number[] }[] } {
  const { text, pieces } = spelled(given);
  const places = [...pieces.keys()];
  const texts = [{ text, places }];
  // Comb boxes hold one character each.
  const combGaps = new Set(
    Array.from(
      text.matchAll(/(?<=(?<![\p{L}\d.,])[\p{L}\d])[ \t](?=[\p{L}\d](?![\p{L}\d]|[.,]\d))/gu),
      ({ index }) => index,
    ),
  );
  if (combGaps.size > 0) {
    const kept = places.filter((at) => !combGaps.has(at));
    texts.push({ text: kept.map((at) => text[at]).join(""), places: kept });
  }
  if (isOcr) texts.push({ text: text.replace(/[\dOoIl|SB-]{4,}/g, withDigits), places });
  return { pieces, texts };
}

function spelled(given: string[]): Spelled {
  const characters: string[] = [];
  const pieces: number[] = [];
  for (const [index, piece] of given.entries()) {
    const plain = /^[ -~\t\n]*$/.test(piece) ? piece : piece.normalize("NFKC").replace(/[\p{Pd}\u2212]/gu, "-")
      .replace(/\p{Default_Ignorable_Code_Point}/gu, "").replace(/[^\S\t\n]/g, " ");
    for (let at = 0; at < plain.length; at++) {
      const [gap, gapBefore] = [plain[at], characters.at(-1) ?? "x"].map((character) => " \t\n".indexOf(character));
      if (gap < 0 || gapBefore < 0) {
        characters.push(plain[at]);
        pieces.push(index);
      } else if (gap > gapBefore) characters[characters.length - 1] = plain[at];
    }
  }
  return { text: characters.join(""), pieces };
}

/** Turns the letters that OCR takes for digits back, in a word that is mostly digits. */
function withDigits(word: string): string {
  if (digitsOf(word).length < word.length / 2) return word;
  return word.replace(/[Oo]/g, "0").replace(/[Il|]/g, "1").replaceAll("S", "5").replaceAll("B", "8");
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

/** The longest run of a match's first groups that passes a check: a date or a word may follow a number. */
function longestStart(match: string, passes: (code: string) => boolean): string | undefined {
  const starts = Array.from(match.matchAll(/[a-z\d]+/gi), (group) => match.slice(0, group.index + group[0].length));
  return starts.findLast((start) => passes(start.replace(/[^a-z\d]/gi, "")));
}

function passesLuhn(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 + 1));
  const total = weighted.reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
  return digits.length >= SHORTEST_CARD && total % 10 === 0;
}

/** ISO 13616. Every country's IBAN is mostly digits, which a code followed by words is not. */
function passesMod97(code: string): boolean {
  if (code.length < SHORTEST_IBAN || digitsOf(code).length < code.length / 2) return false;
  const number = [...code.slice(4), ...code.slice(0, 4)].map((character) => parseInt(character, 36)).join("");
  return BigInt(number) % 97n === 1n;
}
