import { type Box, boxAround, width } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { crop, grown, type Pixels, type Point, type Size, type Turn } from "#engines/image/pixels.ts";
import { movedBox } from "#engines/image/warp.ts";
import type { FoundLine, FoundPage, FoundWord, LineReader, OcrEngine } from "../engine.ts";
import { blocksOf } from "../layout/blocks.ts";
import { type Phrase, rowsOf } from "../layout/rows.ts";
import { turnedSize, unlevelled } from "../layout/slant.ts";
import { withoutNoise } from "../noise.ts";
import { confidenceOf, lengthOf } from "../reading.ts";
import { idleThread, mapPieces } from "../two_cores.ts";
import { detect, tileDetection } from "./detect.ts";
import { lineReading, type ReadLine } from "./read_line.ts";
import { cutOut, inPicture, type TextLine } from "./text_line.ts";

/** A line that was found, as read one way up. */
interface Read extends ReadLine {
  line: TextLine;
}

/** Words that were read together, placed on the upright page. */
interface ReadPhrase extends Phrase {
  words: FoundWord[];
}

type ReadLines = (lines: TextLine[]) => Promise<Read[]>;

/** The longest lines are tried both ways up, this many at a time, and at most this many in all. */
const [TRIAL_LINES, MOST_TRIAL_LINES] = [2, 4];
/** One way up is right when it leads by this many sure characters. With twice as many, the other is not even tried. */
const SETTLING_CHARACTERS = 12;
/** Upside down is less likely, so it needs a lead of more than this. */
const UPSIDE_DOWN_LEAD = 3;
const SURE = 95;
/** A line that runs further than this many degrees from the rest is a note in the margin, or a label on an axis. */
const ASKEW = 45;
/** A few characters with less confidence than this are a speck, a logo or a part of a drawing. */
const [NOISE, NOISE_LENGTH] = [50, 3];
/** A line is writing that the network does not know when it is this long, in heights, and this much of it is unread. */
const [WRITING_LENGTH, MOSTLY_UNREAD] = [3, 0.3];
const ILLEGIBLE = 35;
/** A detector in the second thread takes about 100 MB, which a picture of more pixels than this cannot spare. */
const LARGE_PICTURE = 4_000_000;

/** PP-OCRv6, which finds lines in any picture, and reads the Latin alphabet, Chinese and Japanese. */
export class NeuralEngine implements OcrEngine, LineReader {
  /** `folder` holds the model. `letterHeight` is a guess at the picture's usual letter, or 0. */
  constructor(private folder: string, private letterHeight: number) {}

  async read(pixels: Pixels): Promise<FoundPage> {
    const [context, helper] = [this.folder, await idleThread()];
    const isLarge = pixels.data.length > LARGE_PICTURE;
    const found = await detect(
      pixels,
      this.letterHeight,
      (pieces) => mapPieces(tileDetection, { pieces, context }, isLarge ? undefined : helper),
    );
    const readLines: ReadLines = async (lines) => {
      const results = await mapPieces(
        lineReading,
        { pieces: lines.map((line) => cutOut(pixels, line)), context },
        helper,
      );
      return lines.map((line, index) => ({ line, ...results[index] }));
    };
    const isAskew = ({ angle }: TextLine): boolean => Math.abs(angle - found.angle) > ASKEW;
    const level = found.lines.filter((line) => !isAskew(line)).sort((a, b) => b.length - a.length);
    const { flip, reads } = await readEitherWay(level, readLines);
    for (const line of found.lines.filter(isAskew)) reads.push(...(await readEitherWay([line], readLines)).reads);

    const angle = found.angle + flip;
    const quarters = Math.round(angle / 90);
    const size = turnedSize(pixels, angle);
    const onPage = (point: Point): Point => turnedAbout(point, angle, { from: pixels, to: size });
    const [illegible, legible] = partition(reads, isIllegible);
    const phrases = legible.filter((read) => !isNoise(read)).map((read) => phraseOf(read, onPage)).sort((a, b) =>
      a.box.left - b.box.left
    );
    const blocks = blocksOf(rowsOf(phrases)).map(({ rows }) =>
      rows.map(({ box, phrases }): FoundLine => ({
        box,
        words: phrases.flatMap(({ words }) => words),
        isIllegible: false,
      }))
    );
    const unread = [
      ...illegible.map(({ line }) => ({ line, box: { left: 0, top: 0, right: line.length, bottom: line.thickness } })),
      ...legible.flatMap(({ line, unread }) => unread.map((box) => ({ line, box }))),
    ].map(({ line, box }) => ({
      box: movedBox(box, (point) => onPage(inPicture(point, line))),
      words: [],
      isIllegible: true,
    }));
    return {
      engine: "pp-ocr",
      languages: [],
      blocks: [...blocks, unread],
      size,
      scale: 1,
      turn: (360 - 90 * quarters) % 360 as Turn,
      skew: angle - 90 * quarters,
      inPicture: (point) => unlevelled(point, pixels, angle),
    };
  }

  async readBox(pixels: Pixels, box: Box): Promise<FoundWord[]> {
    const part = grown(box, 0, pixels);
    const { words } = await lineReading.run(crop(pixels, part), this.folder);
    return words.map((word) => placed(word, ({ x, y }) => ({ x: part.left + x, y: part.top + y })));
  }
}

/** Reads lines that all run one way. `flip` is 180 if they read better upside down. */
async function readEitherWay(lines: TextLine[], readLines: ReadLines): Promise<{ flip: number; reads: Read[] }> {
  const [upright, flipped] = [0, 180].map((flip) => ({ flip, reads: [] as Read[] }));
  const readUpTo = async (count: number, { flip, reads }: typeof upright): Promise<void> => {
    const next = lines.slice(reads.length, count).map((line) => ({ ...line, angle: line.angle + flip }));
    reads.push(...await readLines(next));
  };
  for (let count = TRIAL_LINES; count <= MOST_TRIAL_LINES; count += TRIAL_LINES) {
    await readUpTo(count, upright);
    if (sureLength(upright.reads) >= 2 * SETTLING_CHARACTERS) break;
    await readUpTo(count, flipped);
    if (Math.abs(sureLength(upright.reads) - sureLength(flipped.reads)) >= SETTLING_CHARACTERS) break;
  }
  const best = sureLength(flipped.reads) > sureLength(upright.reads) + UPSIDE_DOWN_LEAD ? flipped : upright;
  await readUpTo(lines.length, best);
  return best;
}

/** The characters in sure words. Those of one or two characters are left out, since many read well either way up. */
function sureLength(reads: Read[]): number {
  const words = reads.flatMap(({ words }) => words);
  return lengthOf(words.filter(({ text, confidence }) => text.length > 2 && confidence > SURE));
}

/** Where a point of one picture lies in another that has the same centre, and is turned back by an angle. */
function turnedAbout({ x, y }: Point, angle: number, { from, to }: Record<"from" | "to", Size>): Point {
  const centre = { x: to.width / 2, y: to.height / 2 };
  return inPicture({ x, y }, { centre, length: from.width, thickness: from.height, angle: -angle });
}

/** A word of a line, moved to where that line is. */
function placed(word: FoundWord, move: (point: Point) => Point): FoundWord {
  const { left, right } = word.box;
  const [start, end] = [move({ x: left, y: word.baseline[0] }), move({ x: right, y: word.baseline[1] })];
  return { ...word, box: movedBox(word.box, move), baseline: [start.y, end.y] };
}

function isIllegible({ line, words, unreadShare }: Read): boolean {
  return line.length > WRITING_LENGTH * line.thickness &&
    (unreadShare > MOSTLY_UNREAD || (words.length > 0 && confidenceOf(words) < ILLEGIBLE));
}

function isNoise({ words }: Read): boolean {
  if (withoutNoise(words).length === 0) return true;
  return lengthOf(words) <= NOISE_LENGTH && confidenceOf(words) < NOISE;
}

function phraseOf(read: Read, onPage: (point: Point) => Point): ReadPhrase {
  const words = read.words.map((word) => placed(word, (point) => onPage(inPicture(point, read.line))));
  return { box: boxAround(words), letters: words.flatMap(lettersOf), words };
}

/** Stands in for a word's letters, whose own boxes are not known: equal cells from the baseline up. */
function lettersOf({ text, box, baseline: [start, end], ascent }: FoundWord): Box[] {
  const step = width(box) / text.length;
  return Array.from(text, (_, index) => {
    const bottom = start + (end - start) * (index + 0.5) / text.length;
    return { left: box.left + index * step, top: bottom - ascent, right: box.left + (index + 1) * step, bottom };
  });
}
