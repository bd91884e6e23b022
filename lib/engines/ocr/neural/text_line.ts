// The geometry of the lines that the detector finds.
import type { Pixels, Point } from "#engines/image/pixels.ts";
import { cornersOf, type Quad, warp } from "#engines/image/warp.ts";

/** A rectangle around a line of text. Its `length` runs at `angle`, in degrees clockwise from level. */
export interface TextLine {
  centre: Point;
  length: number;
  thickness: number;
  angle: number;
}

/** Two pieces of one line differ by less than this many degrees, and by less than this part of their thickness. */
const [SAME_ANGLE, SAME_LEVEL] = [3, 0.25];
/** Pieces that overlap by this part of their thickness share a letter. Less is only their margins. */
const SHARED_LETTER = 0.4;

/** Where a point of a line's own pixels lies in the picture. */
export function inPicture({ x, y }: Point, { centre, length, thickness, angle }: TextLine): Point {
  const [sin, cos] = [Math.sin(angle * Math.PI / 180), Math.cos(angle * Math.PI / 180)];
  const [along, across] = [x - length / 2, y - thickness / 2];
  return { x: centre.x + along * cos - across * sin, y: centre.y + along * sin + across * cos };
}

/** A line's own pixels, level. */
export function cutOut(pixels: Pixels, line: TextLine): Pixels {
  const size = { width: Math.ceil(line.length), height: Math.ceil(line.thickness) };
  return warp(pixels, cornersOf(size).map((corner) => inPicture(corner, line)) as Quad, size);
}

/** Joins the pieces of a line that overlap, since a letter that is in both would be read twice. */
export function withoutOverlaps(lines: TextLine[]): TextLine[] {
  const kept: TextLine[] = [];
  for (const piece of lines.toSorted((a, b) => b.length - a.length)) {
    const index = kept.findIndex((line) => sharesLetter(line, piece));
    if (index < 0) kept.push(piece);
    else kept[index] = extended(kept[index], piece);
  }
  return kept;
}

function sharesLetter(line: TextLine, piece: TextLine): boolean {
  if (Math.abs(line.angle - piece.angle) >= SAME_ANGLE) return false;
  const { along, across } = offsetOf(piece, line);
  const misfit = Math.max(Math.abs(across), Math.abs(line.thickness - piece.thickness));
  const overlap = (line.length + piece.length) / 2 - Math.abs(along);
  return misfit < SAME_LEVEL * line.thickness && overlap > SHARED_LETTER * line.thickness;
}

/** A line, made long enough to take in a piece. */
function extended(line: TextLine, piece: TextLine): TextLine {
  const middle = line.length / 2 + offsetOf(piece, line).along;
  const [start, end] = [Math.min(middle - piece.length / 2, 0), Math.max(middle + piece.length / 2, line.length)];
  return { ...line, centre: inPicture({ x: (start + end) / 2, y: line.thickness / 2 }, line), length: end - start };
}

/** How far a piece's centre is from a line's, along that line and across it. */
function offsetOf(piece: TextLine, { centre, angle }: TextLine): { along: number; across: number } {
  const [sin, cos] = [Math.sin(angle * Math.PI / 180), Math.cos(angle * Math.PI / 180)];
  const [x, y] = [piece.centre.x - centre.x, piece.centre.y - centre.y];
  return { along: x * cos + y * sin, across: y * cos - x * sin };
}
