// The signs for and against a passage being a heading, each with its weight. `headings.ts` adds them up.
import { type Boxed, centreX, width } from "#base/box.ts";
import type { Style } from "../text/marks.ts";
import type { Passage } from "./paragraphs.ts";

/** A passage, with what it is judged against. */
export interface Subject {
  passage: Passage;
  words: number;
  /** The style of the page's running text. */
  body: Style;
  scanned: boolean;
}

/** Where a passage stands. Gaps are in ems of the running text, and infinite where there is no neighbour. */
export interface Setting extends Subject {
  above?: Passage | Boxed;
  below?: Passage | Boxed;
  gapAbove: number;
  gapBelow: number;
  /** The running text that starts close under it, if any. */
  led?: Passage;
}

export interface Signal<Input> {
  name: string;
  weight: number;
  test(input: Input): boolean;
}

export const NUMBERED = /^((\d{1,2}|[A-Z])(\.\d{1,2})+\.?|\d{1,2}\.?|[IVX]{1,5}\.|[A-Z]\.?)\s+\p{Lu}/u;
const SUBSECTION = /^\d+\.\d+\S*\s+\p{Lu}/u;
const NAMED = /^(chapter|part|section|appendix|annex|unit|module|lesson)\s+([\dIVX]+|[A-Z])\b/i;
const CUSTOMARY =
  /^((table of )?contents|abstract|introduction|summary|conclusions?|references|bibliography|acknowledge?ments?|preface|foreword|glossary|index):?$/i;
const DATE = /^(\d{1,2}\s)?(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\.?(\s\d{1,2})?,?\s\d{4}$/i;
const FULL_STOP = /[.!]["”]?$/;

/** The weight of a size, by the least ratio to the running text that earns it. OCR's sizes are rough, and need more. */
const SIZES = [
  { name: "far larger", weight: 4, born: 1.4, scanned: 1.5 },
  { name: "larger", weight: 3, born: 1.14, scanned: 1.22 },
  { name: "a little larger", weight: 1.5, born: 1.04, scanned: 1.12 },
  { name: "the same size", weight: 0, born: 0.94, scanned: 0.85 },
  { name: "smaller", weight: -1, born: 0.8, scanned: 0.8 },
  { name: "far smaller", weight: -3, born: 0, scanned: 0 },
];
/** Capitals are at most this much larger than the small capitals beside them. */
const SMALL_CAPITALS_RATIO = 1.35;

/** What a passage's size says. */
export function sizeWeight({ passage, body, scanned }: Subject): number {
  const ratio = capitalsSize(passage) / body.size;
  return (SIZES.find((size) => ratio >= (scanned ? size.scanned : size.born)) ?? SIZES.at(-1)!).weight;
}

/** What a passage shows by itself: its type, and its wording. */
export const OWN_SIGNALS: Signal<Subject>[] = [
  { name: "bold", weight: 2.5, test: ({ passage, body }) => passage.bold && !body.bold },
  {
    name: "in another colour, and no link",
    weight: 1,
    test: (subject) => differsIn("color", subject) && !subject.passage.lines[0].words.some(({ link }) => link),
  },
  { name: "in another font", weight: 1, test: (subject) => differsIn("font", subject) && !subject.passage.mono },
  {
    name: "numbered and italic, as in journals",
    weight: 1,
    test: ({ passage, body }) => passage.italic && !body.italic && NUMBERED.test(passage.text),
  },
  { name: "in capitals", weight: 1, test: ({ passage: { text } }) => isUpperCase(text) && /\p{Lu}{4}/u.test(text) },
  { name: "a customary title", weight: 2, test: ({ passage }) => CUSTOMARY.test(passage.text) },
  { name: "numbered as a section", weight: 1.5, test: ({ passage }) => hasSectionNumber(passage.text) },
  {
    name: "numbered as an item may be too",
    weight: 0.5,
    test: ({ passage: { text } }) => NUMBERED.test(text) && !hasSectionNumber(text),
  },
  { name: "a date", weight: -2, test: ({ passage }) => DATE.test(passage.text) },
  { name: "starts in mid-sentence", weight: -2.5, test: ({ passage }) => /^[\p{Ll}(“"*]/u.test(passage.text) },
  { name: "ends in mid-sentence", weight: -2, test: ({ passage }) => /[,;]$/.test(passage.text) },
  { name: "ends in a full stop", weight: -1, test: ({ passage }) => FULL_STOP.test(passage.text) },
  { name: "a whole sentence", weight: -1, test: ({ passage, words }) => words > 8 && FULL_STOP.test(passage.text) },
  {
    name: "several sentences",
    weight: -1,
    test: ({ passage, words }) => words > 10 && /\p{Ll}{2}[.?] \p{Lu}/u.test(passage.text),
  },
  {
    name: "a sentence that leads in",
    weight: -1.5,
    test: ({ passage, words }) => words > 6 && /:$/.test(passage.text),
  },
  { name: "many words", weight: -1, test: ({ words }) => words > 14 },
  { name: "more than two lines", weight: -1, test: ({ passage }) => passage.lines.length > 2 },
  { name: "a list, as of authors", weight: -1.5, test: ({ passage }) => passage.text.split(",").length > 3 },
];

/** What the space and the text around a passage show. */
export const SETTING_SIGNALS: Signal<Setting>[] = [
  { name: "leads text, or has space above", weight: 0.5, test: ({ led, gapAbove }) => !!led || gapAbove > 1 },
  {
    name: "nearer to its text than to what is above",
    weight: 0.5,
    test: ({ led, gapAbove, gapBelow }) => !!led && gapAbove > 0.5 && gapAbove >= gapBelow,
  },
  {
    name: "centred over its text",
    weight: 0.5,
    test: ({ passage, led }) =>
      !!led && isNarrower(passage, led) && Math.abs(centreX(led.box) - centreX(passage.box)) < passage.size,
  },
  { name: "stands as a title on a scan", weight: 2.5, test: standsAsScannedTitle },
  { name: "has nothing under it", weight: -1.5, test: ({ below }) => !below },
  {
    name: "a date that leads no text, as on a cover",
    weight: -3,
    test: ({ passage, led }) => !led && DATE.test(passage.text),
  },
  { name: "looks like the text under it", weight: -0.5, test: looksLikeNext },
  {
    name: "close under a table or figure, as a caption is",
    weight: -1.5,
    test: ({ above, gapAbove, gapBelow }) => !!above && !("lines" in above) && gapAbove < 1.2 && gapBelow > gapAbove,
  },
];

const isUpperCase = (text: string): boolean => text === text.toUpperCase();
const hasSectionNumber = (text: string): boolean => SUBSECTION.test(text) || NAMED.test(text);
const isNarrower = (passage: Passage, other: Passage): boolean => width(passage.box) < 0.8 * width(other.box);

/** Whether every real word of a passage differs from the running text in this way. */
function differsIn(key: "font" | "color", { passage, body }: Subject): boolean {
  return passage.lines.every(({ words }) =>
    words.every((word) => word[key] !== body[key] || !/\p{L}{3}/u.test(word.text))
  );
}

/** The size of a passage's capitals, which in small capitals is more than that of most of its letters. */
function capitalsSize({ lines, size, text }: Passage): number {
  if (!isUpperCase(text)) return size;
  const sizes = lines[0].words.filter((word) => /\p{L}/u.test(word.text)).map((word) => word.size);
  return Math.min(Math.max(size, ...sizes), SMALL_CAPITALS_RATIO * size);
}

/** A scan shows no font or colour, so one short line in title case with space above can be all that marks a heading. */
function standsAsScannedTitle({ passage, scanned, led, gapAbove, gapBelow }: Setting): boolean {
  if (!scanned || !led || led.lines.length === 1 || passage.lines.length > 1) return false;
  return gapAbove > 1.2 * Math.max(gapBelow, 1) && isNarrower(passage, led) && isTitleCase(passage.text);
}

function isTitleCase(text: string): boolean {
  const words = text.match(/\p{L}{4,}/gu) ?? [];
  return words.length > 0 && words.every((word) => /^(\p{Lu}|with$|from$|into$)/u.test(word)) && !/[,:]|\d$/.test(text);
}

/** Numbered headings may follow each other in one style. */
function looksLikeNext({ passage, below }: Setting): boolean {
  if (!below || !("lines" in below) || NUMBERED.test(passage.text) || NAMED.test(passage.text)) return false;
  return (["bold", "size", "font", "color"] as const).every((key) => below[key] === passage[key]);
}
