import type { Fonts } from "./fonts.ts";
import { ASCENT, keep, type Layout, type Mark, type Room } from "./marks.ts";
import { type Inline, type ParagraphBox, resolve } from "./boxes.ts";
import type { Size } from "../style.ts";
import { inVisualOrder, lettersOf, type Piece, type Word, wordsOf } from "./words.ts";

/** The least and the most width that content can use. */
export interface Extent {
  least: number;
  most: number;
}

// Widths are added up in different orders, and must still compare as equal.
const TOLERANCE = 0.01;
// In a narrow column, an address is cut and a picture shrinks before everything else is squeezed.
const LONGEST_WHOLE_WORD = 150;
const SMALLEST_PICTURE = 60;
const RISE = { super: 0.36, sub: -0.18 };

/** How narrow and how wide a paragraph can be. */
export function measureParagraph(paragraph: ParagraphBox, fonts: Fonts): Extent {
  let [least, most, line] = [0, 0, Math.max(paragraph.indent ?? 0, 0)];
  for (const { pieces, width, space, endsLine } of wordsOf(paragraph, fonts).words) {
    const pictures = pieces.reduce((sum, { inline }) => sum + (inline.picture ? pictureSize(inline).width : 0), 0);
    least = Math.max(least, Math.min(width - space, LONGEST_WHOLE_WORD) + Math.min(pictures, SMALLEST_PICTURE));
    most = Math.max(most, line + width + pictures - space);
    line = endsLine ? 0 : line + width + pictures;
  }
  return { least, most };
}

/** Breaks a paragraph into lines. */
export function setParagraph(paragraph: ParagraphBox, room: Room): Layout {
  const { words, rightToLeft } = wordsOf(paragraph, room.fonts);
  const align = paragraph.align ?? (rightToLeft ? "right" : "left");
  const firstIndent = Math.min(paragraph.indent ?? 0, room.width / 2);
  const marks: Mark[] = [];
  const tops = [0];
  const lines = fillLines(words, room, firstIndent);
  for (const [index, line] of lines.entries()) {
    const indent = index === 0 ? firstIndent : 0;
    const last = line.at(-1)!;
    const spare = room.width - indent - line.reduce((sum, { width }) => sum + width, 0) + last.space;
    const justified = align === "justify" && index < lines.length - 1 && !last.endsLine;
    const toRight = align === "right" || (align === "justify" && rightToLeft && !justified);
    const x = (rightToLeft ? 0 : indent) + (toRight ? spare : align === "center" ? spare / 2 : 0);
    const place = { x, y: tops[index], stretch: justified ? spare : 0, lineHeight: paragraph.lineHeight, room };
    tops.push(tops[index] + setLine(inVisualOrder(withoutEndSpace(line)), place, marks));
  }
  // No page ends or starts with a single line of a paragraph.
  if (lines.length > 1) marks.push(keep(0, tops[2]), keep(tops.at(-3)!, tops.at(-1)!));
  return { marks, height: tops.at(-1)! };
}

function fillLines(words: Word[], room: Room, indent: number): Word[][] {
  const lines: Word[][] = [];
  let [used, open] = [indent, false];
  const add = (word: Word): void => {
    const overflows = open && used + word.width - word.space > room.width + TOLERANCE;
    if (overflows || !open) {
      used = lines.length === 0 ? indent : 0;
      lines.push([]);
    }
    lines.at(-1)!.push(word);
    used += word.width;
    open = !word.endsLine;
  };
  for (const word of words) {
    for (const piece of word.pieces) {
      if (piece.inline.picture) word.width += piece.width = pictureSize(piece.inline, room).width;
    }
    if (word.width - word.space <= room.width + TOLERANCE) add(word);
    else for (const letter of lettersOf(word, room.fonts)) add(letter);
  }
  return lines;
}

/** The size that a picture asks for, shrunk to the room if there is one. */
function pictureSize({ picture }: Inline, room?: Size): Size {
  const { source, width: wanted, height: wantedHeight } = picture!;
  const ratio = source.height / source.width;
  const given = wanted === undefined ? undefined : resolve(wanted, room?.width ?? source.width);
  const width = given ?? (wantedHeight ? wantedHeight / ratio : source.width);
  const height = typeof wanted === "number" && wantedHeight ? wantedHeight : width * ratio;
  const factor = room ? Math.min(1, room.width / width, room.height / height) : 1;
  return { width: width * factor, height: height * factor };
}

function withoutEndSpace(line: Word[]): Piece[] {
  const pieces = line.flatMap((word) => word.pieces);
  for (let index = pieces.length - 1; index >= 0 && !pieces[index].inline.picture; index--) {
    const { run, size, width } = pieces[index];
    const text = run.text.trimEnd();
    const cut = run.face.measure(run.text.slice(text.length)) * size;
    pieces[index] = { ...pieces[index], run: { ...run, text }, width: width - cut };
    if (text) break;
  }
  return pieces;
}

/** Adds the marks of one line, and returns its height. `stretch` is shared among its spaces. */
function setLine(
  pieces: Piece[],
  { x, y, stretch, lineHeight, room }: { x: number; y: number; stretch: number; lineHeight: number; room: Size },
  marks: Mark[],
): number {
  const largest = pieces.reduce((most, { inline }) => Math.max(most, inline.style.size), 0);
  const leading = (lineHeight - 1) / 2 * largest;
  const above = pieces.reduce(
    (most, { inline }) => inline.picture ? Math.max(most, pictureSize(inline, room).height) : most,
    ASCENT * largest + leading,
  );
  const gaps = stretch ? pieces.filter(({ run }) => run.text.endsWith(" ")).length : 0;
  const first = marks.length;
  for (const { inline, run: { text, face, clusters }, size, width } of pieces) {
    const { style, picture } = inline;
    const last = marks.length > first ? marks.at(-1) : undefined;
    const gap = gaps && text.endsWith(" ") ? stretch / gaps : 0;
    if (picture) {
      const { height } = pictureSize(inline, room);
      marks.push({
        kind: "picture",
        x,
        y: y + above - height,
        width,
        height,
        source: picture.source,
        link: style.link,
      });
    } else if (last?.kind === "text" && last.style === style && last.face === face && !gaps && !face.traits.shapes) {
      last.text += text;
      last.width += width;
    } else if (text) {
      const top = y + above - ASCENT * size - (style.shift ? RISE[style.shift] * style.size : 0);
      marks.push({ kind: "text", x, y: top, width: width + gap, height: size, text, face, style, clusters });
    }
    x += width + gap;
  }
  return above + (1 - ASCENT) * largest + leading;
}
