// Finds a sheet of paper in a photograph: by its brightness on a dark desk, and by its edge on a light one.
import { area } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { clamp, fraction, mean, median, sum } from "#base/statistics.ts";
import { dilated, eroded, meanOfCells } from "./filters.ts";
import type { Pixels, Point, Size } from "./pixels.ts";
import { areaOf, hullOf, quadAround, sidesOf, spanAt } from "./polygons.ts";
import { type Region, regionsOf } from "./regions.ts";
import { cornersOf, distance, type Quad, sizeOf, warp } from "./warp.ts";

/** A sheet in a photograph. */
export interface Paper {
  /** Its edge, a little way in. */
  outline: Point[];
  /** The part of the photograph to read: the sheet's own corners, or the whole if those cannot be told. */
  corners: Quad;
}

/** The sheet is looked for in a copy with about this many pixels on its longer side. */
const THUMBNAIL = 400;
const SMALLEST_THUMBNAIL = 48;
/** In that copy, text is wiped out and bright specks are cut off within this many pixels. */
const REACH = 2;
/** The parts of the picture that a sheet may take. */
const [LEAST_AREA, MOST_AREA] = [0.06, 0.95];
/** By how many shades, out of 255, the paper is brighter than its surround. */
const LEAST_CONTRAST = 24;
/** A sheet fills this much of its convex hull, and one that lies flat this much of the quad around it. */
const [CONVEX, FLAT] = [0.8, 0.93];
/** A scan with a dark banner or margin reaches more of the picture's edges than this. */
const MOST_EDGES_REACHED = 2;
/**
 * A window in a screenshot, or a sheet on a scanner's black lid, fills this much of the upright box around it. Its even
 * surround gives no lines, so cropping would only blur it.
 */
const UPRIGHT = 0.95;
/** Opposite sides that differ by more than this factor are not those of a rectangle in perspective. */
const MOST_TAPER = 2.5;
/** An edge is a step of this many shades, and of this many times the desk's own grain. */
const [FAINTEST_EDGE, OVER_GRAIN] = [5, 2.5];
/** A step of this many shades is print. */
const PRINT_EDGE = 64;
/** No camera makes most of a picture this white. */
const SCANNED_WHITE = 250;
/** The edge of a sheet takes less than this part of the area inside it, unlike a pattern. */
const THIN_EDGE = 0.3;
/** How far the outline lies inside the outer side of such an edge, in pixels of the small copy. */
const EDGE_WIDTH = 5;

/** The sheet of paper in a grey picture, if it is a photograph of one. */
export function findPaper(grey: Pixels): Paper | undefined {
  const cell = Math.ceil(Math.max(grey.width, grey.height) / THUMBNAIL);
  if (Math.min(grey.width, grey.height) / cell < SMALLEST_THUMBNAIL) return undefined;
  const thumbnail = meanOfCells(grey, cell);
  const hull = brightSheet(thumbnail) ?? edgedSheet(thumbnail);
  if (!hull) return undefined;
  const enlarged = ({ x, y }: Point): Point => ({ x: x * cell, y: y * cell });
  const corners = cornersOfSheet(hull, thumbnail)?.map(enlarged) as Quad | undefined;
  return { outline: hull.map(enlarged), corners: corners ?? cornersOf(grey) };
}

/** The outline of the largest bright shape that stands out from a darker surround. */
function brightSheet(thumbnail: Pixels): Point[] | undefined {
  const plain = eroded(dilated(thumbnail, REACH), REACH);
  const { threshold, contrast } = otsu(plain);
  if (contrast < LEAST_CONTRAST) return undefined;
  const bright = { ...plain, data: plain.data.map((shade) => shade > threshold ? 255 : 0) };
  // The last step is one short, which keeps the sheet's own edge outside the outline.
  const sheet = maxBy(regionsOf(dilated(eroded(bright, REACH), REACH - 1)), ({ area }) => area);
  if (!sheet) return undefined;
  const hull = hullOf(sheet.runs);
  if (!hasSheetSize(hull, plain) || sheet.area < CONVEX * areaOf(hull)) return undefined;
  const reached = [sheet.left === 0, sheet.top === 0, sheet.right === plain.width, sheet.bottom === plain.height];
  if (reached.filter(Boolean).length > MOST_EDGES_REACHED) return undefined;
  return isUpright(hull, sheet) && isDrawn(thumbnail, threshold) ? undefined : hull;
}

/** The outline of a sheet that is as bright as its desk, and shows only by a shadow or a faint step along its edge. */
function edgedSheet(thumbnail: Pixels): Point[] | undefined {
  if (medianShade(thumbnail) >= SCANNED_WHITE) return undefined;
  const edge = maxBy(regionsOf(faintEdges(thumbnail)), area);
  if (!edge) return undefined;
  const hull = hullOf(edge.runs);
  // An upright one is more often a panel in a screenshot, and would gain nothing from being cut out.
  if (!hasSheetSize(hull, thumbnail) || edge.area > THIN_EDGE * areaOf(hull) || isUpright(hull, edge)) return undefined;
  const corners = cornersOfSheet(hull, thumbnail);
  return corners && inset(corners, EDGE_WIDTH);
}

/** 1 where the shade steps by more than the picture's grain, and no print is near. */
function faintEdges(grey: Pixels): Pixels {
  const darkest = eroded(grey, 1).data;
  const steps = { ...grey, data: dilated(grey, 1).data.map((brightest, at) => brightest - darkest[at]) };
  const least = Math.max(FAINTEST_EDGE, OVER_GRAIN * medianShade(steps));
  const strongest = dilated(steps, 1).data;
  return { ...grey, data: steps.data.map((step, at) => Number(step >= least && strongest[at] < PRINT_EDGE)) };
}

function medianShade({ data }: Pixels): number {
  return data.toSorted()[data.length >> 1];
}

/** The corners of a sheet that lies flat, and wholly inside the picture. */
function cornersOfSheet(hull: Point[], picture: Size): Quad | undefined {
  const quad = quadAround(hull);
  return quad && areaOf(hull) >= FLAT * areaOf(quad) && isWholeSheet(quad, picture) ? quad : undefined;
}

function hasSheetSize(hull: Point[], { width, height }: Size): boolean {
  const share = areaOf(hull) / (width * height);
  return share >= LEAST_AREA && share <= MOST_AREA;
}

function isUpright(hull: Point[], region: Region): boolean {
  return areaOf(hull) > UPRIGHT * area(region);
}

/** A polygon with each corner moved towards its middle. */
function inset(polygon: Point[], by: number): Point[] {
  const middle = { x: mean(polygon.map(({ x }) => x)), y: mean(polygon.map(({ y }) => y)) };
  return polygon.map((corner) => {
    const part = by / distance(corner, middle);
    return { x: corner.x + (middle.x - corner.x) * part, y: corner.y + (middle.y - corner.y) * part };
  });
}

/** The sheet alone, seen from straight above. */
export function flattened(grey: Pixels, { outline, corners }: Paper): Pixels {
  const data = grey.data.slice();
  const inside = spansOf(grey, outline).flatMap(([start, end], y) => end > start ? [{ start, end, y }] : []);
  // The surround takes the shade of the paper's edge beside it, so that no new edge appears.
  const edgeShade = (y: number, x: number, inward: 1 | -1): number =>
    median([0, 2, 4, 6, 8].map((step) => grey.data[y * grey.width + clamp(x + inward * step, 0, grey.width - 1)]));
  const paper = median(inside.map(({ start, end, y }) => grey.data[y * grey.width + (start + end >> 1)]));
  data.fill(paper, 0, inside[0].y * grey.width).fill(paper, (inside.at(-1)!.y + 1) * grey.width);
  for (const { start, end, y } of inside) {
    const row = data.subarray(y * grey.width, (y + 1) * grey.width);
    row.fill(edgeShade(y, start, 1), 0, start).fill(edgeShade(y, end - 1, -1), end);
  }
  return warp({ ...grey, data }, corners, sizeOf(corners));
}

/** The picture with the sheet painted over in the shade of its surround. */
export function surround(grey: Pixels, { outline }: Paper): Pixels {
  const data = grey.data.slice();
  const spans = spansOf(grey, outline);
  const shade = median(spans.flatMap(([start, end], y) => {
    const outside = end > start ? [start >> 1, end + grey.width >> 1] : [grey.width >> 1];
    return outside.filter((x) => x > 0 && x < grey.width).map((x) => data[y * grey.width + x]);
  }));
  spans.forEach(([start, end], y) => end > start && data.fill(shade, y * grey.width + start, y * grey.width + end));
  return { ...grey, data };
}

/** For each row of a picture, the columns that an outline holds. */
function spansOf({ width, height }: Size, outline: Point[]): number[][] {
  return Array.from({ length: height }, (_, y) => spanAt(outline, y + 0.5).map((x) => clamp(Math.round(x), 0, width)));
}

/** Otsu's threshold between the dark and the bright pixels, and how far apart their mean shades are. */
function otsu({ data }: Pixels): { threshold: number; contrast: number } {
  const counts = new Array<number>(256).fill(0);
  for (const shade of data) counts[shade]++;
  const total = sum(counts.map((count, shade) => count * shade));
  let [dark, darkTotal] = [0, 0];
  const splits = counts.map((count, threshold) => {
    dark += count;
    darkTotal += count * threshold;
    const contrast = (total - darkTotal) / (data.length - dark) - darkTotal / dark || 0;
    return { threshold, contrast, variance: dark * (data.length - dark) * contrast ** 2 };
  });
  return maxBy(splits, ({ variance }) => variance)!;
}

/** Whether the dark part of a picture is mostly of exactly even shades, as no camera gives them. */
function isDrawn({ data }: Pixels, threshold: number): boolean {
  const dark = [...data.keys()].filter((at) => data[at] <= threshold);
  return fraction(dark, (at) => data[at] === data[at + 1]) > 0.7;
}

/** Whether a quad's sides are all the sheet's own, and none is where the picture cuts it off. */
function isWholeSheet(quad: Quad, { width, height }: Size): boolean {
  const sides = sidesOf(quad);
  const isCut = ([a, b]: Point[]): boolean =>
    Math.max(a.x, b.x) <= 1 || Math.max(a.y, b.y) <= 1 || Math.min(a.x, b.x) >= width - 1 ||
    Math.min(a.y, b.y) >= height - 1;
  const lengths = sides.map(([from, to]) => distance(from, to));
  return !sides.some(isCut) && lengths.every((length, side) => length < MOST_TAPER * lengths[(side + 2) % 4]);
}
