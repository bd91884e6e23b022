import { type Boxed, centreX, overlapX, overlapY, width } from "#base/box.ts";
import { commonest, maxBy } from "#base/lists.ts";
import type { Style } from "../text/marks.ts";
import { BULLET, CAPTION, countWords, isFormula, LEADER, NOTE } from "../text/patterns.ts";
import type { Phrase } from "../text/phrases.ts";
import type { Passage } from "./paragraphs.ts";

/** What a passage is judged against. */
export interface Surroundings {
  body: Style;
  passages: Passage[];
  /** Tables and figures. */
  others: Boxed[];
  scanned: boolean;
}

/** The score that makes a heading, and the most of it that can come from the space and text around one. */
const ENOUGH = 3;
const BEST_SETTING = { scanned: 4, born: 1.5 };
/** What each step of size scores, from far larger than the running text to far smaller. */
const SIZE_SCORES = [4, 3, 1.5, 0, -1, -3];
/** In points. */
const TITLE_SIZE = 16;
const SMALL_PRINT = 5.5;
const NUMBERED = /^((\d{1,2}|[A-Z])(\.\d{1,2})+\.?|\d{1,2}\.?|[IVX]{1,5}\.|[A-Z]\.?)\s+\p{Lu}/u;
const NAMED = /^(chapter|part|section|appendix|annex|unit|module|lesson)\s+([\dIVX]+|[A-Z])\b/i;
const CUSTOMARY =
  /^((table of )?contents|abstract|introduction|summary|conclusions?|references|bibliography|acknowledge?ments?|preface|foreword|glossary|index):?$/i;
const DATE = /^(\d{1,2}\s)?(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\.?(\s\d{1,2})?,?\s\d{4}$/i;

/** The style of a page's running text. */
export function bodyStyle(all: Phrase[]): Style {
  const lines = withoutExtremes(all);
  const long = lines.filter(({ text }) => countWords(text) >= 6);
  const worded = lines.filter(({ text }) => countWords(text) > 0);
  const sample = long.length >= 3 ? long : worded.length > 0 ? worded : lines;
  const usual = commonest(sample, ({ size }) => size) ?? 10;
  // Footnotes and tables can outweigh the text that they belong to.
  const larger = long.filter(({ size, bold }) => size > 1.05 * usual && size < 1.45 * usual && !bold);
  const rival = commonest(larger, ({ size }) => size);
  const size = larger.filter((line) => line.size === rival).length >= Math.max(4, 0.2 * long.length) ? rival : usual;
  const set = sample.filter((line) => Math.abs(line.size - size) < 0.05 * size);
  const of = <Key extends keyof Style>(key: Key): Style[Key] => commonest(set, (line) => line[key]);
  return { size, font: of("font"), bold: of("bold"), italic: of("italic"), mono: of("mono"), color: of("color") };
}

/** On a slide, the title or the small print can be most of the text. */
function withoutExtremes(lines: Phrase[]): Phrase[] {
  const largest = maxBy(lines, ({ size }) => size)?.size ?? 0;
  const isTitle = ({ size }: Phrase): boolean => size > 0.95 * largest && size >= TITLE_SIZE;
  const hasTitle = lines.filter(isTitle).length <= 3;
  const middling = lines.filter((line) => line.size >= SMALL_PRINT && !(hasTitle && isTitle(line)));
  return middling.length >= Math.max(3, 0.05 * lines.length) ? middling : lines;
}

/** Whether a passage is a heading: short, set apart, and in a style that stands out from the text that it leads. */
export function isHeading(passage: Passage, around: Surroundings): boolean {
  const { text, lines } = passage;
  const words = countWords(text);
  if (lines.length > 4 || words > 24 || !/\p{L}{2}/u.test(text) || lines[0].alone || lines[0].words[0].turned) {
    return false;
  }
  if (
    CAPTION.test(text) || NOTE.test(text) || LEADER.test(text) || isFormula(text) || BULLET.test(lines[0].words[0].text)
  ) return false;
  if (/@|https?:|www\./.test(text) || lines.some((line) => line.words.some(({ field }) => field !== undefined))) {
    return false;
  }
  const look = prominence(passage, around) + wording(passage);
  if (look + BEST_SETTING[around.scanned ? "scanned" : "born"] < ENOUGH) return false;
  const { above, below } = neighbours(passage, around);
  if (
    above && "lines" in above && CAPTION.test(above.text) && countWords(above.text) < 3 &&
    passage.box.top - above.box.bottom < passage.size
  ) return false;
  return look + setting(passage, { above, below }, around) >= ENOUGH;
}

function prominence(passage: Passage, { body, scanned }: Surroundings): number {
  const ratio = largestSize(passage) / body.size;
  const steps = scanned ? [1.5, 1.22, 1.12, 0.85] : [1.4, 1.14, 1.04, 0.94];
  const step = [...steps.map((least) => ratio >= least), ratio > 0.8, true].indexOf(true);
  const size = SIZE_SCORES[step];
  const linked = passage.lines[0].words.some(({ link }) => link);
  const uniform = (key: "font" | "color"): boolean =>
    passage.lines.every(({ words }) => words.every((word) => word[key] !== body[key] || !/\p{L}{3}/u.test(word.text)));
  return size + (passage.bold && !body.bold ? 2.5 : 0) + (uniform("color") && !linked ? 1 : 0) +
    (uniform("font") && !passage.mono ? 1 : 0) +
    (passage.italic && !body.italic && NUMBERED.test(passage.text) ? 1 : 0);
}

function wording({ text, lines }: Passage): number {
  const words = countWords(text);
  const capitals = text === text.toUpperCase() && /\p{Lu}{4}/u.test(text);
  return (capitals ? 1 : 0) + (CUSTOMARY.test(text) ? 2 : 0) - (DATE.test(text) ? 2 : 0) +
    (/^\d+\.\d+\S*\s+\p{Lu}/u.test(text) || NAMED.test(text) ? 1.5 : NUMBERED.test(text) ? 0.5 : 0) -
    (/^[\p{Ll}(“"*]/u.test(text) ? 2.5 : 0) -
    (/[,;]$/.test(text) ? 2 : /[.!]["”]?$/.test(text) ? words > 8 ? 2 : 1 : 0) -
    (words > 14 ? 1 : 0) - (lines.length > 2 ? 1 : 0) - (text.split(",").length > 3 ? 1.5 : 0) -
    (/\p{Ll}{2}[.?] \p{Lu}/u.test(text) && words > 10 ? 1 : 0);
}

type Neighbours = Record<"above" | "below", Passage | Boxed | undefined>;

function neighbours(passage: Passage, { passages, others }: Surroundings): Neighbours {
  const { box, size } = passage;
  const column = [...passages, ...others].filter((other) =>
    other !== passage && overlapX(other.box, box) > 0 && overlapY(other.box, box) < size / 2
  );
  return {
    above: maxBy(column.filter((other) => other.box.top < box.top), (other) => other.box.bottom),
    below: maxBy(column.filter((other) => other.box.top > box.top), (other) => -other.box.top),
  };
}

function setting(passage: Passage, { above, below }: Neighbours, { body, scanned }: Surroundings): number {
  const { box, size } = passage;
  const before = above ? (box.top - above.box.bottom) / body.size : Infinity;
  const after = below ? (below.box.top - box.bottom) / body.size : Infinity;
  const next = below && "lines" in below ? below : undefined;
  const leadsText = next !== undefined && after < 4 && (next.lines.length > 1 || countWords(next.text) > 5) &&
    next.size <= size * 1.05;
  const centred = next !== undefined && Math.abs(centreX(next.box) - centreX(box)) < size &&
    width(box) < 0.8 * width(next.box);
  const looksAlike = next !== undefined && next.bold === passage.bold && next.size === size &&
    next.font === passage.font && next.color === passage.color;
  // Its place and its capitals can be all that marks a heading on a scan, which shows no font or colour.
  const standsAsTitle = scanned && leadsText && next.lines.length > 1 && passage.lines.length === 1 && before > 1.2 &&
    before > 1.2 * after && width(box) < 0.8 * width(next.box) && isTitleCase(passage.text);
  return (standsAsTitle ? 3.5 : leadsText && before > 0.5 && before >= after ? 1 : leadsText || before > 1 ? 0.5 : 0) +
    (centred && leadsText ? 0.5 : 0) -
    (!below ? 1.5 : 0) - (looksAlike && !NUMBERED.test(passage.text) && !NAMED.test(passage.text) ? 0.5 : 0) -
    (above && !("lines" in above) && before < 1.2 && after > before ? 1.5 : 0);
}

function isTitleCase(text: string): boolean {
  const words = text.match(/\p{L}{4,}/gu) ?? [];
  return words.length > 0 && words.every((word) => /^(\p{Lu}|with$|from$|into$)/u.test(word)) && !/[,:]|\d$/.test(text);
}

/** The size of a passage's capitals, which in small capitals is more than that of most of its letters. */
function largestSize({ lines, size, text }: Passage): number {
  if (text !== text.toUpperCase()) return size;
  return Math.max(
    size,
    ...lines[0].words.filter((word) => /\p{L}/u.test(word.text)).map((word) => Math.min(word.size, 1.35 * size)),
  );
}

/**
 * A level for each heading. Its size against the text's sets the least level, which keeps pages in step with each
 * other. A lesser style or a longer section number than another heading's on the page goes one deeper.
 */
export function levelsOf(headings: Passage[], { body, scanned }: Surroundings): Map<Passage, number> {
  const depth = ({ text }: Passage): number =>
    NUMBERED.test(text) ? text.split(/\s/)[0].split(".").filter(Boolean).length : 0;
  const levels = new Map<Passage, number>();
  let last: Passage | undefined;
  for (const heading of headings.toSorted((a, b) => b.size - a.size || depth(a) - depth(b))) {
    const ratio = heading.size / body.size;
    const least = Math.max(ratio >= 1.55 ? 1 : ratio >= 1.15 ? 2 : 3, depth(heading));
    const lesser = last &&
      (heading.size < (scanned ? 0.85 : 0.95) * last.size || (depth(last) > 0 && depth(heading) > depth(last)));
    levels.set(heading, Math.min(Math.max(least, last ? levels.get(last)! + Number(lesser) : 1), 6));
    last = heading;
  }
  return levels;
}
