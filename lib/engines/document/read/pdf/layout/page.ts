import type { Block, Box, Figure, ListItem, TextBlock } from "../text/blocks.ts";
import { BoxIndex, centreY, height, overlapX, transform, width } from "../text/geometry.ts";
import { partition } from "../../../../../base/lists.ts";
import { fraction } from "../../../../../base/statistics.ts";
import type { Marks, Word } from "../text/marks.ts";
import { BULLET, CAPTION, isMarker, RIGHT_TO_LEFT } from "../text/patterns.ts";
import { findRuledTables, findUnruledTables } from "../tables/find.ts";
import { type Drawing, findDrawings } from "./figures.ts";
import { guttersOf } from "../text/gutters.ts";
import { bodyStyle, isHeading, levelsOf } from "./headings.ts";
import { withJustifiedLines } from "./justified.ts";
import { withValuesAtLabels } from "./labels.ts";
import { linesOf, withRaisedInitials } from "./lines.ts";
import { findMargins, isFootnote } from "./margins.ts";
import { inReadingOrder } from "./order.ts";
import { type Passage, passagesOf } from "./paragraphs.ts";
import { type Phrase, phraseOf, phrasesOf, rowsOf } from "../text/phrases.ts";
import { runsOfLines, textOf, type Vocabulary, vocabularyOf } from "../text/runs.ts";

/** Turns what is on a page into blocks, in reading order. */
export function layOut(marks: Marks): Block[] {
  const phrases = phrasesOf(withDrawnBullets(withRaisedInitials(marks.words), marks), marks.down);
  const gutters = guttersOf(phrases, marks);
  const barriers = [...marks.down, ...gutters];
  const all = withJustifiedLines(phrases, barriers);
  const draft = linesOf(all, barriers, marks.shapes);
  const body = bodyStyle(draft);
  const page = { marks, size: body.size, gutters, vocabulary: vocabularyOf(draft) };

  const ruled = findRuledTables(all, page);
  const drawings = findDrawings(marks, ruled.rest, { tables: ruled.tables.map(({ box }) => box), size: body.size });
  const labels = new Set(drawings.flatMap((drawing) => drawing.labels));
  const unruled = findUnruledTables(withValuesAtLabels(ruled.rest.filter((phrase) => !labels.has(phrase))), page);
  const others = [...ruled.tables, ...unruled.tables, ...drawings.map(figureOf)];
  const passages = passagesOf(linesOf(unruled.rest, barriers, marks.shapes), marks);

  const margins = findMargins(passages, others, page);
  const inner = passages.filter((passage) => !margins.has(passage));
  const around = { body, passages: inner, others, scanned: marks.scanned };
  const levels = levelsOf(inner.filter((passage) => isHeading(passage, around)), around);
  const texts = passages.map((passage): Block => {
    const block = textBlockOf(passage, page.vocabulary);
    if (margins.has(passage)) return { kind: margins.get(passage)!, ...block };
    if (levels.has(passage)) return { kind: "heading", level: levels.get(passage)!, ...block };
    if (isFootnote(passage, inner, page)) return { kind: "footnote", ...block };
    if (CAPTION.test(passage.text) && !/^\S+ \S+ \p{Ll}/u.test(passage.text)) return { kind: "caption", ...block };
    if (passage.mono && !body.mono && passage.lines.length > 1) return { kind: "code", ...block, ...codeOf(passage) };
    return listItemOf(passage, page.vocabulary) ?? { kind: "paragraph", ...block };
  });
  const leftwards = fraction(marks.words, ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5;
  return withDepths(ordered([...texts, ...others], leftwards)).map((block) => onPage(block, marks));
}

/** Browsers and some editors draw a bullet as a small shape, and not as a character. */
function withDrawnBullets(words: Word[], { shapes }: Marks): Word[] {
  const dots = shapes.filter(({ box }) =>
    width(box) < 6 && Math.abs(width(box) - height(box)) < 0.6 && width(box) > 1.5
  );
  if (dots.length === 0 || dots.length > 200) return words;
  const index = new BoxIndex(words);
  const bullets = new Map<Word, Word>();
  for (const { box } of dots) {
    const near = index.meeting([box[0] - 12, centreY(box), box[2] + 14, centreY(box)]).sort((a, b) =>
      a.box[0] - b.box[0]
    );
    const [first] = near;
    if (!first || first.box[0] < box[2] || width(box) > 0.45 * first.size || !/\p{L}/u.test(first.text)) continue;
    bullets.set(first, { ...first, text: "•", box: [box[0], first.box[1], box[2], first.box[3]] });
  }
  return [...words, ...bullets.values()];
}

function textBlockOf({ lines, box, size }: Passage, vocabulary: Vocabulary): TextBlock {
  const runs = runsOfLines(lines, vocabulary);
  return { box, text: textOf(runs), runs, size };
}

function codeOf({ lines, box }: Passage): Pick<TextBlock, "text" | "runs"> {
  const [first] = lines[0].words;
  const pitch = width(first.box) / first.text.length || 1;
  const spell = ({ words }: Phrase): string =>
    words.reduce(
      (line, word) => line.padEnd(Math.min(Math.round((word.box[0] - box[0]) / pitch), 200)) + word.text,
      "",
    );
  const text = lines.map(spell).join("\n");
  return { text, runs: [{ text, mono: true }] };
}

function listItemOf(passage: Passage, vocabulary: Vocabulary): ListItem | undefined {
  const [{ words: [{ text: marker }, ...words] }, ...more] = passage.lines;
  if (!isMarker(marker) || words.length === 0 || words[0].glued) return undefined;
  // An initial, as in "J. Smith", is followed by an ordinary space.
  if (/^[A-Z]\.$/.test(marker) && words[0].box[0] - passage.lines[0].words[0].box[2] < 0.45 * passage.size) {
    return undefined;
  }
  const block = textBlockOf({ ...passage, lines: [phraseOf(words), ...more] }, vocabulary);
  return { kind: "list_item", marker, ordered: !BULLET.test(marker), depth: 0, ...block };
}

function figureOf({ box, labels }: Drawing): Figure {
  return {
    kind: "figure",
    box,
    text: rowsOf(labels).flatMap(({ phrases }) => phrases).map(({ text }) => text).join(" "),
  };
}

function ordered(blocks: Block[], leftwards: boolean): Block[] {
  const [stamps, level] = partition(
    blocks,
    (block) =>
      block.kind === "paragraph" && height(block.box) > 3 * block.size && height(block.box) > 0.5 * width(block.box) &&
      block.text.length * block.size < 4 * Math.hypot(width(block.box), height(block.box)) &&
      width(block.box) > 3 * block.size,
  );
  const part = ({ kind }: Block): number =>
    ({ header: 0, footnote: 2, footer: 3 } as Record<string, number>)[kind] ?? 1;
  return [
    ...[0, 1, 2, 3].flatMap((rank) => inReadingOrder(level.filter((block) => part(block) === rank), leftwards)),
    ...stamps,
  ];
}

/** Nests each list item under the last one that starts further left. */
function withDepths(blocks: Block[]): Block[] {
  let open: Box[] = [];
  return blocks.map((block) => {
    if (block.kind !== "list_item") {
      if (block.kind === "heading" || !open[0] || block.box[0] < open[0][0] + 4) open = [];
      return block;
    }
    open = open.filter((outer) =>
      outer[0] < block.box[0] - 0.8 * block.size &&
      (overlapX(outer, block.box) > 0 || block.box[0] - outer[0] < 5 * block.size)
    );
    return { ...block, depth: open.push(block.box) - 1 };
  });
}

function onPage(block: Block, { toPage }: Marks): Block {
  const placed = (box: Box): Box => transform(box, toPage).map((edge) => Math.round(edge * 10) / 10) as Box;
  if (block.kind !== "table") return { ...block, box: placed(block.box) };
  return {
    ...block,
    box: placed(block.box),
    rows: block.rows.map((row) => row.map((cell) => ({ ...cell, box: placed(cell.box) }))),
  };
}
