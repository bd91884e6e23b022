import type { Point } from "mupdf";
import { median } from "#base/statistics.ts";
import { utf16 } from "#engines/document/typeset/paint.ts";
import { RIGHT_TO_LEFT } from "#engines/document/direction.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { drawOver } from "../page/overlay.ts";
import type { Glyph } from "../page/survey.ts";
import { ADVANCE, type BlankFont } from "./blank_font.ts";

const QUARTER = Math.PI / 2;
/** A slope of fewer radians moves a line by about a point across a page. */
const STRAIGHT = 0.003;

/** Adds invisible words to a page, each stretched over its place. What the page drew stays as it is. */
export function addLayer(pdf: OpenPdf, index: number, lines: Glyph[][], font: BlankFont): void {
  const name = `Ocr${font.object.asIndirect()}`;
  const usual = usualAngle(lines);
  const text = lines.map((words) => showLine(words, { name, font, usual })).join("\n");
  drawOver(pdf, index, { drawing: `BT 3 Tr\n${text}\nET`, resources: { Font: { [name]: font.object } } });
}

/** The radians by which a line runs clockwise from the right. */
function angleOf([{ up }]: Glyph[]): number {
  return Math.atan2(up[0], -up[1]);
}

/** The direction of a page's lines: that of the long ones, whose slope is measured best. */
function usualAngle(lines: Glyph[][]): number {
  const long = lines.toSorted((a, b) => b.length - a.length).slice(0, Math.ceil(lines.length / 3));
  const angle = median(long.map(angleOf));
  const square = Math.round(angle / QUARTER) * QUARTER;
  return Math.abs(angle - square) < STRAIGHT ? square : angle;
}

/** The words of a line share one baseline, or viewers would take a crooked scan's for many lines. */
function showLine(words: Glyph[], { name, font, usual }: { name: string; font: BlankFont; usual: number }): string {
  const [{ origin, up }] = words;
  const size = Math.max(Math.hypot(...up), 1);
  const angle = Math.cos(angleOf(words) - usual) > 0.99 ? usual : angleOf(words);
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const ahead = ([x, y]: Point): number => (x - origin[0]) * dx + (y - origin[1]) * dy;
  const placed = words.map((word) => ({ ...word, start: ahead(word.origin), width: Math.hypot(...word.along) }))
    .sort((a, b) => a.start - b.start);
  const stretch = (characters: string[], room: number): string =>
    `${Math.max(100 * room / (characters.length * ADVANCE * size), 1).toFixed(1)} Tz${font.encode(characters)}Tj`;
  let pen = 0;
  const shown = placed.map(({ text, start, width }, index) => {
    const letters = RIGHT_TO_LEFT.test(text) ? [...text].reverse() : [...text];
    const step = Number((start - pen).toFixed(1));
    pen += step;
    // Poppler cuts a word that slopes into pieces, unless it is also given whole.
    const word = angle % QUARTER === 0
      ? stretch(letters, width)
      : `/Span<</ActualText<feff${utf16(letters.join(""))}>>>BDC ${stretch(letters, width)} EMC`;
    const next = placed[index + 1];
    const space = next ? ` ${stretch([" "], Math.min(next.start - start - width, size / 2))}` : "";
    return `${step} 0 Td ${word}${space}`;
  });
  const matrix = [...[dx, dy, dy, -dx].map((value) => +value.toFixed(4)), ...origin.map((value) => value.toFixed(1))];
  return `/${name} ${size.toFixed(1)} Tf ${matrix.join(" ")} Tm ${shown.join(" ")}`;
}
