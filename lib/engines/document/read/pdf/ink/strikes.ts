// Finds text that is struck out, by a drawn line, by an annotation, or by characters typed over it.
import { type Box, centreY, covers, height, holds, union, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { sum } from "#base/statistics.ts";
import type { Glyph, Ink, Stroke } from "./record.ts";

/** In ems above the baseline: a strike crosses the small letters. An underline is lower, and an overbar higher. */
const STRIKE_HEIGHT = { least: 0.17, most: 0.47 };
/** In ems: a strike starts and ends this near its text. A table's rule or a chart's grid line runs on past it. */
const MAX_OVERHANG = 1.2;
/** A line that does run on, as across a whole row, strikes only if this fraction of it lies on text. */
const MIN_COVERAGE = 0.6;
/** In points: pieces this near each other are one line, as a rule that is drawn cell by cell is. */
const SAME_LINE = { gap: 2.6, height: 0.4 };
/** In points: a line that is drawn by hand, a little askew, is no taller than this. */
const TALLEST_SLANT = 4;
/** One X over a word is a tick, and one slash over a sign makes another sign, as in ≠. */
const FEWEST_OVERTYPED = 2;
/** In ems: a line that strikes only a dash or a minus sign ends this near it. A longer one is a rule that meets it. */
const MAX_DASH_OVERHANG = 0.15;
const WHITE = 0xffffff;

/** A horizontal line, and the pieces that it is drawn in. */
interface Line {
  box: Box;
  pieces: Stroke[];
}

/** Marks the glyphs that are struck out. The lines are removed from the ink, so that they do not count as rules. */
export function markStrikes(ink: Ink, annotated: Box[]): void {
  for (const box of annotated) {
    for (const glyph of ink.glyphs) glyph.struck ||= covers(box, middleOf(glyph), glyph.y - glyph.size / 3);
  }
  markOvertyped(ink);
  const lines = levelLinesOf(ink);
  if (lines.length === 0) return;
  const striking = new Set<Stroke>();
  for (const [line, glyphs] of crossings(ink.glyphs, lines)) {
    if (!isStrike(line, glyphs, ink)) continue;
    for (const glyph of glyphs) glyph.struck = true;
    for (const piece of line.pieces) striking.add(piece);
  }
  if (striking.size > 0) ink.strokes = ink.strokes.filter((stroke) => !striking.has(stroke));
}

const middleOf = ({ x, advance }: Glyph): number => x + advance / 2;

/** Marks the text under a row of Xs or slashes, and takes that row out of the ink. */
function markOvertyped(ink: Ink): void {
  const rows = chunkBy(ink.glyphs.filter(({ text }) => text === "X" || text === "/"), (glyph, row) => {
    const last = row.at(-1)!;
    return glyph.serial === last.serial + 1 && glyph.text === last.text && glyph.y === last.y;
  }).filter(({ length }) => length >= FEWEST_OVERTYPED);
  if (rows.length === 0) return;
  const baselines = Map.groupBy(ink.glyphs, ({ y }) => Math.round(y));
  const overtyping = new Set<Glyph>();
  for (const row of rows) {
    const [first, last] = [row[0], row.at(-1)!];
    // The last character may be clipped to the width of the text under it.
    const right = Math.min(last.x + last.advance, first.paint.clip.right);
    const under = baselines.get(Math.round(first.y))!
      .filter((glyph) => glyph.text !== first.text && middleOf(glyph) > first.x && middleOf(glyph) < right);
    const isPainted = first.paint.mode === "fill";
    if (!isPainted || !under.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) continue;
    for (const glyph of under) glyph.struck = true;
    for (const glyph of row) overtyping.add(glyph);
  }
  if (overtyping.size > 0) ink.glyphs = ink.glyphs.filter((glyph) => !overtyping.has(glyph));
}

function levelLinesOf({ strokes, shapes }: Ink): Line[] {
  const slanted = shapes.filter(({ kind, box, paint }) =>
    kind === "drawing" && paint.mode === "stroke" && height(box) < TALLEST_SLANT && width(box) > 10 * height(box)
  );
  const level = [...strokes, ...slanted].filter(({ box, paint }) => width(box) > height(box) && paint.color !== WHITE)
    .sort((a, b) => centreY(a.box) - centreY(b.box));
  return chunkBy(level, ({ box }, [first]) => centreY(box) - centreY(first.box) < SAME_LINE.height).flatMap((row) => {
    const lines: Line[] = [];
    for (const piece of row.sort((a, b) => a.box.left - b.box.left)) {
      const last = lines.at(-1);
      if (last && piece.box.left - last.box.right < SAME_LINE.gap) {
        last.box = union(last.box, piece.box);
        last.pieces.push(piece);
      } else lines.push({ box: piece.box, pieces: [piece] });
    }
    return lines;
  });
}

/** For each line, the upright glyphs that it crosses at the height of a strike. */
function crossings(glyphs: Glyph[], lines: Line[]): Map<Line, Glyph[]> {
  const index = new SpatialIndex(lines);
  const crossed = new Map<Line, Glyph[]>();
  let level: Line[] = [];
  let last: Glyph | undefined;
  for (const glyph of glyphs) {
    if (glyph.dx < 0.99) continue;
    if (glyph.y !== last?.y || glyph.size !== last.size) {
      const [top, bottom] = [glyph.y - STRIKE_HEIGHT.most * glyph.size, glyph.y - STRIKE_HEIGHT.least * glyph.size];
      level = index.meeting({ left: -Infinity, top, right: Infinity, bottom })
        .filter(({ box }) => centreY(box) >= top && centreY(box) <= bottom);
    }
    last = glyph;
    for (const line of level) {
      if (middleOf(glyph) < line.box.left || middleOf(glyph) > line.box.right) continue;
      if (!crossed.get(line)?.push(glyph)) crossed.set(line, [glyph]);
    }
  }
  return crossed;
}

function isStrike({ box, pieces }: Line, glyphs: Glyph[], { shapes }: Ink): boolean {
  if (glyphs.every(({ text }) => /^[\s_]*$/.test(text))) return false;
  const left = glyphs.reduce((least, { x }) => Math.min(least, x), Infinity);
  const right = glyphs.reduce((most, { x, advance }) => Math.max(most, x + advance), -Infinity);
  const overhang = Math.max(left - box.left, box.right - right) / glyphs[0].size;
  const dashes = /^[_–—-]+$/.exec(glyphs.map(({ text }) => text).join("").trim())?.[0].length ?? 0;
  // Several dashes in a row are themselves a line.
  if (dashes > 1 || (dashes === 1 && overhang > MAX_DASH_OVERHANG)) return false;
  if (overhang >= MAX_OVERHANG && sum(glyphs, ({ advance }) => advance) < MIN_COVERAGE * width(box)) return false;
  // The title of a frame stands on the frame's line, over a patch that hides the line.
  const crossing = { ...box, left, right };
  return !shapes.some(({ kind, box: patch, paint }) =>
    kind === "fill" && paint.plain && holds(patch, crossing) && pieces.every((piece) => piece.paint.order < paint.order)
  );
}
