import { type Box, type Boxed, centreY, height, mapEdges, overlapX, width } from "#base/box.ts";
import { maxBy, partition } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction } from "#base/statistics.ts";
import { transform } from "#engines/pdf/geometry.ts";
import type { Block, Figure, ListItem, Paragraph, Run } from "../../../model.ts";
import { blockText, runsText } from "../../../text.ts";
import { paragraphsOfForm } from "../tables/boxed_form.ts";
import { type Candidate, toTable } from "../tables/candidate.ts";
import { findAlignedTables, findEvidentTables } from "../tables/find.ts";
import { withoutSpacedLeaders } from "../tables/leaders.ts";
import { guttersOf } from "../text/gutters.ts";
import type { Marks, Word } from "../text/marks.ts";
import type { PageBlock } from "../text/page.ts";
import { BULLET, CAPTION, isMarker, RIGHT_TO_LEFT } from "../text/patterns.ts";
import { type Phrase, phraseOf, phrasesOf, rowsOf } from "../text/phrases.ts";
import { runsOfLines, type Vocabulary, vocabularyOf } from "../text/runs.ts";
import { bodyStyle } from "./body_style.ts";
import { type Drawing, findDrawings } from "./figures.ts";
import { findFormulas } from "./formulas.ts";
import { withoutInlineFrames } from "./frames.ts";
import { isHeading, levelsOf, withChapterNumbers } from "./headings.ts";
import { withJustifiedLines } from "./justified.ts";
import { withValuesAtLabels } from "./labels.ts";
import { withoutLineNumbers } from "./line_numbers.ts";
import { linesOf, withRaisedInitials } from "./lines.ts";
import { findMargins, isFootnote } from "./margins.ts";
import { inReadingOrder } from "./order.ts";
import { type Passage, passagesOf } from "./paragraphs.ts";
import { withCellPictures, withPicturesAsWords } from "./small_pictures.ts";

/** In points: a drawn bullet is this wide and as tall, with nothing just before it and a word just after it. */
const DRAWN_BULLET = { least: 1.5, most: 6, oblong: 0.6, clearBefore: 12, wordWithin: 14 };
/** In ems: a larger shape before a word is an icon or a legend's key. More dots than `count` are those of a chart. */
const MAX_BULLET = { size: 0.45, count: 200 };
/** In ems: the word space after an initial is narrower than the tab after a list's letter. */
const WORD_SPACE = 0.45;
/** No line of code is indented by more characters. */
const MAX_CODE_COLUMN = 200;
/** A slanted stamp is this many ems wide and tall, this steep, and has text for at most so many diagonals. */
const STAMP = { size: 3, slope: 0.5, diagonals: 4 };
/** In ems: a nested item starts at least this far right of its parent, and if clear of it, at most that far. */
const NESTING = { least: 0.8, most: 5 };
/** In points: other text that is indented by less than this ends a list. */
const LIST_INDENT = 4;
/** The order of the parts of a page. Any other kind of block is part of the body. */
const PAGE_PARTS = ["header", "body", "footnote", "footer"];

/** Turns what is on a page into blocks, in reading order. */
export function layOut(printed: Marks): PageBlock[] {
  const { formulas, rest: marks } = findFormulas(withPicturesAsWords(withoutInlineFrames(withoutLineNumbers(printed))));
  const phrases = phrasesOf(withDrawnBullets(withRaisedInitials(withoutSpacedLeaders(marks.words)), marks), marks.down);
  const gutters = guttersOf(phrases, marks);
  const barriers = [...marks.down, ...gutters];
  const all = withJustifiedLines(phrases, barriers);
  const draft = linesOf(all, barriers, marks.shapes);
  const body = bodyStyle(draft);
  const page = { marks, size: body.size, gutters, vocabulary: vocabularyOf(draft) };

  const ruled = findEvidentTables(all, page);
  const drawings = findDrawings(marks, ruled.rest, { tables: ruled.tables.map(({ box }) => box), size: body.size });
  const labels = new Set(drawings.flatMap((drawing) => drawing.labels));
  const unruled = findAlignedTables(withValuesAtLabels(ruled.rest.filter((phrase) => !labels.has(phrase))), page);
  const tables = new Map<PageBlock, Candidate>(
    [...ruled.tables, ...unruled.tables].map((each) => [withCellPictures(toTable(each), marks, drawings), each]),
  );
  const others = [...tables.keys(), ...drawings.map(figureOf), ...formulas];
  const passages = passagesOf(linesOf(unruled.rest, barriers, marks.shapes), marks);

  const margins = findMargins(passages, others, page);
  const inner = passages.filter((passage) => !margins.has(passage));
  const around = { body, passages: inner, others, scanned: marks.scanned };
  const levels = levelsOf(inner.filter((passage) => isHeading(passage, around)), around);
  const texts = passages.map((passage): PageBlock => {
    const block = paragraphOf(passage, page.vocabulary);
    if (margins.has(passage)) return { kind: margins.get(passage)!, box: block.box, blocks: [block] };
    if (levels.has(passage)) return { ...block, kind: "heading", level: levels.get(passage)! };
    if (isFootnote(passage, inner, page)) return { kind: "footnote", box: block.box, blocks: [block] };
    if (CAPTION.test(passage.text) && !/^\S+ \S+ \p{Ll}/u.test(passage.text)) return { ...block, kind: "caption" };
    const isStruck = passage.lines.some(({ words }) => words.some(({ struck }) => struck));
    if (passage.mono && !body.mono && passage.lines.length > 1 && !isStruck) {
      return { ...block, kind: "code", runs: codeOf(passage) };
    }
    return listItemOf(passage, page.vocabulary) ?? block;
  });
  const leftwards = fraction(marks.words, ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5;
  // A form's boxes take their place in the reading order as a whole.
  const blocks = ordered([...texts, ...others], leftwards)
    .flatMap((block) => tables.get(block)?.isForm ? paragraphsOfForm(tables.get(block)!) : [block]);
  return withDepths(withChapterNumbers(blocks)).map((block) => onPage(block, marks));
}

/** Browsers and some editors draw a bullet as a small shape, and not as a character. */
function withDrawnBullets(words: Word[], { shapes }: Marks): Word[] {
  const dots = shapes.filter(({ box }) =>
    width(box) > DRAWN_BULLET.least && width(box) < DRAWN_BULLET.most &&
    Math.abs(width(box) - height(box)) < DRAWN_BULLET.oblong
  );
  if (dots.length === 0 || dots.length > MAX_BULLET.count) return words;
  const index = new SpatialIndex(words);
  const bullets = new Map<Word, Word>();
  for (const { box } of dots) {
    const [left, right] = [box.left - DRAWN_BULLET.clearBefore, box.right + DRAWN_BULLET.wordWithin];
    const near = index.meeting({ left, top: centreY(box), right, bottom: centreY(box) });
    const first = maxBy(near, (word) => -word.box.left);
    if (!first || first.box.left < box.right || !/\p{L}/u.test(first.text)) continue;
    if (width(box) > MAX_BULLET.size * first.size) continue;
    bullets.set(first, { ...first, text: "•", box: { ...first.box, left: box.left, right: box.right } });
  }
  return [...words, ...bullets.values()];
}

function paragraphOf({ lines, box, size }: Passage, vocabulary: Vocabulary): Paragraph & Boxed {
  return { kind: "paragraph", box, runs: runsOfLines(lines, vocabulary), style: { fontSize: size } };
}

function codeOf({ lines, box }: Passage): Run[] {
  const [first] = lines[0].words;
  const pitch = width(first.box) / first.text.length || 1;
  const spell = ({ words }: Phrase): string =>
    words.reduce(
      (line, word) =>
        line.padEnd(Math.min(Math.round((word.box.left - box.left) / pitch), MAX_CODE_COLUMN)) + word.text,
      "",
    );
  return [{ text: lines.map(spell).join("\n"), code: true }];
}

function listItemOf(passage: Passage, vocabulary: Vocabulary): ListItem & Boxed | undefined {
  const [{ words: [{ text: marker }, ...words] }, ...more] = passage.lines;
  if (!isMarker(marker) || words.length === 0 || words[0].glued) return undefined;
  // A marker cannot show that it is struck out, and the leftmost word of a right-to-left line is its last.
  if (passage.lines[0].words[0].struck || !passage.text.startsWith(marker)) return undefined;
  // An initial, as in "J. Smith", is followed by an ordinary space.
  if (/^[A-Z]\.$/.test(marker) && words[0].box.left - passage.lines[0].words[0].box.right < WORD_SPACE * passage.size) {
    return undefined;
  }
  const block = paragraphOf({ ...passage, lines: [phraseOf(words), ...more] }, vocabulary);
  return { ...block, kind: "list_item", marker, ordered: !BULLET.test(marker), depth: 0 };
}

function figureOf({ box, labels }: Drawing): Figure & Boxed {
  const texts = rowsOf(labels).flatMap(({ phrases }) => phrases)
    .map((label) => runsText(runsOfLines([label], vocabularyOf([]))));
  return { kind: "figure", picture: {}, box, text: texts.join(" ") };
}

function fontSizeOf({ style }: Block): number {
  return style?.fontSize ?? 0;
}

/** Whether a block is a few words set at a slant across the page, such as "DRAFT". */
function isStamp(block: PageBlock): boolean {
  const [across, down, size] = [width(block.box), height(block.box), fontSizeOf(block)];
  return block.kind === "paragraph" && Math.min(across, down) > STAMP.size * size && down > STAMP.slope * across &&
    blockText(block).length * size < STAMP.diagonals * Math.hypot(across, down);
}

function ordered(blocks: PageBlock[], leftwards: boolean): PageBlock[] {
  const [stamps, level] = partition(blocks, isStamp);
  const parts = Map.groupBy(level, ({ kind }): string => PAGE_PARTS.includes(kind) ? kind : "body");
  return [
    ...PAGE_PARTS.flatMap((part) => inReadingOrder(parts.get(part) ?? [], leftwards)),
    ...stamps,
  ];
}

/** Nests each list item under the last one that starts further left. */
function withDepths(blocks: PageBlock[]): PageBlock[] {
  let open: Box[] = [];
  return blocks.map((block) => {
    if (block.kind !== "list_item") {
      if (block.kind === "heading" || !open[0] || block.box.left < open[0].left + LIST_INDENT) open = [];
      return block;
    }
    open = open.filter((outer) =>
      outer.left < block.box.left - NESTING.least * fontSizeOf(block) &&
      (overlapX(outer, block.box) > 0 || block.box.left - outer.left < NESTING.most * fontSizeOf(block))
    );
    return { ...block, depth: open.push(block.box) - 1 };
  });
}

/** Moves a block's boxes from the upright page to the page as a viewer shows it. */
function onPage<Kind extends Block>(block: Kind, marks: Marks): Kind {
  const placed = (box?: Box): Box | undefined =>
    box && mapEdges(transform(box, marks.toPage), (edge) => Math.round(edge * 10) / 10);
  return {
    ...block,
    box: placed(block.box),
    ..."blocks" in block && { blocks: block.blocks.map((inner) => onPage(inner, marks)) },
    ...block.kind === "table" &&
      {
        rows: block.rows.map((row) =>
          row.map((cell) => ({
            ...cell,
            box: placed(cell.box),
            blocks: cell.blocks.map((inner) => inner.box ? onPage(inner, marks) : inner),
          }))
        ),
      },
  };
}
