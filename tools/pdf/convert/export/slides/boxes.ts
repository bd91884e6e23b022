import type { Font, PDFPage } from "mupdf";
import { borrow } from "../../../../../lib/mupdf.ts";
import type { Box, PageContent } from "../../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { covers, height, middleOf, width } from "../../../geometry.ts";
import { familyOf } from "../../../../../lib/engines/document/typeset/boxes.ts";
import { writable } from "../job.ts";
import { type Character, spaced } from "./spacing.ts";

/** Text in one style. `color` is six hexadecimal digits. */
export interface Span {
  text: string;
  font: string;
  size: number;
  color: string;
  bold: boolean;
  italic: boolean;
  superscript?: boolean;
  /** The points that are added after each letter. */
  charSpacing?: number;
}

type Styled = Character & { look: Pick<Span, "font" | "bold" | "italic" | "color"> };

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

const CELL_PADDING = 2;
const STAND_INS = { sans: "Arial", serif: "Times New Roman", mono: "Courier New" };
/** Fonts that Office has, by the start of their name in a PDF. */
const OFFICE_FONTS = ["Calibri", "Cambria", "Aptos", "Georgia", "Verdana", "Tahoma", "Consolas", "Garamond"];

/** A page's own visible text, where it stands and as it looks. */
export function textBoxes(page: PDFPage, { hidden }: PageContent): TextBox[] {
  const lines: TextBox[] = [];
  let isNew = true;
  for (const { letter, x, y, quad, size, angle, startsLine, look, charSpacing } of spaced(charactersOf(page))) {
    isNew ||= startsLine;
    if (hidden.some(({ box }) => covers(box, ...middleOf(quad))) || isNew && !letter.trim()) continue;
    // A box has one baseline.
    isNew ||= angle === 0 && letter.trim() !== "" && y - lines.at(-1)!.y > 0.2 * size;
    if (isNew) lines.push({ x, y, width: 0, angle, lines: [[]] });
    isNew = false;
    const line = lines.at(-1)!;
    const [spans] = line.lines;
    line.width = Math.max(line.width, Math.hypot(quad[6] - line.x, quad[7] - line.y) + charSpacing);
    // PowerPoint makes a superscript smaller by itself.
    const superscript = angle === 0 && line.y - y > 0.2 * size;
    const style = { ...look, size: superscript ? spans[0].size : Math.round(10 * size) / 10, superscript, charSpacing };
    const last = spans.at(-1);
    // Symbol fonts keep their bullets at private codes.
    const text = writable(letter).replace(/[\uf0a7\uf0b7\uf0d8]/, "•");
    if (last && Object.entries(style).every(([key, value]) => last[key as keyof Span] === value)) last.text += text;
    else spans.push({ ...style, text });
  }
  return stacked(lines);
}

function charactersOf(page: PDFPage): Styled[] {
  const characters: Styled[] = [];
  const looks = new Map<number, Pick<Span, "font" | "bold" | "italic">>();
  let [angle, startsLine] = [0, true];
  borrow(page.toStructuredText("preserve-whitespace,inhibit-spaces"), (text) =>
    text.walk({
      beginLine(_box, _mode, [dx, dy]) {
        [angle, startsLine] = [Math.round(Math.atan2(dy, dx) * 180 / Math.PI), true];
      },
      onChar(letter, [x, y], font, size, quad, rgb) {
        if (!looks.has(font.pointer)) looks.set(font.pointer, lookOf(font));
        const color = Uint8Array.from(rgb, (part) => Math.round(255 * part)).toHex();
        const look = { ...borrow(font, () => looks.get(font.pointer)!), color };
        characters.push({ letter, x, y, quad, size, angle, startsLine, look });
        startsLine = false;
      },
    }));
  return characters;
}

/** The text that OCR found on a page, as a box for each paragraph or cell, with the area that it replaces. */
export function scannedBoxes({ blocks }: PageContent): (TextBox & { area: Box; isCell?: boolean })[] {
  const pieces = blocks.flatMap(
    (block): { box: Box; text: string; size: number; bold?: boolean; isCell?: boolean }[] => {
      if (block.kind === "figure") return [];
      if (block.kind !== "table") {
        const text = block.kind === "list_item" ? `${block.marker} ${block.text}` : block.text;
        return [{ ...block, text, bold: block.kind === "heading" }];
      }
      return block.rows.flat().map((cell) => ({
        ...cell,
        isCell: true,
        size: Math.min(0.7 * height(cell.box), 10),
      }));
    },
  );
  return pieces.filter(({ text, isCell }) => isCell || /[\p{L}\p{N}]/u.test(text)).map(
    ({ box, text, size, isCell, bold = false }) => {
      const span = {
        text,
        font: STAND_INS.sans,
        size: Math.round(9.5 * size) / 10,
        color: "000000",
        bold,
        italic: false,
      };
      const wraps = height(box) > 1.8 * size;
      const inset = isCell ? CELL_PADDING : 0;
      return {
        area: box,
        isCell,
        x: box[0] + inset,
        y: box[1] + inset + 0.8 * size,
        width: width(box),
        angle: 0,
        wraps,
        lines: [[span]],
      };
    },
  );
}

function lookOf(font: Font): Pick<Span, "font" | "bold" | "italic"> {
  const name = font.getName().replace(/^[A-Z]{6}\+/, "");
  const family = font.isMono()
    ? "mono"
    : familyOf(name) ?? (/^(CM|SF|LM)(R|BX|TI|MI)|Rom/.test(name) ? "serif" : "sans");
  return {
    font: OFFICE_FONTS.find((known) => name.startsWith(known)) ?? STAND_INS[family],
    bold: font.isBold() || /bold|black|heavy|-medi/i.test(name),
    italic: font.isItalic() || /ital|oblique/i.test(name),
  };
}

/** Joins lines that share a left edge and an even spacing, so that a paragraph is edited as one. */
function stacked(lines: TextBox[]): TextBox[] {
  const boxes: TextBox[] = [];
  for (const line of lines) {
    const box = boxes.at(-1);
    const { size } = line.lines[0][0];
    const step = box ? line.y - box.y - (box.lines.length - 1) * (box.leading ?? 0) : 0;
    const goesOn = box && box.angle === 0 && line.angle === 0 && Math.abs(box.x - line.x) < 1 &&
      box.lines[0][0].size === size && step > 0.9 * size && step < 1.7 * size &&
      Math.abs(step - (box.leading ?? step)) < 0.5;
    if (!goesOn) boxes.push(line);
    else {
      Object.assign(box, { leading: box.leading ?? step, width: Math.max(box.width, line.width) });
      box.lines.push(line.lines[0]);
    }
  }
  return boxes;
}
