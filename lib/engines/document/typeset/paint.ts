import type { PDFObject } from "mupdf";
import type { Face } from "./faces.ts";
import {
  type Area,
  ASCENT,
  type BoxMark,
  type Mark,
  type PictureMark,
  type ShapeMark,
  type TextMark,
} from "./marks.ts";
import { type Border, NO_SIDES } from "../style.ts";

/** The names under which pages know their fonts and pictures. */
export interface Resources {
  /** A font's name, and the text that each of its glyphs stands for so far. */
  font(face: Face): { name: string; texts: Map<number, string> };
  picture(object: PDFObject): string;
}

// What turns an image's unit square upright, for each EXIF orientation.
const ORIENTATIONS = [
  "1 0 0 1 0 0",
  "-1 0 0 1 1 0",
  "-1 0 0 -1 1 1",
  "1 0 0 -1 0 1",
  "0 -1 -1 0 1 1",
  "0 -1 1 0 0 1",
  "0 1 1 0 0 0",
  "0 1 -1 0 1 0",
];
// How far a curve's handle reaches, to draw a quarter of a circle.
const KAPPA = 0.5523;

/** The PDF operators that paint one layer, in a space whose y runs down. Borders go over every background. */
export function paint(marks: Mark[], resources: Resources): string {
  const boxes = marks.filter((mark) => mark.kind === "box");
  const ink = marks.map((mark) => {
    if (mark.kind === "text") return paintText(mark, resources);
    if (mark.kind === "shape") return paintShape(mark);
    return mark.kind === "picture" ? paintPicture(mark, resources) : "";
  });
  return [...boxes.map(paintBackground), ...boxes.map(paintBorders), ...ink].join("");
}

function numbers(...values: number[]): string {
  return values.map((value) => Math.round(value * 1000) / 1000 || 0).join(" ");
}

function rgb(color: string): string {
  return numbers(...[1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) / 255));
}

function pen({ width, color }: Border): string {
  return `${rgb(color)} RG ${numbers(width)} w`;
}

function fillArea({ x, y, width, height }: Area, color: string): string {
  return `${rgb(color)} rg ${numbers(x, y, width, height)} re f\n`;
}

function paintBackground(box: BoxMark): string {
  if (!box.background) return "";
  return box.radius ? `${rgb(box.background)} rg ${roundedPath(box)} f\n` : fillArea(box, box.background);
}

function paintBorders(box: BoxMark): string {
  const { x, y, width, height, borders, radius } = box;
  if (radius && borders?.every((border) => border?.color === borders[0]?.color) && borders[0]) {
    return `${pen(borders[0])} ${roundedPath(box)} S\n`;
  }
  const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]];
  return borders?.map((border, side) =>
    border ? `${pen(border)} ${numbers(...corners[side])} m ${numbers(...corners[side + 1])} l S\n` : ""
  ).join("") ?? "";
}

function roundedPath({ x, y, width, height, radius = 0 }: BoxMark): string {
  const r = Math.min(radius, width / 2, height / 2);
  const k = r * (1 - KAPPA);
  const [right, bottom] = [x + width, y + height];
  return `${numbers(x + r, y)} m ${numbers(right - r, y)} l ${numbers(right - k, y, right, y + k, right, y + r)} c ` +
    `${numbers(right, bottom - r)} l ${numbers(right, bottom - k, right - k, bottom, right - r, bottom)} c ` +
    `${numbers(x + r, bottom)} l ${numbers(x + k, bottom, x, bottom - k, x, bottom - r)} c ` +
    `${numbers(x, y + r)} l ${numbers(x, y + k, x + k, y, x + r, y)} c h`;
}

function paintShape({ x, y, width, height, path, background, border }: ShapeMark): string {
  const steps = path.map(({ operator, points }) =>
    `${numbers(...points.flatMap(([across, down]) => [x + across * width, y + down * height]))} ${operator}`
  );
  const colors = `${background ? `${rgb(background)} rg` : ""} ${border ? pen(border) : ""}`;
  return `${colors} ${steps.join(" ")} ${background ? border ? "B" : "f" : border ? "S" : "n"}\n`;
}

function paintPicture({ x, y, width, height, source, crop }: PictureMark, resources: Resources): string {
  const [top, right, bottom, left] = crop ?? NO_SIDES;
  const [wide, tall] = [width / (1 - left - right), height / (1 - top - bottom)];
  const clip = crop ? `${numbers(x, y, width, height)} re W n ` : "";
  const place = numbers(wide, 0, 0, -tall, x - left * wide, y + height + bottom * tall);
  const turn = ORIENTATIONS[source.orientation - 1] ?? ORIENTATIONS[0];
  return `q ${clip}${place} cm ${turn} cm /${resources.picture(source.object)} Do Q\n`;
}

function paintText(mark: TextMark, resources: Resources): string {
  const { x, y, width, height: size, face, style } = mark;
  const { name, texts } = resources.font(face);
  const baseline = y + ASCENT * size;
  const slant = style.italic && !face.traits.italic ? 0.2 : 0;
  const at = (across: number, up: number): string =>
    `1 0 ${slant} -1 ${numbers(x + across * size, baseline - up * size)} Tm`;
  const rule = (down: number): string =>
    fillArea({ x, y: baseline + down * size, width, height: size / 18 }, style.color);
  let shown = `BT ${rgb(style.color)} rg /${name} ${numbers(size)} Tf ${showGlyphs(mark, texts, at)} ET\n`;
  if (style.bold && !face.traits.bold) shown = `q ${pen({ width: size / 32, color: style.color })} 2 Tr ${shown}Q\n`;
  const highlight = { x: x - size / 10, y: y - size / 10, width: width + size / 5, height: size * 1.2 };
  return (style.highlight ? fillArea(highlight, style.highlight) : "") + shown +
    (style.underline ? rule(0.1) : "") + (style.strike ? rule(-0.3) : "");
}

/** Shows glyphs, and notes in `texts` what they stand for, so that the text can be copied and searched. */
function showGlyphs(
  { text, face, clusters }: TextMark,
  texts: Map<number, string>,
  at: (across: number, up: number) => string,
): string {
  if (!clusters) {
    let ids = "";
    for (const character of text) {
      const { id } = face.glyph(character.codePointAt(0)!);
      if (!texts.has(id)) texts.set(id, character === "\u00a0" ? " " : character);
      ids += hex(id);
    }
    return `${at(0, 0)} <${ids}> Tj`;
  }
  return clusters.map(({ text, glyphs }) => {
    const letters = [...text];
    for (const [index, { id }] of glyphs.entries()) {
      const own = glyphs.length === 1 ? text : letters.find((letter) => face.glyph(letter.codePointAt(0)!).id === id);
      if (!texts.has(id) && (own || index === 0)) texts.set(id, own ?? letters[0]);
    }
    const shown = glyphs.map(({ id, x, y }) => `${at(x, y)} <${hex(id)}> Tj`).join(" ");
    const speaksForItself = glyphs.length === 1 && texts.get(glyphs[0].id) === text;
    return speaksForItself ? shown : `/Span <</ActualText <feff${utf16(text)}>>> BDC ${shown} EMC`;
  }).join(" ");
}

/** Two bytes, as a PDF's hexadecimal strings spell them. */
export function hex(value: number): string {
  return value.toString(16).padStart(4, "0");
}

/** Text as hexadecimal UTF-16. */
export function utf16(text: string): string {
  return text.split("").map((unit) => hex(unit.charCodeAt(0))).join("");
}
