// Makes lines, paragraphs and text of the words that an engine found.
import { boxAround, mapEdges, unionOf, width } from "#base/box.ts";
import { weightedMedian } from "#base/statistics.ts";
import { cornersOf, movedBox, type Quad } from "#engines/image/warp.ts";
import type { FoundPage, FoundWord } from "./engine.ts";
import { withoutNoise } from "./noise.ts";
import { confidenceOf, type Line, type Reading, type Word } from "./reading.ts";
import { startsParagraph, textOf } from "./text.ts";
import { unreadLines } from "./unread.ts";

/** A line's size for each pixel that its capitals are high. */
const SIZE_PER_ASCENT = 1.3;

/** The reading of a page, with everything placed in the picture that the engine was given. */
export function readingOf(page: FoundPage): Reading {
  const lines: Line[] = [];
  const unread = unreadLines(page.blocks);
  page.blocks.forEach((rows, block) => {
    const placed = rows.filter((row) => !unread.has(row)).map(({ words }) => withoutNoise(words))
      .filter((words) => words.length > 0).map((words) => lineOf(words, page));
    let paragraph = lines.at(-1)?.paragraph ?? -1;
    placed.forEach((line, index) => {
      if (startsParagraph(placed, index)) paragraph++;
      lines.push({ ...line, block, paragraph });
    });
  });
  return {
    engine: page.engine,
    languages: page.languages,
    text: textOf(lines),
    lines,
    unread: [...unread].map(({ box }) => mapEdges(movedBox(box, page.inPicture), Math.round)),
    confidence: confidenceOf(lines.flatMap(({ words }) => words)),
    turn: page.turn,
    skew: page.skew,
    upright: { width: page.size.width / page.scale, height: page.size.height / page.scale },
    corners: cornersOf(page.size).map(page.inPicture) as Quad,
  };
}

function lineOf(found: FoundWord[], page: FoundPage): Omit<Line, "block" | "paragraph"> {
  const words = found.map((word) => wordOf(word, page));
  const across = words.toSorted((a, b) => a.upright.left - b.upright.left);
  const ascent = weightedMedian(found, ({ ascent }) => ascent, ({ box }) => width(box));
  return {
    text: words.map(({ text }) => text).join(" "),
    confidence: confidenceOf(words),
    box: boxAround(words),
    upright: unionOf(words.map(({ upright }) => upright)),
    baseline: [across[0].baseline[0], across.at(-1)!.baseline[1]],
    words,
    size: SIZE_PER_ASCENT * ascent / page.scale,
  };
}

function wordOf({ text, confidence, box, baseline }: FoundWord, { inPicture, scale }: FoundPage): Word {
  return {
    text,
    confidence,
    box: mapEdges(movedBox(box, inPicture), Math.round),
    upright: mapEdges(box, (edge) => edge / scale),
    baseline: [inPicture({ x: box.left, y: baseline[0] }), inPicture({ x: box.right, y: baseline[1] })],
  };
}
