// Reads one line, and fits a box to the ink of each word: the network tells only roughly where a character is.
import { type Box, boxAround } from "#base/box.ts";
import { mean, quantile, sum } from "#base/statistics.ts";
import { chunkBy, maxBy, partition } from "#base/lists.ts";
import { crop, type Pixels } from "#engines/image/pixels.ts";
import { isRepeating } from "#engines/image/repeating.ts";
import type { FoundWord } from "../engine.ts";
import type { PieceWork } from "../two_cores.ts";
import { type Character, decodeLine } from "./decode.ts";
import { loadNetwork, type Network } from "./model.ts";
import { splitAtSpaces } from "./spaces.ts";

/** What was read in a line, placed in its own pixels. */
export interface ReadLine {
  words: FoundWord[];
  /** The part of its ink that lies far from any character. The network gives nothing for a script that it lacks. */
  unreadShare: number;
  /** Stretches of such ink that are as long as a word, and words of Greek. */
  unread: Box[];
}

/** From the first row or column up to, but not including, the last. */
type Span = [start: number, end: number];

/** A line is read in pieces of at most this many times its height, since each step of the output takes 75 kB. */
const LONGEST_PIECE = 60;
/** A pixel is ink when it differs from the paper by this part of the line's contrast. */
const INK = 0.4;
/** As parts of the ink in a line's fullest row: a row between two lines has less, and one of small letters more. */
const [BETWEEN_LINES, IN_BODY] = [0.02, 0.35];
/** In heights of the line: how far a character's ink reaches from where the network saw it. */
const CHARACTER_REACH = 0.4;
/** A stretch without characters is an unread word when it is this many heights long, and this part of it has strokes. */
const [UNREAD_LENGTH, UNREAD_STROKES] = [2, 0.3];
/** The thin columns of a bar have this part of the ink of its thick ones. Those of writing have far less. */
const EVEN = 0.6;
/** A column with ink in this part of the line's rows crosses a stroke, and not only a rule or a dot. */
const STROKE = 0.25;
/** The network knows Greek letters only as symbols. It spells a Greek word without accents, and half in Latin letters. */
const GREEK_WORD = /^(?=.*\p{L}{4})(.*\p{Script=Greek}){2}/u;

/** Reads a picture of one level line, given the model's folder. */
export const lineReading: PieceWork<string, Pixels, ReadLine> = {
  kind: "ocrLines",
  run: async (line, folder) => readLine(line, await loadNetwork(folder, "recognizer")),
};

async function readLine(line: Pixels, network: Network): Promise<ReadLine> {
  const ink = inkOf(line);
  const band = bandOf(ink);
  const columns = countsOf(ink, band);
  const characters: Character[] = [];
  for (const [left, right] of piecesOf(columns, LONGEST_PIECE * line.height)) {
    const piece = await decodeLine(crop(line, { left, top: 0, right, bottom: line.height }), network);
    characters.push(
      ...piece.map((one, index) => ({ ...one, x: left + one.x, spaceBefore: index === 0 ? 1 : one.spaceBefore })),
    );
  }
  const reach = CHARACTER_REACH * line.height;
  const groups = splitAtSpaces(characters, columns, band[1] - band[0]);
  const cuts = groups.slice(1).map((group, index) => emptiest(columns, [groups[index].at(-1)!.x, group[0].x]));
  const baseline = baselineOf(ink, band);
  const words = groups.map((group, index): FoundWord => {
    const start = Math.max(cuts[index - 1] ?? 0, Math.floor(group[0].x - 3 * reach));
    const end = Math.min(cuts[index] ?? line.width, Math.ceil(group.at(-1)!.x + 3 * reach));
    const [left, right] = trimmed(columns, [start, Math.max(end, start + 1)]);
    const [top, bottom] = trimmed(rowCountsOf(ink, [left, right]), band);
    return {
      text: plain(group.map(({ text }) => text).join("")),
      confidence: 100 * quantile(group.map(({ probability }) => probability), 0.05),
      box: { left, top, right, bottom },
      baseline: [baseline, baseline],
      ascent: Math.max(baseline - band[0], 1),
    };
  });
  const ends = [-reach, ...characters.map(({ x }) => x), line.width + reach];
  const gaps = ends.slice(1).map((end, index): Span => [Math.ceil(ends[index] + reach), Math.floor(end - reach)])
    .filter(([start, end]) => end > start);
  const strokes = columns.map((count) => Number(count > STROKE * (band[1] - band[0])));
  const written = gaps.filter((gap) => !isOrnament(columns.slice(...trimmed(strokes, gap)), line.height));
  const unread = written.map((gap) => trimmed(strokes, gap)).filter(([start, end]) =>
    end - start > UNREAD_LENGTH * line.height && mean(strokes.slice(start, end)) > UNREAD_STROKES
  );
  const [greek, read] = partition(words, ({ text }) => GREEK_WORD.test(text));
  return {
    words: read,
    unreadShare: sum(written, (gap) => sum(strokes.slice(...gap))) / (sum(strokes) || 1),
    unread: [
      ...unread.map(([left, right]) => ({ left, top: band[0], right, bottom: band[1] })),
      ...greek.length > 0 ? [boxAround(greek)] : [],
    ],
  };
}

/** The network also passes over a bar, or a row of dashes or stars, which is no loss. */
function isOrnament(columns: number[], lineHeight: number): boolean {
  const isBar = columns.length > lineHeight && quantile(columns, 0.15) > EVEN * quantile(columns, 0.85);
  return isBar || isRepeating(columns, lineHeight);
}

/** Quotation marks come out straight, and in a word without Chinese or Japanese so do their wide forms of signs. */
function plain(word: string): string {
  const isWide = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u.test(word);
  if (isWide) return word;
  return word.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[！-～]/g, (sign) => sign.normalize("NFKC"));
}

/** 1 for each pixel of ink, whether that is darker or lighter than the paper. */
function inkOf(line: Pixels): Pixels {
  const sample = [...line.data.filter((_, at) => at % 7 === 0)];
  const [darkest, paper, lightest] = [0.02, 0.5, 0.98].map((share) => quantile(sample, share));
  const contrast = paper - darkest >= lightest - paper ? darkest - paper : lightest - paper;
  return { ...line, data: line.data.map((shade) => Number((shade - paper) / contrast > INK)) };
}

/** The ink in each column, within some rows. */
function countsOf({ width, data }: Pixels, [top, bottom]: Span): number[] {
  const counts = new Array<number>(width).fill(0);
  for (let y = top; y < bottom; y++) for (let x = 0; x < width; x++) counts[x] += data[y * width + x];
  return counts;
}

/** The ink in each row, within some columns. */
function rowCountsOf({ width, height, data }: Pixels, [left, right]: Span): number[] {
  const counts = new Array<number>(height).fill(0);
  for (let y = 0; y < height; y++) for (let x = left; x < right; x++) counts[y] += data[y * width + x];
  return counts;
}

/** The rows of the line's own letters, without what reaches in from the lines above and below. */
function bandOf(ink: Pixels): Span {
  const rows = rowCountsOf(ink, [0, ink.width]);
  const [upper, lower] = [Math.floor(ink.height / 3), Math.ceil(2 * ink.height / 3)];
  const least = BETWEEN_LINES * Math.max(...rows.slice(upper, lower));
  const top = rows.findLastIndex((count, y) => y < upper && count <= least);
  const bottom = rows.findIndex((count, y) => y >= lower && count <= least);
  return trimmed(rows, [top + 1, bottom < 0 ? ink.height : bottom]);
}

/** Under the baseline only the tails of some letters go on. */
function baselineOf(ink: Pixels, [top, bottom]: Span): number {
  const rows = rowCountsOf(ink, [0, ink.width]).slice(top, bottom);
  const least = IN_BODY * quantile(rows, 0.75);
  return top + rows.findLastIndex((count) => count >= least) + 1;
}

/** A span without its empty ends; itself if it is all empty. */
function trimmed(counts: number[], [start, end]: Span): Span {
  const part = counts.slice(start, end);
  const first = part.findIndex((count) => count > 0);
  return first < 0 ? [start, end] : [start + first, start + part.findLastIndex((count) => count > 0) + 1];
}

/** The middle of the widest run of columns with the least ink. */
function emptiest(columns: number[], [from, to]: Span): number {
  const places = Array.from({ length: Math.max(Math.floor(to - from), 1) }, (_, step) => Math.floor(from) + step);
  const least = Math.min(...places.map((x) => columns[x]));
  const gaps = chunkBy(places.filter((x) => columns[x] === least), (x, gap) => x === gap.at(-1)! + 1);
  const widest = maxBy(gaps, ({ length }) => length)!;
  return widest[widest.length >> 1];
}

/** Cuts a long line at gaps between its words. */
function piecesOf(columns: number[], longest: number): Span[] {
  const cuts = [0];
  while (columns.length - cuts.at(-1)! > longest) {
    cuts.push(emptiest(columns, [cuts.at(-1)! + longest / 2, cuts.at(-1)! + 0.9 * longest]));
  }
  return cuts.map((start, index) => [start, cuts[index + 1] ?? columns.length]);
}
