import { height, width } from "#base/box.ts";
import { meanOfCells } from "#engines/image/filters.ts";
import { type Pixels, type Point, type Size, toGrey, type Turn, turned } from "#engines/image/pixels.ts";
import { scaled } from "#engines/image/resize.ts";
import { withoutDots } from "./dots.ts";
import { type Component, componentsOf, inkOf, type Letter, strokesOf, usualLetter } from "./ink.ts";
import { darkOnLight } from "./polarity.ts";
import { eraseRules } from "./rules.ts";
import { levelled, slantOf, turnedSize, unlevelled } from "../../layout/slant.ts";

/** A page's ink with its lines level and its rules erased. It may still be upside down. */
export interface Sheet {
  ink: Pixels;
  components: Component[];
  /** Its usual letter. */
  letter: Letter;
  /** Its pixels for each one of the picture. */
  scale: number;
  turn: Turn;
  skew: number;
}

/** A slope of less than this many degrees is left, since turning a picture blurs it. */
const LEVEL_ENOUGH = 0.25;
/** Letters of fewer pixels than this are told apart better at twice the size. */
const SMALL_LETTER = 13;
/** A page is shrunk as long as its letters keep this many pixels, which is all that the engine is shown. */
const LARGE_ENOUGH_LETTER = 22;
/** More than A3 has at 300 dpi. */
const FINE_SCAN_PIXELS = 20_000_000;
const MAX_ENLARGED_PIXELS = 24_000_000;
const MAX_GROWTH = 3;

/** The ink of a picture, in grey or colour. A fine scan is halved first, which saves most of the work on it. */
export function inkOfPicture(pixels: Pixels): { ink: Pixels; scale: number } {
  const grey = toGrey(pixels);
  const prepared = (picture: Pixels): Pixels => inkOf(darkOnLight(withoutDots(picture)));
  if (grey.data.length > FINE_SCAN_PIXELS) {
    const ink = prepared(meanOfCells(grey, 2));
    if (usualLetter(componentsOf(strokesOf(ink), ink)).height >= SMALL_LETTER) return { ink, scale: 1 / 2 };
  }
  return { ink: prepared(grey), scale: 1 };
}

/** Finds which way the lines run, and levels them. With `across`, they are taken to run the other way. */
export function sheetOf(original: Pixels, { across }: { across: boolean }): Sheet {
  const found = componentsOf(strokesOf(original), original);
  const usual = usualLetter(found);
  const slant = slantOf(found.filter((component) => resembles(component, usual)), usual.height);
  const turn = slant > 45 !== across ? 270 : 0;
  const slope = slant > 45 ? slant - 90 : slant;
  const level = turnedSize(original, slope);
  // A long, thin picture that is turned needs a canvas of many times its size.
  const fits = level.width * level.height <= Math.max(MAX_GROWTH * original.data.length, FINE_SCAN_PIXELS);
  const skew = Math.abs(slope) < LEVEL_ENOUGH || !fits ? 0 : slope;
  const shrink = Math.floor(usual.height / LARGE_ENOUGH_LETTER);
  const enlarges = usual.height < SMALL_LETTER && 4 * original.data.length <= MAX_ENLARGED_PIXELS;
  const scale = shrink > 1 ? 1 / shrink : enlarges ? 2 : 1;
  const ink = levelled(turned(shrink > 1 ? meanOfCells(original, shrink) : scaled(original, scale), turn), skew);
  const strokes = strokesOf(ink, usual.strength);
  const letter = turn === 0 && scale === 1 ? usual : usualLetter(componentsOf(strokes, ink));
  const isOfRule = eraseRules({ strokes, ink }, letter);
  return {
    ink,
    components: componentsOf(strokes, ink).filter((component) => !isOfRule(component)),
    letter,
    scale,
    turn,
    skew,
  };
}

function resembles(component: Component, usual: Letter): boolean {
  const [short, long] = [Math.min(width(component), height(component)), Math.max(width(component), height(component))];
  return long >= 0.7 * usual.height && short <= 2.5 * usual.height && short >= 0.25 * usual.height &&
    component.strength > 0.6 * usual.strength && component.area > 0.08 * usual.height ** 2;
}

/** The same sheet, the other way up. */
export function upsideDown(sheet: Sheet): Sheet {
  const { width, height } = sheet.ink;
  const components = sheet.components.map((component) => ({
    ...component,
    left: width - component.right,
    top: height - component.bottom,
    right: width - component.left,
    bottom: height - component.top,
    runs: component.runs.map(({ y, start, end }) => ({ y: height - 1 - y, start: width - end, end: width - start })),
  }));
  return { ...sheet, ink: turned(sheet.ink, 180), components, turn: (sheet.turn + 180) % 360 as Turn };
}

/** Where a point of the sheet lies in the picture that it was made from. */
export function inPicture(point: Point, { scale, turn, skew }: Sheet, { width, height }: Size): Point {
  const stood = turnedSize({ width: width * scale, height: height * scale }, turn);
  const { x, y } = unlevelled(point, stood, skew);
  return unlevelled({ x: x / scale, y: y / scale }, { width, height }, -turn);
}
