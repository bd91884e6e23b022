// Chains the components of a level page into phrases: words that follow each other with no wide gap.
import {
  area,
  type Box,
  type Boxed,
  centreX,
  centreY,
  grow,
  height,
  overlapX,
  overlapY,
  union,
  unionOf,
  width,
} from "#base/box.ts";
import { clamp, fraction, median, quantile, sum } from "#base/statistics.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Component } from "../prepare/ink.ts";
import type { Sheet } from "../prepare/sheet.ts";
import { withoutLeaders } from "./leaders.ts";
import { withoutPictures } from "./pictures.ts";
import { bandAt } from "../../layout/rows.ts";

/** Letters that stand in a row. The box holds their dots and commas too. */
export interface Phrase extends Boxed {
  letters: Component[];
  /** Dots, dashes, commas and the pieces of broken letters. */
  marks: Component[];
}

interface Chain {
  letters: Component[];
  right: number;
  top: number;
  bottom: number;
  /** The heights at which the chain is in the index. */
  filed?: Box;
}

/** A strip across the whole page, level with a box. */
function levelWith({ top, bottom }: Box): Box {
  return { left: -Infinity, top, right: Infinity, bottom };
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
export function phrasesOf({ components, letter, ink }: Sheet): Phrase[] {
  // Every distance below is in heights of the usual letter, and a page of rules and specks has none.
  if (letter.height === 0) return [];
  const visible = components.filter(({ strength }) => strength >= FAINTEST * letter.strength).sort((a, b) =>
    a.left - b.left
  );
  const isLetter = (component: Component): boolean =>
    height(component) >= clamp(0.5 * letter.height, 4, 12) && width(component) < 25 * height(component);
  // Side by side, what is left of some pale frames would pass for large letters, and take the text in them for dots.
  const isFrame = (component: Component): boolean =>
    height(component) > 2.1 * letter.height &&
    (component.area < HOLLOW * area(component) || width(component) < HOLLOW * height(component));
  const letters = visible.filter(isLetter);
  const chains = [
    ...chainsOf(letters.filter((component) => !isFrame(component)), letter.height).map(({ letters }) =>
      phraseOf(letters)
    ),
    ...letters.filter(isFrame).map((frame) => phraseOf([frame])),
  ];
  const marks = withoutLeaders(visible.filter((component) => !isLetter(component)), letter.height).map((component) => ({
    ...phraseOf([component]),
    letters: [],
    marks: [component],
  }));
  const text = withoutDrawings(chains, letter.height);
  const phrases = absorb([...text, ...marks], letter.height).filter((phrase) =>
    isText(phrase, letter) && !isOrnament(phrase, letter.height, ink.height)
  );
  return withoutPictures(phrases, visible, letter.height).sort((a, b) => a.box.left - b.box.left);
}

function phraseOf(letters: Component[]): Phrase {
  return { box: unionOf(letters), letters, marks: [] };
}

function chainsOf(letters: Component[], usual: number): Chain[] {
  const chains: Chain[] = [];
  const index = new SpatialIndex<Boxed & { chain: Chain }>();
  for (const component of letters) {
    let [best, bestScore] = [undefined as Chain | undefined, 0];
    for (const { chain } of index.meeting(component)) {
      const [low, high] = [
        Math.min(chain.bottom - chain.top, height(component)),
        Math.max(chain.bottom - chain.top, height(component)),
      ];
      const gap = component.left - chain.right;
      const shared = Math.min(chain.bottom, component.bottom) - Math.max(chain.top, component.top);
      const tooTall = high > (high > 1.9 * usual ? 1.75 : 2.6) * low;
      if (gap > WIDEST_SPACE * high || shared < 0.55 * low || tooTall) continue;
      const score = shared / high - 0.2 * Math.max(gap, 0) / high;
      if (score > bestScore) [best, bestScore] = [chain, score];
    }
    if (!best) chains.push(best = { letters: [], right: 0, top: 0, bottom: 0 });
    best.letters.push(component);
    // Only the last letters count, so that a chain follows a line that bends.
    const last = best.letters.slice(-5);
    best.right = Math.max(best.right, component.right);
    best.top = quantile(last.map(({ top }) => top), 0.2);
    best.bottom = median(last.map(({ bottom }) => bottom));
    if (best.filed && best.filed.top <= best.top && best.filed.bottom >= best.bottom) continue;
    best.filed = grow(levelWith({ ...component, top: best.top, bottom: best.bottom }), usual / 2);
    index.add({ box: best.filed, chain: best });
  }
  return chains;
}

/** A lone tall shape is a frame, a logo or a scrawl, or else letters of two lines that touch, which are shared out. */
function withoutDrawings(chains: Phrase[], usual: number): Phrase[] {
  const isTall = ({ letters, box }: Phrase): boolean => letters.length <= 2 && height(box) > 2.1 * usual;
  const kept = chains.filter((chain) => !isTall(chain));
  const index = new SpatialIndex(kept);
  for (const tall of chains.filter(isTall)) {
    const size = height(tall.box);
    const beside = index.meeting(grow(tall.box, size, 0)).filter(({ box }) =>
      height(box) < 0.7 * size && -overlapX(tall.box, box) < height(box) && overlapY(tall.box, box) > 0.6 * height(box)
    );
    const isSolid = tall.letters.every((component) => component.area > 0.2 * area(component));
    if (beside.length === 0 && isSolid && size < 4 * usual) kept.push(tall);
    if (size > 5 * usual) continue;
    for (const { box } of beside) {
      kept.push(...tall.letters.flatMap((component) => partOf(component, box)).map((part) => phraseOf([part])));
    }
  }
  return kept;
}

/** The part of a component that is level with a phrase, if it has enough there to be a letter. */
function partOf(component: Component, phrase: Box): Component[] {
  const runs = component.runs.filter(({ y }) => y >= phrase.top && y < phrase.bottom);
  const box = unionOf(runs.map(({ y, start, end }) => ({ left: start, top: y, right: end, bottom: y + 1 })));
  const inked = sum(runs, ({ start, end }) => end - start);
  return inked > 0.2 * area(box) && width(box) > 0.3 * height(phrase)
    ? [{ ...component, ...box, area: inked, runs }]
    : [];
}

/** Gives each mark and each scrap of a chain to the larger phrase that it lies in or next to. */
function absorb(all: Phrase[], usual: number): Phrase[] {
  const hosts: Phrase[] = [];
  const index = new SpatialIndex<Boxed & { host: Phrase }>();
  const hostOf = (part: Phrase): Phrase | undefined => {
    let [best, bestDistance] = [undefined as Phrase | undefined, Infinity];
    for (const { host } of index.meeting(grow(part.box, usual))) {
      const gap = -overlapX(host.box, part.box);
      if (gap > SIGN_REACH * height(host.box)) continue;
      const { top, bottom } = bandAt(host, centreX(part.box));
      const size = bottom - top;
      const off = Math.abs(centreY(part.box) - (top + bottom) / 2) / size;
      const isMark = part.letters.length === 0 || height(part.box) < 0.6 * size;
      const isRule = width(part.box) > 1.5 * size ||
        (off > 0.5 && gap > 0.4 * size && width(part.box) > 2.5 * height(part.box));
      const isSpeck = part.letters.length === 0 && gap > 0 && part.marks[0].area < (size / 12) ** 2;
      if (isMark && (isRule || isSpeck)) continue;
      // A sign such as = or : has a space on each side, but is level with the letters and as dark as they are.
      const isSign = off < 0.5 && part.marks[0]?.strength > 0.6 * host.letters[0].strength;
      const fits = isMark
        ? off < (gap > 0 ? 0.7 : 0.85) && gap < (isSign ? SIGN_REACH : 1.1) * size
        : off < 0.4 && gap < 0.5 * size && height(part.box) < 1.7 * size;
      const distance = off + Math.max(gap, 0) / size;
      if (fits && distance < bestDistance) [best, bestDistance] = [host, distance];
    }
    return best;
  };
  const give = (part: Phrase): boolean => {
    const host = hostOf(part);
    if (!host) return false;
    const isMark = height(part.box) < 0.6 * bandHeight(host);
    host.marks.push(...part.marks, ...isMark ? part.letters : []);
    if (!isMark) host.letters = [...host.letters, ...part.letters].sort((a, b) => a.left - b.left);
    host.box = union(host.box, part.box);
    return true;
  };
  for (const part of all.filter(({ letters }) => letters.length > 0).sort((a, b) => area(b.box) - area(a.box))) {
    if (give(part)) continue;
    hosts.push(part);
    index.add({ box: grow(levelWith(part.box), height(part.box) / 2), host: part });
  }
  // In both directions, since each dot of a row of them brings the next within reach.
  const dust = (usual / 14) ** 2;
  const marks = all.filter(({ letters, marks }) => letters.length === 0 && marks[0].area > dust);
  marks.filter((mark) => !give(mark)).reverse().forEach(give);
  return hosts;
}

function bandHeight({ letters }: Phrase): number {
  return quantile(letters.map(height), 0.85);
}

function isText(phrase: Phrase, usual: Sheet["letter"]): boolean {
  const { letters, box } = phrase;
  const size = bandHeight(phrase);
  const strength = quantile(letters.map(({ strength }) => strength), 0.75);
  if (letters.length > 2) return size >= 0.45 * usual.height || letters.length > 5;
  return size >= (strength > 0.8 * usual.strength ? 0.6 : 0.7) * usual.height &&
    strength >= FAINTEST_ALONE * usual.strength && size < 6 * width(box);
}

/** A row of dashes, the frayed remains of a rule, or the torn edge of the paper. */
function isOrnament(phrase: Phrase, usual: number, sheetHeight: number): boolean {
  const { letters, marks } = phrase;
  const size = bandHeight(phrase);
  if (size >= 0.8 * usual) return false;
  const isEdge = fraction(letters, ({ top, bottom }) => top < usual / 2 || bottom > sheetHeight - usual / 2) > 0.6;
  const isSolid = fraction(letters, (component) => component.area > 0.68 * area(component)) > 0.6;
  return (isEdge && width(phrase.box) > 30 * size) ||
    (size < 0.6 * usual && (isSolid || marks.length > 2 * letters.length));
}
