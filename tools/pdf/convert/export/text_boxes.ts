import type { Font, PDFPage } from "mupdf";
import { type Box, covers } from "#base/box.ts";
import type { Section } from "#engines/document/model.ts";
import { familyOf } from "#engines/document/style.ts";
import type { Span, TextBox } from "#engines/document/write/slides/facsimile.ts";
import { writable } from "#engines/document/write/xml.ts";
import { borrow } from "#engines/mupdf.ts";
import { middleOf } from "#engines/pdf/geometry.ts";
import { type Character, spaced } from "./spacing.ts";

type Styled = Character & { look: Pick<Span, "font" | "bold" | "italic" | "color"> };

const STAND_INS = { sans: "Arial", serif: "Times New Roman", mono: "Courier New" };
/** Fonts that Office has, by the start of their name in a PDF. */
const OFFICE_FONTS = ["Calibri", "Cambria", "Aptos", "Georgia", "Verdana", "Tahoma", "Consolas", "Garamond"];

/** A page's own visible text, where it stands and as it looks. `struck` has the boxes of its struck words. */
export function textBoxes(page: PDFPage, { hidden }: Section, struck: Box[]): TextBox[] {
  const lines: TextBox[] = [];
  let isNew = true;
  for (const { letter, x, y, quad, size, angle, startsLine, look, charSpacing } of spaced(charactersOf(page))) {
    isNew ||= startsLine;
    if (hidden.some(({ box }) => box && covers(box, ...middleOf(quad))) || isNew && !letter.trim()) continue;
    // A box has one baseline.
    isNew ||= angle === 0 && letter.trim() !== "" && y - lines.at(-1)!.y > 0.2 * size;
    if (isNew) lines.push({ x, y, width: 0, angle, lines: [[]] });
    isNew = false;
    const line = lines.at(-1)!;
    const [spans] = line.lines;
    line.width = Math.max(line.width, Math.hypot(quad[6] - line.x, quad[7] - line.y) + charSpacing);
    // PowerPoint makes a superscript smaller by itself.
    const superscript = angle === 0 && line.y - y > 0.2 * size;
    const strike = struck.some((box) => covers(box, ...middleOf(quad)));
    const style = {
      ...look,
      size: superscript ? spans[0].size : Math.round(10 * size) / 10,
      superscript,
      charSpacing,
      strike,
    };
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
