import { height, width } from "#base/box.ts";
import { median, sum } from "#base/statistics.ts";
import { chunkBy } from "#base/lists.ts";
import type { Line, Word as ReadWord } from "#engines/ocr/reading.ts";
import { textBox, type Word } from "../text/marks.ts";

/** In ems, for most fonts: how far tall and short letters rise over the baseline, and low ones fall under it. */
const TALL = 0.71;
const SHORT = 0.48;
const LOW = 0.21;
/** In ems: the room that a word takes on each side of its ink. */
export const BEARING = 0.06;
const HAS_TALL = /[\p{Lu}\dbdfhkl]/u;
const HAS_LOW = /[gjpqyQ,;()[\]/@$_]/;
/** Sizes that are measured within this fraction of each other are taken to be one. */
const SAME_SIZE = 0.09;
const DOUBTFUL = 45;

/** Words that stand together on a line, and so are likely to have one size and baseline. */
interface Stretch {
  words: ReadWord[];
  size: number;
  baseline: number;
}

/** OCR's words in points, with sizes evened out so that text of one style has one size. */
export function wordsOfReading(lines: Line[], scale: number): Word[] {
  const stretches = withEvenSizes(lines.flatMap(stretchesOf));
  return stretches.flatMap((stretch) => {
    const [size, baseline] = [Math.round(10 * stretch.size / scale) / 10, stretch.baseline / scale];
    const style = { font: "", size, bold: false, italic: false, mono: false, color: 0 };
    return stretch.words.map(({ text, upright: { left, right } }, index): Word => {
      const box = textBox([left / scale - BEARING * size, right / scale + BEARING * size], baseline, size);
      const isBullet = index === 0 && /^[«»¢°©®+e=o]$/.test(text) && isLead(stretch, lines);
      return { ...style, text: isBullet ? "•" : text, baseline, box };
    });
  });
}

/** Whether a stretch's first word leads a sentence, as a bullet does that OCR took for a letter or sign. */
function isLead({ words }: Stretch, lines: Line[]): boolean {
  const line = lines.find((each) => each.words[0] === words[0]);
  return /^\p{Lu}/u.test(line?.words[1]?.text ?? "");
}

function stretchesOf(line: Line): Stretch[] {
  const read = line.words.filter(({ text }) => !/^[|_]$/.test(text)).map((word, index, all) => {
    // OCR sometimes stretches a word's box over the rest of its line.
    const room = (all[index + 1]?.upright.left ?? Infinity) - word.upright.left;
    if (room <= 0 || width(word.upright) <= room) return word;
    const likely = width(word.upright) < room + line.size ? room : 0.6 * line.size * word.text.length;
    const cut = Math.min(room - 0.25 * line.size, likely);
    return { ...word, upright: { ...word.upright, right: word.upright.left + Math.max(cut, 1) } };
  });
  const isNear = ({ upright }: ReadWord, run: ReadWord[]): boolean =>
    upright.left - run.at(-1)!.upright.right < 1.2 * line.size;
  return chunkBy(read, isNear).filter((words) => !isNoise(words)).map((words) => {
    const tall = words.filter(({ text }) => HAS_TALL.test(text));
    const sizes = (tall.length > 0 ? tall : words.filter(({ text }) => /\p{Ll}{2}/u.test(text))).map(sizeOf);
    const size = sizes.length > 0 ? middleMean(sizes) : line.size;
    const spelled = words.filter(({ text }) => /[\p{L}\d]/u.test(text));
    const feet = (spelled.length > 0 ? spelled : line.words).map(({ text, upright }) =>
      upright.bottom - (HAS_LOW.test(text) ? depthOf(text) * size : 0)
    );
    return { words, size, baseline: median(feet) };
  });
}

/** The grain of a photograph reads as short words, none of which OCR is sure of. */
function isNoise(words: ReadWord[]): boolean {
  return words.every(({ text, confidence }) => confidence < DOUBTFUL && text.length < 5 && !/\d/.test(text));
}

const depthOf = (text: string): number => /[gjpqy()[\]@]/.test(text) ? LOW : LOW / 2;

function sizeOf({ text, upright }: ReadWord): number {
  const rise = HAS_TALL.test(text) || /[ij]/.test(text) ? TALL : /t/.test(text) ? (TALL + SHORT) / 2 : SHORT;
  return height(upright) / (rise + (HAS_LOW.test(text) ? depthOf(text) : 0));
}

/** The mean of the middle half. It is more precise than a median of whole pixels, and also ignores outliers. */
function middleMean(values: number[]): number {
  const quarter = Math.floor((values.length + 1) / 4);
  const middle = values.toSorted((a, b) => a - b).slice(quarter, values.length - quarter);
  return sum(middle, (value) => value) / middle.length;
}

/** Gives each stretch the size of the most text that is near its own. Short stretches are measured worst. */
function withEvenSizes(stretches: Stretch[]): Stretch[] {
  const even = new Map<Stretch, number>();
  for (let rest = stretches; rest.length > 0; rest = rest.filter((stretch) => !even.has(stretch))) {
    const sizes = rest.flatMap(({ size, words }) => words.map(() => size));
    const bins = Map.groupBy(sizes, (size) => Math.round(Math.log(size) / (SAME_SIZE / 2)));
    const around = (bin: number): number[] => [-1, 0, 1].flatMap((step) => bins.get(bin + step) ?? []);
    const usual = median([...bins.keys()].map(around).sort((a, b) => b.length - a.length)[0]);
    for (const stretch of rest) {
      const reach = SAME_SIZE * (stretch.words.length < 3 ? 1.5 : 1);
      if (Math.abs(stretch.size - usual) <= reach * usual) even.set(stretch, usual);
    }
  }
  return stretches.map((stretch) => ({ ...stretch, size: even.get(stretch)! }));
}
