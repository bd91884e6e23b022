// Where a stamp goes on a page, and how large it is.
import type { Matrix } from "mupdf";
import { type Box, centreX, centreY, grow, height, width } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import type { Align, Size } from "#engines/document/style.ts";
import { type EmbeddedImage, plainParagraph, type TextStyle } from "#engines/document/typeset/boxes.ts";
import type { Fonts } from "#engines/document/typeset/fonts.ts";
import { measureParagraph } from "#engines/document/typeset/lines.ts";
import type { Mark } from "#engines/document/typeset/marks.ts";
import { parseRegion } from "../../extract/region.ts";
import { fitted } from "../page/fitted_text.ts";

/** A stamp, laid out in a frame of its own. `matrix` puts that frame on the page. */
export interface Placed extends Size {
  marks: Mark[];
  matrix: Matrix;
}

/** The room for a stamp: the middle of the page, a place at its edge, or a box that the caller measured. */
export interface Place {
  kind: "watermark" | "edge" | "box";
  box: Box;
  /** Where in the box the stamp goes, from 0 (left or top) to 1. */
  anchor: { x: number; y: number };
}

/** In points: clear of what a printer cannot reach, and outside the text of most pages. */
const MARGIN = 20;
const TEXT_SIZE = { watermark: 120, edge: 10, box: 11 };
/** The most of the page's width and height that a picture takes, unless it is given a box. */
const PICTURE_SHARE = { watermark: 0.7, edge: 0.25, box: 1 };
/** The share of the page's diagonal that a watermark's text may take. */
const WATERMARK_LENGTH = 0.7;
const LINE_HEIGHT = 1.2;
/** In points: more than the padding that text gets in its frame. */
const SLACK = 6;
const ALIGNMENTS: Record<number, Align> = { 0.5: "center", 1: "right" };
const EDGE_WORDS = /^(top|bottom|left|right|middle|cent(er|re))$/;

/** Reads `region` for a page of these bounds. */
export function placeOf(region: string | undefined, page: Box): Place {
  if (!region?.trim()) return { kind: "watermark", box: page, anchor: { x: 0.5, y: 0.5 } };
  const words = region.toLowerCase().split(/[\s,_-]+/).filter(Boolean);
  if (words.length === 0 || !words.every((word) => EDGE_WORDS.test(word))) {
    return { kind: "box", box: parseRegion(region, page), anchor: { x: 0, y: 0.5 } };
  }
  const along = (start: string, end: string): number => words.includes(start) ? 0 : words.includes(end) ? 1 : 0.5;
  const box = grow(page, -Math.min(MARGIN, width(page) / 10, height(page) / 10));
  return { kind: "edge", box, anchor: { x: along("left", "right"), y: along("top", "bottom") } };
}

/** Sets text in its place, smaller if it must be. A watermark runs from the bottom left to the top right. */
export function placeText(text: string, place: Place, { fonts, size }: { fonts: Fonts; size?: number }): Placed {
  const { kind, box, anchor } = place;
  const style: TextStyle = { family: "sans", size: size ?? TEXT_SIZE[kind], color: "#000000" };
  const lines = text.split("\n").length;
  const natural = {
    width: 1.02 * measureParagraph(plainParagraph(text, style), fonts).most + SLACK,
    height: lines * LINE_HEIGHT * style.size + SLACK,
  };
  const frame = {
    watermark: {
      width: WATERMARK_LENGTH * Math.hypot(width(box), height(box)),
      height: Math.min(natural.height, Math.min(width(box), height(box)) / 4),
    },
    edge: { width: Math.min(natural.width, width(box)), height: Math.min(natural.height, height(box)) },
    box: { width: width(box), height: height(box) },
  }[kind];
  const wraps = lines > 1 || kind === "box" && natural.width > frame.width && frame.height > 2 * style.size;
  // A single mark, such as an X, belongs in the middle of its box.
  const align = [...text].length === 1 ? "center" : ALIGNMENTS[anchor.x];
  const layout = fitted(text, { style, wraps, align }, { ...frame, fonts });
  if (layout.height > frame.height) {
    throw new ToolError("invalid_input", "The text does not fit its place, even at 4 points", `Give a larger "region"`);
  }
  const matrix = kind === "watermark" ? diagonal(frame, box) : anchored(frame, place);
  return { ...frame, marks: layout.marks, matrix };
}

/** Scales a picture to its place, keeping its proportions. */
export function placePicture(source: EmbeddedImage, place: Place): Placed {
  const fit = PICTURE_SHARE[place.kind] * Math.min(width(place.box) / source.width, height(place.box) / source.height);
  const scale = place.kind === "edge" ? Math.min(fit, 1) : fit;
  const frame = { width: scale * source.width, height: scale * source.height };
  return { ...frame, marks: [{ kind: "picture", x: 0, y: 0, ...frame, source }], matrix: anchored(frame, place) };
}

function anchored(frame: Size, { box, anchor }: Place): Matrix {
  return [
    1,
    0,
    0,
    1,
    box.left + anchor.x * (width(box) - frame.width),
    box.top + anchor.y * (height(box) - frame.height),
  ];
}

function diagonal(frame: Size, page: Box): Matrix {
  const angle = Math.atan2(height(page), width(page));
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [x, y] = [frame.width / 2, frame.height / 2];
  return [cos, -sin, sin, cos, centreX(page) - cos * x - sin * y, centreY(page) + sin * x - cos * y];
}
