import { type Box, boxAround, width } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { crop, grown, type Pixels, type Point, type Size, type Turn } from "#engines/image/pixels.ts";
import { cornersOf, movedBox, type Quad, warp } from "#engines/image/warp.ts";
import type { FoundLine, FoundPage, FoundWord, LineReader, OcrEngine } from "../engine.ts";
import { blocksOf } from "../layout/blocks.ts";
import { type Phrase, rowsOf } from "../layout/rows.ts";
import { turnedSize, unlevelled } from "../layout/slant.ts";
import { confidenceOf, lengthOf } from "../reading.ts";
import { detect, type TextLine } from "./detect.ts";
import { loadNetwork, type Network } from "./model.ts";
import { type ReadLine, readLine } from "./read_line.ts";

/** A line that was found, as read one way up. */
interface Read extends ReadLine {
  line: TextLine;
}

/** Words that were read together, placed on the upright page. */
interface ReadPhrase extends Phrase {
  words: FoundWord[];
}

/** How many lines are tried both ways up at most, and the characters read surely that settle it sooner. */
const TRIAL_LINES = 4;
const SETTLING_CHARACTERS = 12;
const SURE = 95;
/** A line that runs further than this many degrees from the rest is a note in the margin, or a label on an axis. */
const ASKEW = 45;
/** A few characters with less confidence than this are a speck, a logo or a part of a drawing. */
const [NOISE, NOISE_LENGTH] = [50, 3];
/** Alone on a line, these are a piece of a rule, a speck or a tick of a pen. */
const SCRAP = /^[|\\'"`·]$/;
/** A line is writing that the network does not know when it is this long, in heights, and this much of it is unread. */
const [WRITING_LENGTH, MOSTLY_UNREAD] = [3, 0.3];
const ILLEGIBLE = 35;

/** PP-OCRv6, which finds lines in any picture, and reads the Latin alphabet, Chinese and Japanese. */
export class NeuralEngine implements OcrEngine, LineReader {
  /** `folder` holds the model. `letterHeight` is a guess at the picture's usual letter, or 0. */
  constructor(private folder: string, private letterHeight: number) {}

  async read(pixels: Pixels): Promise<FoundPage> {
    const found = await detect(pixels, this.letterHeight, await loadNetwork(this.folder, "detector"));
    const network = await loadNetwork(this.folder, "recognizer");
    const isAskew = ({ angle }: TextLine): boolean => Math.abs(angle - found.angle) > ASKEW;
    const level = found.lines.filter((line) => !isAskew(line)).sort((a, b) => b.length - a.length);
    const { flip, reads } = await readEitherWay(pixels, level, network);
    for (const line of found.lines.filter(isAskew)) reads.push(...(await readEitherWay(pixels, [line], network)).reads);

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
    const { words } = await readLine(crop(pixels, part), await loadNetwork(this.folder, "recognizer"));
    return words.map((word) => placed(word, ({ x, y }) => ({ x: part.left + x, y: part.top + y })));
  }
}

/** Reads lines that all run one way. `flip` is 180 if they read better upside down. */
async function readEitherWay(
  pixels: Pixels,
  lines: TextLine[],
  network: Network,
): Promise<{ flip: number; reads: Read[] }> {
  const read = async (found: TextLine, flip: number): Promise<Read> => {
    const line = { ...found, angle: found.angle + flip };
    const size = { width: Math.ceil(line.length), height: Math.ceil(line.thickness) };
    const corners = cornersOf(size).map((corner) => inPicture(corner, line)) as Quad;
    return { line, ...await readLine(warp(pixels, corners, size), network) };
  };
  const ways = [0, 180].map((flip) => ({ flip, reads: [] as Read[] }));
  const sureLength = ({ reads }: { reads: Read[] }): number =>
    lengthOf(
      reads.flatMap(({ words }) => words).filter(({ text, confidence }) => text.length > 2 && confidence > SURE),
    );
  for (const line of lines.slice(0, TRIAL_LINES)) {
    ways[0].reads.push(await read(line, 0));
    if (sureLength(ways[0]) >= 2 * SETTLING_CHARACTERS * ways[0].reads.length) break;
    ways[1].reads.push(await read(line, 180));
    if (Math.abs(sureLength(ways[0]) - sureLength(ways[1])) >= SETTLING_CHARACTERS) break;
  }
  const best = sureLength(ways[1]) > sureLength(ways[0]) + 3 ? ways[1] : ways[0];
  for (const line of lines.slice(best.reads.length)) best.reads.push(await read(line, best.flip));
  return best;
}

/** Where a point of a line's own pixels lies in the picture. */
function inPicture({ x, y }: Point, { centre, length, thickness, angle }: TextLine): Point {
  const [sin, cos] = [Math.sin(angle * Math.PI / 180), Math.cos(angle * Math.PI / 180)];
  const [along, across] = [x - length / 2, y - thickness / 2];
  return { x: centre.x + along * cos - across * sin, y: centre.y + along * sin + across * cos };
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
  if (words.every(({ text }) => SCRAP.test(text))) return true;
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
