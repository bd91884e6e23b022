// What the finders of tables share: the page that they search, and what they have found on it.
import { type Box, boxAround, grow, height, holds, intersection, overlapY, touches, width } from "#base/box.ts";
import { chunkBy, commonest } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { sum } from "#base/statistics.ts";
import type { Marks, Rule } from "../text/marks.ts";
import { type Phrase, type Row, rowOf } from "../text/phrases.ts";
import type { Vocabulary } from "../text/runs.ts";
import type { Candidate } from "./candidate.ts";
import { cellLines } from "./cell_lines.ts";
import type { Region } from "./region.ts";

/** What finding tables needs to know of a page. */
export interface Page {
  marks: Marks;
  /** The size of its running text. */
  size: number;
  gutters: Rule[];
  vocabulary: Vocabulary;
}

/** A page that is being searched for tables. */
export interface Sheet extends Page {
  /** Its horizontal rules, without those that underline text. */
  across: Rule[];
  tables: Candidate[];
  /** The phrases that are in no table yet. */
  rest: Phrase[];
}

/** In ems: a shorter vertical line is a tick or the side of a check box. */
const SHORTEST_COLUMN_RULE = 0.7;
/** In ems: an underline lies no further below its text's baseline. */
const UNDERLINE_DEPTH = 0.3;
/** In points: how far an underline may stick out before its text, and after it, where it may cover a space. */
const UNDERLINE_OVERHANG = { left: 1.5, right: 4 };
/** Text covers this fraction of its underline. The rule under a row of cells has wide gaps over it. */
const UNDERLINE_COVER = 0.9;
/** In ems: the room that a space takes, at most. */
const SPACE = 0.4;

/** Starts a search among these phrases. */
export function sheetOf(phrases: Phrase[], page: Page): Sheet {
  return { ...page, across: withoutUnderlines(page.marks), tables: [], rest: phrases };
}

/** Accepts a table, whose phrases no other can then take. */
export function take(sheet: Sheet, table: Candidate): void {
  sheet.tables.push(table);
  sheet.rest = sheet.rest.filter(({ box }) => !holds(table.box, box));
}

/** The text in a box, and the parts of these rules that lie in it. */
export function regionAt(box: Box, phrases: Phrase[], rules: Rule[]): Region {
  const inside = phrases.filter((phrase) => holds(box, phrase.box));
  const em = commonest(inside, ({ size }) => size) ?? 10;
  const reach = grow(box, 1);
  const clipped = rules.filter((rule) => touches(rule.box, reach))
    .map((rule) => ({ ...rule, box: intersection(rule.box, reach) }));
  const down = clipped.filter((rule) => height(rule.box) > SHORTEST_COLUMN_RULE * em);
  return { box, em, lines: cellLines(inside, down), across: clipped.filter((rule) => width(rule.box) > em), down };
}

/** The upright lines that are in no table yet, from the top, each within one column of the page. */
export function freeLines({ rest, gutters }: Sheet): Row[] {
  const isParted = (left: Phrase, right: Phrase): boolean =>
    gutters.some(({ box }) =>
      box.left > left.box.right - 1 && box.left < right.box.left + 1 && overlapY(box, right.box) > 0
    );
  return cellLines(rest.filter(({ words }) => !words[0].turned), []).flatMap((line) =>
    chunkBy(line.phrases, (phrase, run) => !isParted(run.at(-1)!, phrase)).map(rowOf)
  );
}

function withoutUnderlines({ across, words }: Marks): Rule[] {
  if (across.length === 0) return across;
  const index = new SpatialIndex(words);
  const isUnderline = (box: Box): boolean => {
    const over = index.meeting(grow(box, 0, 1))
      .filter(({ baseline, size }) => box.top < baseline + UNDERLINE_DEPTH * size);
    const text = boxAround(over);
    return box.left >= text.left - UNDERLINE_OVERHANG.left && box.right <= text.right + UNDERLINE_OVERHANG.right &&
      sum(over, (word) => width(word.box) + SPACE * word.size) >= UNDERLINE_COVER * width(box);
  };
  return across.filter(({ box, faint }) => faint || !isUnderline(box));
}
