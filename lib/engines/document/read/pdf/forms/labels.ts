// Decides which printed text is the label of each blank, by the kinds of layout that forms use.
import { type Box, boxAround, centreY, grow, height, overlapX, touches, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import type { Marks, Word } from "../text/marks.ts";
import { type Phrase, phraseOf, rowsOf } from "../text/phrases.ts";
import { between, type Blank, type Caption, Captions, isItemNumber, textOf } from "./captions.ts";
import { gridLabels } from "./grids.ts";
import { choiceOf } from "./switches.ts";

/** What a page prints for a blank. `text` is empty if it prints nothing. */
export interface Label {
  text: string;
  /** How far to the left a caption starts. */
  start?: number;
  /** The last word of a caption. */
  end?: Word;
  /** For a check box or a radio button, what its group of options answers. */
  question?: string;
  /** The blanks that share one value with this one, from the left, such as the three parts of a date. */
  parts?: Blank[];
}

/** In ems: text that is nearer than this on the left leads into the blank, whatever stands above. */
const LEADS_IN = 2.5;
/** In ems: a caption over or under a blank is no further from it, and starts no further from its left edge. */
const STACKED = { gap: 1.6, indent: 2 };
/** In ems: how far above its blank the text of a numbered line may start. */
const LINE_HEIGHT = 5;
/** The parts of one number are at most this many ems apart, and hold at most this many characters or ems each. */
const PART = { gap: 2.5, length: 10, width: 6 };
/** In ems: the most room between two lines for one answer. */
const NEXT_LINE = 0.6;
/** In ems: text that is nearer to a blank is its label, and not a note in the margin. */
const MARGIN_GAP = 2;
/** In ems: a caption inside a blank is this near to its top. */
const CORNER_DEPTH = 1.5;
/** In ems: a caption under a line is this much nearer to it than the text above is. */
const CLEARLY_NEARER = 0.7;
/** A framed caption over a blank has this fraction of its width over it. */
const OVER_BLANK = 0.8;
/** A title is at least this many times as large as a caption. */
const TITLE_SIZE = 1.3;
/** What a form prints between the parts of a number. */
export const SEPARATOR = /^[-–—/.:()]+$/;

/** The label of each blank on a page. */
export function labelsOf(blanks: Blank[], marks: Marks): Map<Blank, Label> {
  const page = new Captions(blanks, marks);
  const inGrid = gridLabels(blanks, page);
  const separators = marks.words.filter(({ text }) => SEPARATOR.test(text)).map(({ box }) => box);
  const labels = new Map<Blank, Label>();
  const taken = new Set<Phrase>();
  for (const blank of inReadingOrder(blanks)) {
    if (labels.has(blank)) continue;
    if (blank.isSwitch) {
      const { option, question } = inGrid.has(blank)
        ? { option: inGrid.get(blank)!, question: "" }
        : choiceOf(blank, page);
      labels.set(blank, { text: option, question });
      continue;
    }
    const parts = partsFrom(blank, page, separators);
    const box = boxAround(parts);
    const numbered = inGrid.has(blank) ? [] : numberedLine(box, page);
    const previous = numbered ? undefined : lineAbove(box, page, labels);
    const lines = previous ? [] : numbered ?? captionOf(box, page, taken);
    for (const line of lines) taken.add(line);
    const text = previous
      ? following(previous.text)
      : inGrid.get(blank) ?? (textOf(lines) || continued(blank, page, labels));
    const [start, end] = [previous?.start ?? lines[0]?.box.left, lines.at(-1)?.words.at(-1)];
    for (const part of parts) labels.set(part, { text, start, end, ...parts.length > 1 && { parts } });
  }
  return labels;
}

function inReadingOrder(blanks: Blank[]): Blank[] {
  const sorted = blanks.toSorted((a, b) => a.box.top - b.box.top);
  return chunkBy(sorted, ({ box }, [first]) => box.top < centreY(first.box))
    .flatMap((row) => row.sort((a, b) => a.box.left - b.box.left));
}

/** A blank with the short ones after it that have no caption of their own, as in "___-__-____". */
function partsFrom(first: Blank, page: Captions, separators: Box[]): Blank[] {
  const isShort = ({ box, maxLength, isSwitch }: Blank): boolean =>
    !isSwitch && (maxLength ? maxLength <= PART.length : width(box) < PART.width * page.em);
  const parts = [first];
  const heading = page.stacked(first.box, "above")?.phrase;
  for (let last = first; isShort(last); last = parts.at(-1)!) {
    const next = page.blankBeside(last.box, "right");
    if (!next || !isShort(next) || next.box.left - last.box.right > PART.gap * page.em) break;
    const gap = between(last.box, next.box);
    if (page.hasText(gap)) break;
    const isSeparated = separators.some((box) => touches(box, gap));
    const above = page.stacked(next.box, "above");
    const hasOwnCaption = above && above.phrase !== heading && above.gap < STACKED.gap;
    // Under another row of blanks, these are the cells of a table.
    const isCell = !heading &&
      page.blanks.meeting({ ...next.box, top: next.box.top - page.em, bottom: next.box.top - 1 })
        .some((other) => other !== last && Math.abs(other.box.left - next.box.left) < 1);
    if (!isSeparated && (hasOwnCaption || isCell || !last.maxLength || !next.maxLength)) break;
    parts.push(next);
  }
  return parts;
}

/** On a tax return, a line's number is printed before its text and again just before its blank. */
function numberedLine(box: Box, page: Captions): Phrase[] | undefined {
  const before = page.beside(box, "left");
  if (!before || before.gap > LEADS_IN || !isItemNumber(before.phrase.text)) return undefined;
  const number = before.phrase;
  const bare = number.text.replace(/\.$/, "");
  const spellings = [bare, bare.replace(/^\d+/, ""), bare.replace(/[a-z]$/, "")];
  const top = number.box.top - LINE_HEIGHT * number.size;
  const earlier = page.within({ left: 0, top, right: number.box.left, bottom: number.box.bottom });
  const starts = earlier.filter(({ words }) => spellings.includes(words[0].text.replace(/\.$/, "")));
  for (const start of rowsOf(starts).at(-1)?.phrases ?? []) {
    const first = start.words.length > 1 ? phraseOf(start.words.slice(1)) : page.beside(start.box, "right")?.phrase;
    if (!first || first === number || isItemNumber(first.text)) continue;
    const rest = rowsOf(
      earlier.filter((line) =>
        line.box.top > centreY(first.box) && Math.abs(line.box.left - first.box.left) < LEADS_IN * first.size
      ),
    ).map(({ phrases }) => phrases[0]);
    return [number, ...[first, ...rest].map((line) => page.lineFrom(line, number.box.left))];
  }
  const text = page.beside(number.box, "left");
  return text && [number, ...page.paragraphOf(text.phrase, ["above"]).filter((line) => !isItemNumber(line.text))];
}

/** The caption before, inside, over or under a blank. `taken` has those of the blanks that come earlier. */
function captionOf(box: Box, page: Captions, taken: Set<Phrase>): Phrase[] {
  const free = (caption?: Caption): Caption | undefined => caption && !taken.has(caption.phrase) ? caption : undefined;
  const left = free(page.beside(box, "left"));
  const above = free(page.stacked(box, "above"));
  const under = page.stacked(box, "below");
  // Numbered text under a blank is the next item.
  const below = under && page.numberBefore(under.phrase) ? undefined : under;
  const isAttached = (caption?: Caption): caption is Caption =>
    !!caption && !caption.walled && caption.gap < STACKED.gap && !leadsToBlank(caption.phrase, page) &&
    caption.phrase.box.left > box.left - STACKED.indent * page.em;
  const isWorded = left && !isItemNumber(left.phrase.text);
  const fromLeft = (): Phrase[] => page.paragraphOf(left!.phrase, ["above", "below"]);

  // The title of a section may stand in the margin, right beside its first blank.
  const isTitle = left && isAttached(above) && left.phrase.size > TITLE_SIZE * above.phrase.size;
  if (isWorded && (left.phrase.text.endsWith(":") || !left.walled && left.gap < LEADS_IN && !isTitle)) {
    return fromLeft();
  }
  // Some blanks fill their whole cell, with the caption in its top corner.
  const [inside] = page.within({ ...box, bottom: Math.min(centreY(box), box.top + CORNER_DEPTH * page.em) });
  if (inside && height(box) > 2 * inside.size) return page.paragraphOf(inside, ["below"]);
  // In a tall cell, the caption hangs from the rule at the top.
  const top = above && !above.walled && above.gap >= STACKED.gap ? page.paragraphOf(above.phrase, ["above"]) : [];
  if (top.length > 0 && page.hangsFromRule(top[0]) && !(isWorded && !left.walled)) return top;
  const isOverBlank = ({ phrase }: Caption): boolean =>
    page.blanks.meeting({ ...phrase.box, top: phrase.box.bottom, bottom: phrase.box.bottom + 0.5 * phrase.size })
      .length > 0;
  // A line to sign or write on has its caption tight under it, and clear of the next line.
  const isUnderLine = isAttached(below) && !isOverBlank(below) && (!above || above.gap > below.gap + CLEARLY_NEARER);
  if (isAttached(above) && !isUnderLine) {
    const isFlush = above.phrase.box.left < box.left + STACKED.indent * page.em;
    if (isFlush || !isWorded || left.walled && left.gap > LEADS_IN) return page.paragraphOf(above.phrase, ["above"]);
  }
  if (isWorded && !left.walled) return fromLeft();
  if (isUnderLine) return page.paragraphOf(below.phrase, ["below"]);
  // A caption may have a frame of its own, over the blank or in the cell before it.
  const isHeading = above && above.gap < STACKED.gap && !leadsToBlank(above.phrase, page) &&
    overlapX(above.phrase.box, box) > OVER_BLANK * width(above.phrase.box);
  if (isWorded && !(isHeading && left.gap > LEADS_IN)) return fromLeft();
  if (above && !leadsToBlank(above.phrase, page)) return page.paragraphOf(above.phrase, ["above"]);
  if (isAttached(below)) return page.paragraphOf(below.phrase, ["below"]);
  const right = page.beside(box, "right");
  if (right && right.gap < LEADS_IN && !right.walled) return [right.phrase];
  if (left) return [left.phrase];
  // An item may ask for an amount, and also for details on the lines under it.
  const shared = page.stacked(box, "above");
  return shared && !shared.walled && shared.gap < STACKED.gap ? page.paragraphOf(shared.phrase, ["above"]) : [];
}

/** Whether a phrase is the label of a blank on its own line. */
function leadsToBlank({ box, size }: Phrase, page: Captions): boolean {
  const next = page.blankBeside(box, "right");
  const caption = next && page.beside(next.box, "left");
  return !!caption && !caption.walled && caption.phrase.box === box && next.box.left - box.right < LEADS_IN * size;
}

/** A blank with no caption continues the one just before it or above it. */
function continued({ box }: Blank, page: Captions, labels: Map<Blank, Label>): string {
  const earlier = page.blanks.meeting(grow(box, page.em)).filter((other) => labels.get(other)?.text);
  const previous = earlier.find((other) => other === page.blankBeside(box, "left")) ?? earlier.at(-1);
  if (!previous) return "";
  const { text } = labels.get(previous)!;
  return previous.isSwitch ? text : following(text);
}

/** The label of the blank that continues one with this label. */
function following(label: string): string {
  const [, text, count = "1"] = /^(.*?)(?:, blank (\d+))?$/s.exec(label)!;
  return `${text}, blank ${Number(count) + 1}`;
}

/** The label of the line that a blank continues: one close above it, with at most a margin note beside it. */
function lineAbove(box: Box, page: Captions, labels: Map<Blank, Label>): Label | undefined {
  const above = page.blanks.meeting({ ...box, top: box.top - NEXT_LINE * page.em, bottom: box.top })
    .find((other) =>
      labels.has(other) && !other.isSwitch && other.box.bottom < centreY(box) &&
      Math.abs(other.box.right - box.right) < page.em
    );
  const label = above && labels.get(above)!;
  if (!label?.text || label.start === undefined) return undefined;
  if (page.hasText(grow({ ...box, top: Math.min(above!.box.bottom, box.top) }, -1, -page.em / 4))) return undefined;
  const left = page.beside(box, "left");
  if (!left) return label;
  // One number in a tall cell may stand for all the lines beside it.
  const isAside = isItemNumber(left.phrase.text)
    ? left.walled
    : left.gap > MARGIN_GAP && left.phrase.box.right < label.start;
  return isAside ? label : undefined;
}
