// Frames around a few words of a sentence, such as a border on characters or a flattened rectangle annotation.
import { type Box, boxAround, centreY, grow, height, holds, overlapX, width } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Marks, Rule, Word } from "../text/marks.ts";

/** In points: the sides of a frame meet this near its corners, and no line of running text needs a taller one. */
const CORNER = 2;
const TALLEST = 40;
/** In ems: a frame is one line tall, fits its words, and has the next word of the sentence a space away. */
const FRAME = { height: 2, padding: 0.6, space: 0.6 };

/** The page without the sides of such frames, which would cut a line as the rules of a table do. */
export function withoutInlineFrames(marks: Marks): Marks {
  const short = marks.down.filter(({ box }) => height(box) < TALLEST);
  if (short.length < 2) return marks;
  const [down, across] = [new SpatialIndex(short), new SpatialIndex(marks.across)];
  const framing = new Set<Rule>();
  let words: SpatialIndex<Word> | undefined;
  for (const top of marks.across) {
    const [left, right] = [top.box.left, top.box.right].map((x) =>
      down.meeting(grow({ ...top.box, left: x, right: x }, CORNER)).find(({ box }) => isNear(box.top, top.box.top))
    );
    if (!left || !right || !isNear(left.box.bottom, right.box.bottom)) continue;
    const frame = boxAround([left, right]);
    const bottom = across.meeting(grow({ ...frame, top: frame.bottom }, CORNER))
      .find(({ box }) => isNear(width(box), width(top.box)));
    if (!bottom || !isInSentence(frame, words ??= new SpatialIndex(marks.words))) continue;
    for (const side of [top, left, right, bottom]) framing.add(side);
  }
  const others = (rules: Rule[]): Rule[] => rules.filter((rule) => !framing.has(rule));
  return { ...marks, across: others(marks.across), down: others(marks.down) };
}

function isNear(a: number, b: number): boolean {
  return Math.abs(a - b) < CORNER;
}

function isInSentence(frame: Box, words: SpatialIndex<Word>): boolean {
  const line = words.meeting({ left: -Infinity, top: centreY(frame), right: Infinity, bottom: centreY(frame) });
  const inside = line.filter(({ box }) => holds(frame, box));
  if (inside.length === 0) return false;
  const [{ size }] = inside;
  return height(frame) < FRAME.height * size && width(frame) - width(boxAround(inside)) < 2 * FRAME.padding * size &&
    line.some((word) => !inside.includes(word) && -overlapX(word.box, frame) < FRAME.space * size);
}
