// Finds the parts of a page that may show words which are not text: pictures, and letters drawn as outlines.
import type { Image, Matrix, Path, StrokeState } from "mupdf";
import {
  area,
  type Box,
  boxAround,
  boxOf,
  fractionInside,
  grow,
  height,
  intersection,
  touches,
  union,
  width,
} from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import { type DrawnGlyph, type Run, survey } from "../page/survey.ts";

/** A part of a page. */
export interface Patch {
  box: Box;
  /** The pixels for each point of the sharpest picture in it. */
  density: number;
  /** How many pictures and letters it holds. */
  count: number;
}

/** A picture on a page. It `isObscured` when some of it is cropped, off the page or under something else. */
export interface Picture extends Patch {
  /** Its place among the pictures that the page draws. */
  turn: number;
  isObscured: boolean;
}

/** One part of a path. */
interface Outline {
  box: Box;
  sides: number;
  /** All its sides are upright or level. */
  isSquare: boolean;
  /** How far its stroke may reach out of its box, at a sharp corner. */
  reach?: number;
}

/** What is drawn besides text. */
export interface Artwork {
  pictures: Picture[];
  /** Those that could be letters. */
  outlines: Outline[];
  /** Thin rectangles, which are letters such as l only when they stand among others. */
  stems: Outline[];
}

// Sizes of a letter, in points.
const [SMALLEST_LETTER, LARGEST_LETTER] = [1.5, 200];
/** A picture with fewer pixels along both sides is a rule or a fill. */
const FEWEST_PIXELS = 8;
/** An outline with only upright and level sides needs this many to be a letter such as L, and not a box. */
const FEWEST_SQUARE_SIDES = 6;
/** How many times as long as it is wide the stem of a letter is. */
const [STOUTEST_STEM, SLENDEREST_STEM] = [3, 14];
const FEWEST_LETTERS = 3;
/** An outline with more sides counts as several letters, as in a name that is written in one stroke. */
const MOST_SIDES = 40;
/** The square points that it takes to hide a word. */
const HIDING_AREA = 100;
/** Past this many patches or pictures, a page's are taken as one, which is quicker. */
const MOST_PATCHES = 300;

/** Records the glyphs and the artwork that `run` draws on a page with these bounds. */
export function surveyArtwork(mupdf: Mupdf, run: Run, bounds: Box): Artwork & { glyphs: DrawnGlyph[] } {
  const artwork: Artwork = { pictures: [], outlines: [], stems: [] };
  const clips = [bounds];
  let turn = 0;
  const obscure = (cover: Box): void => {
    const shown = intersection(cover, clips.at(-1)!);
    for (const picture of artwork.pictures.slice(-MOST_PATCHES)) {
      const hidden = intersection(picture.box, shown);
      if (area(hidden) > HIDING_AREA && Math.min(width(hidden), height(hidden)) > 2 * SMALLEST_LETTER) {
        picture.isObscured = true;
      }
    }
  };
  const addPath = (path: Path, ctm: Matrix, reach = 0): Box => {
    const outlines = borrow(path, () => outlinesOf(path, ctm));
    for (const outline of outlines) {
      if (mayBeLetter(outline)) artwork.outlines.push({ ...outline, reach });
      else if (isStem(outline)) artwork.stems.push({ ...outline, sides: 0 });
    }
    return boxAround(outlines);
  };
  const addPicture = (image: Image, ctm: Matrix): void =>
    borrow(image, () => {
      const box = boxOf(mupdf.Rect.transform([0, 0, 1, 1], ctm));
      const sides = [image, image.getMask()].flatMap((part) => part ? [[part.getWidth(), part.getHeight()]] : []);
      const pixels = Math.max(...sides.map(([across, down]) => across * down));
      obscure(box);
      turn++;
      if (Math.max(...sides.flat()) < FEWEST_PIXELS || area(box) === 0) return;
      const isObscured = fractionInside(box, clips.at(-1)!) < 0.97;
      artwork.pictures.push({ box, density: Math.sqrt(pixels / area(box)), count: 1, turn: turn - 1, isObscured });
    });
  const clipTo = (box: Box): void => void clips.push(intersection(box, clips.at(-1)!));
  const { glyphs } = survey(mupdf, run, {
    fillPath: (path, _evenOdd, ctm) => obscure(addPath(path, ctm)),
    strokePath: (path, stroke, ctm) => void addPath(path, ctm, reachOf(stroke, ctm)),
    clipPath: (path, _evenOdd, ctm) => clipTo(addPath(path, ctm)),
    clipStrokePath: (path, _stroke, ctm) => clipTo(addPath(path, ctm)),
    clipImageMask: (image) => borrow(image, () => clipTo(bounds)),
    beginMask: () => clipTo(bounds),
    popClip: () => void (clips.length > 1 && clips.pop()),
    fillImage: addPicture,
    fillImageMask: addPicture,
  });
  return { ...artwork, glyphs };
}

/** The parts of a page that hold pictures, or several outlines in a row. */
export function patchesOf({ pictures, outlines, stems }: Artwork): Patch[] {
  const letters = [...outlines, ...outlines.length > 0 ? stems : []].map(({ box, sides }) => {
    const size = Math.min(Math.max(height(box), width(box)), 2 * Math.min(height(box), width(box)) + 6);
    return { box: grow(box, 0.8 * size, 0.4 * size), density: 0, count: Math.ceil(sides / MOST_SIDES) };
  });
  const framed = pictures.map(({ box, density }) => ({ box: grow(box, 2), density, count: 1 }));
  return clustered([...clustered(letters).filter(({ count }) => count >= FEWEST_LETTERS), ...framed])
    .filter(({ box }) => Math.min(width(box), height(box)) > 4 + SMALLEST_LETTER);
}

/** Joins the patches that touch. */
export function clustered(patches: Patch[]): Patch[] {
  let clusters: Patch[] = [];
  for (let joined of patches) {
    for (;;) {
      const isCrowded = clusters.length > MOST_PATCHES;
      const [met, apart] = partition(clusters, (cluster) => isCrowded || touches(cluster.box, joined.box));
      clusters = apart;
      if (met.length === 0) break;
      joined = met.reduce((a, b) => ({
        box: union(a.box, b.box),
        density: Math.max(a.density, b.density),
        count: a.count + b.count,
      }), joined);
    }
    clusters.push(joined);
  }
  return clusters;
}

/** As MuPDF measures it when it decides whether a box covers a stroke. */
function reachOf(stroke: StrokeState, [a, b, c, d]: Matrix): number {
  const corner = stroke.getLineJoin() === 0 ? Math.max(stroke.getMiterLimit(), 1) : 1;
  return (stroke.getLineWidth() || 1) * corner * Math.max(...[a, b, c, d].map(Math.abs));
}

function isStem({ box }: Outline): boolean {
  const slenderness = Math.max(width(box), height(box)) / Math.min(width(box), height(box));
  return slenderness >= STOUTEST_STEM && slenderness <= SLENDEREST_STEM;
}

/** Straight lines and rectangles are left out. */
function mayBeLetter({ box, sides, isSquare }: Outline): boolean {
  const [shorter, longer] = [Math.min(width(box), height(box)), Math.max(width(box), height(box))];
  return sides >= (isSquare ? FEWEST_SQUARE_SIDES : 2) && longer >= SMALLEST_LETTER && shorter <= LARGEST_LETTER;
}

function outlinesOf(path: Path, [a, b, c, d, e, f]: Matrix): Outline[] {
  const parts: Outline[] = [];
  let [penX, penY] = [0, 0];
  const pointAt = (x: number, y: number): Box => {
    [penX, penY] = [x, y];
    const [left, top] = [a * x + c * y + e, b * x + d * y + f];
    return { left, top, right: left, bottom: top };
  };
  const extend = (x: number, y: number, isCurve: boolean): void => {
    const part = parts.at(-1);
    if (!part) return;
    part.isSquare &&= !isCurve && (x === penX || y === penY);
    part.sides++;
    part.box = union(part.box, pointAt(x, y));
  };
  path.walk({
    moveTo: (x, y) => parts.push({ box: pointAt(x, y), sides: 0, isSquare: true }),
    lineTo: (x, y) => extend(x, y, false),
    curveTo(x1, y1, x2, y2, x3, y3) {
      // Its middle and its end are enough, and its control points lie outside it.
      extend((penX + 3 * x1 + 3 * x2 + x3) / 8, (penY + 3 * y1 + 3 * y2 + y3) / 8, true);
      extend(x3, y3, true);
    },
  });
  return parts;
}
