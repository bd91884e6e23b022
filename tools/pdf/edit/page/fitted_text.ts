import type { Align } from "#engines/document/style.ts";
import { plainParagraph, type TextStyle } from "#engines/document/typeset/boxes.ts";
import { measureParagraph, setParagraph } from "#engines/document/typeset/lines.ts";
import { type Layout, move, type Room } from "#engines/document/typeset/marks.ts";

const PADDING = 2;
const LINE_HEIGHT = 1.15;
const SMALLEST_SIZE = 4;
/** More than a whole page holds at the smallest size. */
const MOST_CHARACTERS = 50_000;

/** Sets text at its own size, or as much smaller as it must be to fit. If it cannot, it is higher than the room. */
export function fitted(
  text: string,
  { style, align, wraps }: { style: TextStyle; align?: Align; wraps?: boolean },
  room: Room,
): Layout {
  if (!text) return { marks: [], height: 0 };
  const padding = Math.min(PADDING, room.width / 10);
  const inner = { ...room, width: room.width - 2 * padding };
  const lineHeight = wraps ? LINE_HEIGHT : 1;
  const at = (size: number) =>
    plainParagraph(text.slice(0, MOST_CHARACTERS), { ...style, size }, { align, lineHeight });
  // Some fields are lower than any text, and one line of the smallest still counts as fitting them.
  const tallest = Math.max(room.height, SMALLEST_SIZE * LINE_HEIGHT) + 0.01;
  let size = Math.min(style.size, room.height / lineHeight);
  if (!wraps) size *= Math.min(0.99 * inner.width / measureParagraph(at(size), room.fonts).most, 1);
  let layout = setParagraph(at(size = Math.max(size, SMALLEST_SIZE)), inner);
  while (layout.height > tallest && size > SMALLEST_SIZE) {
    layout = setParagraph(at(size = Math.max(0.9 * size, SMALLEST_SIZE)), inner);
  }
  const spare = Math.max(room.height - layout.height, 0) / 2;
  return {
    marks: move(layout.marks, padding, wraps ? Math.min(spare, PADDING) : spare),
    height: layout.height > tallest ? layout.height : room.height,
  };
}
