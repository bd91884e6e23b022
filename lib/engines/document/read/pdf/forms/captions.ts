// Finds the printed text on each side of a form's blanks. Which of it is the label is decided in labels.ts.
import { type Box, boxAround, centreX, centreY, grow, height, holds, overlapX, overlapY, width } from "#base/box.ts";
import { chunkBy, maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { median } from "#base/statistics.ts";
import { withoutLeaders } from "../tables/leaders.ts";
import type { Marks, Rule, Word } from "../text/marks.ts";
import { joinPhrases, type Phrase, phrasesOf, rowsOf } from "../text/phrases.ts";

/** A place to write or to tick, on the upright page. */
export interface Blank {
  box: Box;
  /** A check box or a radio button. */
  isSwitch: boolean;
  maxLength?: number;
}

/** A phrase near a blank. `gap` is in ems, and `walled` means that a rule runs between the two. */
export interface Caption {
  phrase: Phrase;
  gap: number;
  walled: boolean;
}

const USUAL_SIZE = 10;
const ARROWS = /[▶►▸▷→➔➤➜◀◄▲▼✔✓]/g;
const WORDED = /[\p{L}\d]/u;
/** In points: a blank's own frame is drawn this near to its edge. */
const FRAME = 2.5;
/** In ems: the most room between two lines of one caption, and how far a hanging number may shift their starts. */
const LINE_GAP = { usual: 0.45, midSentence: 0.8 };
const HANGING_INDENT = 2.2;
/** In ems: the widest space in a justified line. */
const JUSTIFIED_SPACE = 1.1;
const MOST_LINES = 6;
/** In ems: how far above or below a blank its caption is looked for. */
const VERTICAL_REACH = 3;
/** In ems: a taller blank is for several lines of text. */
const TALL_BLANK = 3;
/** In choosing the text beside a blank, being out of level counts this many times as much as being far. */
const OFFSET_COST = 2;
/** In ems: how far an item's number, and a check box, may stand before their text. */
const BEFORE_TEXT = { number: 3, checkBox: 2 };
/** The next line of a caption is at least this many ems lower, and its size differs by less than this many points. */
const NEXT_LINE = { pitch: 0.7, size: 1.1 };
/** A line that has wrapped has more than this many words, and this fraction of the next line's width. */
const FULL_LINE = { words: 4, width: 0.9 };
/** Two boxes are on one line if they share this fraction of the smaller height. */
const LEVEL = 0.4;

/** The text, rules and blanks of one page. */
export class Captions {
  /** The size of the page's usual text. */
  readonly em: number;
  readonly blanks: SpatialIndex<Blank>;
  #phrases: SpatialIndex<Phrase>;
  #across: SpatialIndex<Rule>;
  #down: SpatialIndex<Rule>;
  #page: Box;

  constructor(blanks: Blank[], marks: Marks) {
    this.blanks = new SpatialIndex(blanks);
    this.#across = new SpatialIndex(marks.across.filter(({ faint }) => !faint));
    this.#down = new SpatialIndex(marks.down.filter(({ faint }) => !faint));
    this.#page = marks.box;
    const isInSwitch = ({ box }: Word): boolean =>
      this.blanks.meeting(box).some((blank) => blank.isSwitch && holds(blank.box, box));
    const words = marks.words.filter((word) => word.field === undefined && !word.turned && !isInSwitch(word));
    const sides = blanks.map(({ box }): Rule => ({ box: { ...box, left: centreX(box), right: centreX(box) } }));
    const cuts = [...marks.down, ...sides.filter((_, index) => blanks[index].isSwitch)];
    const phrases = phrasesOf(words.flatMap(withoutFiller), cuts);
    this.#phrases = new SpatialIndex(phrases.filter(({ text }) => WORDED.test(text)));
    this.em = median(words.map(({ size }) => size)) || USUAL_SIZE;
  }

  /** The phrases whose middle is in a box, in reading order. */
  within(box: Box): Phrase[] {
    const phrases = this.#phrases.meeting(box).filter((phrase) => holds(box, phrase.box));
    return rowsOf(phrases).flatMap((row) => row.phrases);
  }

  /** Whether any text reaches into a box. */
  hasText(box: Box): boolean {
    return width(box) > 0 && height(box) > 0 && this.#phrases.meeting(box).length > 0;
  }

  /** The nearest phrase on one side of a box, unless another blank comes first. */
  beside(box: Box, side: "left" | "right"): Caption | undefined {
    const gapTo = (other: Box): number => side === "left" ? box.left - other.right : other.left - box.right;
    const phrases = this.#phrases.meeting(this.#strip(box, side)).filter((phrase) =>
      isLevel(phrase.box, box) && gapTo(phrase.box) > -Math.min(phrase.size, width(phrase.box) / 2)
    );
    // Beside a tall blank, the first line is its label. Beside a low one, it is the line that is closest in height.
    const isTall = height(box) > TALL_BLANK * this.em;
    const offset = (other: Box): number => isTall ? other.top - box.top : Math.abs(centreY(other) - centreY(box));
    const phrase = maxBy(phrases, (other) => -gapTo(other.box) - OFFSET_COST * offset(other.box));
    const blank = this.blankBeside(box, side);
    if (!phrase || blank && gapTo(blank.box) < gapTo(phrase.box) && isLevel(blank.box, phrase.box)) return undefined;
    const [left, right] = side === "left" ? [phrase.box.right, box.left - FRAME] : [box.right + FRAME, phrase.box.left];
    const y = centreY(phrase.box);
    // A cell's border may be the blank's own edge, and differs from a frame in that it runs on past the blank.
    const walled = this.#down.meeting(grow({ left, top: y, right, bottom: y }, FRAME, 0)).some((rule) =>
      rule.box.left > left && rule.box.left < right || height(rule.box) > height(box) + 2 * FRAME
    );
    return { phrase, gap: gapTo(phrase.box) / phrase.size, walled };
  }

  /** The nearest blank on one side of a box, at its height. */
  blankBeside(box: Box, side: "left" | "right"): Blank | undefined {
    const sign = side === "left" ? -1 : 1;
    const level = this.blanks.meeting(this.#strip(box, side)).filter((other) =>
      isLevel(other.box, box) && overlapX(other.box, box) < FRAME && sign * (centreX(other.box) - centreX(box)) > 0
    );
    return maxBy(level, (other) => -sign * centreX(other.box));
  }

  /** The nearest phrase over or under a box, unless another blank comes first. Of several, the one furthest left. */
  stacked(box: Box, side: "above" | "below"): Caption | undefined {
    const gapTo = (other: Box): number => side === "above" ? box.top - other.bottom : other.top - box.bottom;
    const reach = grow(box, 0, VERTICAL_REACH * this.em);
    const phrases = this.#phrases.meeting(reach).filter((phrase) =>
      gapTo(phrase.box) > -0.5 * phrase.size && overlapX(phrase.box, box) > FRAME
    );
    const rows = rowsOf(phrases);
    const phrase = (side === "above" ? rows.at(-1) : rows[0])?.phrases.find(({ text }, _, all) =>
      all.length === 1 || /\p{L}{2}/u.test(text)
    );
    if (!phrase) return undefined;
    const isBetween = ({ box: other }: Blank): boolean =>
      gapTo(other) > -FRAME && gapTo(other) < gapTo(phrase.box) - FRAME && overlapX(other, box) > FRAME &&
      overlapX(other, phrase.box) > 0;
    if (this.blanks.meeting(reach).some(isBetween)) return undefined;
    const [top, bottom] = side === "above"
      ? [phrase.baseline, box.top - FRAME]
      : [box.bottom + FRAME, centreY(phrase.box)];
    return {
      phrase,
      gap: gapTo(phrase.box) / Math.min(phrase.size, this.em),
      walled: this.#isRuled({ ...phrase.box, top, bottom }),
    };
  }

  /** A phrase with the other lines of its sentence, and the item number before them. */
  paragraphOf(phrase: Phrase, directions: ("above" | "below")[]): Phrase[] {
    const lines = [phrase];
    for (const direction of directions) {
      while (lines.length < MOST_LINES) {
        const next = this.#nextLine(direction === "above" ? lines[0] : lines.at(-1)!, direction);
        if (!next) break;
        if (direction === "above") lines.unshift(next);
        else lines.push(next);
      }
    }
    const number = this.numberBefore(lines[0]);
    return number ? [number, ...lines] : lines;
  }

  /** A phrase with the rest of its justified line, up to a blank or to `end`. */
  lineFrom(first: Phrase, end: number): Phrase {
    const stop = Math.min(end, this.blankBeside(first.box, "right")?.box.left ?? end);
    const rest = this.within({ ...first.box, left: first.box.right, right: stop });
    return wholeLine([first, ...rest]);
  }

  /** Whether a rule runs close over a phrase. */
  hangsFromRule({ box, size }: Phrase): boolean {
    return this.#isRuled({ ...box, top: box.top - LINE_GAP.midSentence * size, bottom: box.top + 1 });
  }

  /** The number or letter of the item that a phrase starts. */
  numberBefore(phrase: Phrase): Phrase | undefined {
    const before = this.beside(phrase.box, "left");
    return before && !before.walled && before.gap < BEFORE_TEXT.number && isItemNumber(before.phrase.text)
      ? before.phrase
      : undefined;
  }

  #nextLine(line: Phrase, direction: "above" | "below"): Phrase | undefined {
    const near = this.#phrases.meeting(grow(line.box, 0, LINE_GAP.midSentence * line.size));
    return rowsOf(near).map(({ phrases }) => wholeLine(phrases)).find((other) => {
      const [upper, lower] = direction === "above" ? [other, line] : [line, other];
      const isAligned = Math.abs(upper.box.left - lower.box.left) < HANGING_INDENT * line.size ||
        Math.abs(centreX(upper.box) - centreX(lower.box)) < line.size;
      return lower.baseline - upper.baseline > NEXT_LINE.pitch * line.size && isAligned &&
        Math.abs(other.size - line.size) < NEXT_LINE.size &&
        this.#runsOn(upper, lower);
    });
  }

  /** Whether two lines, one under the other, are one caption. */
  #runsOn(upper: Phrase, lower: Phrase): boolean {
    if (this.#isRuled({ ...lower.box, top: upper.baseline, bottom: centreY(lower.box) })) return false;
    if (this.numberBefore(lower) || /[:?]$/.test(upper.text)) return false;
    const switchBefore = this.blankBeside(lower.box, "left");
    const isOption = switchBefore?.isSwitch &&
      lower.box.left - switchBefore.box.right < BEFORE_TEXT.checkBox * lower.size &&
      !isLevel(switchBefore.box, upper.box);
    if (isOption) return false;
    const [first, second] = [upper, lower].map(({ box }) => {
      const blank = this.blankBeside(box, "right");
      return blank && !this.beside(blank.box, "left")?.walled ? blank : undefined;
    });
    if (first && second && first !== second && !isLevel(first.box, lower.box) && overlapX(first.box, second.box) > 0) {
      // Each line has its own blank, unless the lines are a note whose line spacing differs from that of the blanks.
      const keepsPitch = Math.abs(second.box.bottom - first.box.bottom - lower.baseline + upper.baseline) < 1;
      if (keepsPitch || !/^\p{Ll}/u.test(lower.text)) return false;
    }
    if (-overlapY(upper.box, lower.box) > LINE_GAP.usual * lower.size) return /^\p{Ll}/u.test(lower.text);
    const isMidSentence = /^[\p{Ll}(]/u.test(lower.text) || /(,|\s\p{Ll}{1,6})$/u.test(upper.text);
    const isFullLine = upper.words.length > FULL_LINE.words && !upper.text.endsWith(".") &&
      width(upper.box) > FULL_LINE.width * width(lower.box);
    return upper.bold === lower.bold && (isMidSentence || isFullLine);
  }

  #isRuled(box: Box): boolean {
    return height(box) > 0 && this.#across.meeting(box).some((rule) => overlapX(rule.box, box) > 0.5 * width(box));
  }

  #strip(box: Box, side: "left" | "right"): Box {
    return side === "left" ? { ...box, left: this.#page.left } : { ...box, right: this.#page.right };
  }
}

/** Whether a text is only the number or letter of a line, such as "7", "12a", "b" or "(3)". */
export function isItemNumber(text: string): boolean {
  return /^\(?(\d{1,3}\.?[a-z]?|[a-z])[.)]?$/.test(text);
}

/** Whether two boxes are on one line. */
export function isLevel(a: Box, b: Box): boolean {
  return overlapY(a, b) > LEVEL * Math.min(height(a), height(b));
}

/** The text of some phrases, without the colon that leads to a blank. */
export function textOf(phrases: Phrase[]): string {
  return phrases.map(({ text }) => text).join(" ").replace(/[\s:$]+$/, "");
}

/** The room between two boxes that lie side by side. */
export function between(first: Box, second: Box): Box {
  return grow({ ...boxAround([{ box: first }, { box: second }]), left: first.right, right: second.left }, -1, -FRAME);
}

/** The first of some phrases on a line, with those that are separated from it only by the spaces of justified text. */
function wholeLine(phrases: Phrase[]): Phrase {
  const [words] = chunkBy(phrases, ({ box, size }, run) => box.left - run.at(-1)!.box.right < JUSTIFIED_SPACE * size);
  return joinPhrases(words);
}

/** A word without the dots, underscores and arrows that lead to a blank. */
function withoutFiller(word: Word): Word[] {
  if (word.glued && word.text === ".") return [word];
  const text = /dings|dingbat|pi(std|lt|$)/i.test(word.font) ? "" : word.text.replace(ARROWS, "");
  return text ? withoutLeaders([{ ...word, text }]) : [];
}
