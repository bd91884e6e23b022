// Check boxes that a page draws with lines, or sets in a symbol font.
import { area, type Box, centreX, centreY, fractionInside, grow, height, holds, touches, width } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { type CheckBox, encloses, MOST_OBLONG, SIDE, withoutCharacterCells } from "../text/check_boxes.ts";
import type { Marks, Word } from "../text/marks.ts";
import type { Glyph, Ink, PaintedShape } from "./record.ts";

/** In points: how far the ends of a frame's sides may miss its corners. */
const CORNER = 1.6;
/** More frames than this on a page are the markers of a chart. */
const MOST_FRAMES = 600;
/** A circle, or a square with round corners, has at least this many curves. */
const ROUND = 4;
/** A tick is at least this fraction of its box's side, and reaches out of the box by at most that fraction. */
const TICK = { least: 0.25, overshoot: 0.8 };
/** A word is in a box if this fraction of it is. */
const INSIDE = 0.3;
/** In sides of the box: how far from a circle its option may be printed. */
const OPTION_REACH = 1.5;
/** Out of 255: a colour is black if no channel is above `dark`, and a mere background if all are above `pale`. */
const CHANNEL = { dark: 70, pale: 200 };
/** A shape in the middle of a frame, with more than this fraction of its width, is the frame's own inside. */
const FILLS_FRAME = 0.7;
const TICK_TEXT = /^[xX×✓✔✕✖✗✘√•●■\ufffd]$/;
const SYMBOL_FONT = /dings|dingbat/i;
const WHITE = 0xffffff;

const BALLOT_BOXES: Record<string, boolean> = { "☐": false, "☑": true, "☒": true, "🗹": true, "🗷": true };
/** Also used as bullets, so they are check boxes only on a page that has a ticked one. */
const PLAIN_SQUARES = /^[□❏❐❑❒◻]$/;
/** By their codes in the font, which word processors give as private characters. */
const WINGDINGS: [font: RegExp, symbols: Record<number, string>][] = [
  [/^wingdings[ -]?2/i, { 0x2a: "□", 0xa3: "□", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒" }],
  [/^wingdings/i, { 0x6f: "□", 0x70: "□", 0x71: "□", 0x72: "□", 0xa8: "□", 0x78: "☒", 0xfd: "☒", 0xfe: "☑" }],
];

/** Spells the boxes that are characters as "[x]" and "[ ]". */
export function spellBallotBoxes(glyphs: Glyph[]): void {
  const symbols = glyphs.filter(({ text }) => text > "~").map((glyph) => {
    const table = WINGDINGS.find(([font]) => font.test(glyph.face.name))?.[1];
    return { glyph, symbol: table?.[glyph.text.charCodeAt(0) - 0xf000] ?? glyph.text };
  });
  const hasTicked = symbols.some(({ symbol }) => BALLOT_BOXES[symbol]);
  for (const { glyph, symbol } of symbols) {
    if (!(symbol in BALLOT_BOXES || hasTicked && PLAIN_SQUARES.test(symbol))) continue;
    // An empty box may be ticked by an X that is typed over it.
    const typed = BALLOT_BOXES[symbol] ? undefined : glyphs.find((other) => isTypedOver(other, glyph));
    if (typed) typed.text = " ";
    glyph.text = BALLOT_BOXES[symbol] || typed ? "[x]" : "[ ]";
  }
}

function isTypedOver(mark: Glyph, box: Glyph): boolean {
  return Math.abs(mark.y - box.y) < box.size / 2 && mark !== box &&
    Math.abs(mark.x + mark.advance / 2 - box.x - box.advance / 2) < box.advance / 2 && TICK_TEXT.test(mark.text);
}

/** The check boxes that a page draws, apart from those that lie under the `fields` of a form. */
export function drawnCheckBoxes(ink: Ink, marks: Marks, fields: Box[]): CheckBox[] {
  const small = ink.shapes.filter(({ box }) => Math.max(width(box), height(box)) < 2 * SIDE.most);
  const round = small.filter(({ box, paint, bends = 0 }) => paint.mode === "stroke" && bends >= ROUND && isSquare(box))
    .map(({ box }) => box);
  const frames = [...ruledSquares(marks), ...filledFrames(small), ...round];
  if (frames.length === 0 || frames.length > MOST_FRAMES) return [];
  const [shapes, words] = [new SpatialIndex(small), new SpatialIndex(marks.words)];
  const swatches = new SpatialIndex(small.filter(isSwatch));
  const boxes = frames.flatMap((box, index): CheckBox[] => {
    const isInner = frames.some((other, at) =>
      at !== index && holds(other, box) && (area(other) - area(box) || index - at) > 0
    );
    if (isInner || fields.some((field) => holds(field, box) || holds(box, field))) return [];
    // A chart's legend is a row or column of coloured squares, of which one may be white.
    if (swatches.meeting(grow(box, 2 * height(box))).some((swatch) => isSameSize(swatch.box, box))) return [];
    const inside = words.meeting(box).filter((word) => fractionInside(word.box, box) > INSIDE || holds(word.box, box));
    if (!inside.every(isTick)) return [];
    const drawn = shapes.meeting(box).filter((shape) => marksBox(shape, box));
    return [{ box, ticked: inside.length + drawn.length > 0 }];
  });
  // Empty circles are bullets, or the points of a diagram, unless one of their size is chosen.
  const chosen = boxes.filter(({ box, ticked }) => ticked && round.includes(box));
  const hasOption = ({ box }: CheckBox): boolean =>
    words.meeting(grow(box, OPTION_REACH * width(box), 0)).some((word) => !isTick(word));
  return withoutCharacterCells(boxes).filter((each) =>
    !round.includes(each.box) || hasOption(each) && chosen.some(({ box }) => isSameSize(box, each.box))
  );
}

function isSquare(box: Box): boolean {
  const [short, long] = [Math.min(width(box), height(box)), Math.max(width(box), height(box))];
  return short >= SIDE.least && long <= SIDE.most && long <= MOST_OBLONG * short;
}

function isSameSize(a: Box, b: Box): boolean {
  return Math.abs(width(a) - width(b)) < CORNER && Math.abs(height(a) - height(b)) < CORNER;
}

/** Four rules that end at one another. The rules of a table or of a comb run on. */
function ruledSquares({ across, down }: Marks): Box[] {
  const level = across.filter(({ box, faint }) => !faint && width(box) <= SIDE.most + CORNER);
  if (level.length > 4 * MOST_FRAMES) return [];
  const bottoms = new SpatialIndex(level);
  const sides = new SpatialIndex(down.filter(({ box, faint }) => !faint && height(box) <= SIDE.most + CORNER));
  return level.flatMap(({ box: top }) => {
    const squares = bottoms.meeting({ ...top, bottom: top.top + SIDE.most })
      .filter(({ box }) => Math.abs(box.left - top.left) < CORNER && Math.abs(box.right - top.right) < CORNER)
      .map(({ box }) => ({ ...top, bottom: box.top })).filter(isSquare);
    return squares.filter((square) =>
      [square.left, square.right].every((x) =>
        sides.meeting(grow({ ...square, left: x, right: x }, CORNER)).some(({ box }) =>
          Math.abs(box.top - square.top) < CORNER && Math.abs(box.bottom - square.bottom) < CORNER
        )
      )
    );
  });
}

/** Browsers draw a border as one square with another cut out of it, or painted over it in white. */
function filledFrames(shapes: PaintedShape[]): Box[] {
  const squares = shapes.filter(({ kind, box }) => kind === "fill" && isSquare(box));
  return squares.filter((outer, index) =>
    [squares[index - 1], squares[index + 1]].some((inner) =>
      inner && outer.paint.color !== WHITE && width(inner.box) < width(outer.box) && encloses(outer.box, inner.box) &&
      width(outer.box) - width(inner.box) < 2 * CORNER &&
      (inner.paint.order === outer.paint.order || inner.paint.color === WHITE)
    )
  ).map(({ box }) => box);
}

function isTick({ text, font }: Word): boolean {
  return TICK_TEXT.test(text) || text.length === 1 && SYMBOL_FONT.test(font);
}

/** A square that is filled with a strong colour or a mid grey. */
function isSwatch({ kind, box, paint }: PaintedShape): boolean {
  const channels = [16, 8, 0].map((shift) => paint.color >> shift & 0xff);
  return kind === "fill" && paint.plain && isSquare(box) && Math.max(...channels) > CHANNEL.dark &&
    Math.min(...channels) < CHANNEL.pale;
}

/** Whether a shape is a tick, a cross or a dot in a frame, and not the frame itself or its background. */
function marksBox({ kind, box, paint, bends = 0 }: PaintedShape, frame: Box): boolean {
  const side = height(frame);
  const middle = grow(frame, -side / 4);
  if (!touches(box, middle) || !encloses(grow(frame, TICK.overshoot * side), box)) return false;
  if (Math.max(width(box), height(box)) < TICK.least * side) return false;
  if (kind === "picture") return true;
  const isPale = [16, 8, 0].every((shift) => (paint.color >> shift & 0xff) > CHANNEL.pale);
  const isConcentric = Math.abs(centreX(box) - centreX(frame)) + Math.abs(centreY(box) - centreY(frame)) < CORNER;
  const fillsFrame = isConcentric && width(frame) - width(box) < 2 * CORNER && width(box) > FILLS_FRAME * width(frame);
  if (paint.mode === "stroke") return !isPale && !(fillsFrame && bends >= ROUND);
  // A frame that was drawn as a filled shape has the same box as that shape.
  return !isPale && box !== frame && (kind === "drawing" || !fillsFrame || paint.plain);
}
