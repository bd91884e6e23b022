// Chains the blots of a level page into phrases: words that follow each other with no wide gap.
import { type Box, enclosing } from "#engines/image/pixels.ts";
import type { Blot } from "../prepare/ink.ts";
import type { Sheet } from "../prepare/sheet.ts";
import { quantile } from "../statistics.ts";
import { withoutLeaders } from "./leaders.ts";
import { withoutPictures } from "./pictures.ts";
import { Shelves } from "./shelves.ts";

/** Letters that stand in a row. The box holds their dots and commas too. */
export interface Phrase extends Box {
  letters: Blot[];
  /** Dots, dashes, commas and the pieces of broken letters. */
  marks: Blot[];
}

interface Chain {
  letters: Blot[];
  right: number;
  top: number;
  bottom: number;
}
/** Ink below this share of the usual letter's strength shows through from the back, or is a stain. */
const FAINTEST = 0.22;
/** The same, for one or two letters with no others beside them. */
const FAINTEST_ALONE = 0.4;
/** The widest gap inside a phrase, in heights of a letter. */
const WIDEST_SPACE = 0.9;
const SIGN_REACH = 2.2;
/** No letter fills less of its box than this, or is narrower for its height. */
const HOLLOW = 0.06;

/** The phrases of a page, from left to right. Specks, dotted lines and drawings are in none. */
export function phrasesOf({ blots, letter, ink }: Sheet): Phrase[] {
  // Every distance below is in heights of the usual letter, and a page of rules and specks has none.
  if (letter.height === 0) return [];
  const visible = blots.filter(({ strength }) => strength >= FAINTEST * letter.strength).sort((a, b) => a.x - b.x);
  const isLetter = ({ width, height }: Blot): boolean =>
    height >= Math.max(Math.min(0.5 * letter.height, 12), 4) && width < 25 * height;
  // Side by side, what is left of some pale frames would pass for large letters, and take the text in them for dots.
  const isFrame = ({ width, height, area }: Blot): boolean =>
    height > 2.1 * letter.height && (area < HOLLOW * width * height || width < HOLLOW * height);
  const letters = visible.filter(isLetter);
  const chains = [
    ...chainsOf(letters.filter((blot) => !isFrame(blot)), letter.height).map(({ letters }) => phraseOf(letters)),
    ...letters.filter(isFrame).map((frame) => phraseOf([frame])),
  ];
  const marks = withoutLeaders(visible.filter((blot) => !isLetter(blot)), letter.height).map((blot) => ({
    ...phraseOf([blot]),
    letters: [],
    marks: [blot],
  }));
  const text = withoutDrawings(chains, letter.height);
  const phrases = absorb([...text, ...marks], letter.height).filter((phrase) =>
    isText(phrase, letter) && !isOrnament(phrase, letter.height, ink.height)
  );
  return withoutPictures(phrases, visible, letter.height).sort((a, b) => a.x - b.x);
}

function phraseOf(letters: Blot[]): Phrase {
  return { ...enclosing(letters), letters, marks: [] };
}

function chainsOf(letters: Blot[], usual: number): Chain[] {
  const chains: Chain[] = [];
  const shelves = new Shelves<Chain>(2 * usual);
  for (const blot of letters) {
    let [best, bestScore] = [undefined as Chain | undefined, 0];
    for (const chain of shelves.near(blot)) {
      const height = chain.bottom - chain.top;
      const [low, high] = [Math.min(height, blot.height), Math.max(height, blot.height)];
      const gap = blot.x - chain.right;
      const shared = Math.min(chain.bottom, blot.y + blot.height) - Math.max(chain.top, blot.y);
      const tooTall = high > (high > 1.9 * usual ? 1.75 : 2.6) * low;
      if (gap > WIDEST_SPACE * high || shared < 0.55 * low || tooTall) continue;
      const score = shared / high - 0.2 * Math.max(gap, 0) / high;
      if (score > bestScore) [best, bestScore] = [chain, score];
    }
    if (!best) chains.push(best = { letters: [], right: 0, top: 0, bottom: 0 });
    best.letters.push(blot);
    // Only the last letters count, so that a chain follows a line that bends.
    const last = best.letters.slice(-5);
    best.right = Math.max(best.right, blot.x + blot.width);
    best.top = quantile(last.map(({ y }) => y), 0.25);
    best.bottom = quantile(last.map(({ y, height }) => y + height), 0.5);
    shelves.add(best, blot);
  }
  return chains;
}

/** A lone tall shape is a frame, a logo or a scrawl, or else letters of two lines that touch, which are shared out. */
function withoutDrawings(chains: Phrase[], usual: number): Phrase[] {
  const isTall = ({ letters, height }: Phrase): boolean => letters.length <= 2 && height > 2.1 * usual;
  const kept = chains.filter((chain) => !isTall(chain));
  const shelves = Shelves.of(kept, 2 * usual);
  for (const tall of chains.filter(isTall)) {
    const beside = [...shelves.near(tall)].filter((other) =>
      other.height < 0.7 * tall.height && gapBetween(tall, other) < other.height &&
      sharedHeight(tall, other) > 0.6 * other.height
    );
    const isSolid = tall.letters.every(({ area, width, height }) => area > 0.2 * width * height);
    if (beside.length === 0 && isSolid && tall.height < 4 * usual) kept.push(tall);
    if (tall.height > 5 * usual) continue;
    for (const other of beside) {
      kept.push(...tall.letters.flatMap((blot) => partOf(blot, other)).map((part) => phraseOf([part])));
    }
  }
  return kept;
}

/** The part of a blot that is level with a phrase, if it has enough there to be a letter. */
function partOf(blot: Blot, { y: top, height }: Box): Blot[] {
  const runs = blot.runs.filter(({ y }) => y >= top && y < top + height);
  const box = enclosing(runs.map(({ y, start, end }) => ({ x: start, y, width: end - start, height: 1 })));
  const area = runs.reduce((sum, { start, end }) => sum + end - start, 0);
  return area > 0.2 * box.width * box.height && box.width > 0.3 * height ? [{ ...blot, ...box, area, runs }] : [];
}

/** Gives each mark and each scrap of a chain to the larger phrase that it lies in or next to. */
function absorb(all: Phrase[], usual: number): Phrase[] {
  const hosts: Phrase[] = [];
  const shelves = new Shelves<Phrase>(2 * usual);
  const hostOf = (part: Phrase): Phrase | undefined => {
    let [best, bestDistance] = [undefined as Phrase | undefined, Infinity];
    for (const host of shelves.near({ ...part, y: part.y - usual, height: part.height + 2 * usual })) {
      const gap = gapBetween(host, part);
      if (gap > SIGN_REACH * host.height) continue;
      const { top, bottom } = bandAt(host, part.x + part.width / 2);
      const size = bottom - top;
      const off = Math.abs(part.y + part.height / 2 - (top + bottom) / 2) / size;
      const isMark = part.letters.length === 0 || part.height < 0.6 * size;
      const isRule = part.width > 1.5 * size || (off > 0.5 && gap > 0.4 * size && part.width > 2.5 * part.height);
      const isSpeck = part.letters.length === 0 && gap > 0 && part.marks[0].area < (size / 12) ** 2;
      if (isMark && (isRule || isSpeck)) continue;
      // A sign such as = or : has a space on each side, but is level with the letters and as dark as they are.
      const isSign = off < 0.5 && part.marks[0]?.strength > 0.6 * host.letters[0].strength;
      const fits = isMark
        ? off < (gap > 0 ? 0.7 : 0.85) && gap < (isSign ? SIGN_REACH : 1.1) * size
        : off < 0.4 && gap < 0.5 * size && part.height < 1.7 * size;
      const distance = off + Math.max(gap, 0) / size;
      if (fits && distance < bestDistance) [best, bestDistance] = [host, distance];
    }
    return best;
  };
  const give = (part: Phrase): boolean => {
    const host = hostOf(part);
    if (!host) return false;
    const isMark = part.height < 0.6 * bandHeight(host);
    host.marks.push(...part.marks, ...isMark ? part.letters : []);
    if (!isMark) host.letters = [...host.letters, ...part.letters].sort((a, b) => a.x - b.x);
    Object.assign(host, enclosing([host, part]));
    return true;
  };
  const weight = ({ width, height }: Phrase): number => width * height;
  for (const part of all.filter(({ letters }) => letters.length > 0).sort((a, b) => weight(b) - weight(a))) {
    if (give(part)) continue;
    hosts.push(part);
    shelves.add(part, part);
  }
  // In both directions, since each dot of a row of them brings the next within reach.
  const dust = (usual / 14) ** 2;
  const marks = all.filter(({ letters, marks }) => letters.length === 0 && marks[0].area > dust);
  marks.filter((mark) => !give(mark)).reverse().forEach(give);
  return hosts;
}

function bandHeight({ letters }: Phrase): number {
  return quantile(letters.map(({ height }) => height), 0.8);
}

/** The top and bottom of the letters near one place along a phrase. */
export function bandAt({ letters }: Phrase, x: number): { top: number; bottom: number } {
  const after = letters.findIndex((letter) => letter.x > x);
  const start = Math.max(Math.min(after < 0 ? letters.length : after, letters.length - 4) - 4, 0);
  const near = letters.slice(start, start + 8);
  return {
    top: quantile(near.map(({ y }) => y), 0.15),
    bottom: quantile(near.map(({ y, height }) => y + height), 0.6),
  };
}

function isText(phrase: Phrase, usual: Sheet["letter"]): boolean {
  const { letters, width } = phrase;
  const height = bandHeight(phrase);
  const strength = quantile(letters.map(({ strength }) => strength), 0.7);
  if (letters.length > 2) return height >= 0.45 * usual.height || letters.length > 5;
  return height >= (strength > 0.8 * usual.strength ? 0.6 : 0.7) * usual.height &&
    strength >= FAINTEST_ALONE * usual.strength && height < 6 * width;
}

/** A row of dashes, the frayed remains of a rule, or the torn edge of the paper. */
function isOrnament(phrase: Phrase, usual: number, sheetHeight: number): boolean {
  const { letters, marks } = phrase;
  const height = bandHeight(phrase);
  const most = (test: (blot: Blot) => boolean): boolean => letters.filter(test).length > 0.6 * letters.length;
  if (height >= 0.8 * usual) return false;
  const isEdge = most(({ y, height }) => y < usual / 2 || y + height > sheetHeight - usual / 2);
  const isSolid = most(({ area, width, height }) => area > 0.68 * width * height);
  return (isEdge && phrase.width > 30 * height) ||
    (height < 0.6 * usual && (isSolid || marks.length > 2 * letters.length));
}

/** The space between two boxes from side to side; negative when one is above the other. */
export function gapBetween(a: Box, b: Box): number {
  return Math.max(a.x - b.x - b.width, b.x - a.x - a.width);
}

/** How much of their height two boxes have in common; negative when there is space between them. */
export function sharedHeight(a: Box, b: Box): number {
  return Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
}
