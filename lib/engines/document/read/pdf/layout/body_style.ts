import { commonest, maxBy } from "#base/lists.ts";
import type { Style } from "../text/marks.ts";
import { countWords } from "../text/patterns.ts";
import type { Phrase } from "../text/phrases.ts";

/** In points: a slide's title is at least this large, and its small print smaller than this. */
const TITLE_SIZE = 16;
const SMALL_PRINT = 5.5;
const USUAL_SIZE = 10;
/** Sizes that differ by less than this fraction are the same. */
const SAME_SIZE = 0.05;
/** A line of running text has this many words, and a sample needs this many lines. */
const LONG_LINE_WORDS = 6;
const FEWEST_LINES = 3;
/** On a page that is mostly footnotes or tables, the text is up to this much larger, and has this many of the lines. */
const OUTWEIGHED = { ratio: 1.45, lines: 4, fraction: 0.2 };

/** The style of a page's running text. */
export function bodyStyle(all: Phrase[]): Style {
  const lines = withoutExtremes(all);
  const long = lines.filter(({ text }) => countWords(text) >= LONG_LINE_WORDS);
  const worded = lines.filter(({ text }) => countWords(text) > 0);
  const fallback = worded.length > 0 ? worded : lines;
  const sample = long.length >= FEWEST_LINES ? long : fallback;
  const usual = commonest(sample, ({ size }) => size) ?? USUAL_SIZE;
  // Footnotes and tables can outweigh the text that they belong to.
  const larger = long.filter(({ size, bold }) =>
    size > (1 + SAME_SIZE) * usual && size < OUTWEIGHED.ratio * usual && !bold
  );
  const rival = commonest(larger, ({ size }) => size);
  const enough = Math.max(OUTWEIGHED.lines, OUTWEIGHED.fraction * long.length);
  const size = larger.filter((line) => line.size === rival).length >= enough ? rival : usual;
  const set = sample.filter((line) => Math.abs(line.size - size) < SAME_SIZE * size);
  const of = <Key extends keyof Style>(key: Key): Style[Key] => commonest(set, (line) => line[key]);
  return { size, font: of("font"), bold: of("bold"), italic: of("italic"), mono: of("mono"), color: of("color") };
}

/** On a slide, the title or the small print can be most of the text. */
function withoutExtremes(lines: Phrase[]): Phrase[] {
  const largest = maxBy(lines, ({ size }) => size)?.size ?? 0;
  const isTitle = ({ size }: Phrase): boolean => size > (1 - SAME_SIZE) * largest && size >= TITLE_SIZE;
  const hasTitle = lines.filter(isTitle).length <= FEWEST_LINES;
  const middling = lines.filter((line) => line.size >= SMALL_PRINT && !(hasTitle && isTitle(line)));
  return middling.length >= Math.max(FEWEST_LINES, 0.05 * lines.length) ? middling : lines;
}
