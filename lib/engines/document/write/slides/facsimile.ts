// A slide that looks like a page: its text in boxes that can be edited, over a picture of all the rest.
import { type Box, grow, height, width } from "#base/box.ts";
import { clamp } from "#base/statistics.ts";
import type { Block, Section } from "../../model.ts";
import { cellText, markedText } from "../../text.ts";
import { isBold } from "../flow.ts";
import { dataUrl, type Image } from "../images.ts";
import { INCH, LINE_HEIGHT, type Slide } from "./deck.ts";

/** Text in one style. `color` is six hexadecimal digits. */
export interface Span {
  text: string;
  font: string;
  size: number;
  color: string;
  bold: boolean;
  italic: boolean;
  superscript?: boolean;
  strike?: boolean;
  /** The points that are added after each letter. */
  charSpacing?: number;
}

/** Lines that stand under each other, `leading` apart. The first starts at `x` on the baseline `y`. */
export interface TextBox {
  x: number;
  y: number;
  width: number;
  /** Degrees clockwise. */
  angle: number;
  leading?: number;
  wraps?: boolean;
  lines: Span[][];
}

/** A page's text, and a picture of it without that text. A scan has no `textBoxes`: its text is in the picture. */
export interface Facsimile {
  background: Image;
  textBoxes?: TextBox[];
}

/** A paragraph or a cell that OCR found. */
interface ScannedText {
  box: Box;
  text: string;
  size: number;
  bold: boolean;
  isCell?: boolean;
}

const CELL_PADDING = 2;
const LARGEST_CELL_FONT = 10;
/** The fraction of a line's height that lies above its baseline. */
const ABOVE_BASELINE = 0.8;

/** Draws a page on a slide, at a scale. */
export function fillSlide(
  slide: Slide,
  page: Section,
  { background, textBoxes, scale }: Facsimile & { scale: number },
): void {
  const inches = (points: number): number => points * scale / INCH;
  slide.addImage({
    data: dataUrl(background),
    altText: `Page ${page.number} without its text`,
    x: 0,
    y: 0,
    w: inches(background.width),
    h: inches(background.height),
  });
  const scanned = textBoxes ? [] : page.blocks.flatMap(scannedTexts);
  for (const { box, isCell } of scanned) {
    const cover = grow(box, 1);
    const [x, y, w, h] = [cover.left, cover.top, width(cover), height(cover)].map(inches);
    const border = isCell && { line: { color: "999999", width: 0.5 } };
    slide.addShape("rect", { x, y, w, h, fill: { color: "FFFFFF" }, ...border });
  }
  for (const box of textBoxes ?? scanned.map(textBoxOf)) if (box.lines[0][0].text) addText(slide, box, scale);
}

function scannedTexts(block: Block): ScannedText[] {
  if ("blocks" in block) return block.blocks.flatMap(scannedTexts);
  if (block.kind === "table") {
    return block.rows.flat().flatMap((cell) => {
      if (!cell.box) return [];
      const size = Math.min(0.7 * height(cell.box), LARGEST_CELL_FONT);
      return { box: cell.box, text: cellText(cell), size, bold: isBold(cell), isCell: true };
    });
  }
  const [text, size] = [markedText(block), block.style?.fontSize];
  if (!block.box || !size || !/[\p{L}\p{N}]/u.test(text)) return [];
  return [{ box: block.box, text, size, bold: block.kind === "heading" }];
}

function textBoxOf({ box, text, size, bold, isCell }: ScannedText): TextBox {
  const inset = isCell ? CELL_PADDING : 0;
  return {
    x: box.left + inset,
    y: box.top + inset + ABOVE_BASELINE * size,
    width: width(box),
    angle: 0,
    wraps: height(box) > 1.8 * size,
    lines: [[{ text, font: "Arial", size: Math.round(9.5 * size) / 10, color: "000000", bold, italic: false }]],
  };
}

function addText(slide: Slide, { x, y, width, angle, leading, wraps = false, lines }: TextBox, scale: number): void {
  const step = leading ?? LINE_HEIGHT * lines[0].reduce((most, { size }) => Math.max(most, size), 0);
  const height = step * lines.length;
  // A box is turned about its middle.
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => ratio(angle * Math.PI / 180));
  const [across, down] = [width / 2, height / 2 - ABOVE_BASELINE * step];
  const corner = [x + across * cos - down * sin - width / 2, y + across * sin + down * cos - height / 2];
  const [left, top, w, h] = [...corner, width, height].map((points) => points * scale / INCH);
  const runs = lines.flatMap((spans, line) =>
    spans.map(({ text, font, size, ...look }, index) => ({
      text,
      options: {
        ...look,
        fontFace: font,
        fontSize: clamp(size * scale, 1, 4000),
        breakLine: index + 1 === spans.length && line + 1 < lines.length,
      },
    }))
  );
  const place = { x: left, y: top, w, h, rotate: angle, margin: 0, valign: "top", align: "left" } as const;
  slide.addText(runs, { ...place, wrap: wraps, lineSpacing: step * scale });
}
