// The labels of check boxes and radio buttons.
import { mean } from "#base/statistics.ts";
import type { Phrase } from "../text/phrases.ts";
import { type Blank, type Caption, type Captions, isItemNumber, textOf } from "./captions.ts";

/** An option's own text, and the question that it answers. */
export interface Choice {
  option: string;
  question: string;
}

/** In ems: an option's text is no further from its box. */
const NEAR = 2.5;
/** In ems: text usually follows its box, so text before the box must be nearer by this much to be its label. */
const CLEARLY_NEARER = 0.4;
/** In ems: the most room between two options of a list. */
const LIST_GAP = 2;

/** What is printed for a box that is ticked. */
export function choiceOf(blank: Blank, page: Captions): Choice {
  const row = rowOf(blank, page);
  const side = labelSide(row, page);
  const caption = page.beside(blank.box, side) ?? [page.stacked(blank.box, "above"), page.stacked(blank.box, "below")]
    .find((stacked) => stacked && stacked.gap < 1) ??
    page.beside(blank.box, "right");
  if (!caption) return { option: "", question: "" };
  const lines = page.paragraphOf(caption.phrase, side === "right" ? ["below"] : ["above"]);
  const [option, question] = [textOf(lines), textOf(questionOf(row[0], side, page))];
  // A number alone says nothing of what is chosen.
  return { option: isItemNumber(option) ? `${questionOfNumber(blank, page)} ${option}`.trim() : option, question };
}

function near(blank: Blank, side: "left" | "right", page: Captions): Caption | undefined {
  const caption = page.beside(blank.box, side);
  return caption && caption.gap < NEAR && !caption.walled ? caption : undefined;
}

/** The boxes on a blank's line that have just one phrase between each and the next. */
function rowOf(blank: Blank, page: Captions): Blank[] {
  const extend = (from: Blank, side: "left" | "right"): Blank[] => {
    const next = page.blankBeside(from.box, side);
    const phrase = page.beside(from.box, side)?.phrase;
    const isLinked = next?.isSwitch && phrase &&
      phrase === page.beside(next.box, side === "left" ? "right" : "left")?.phrase;
    return isLinked ? [next, ...extend(next, side)] : [];
  };
  return [...extend(blank, "left").reverse(), blank, ...extend(blank, "right")];
}

/** Tells "☐ Yes ☐ No" from "Yes ☐ No ☐". */
function labelSide(row: Blank[], page: Captions): "left" | "right" {
  const [left, right] = (["left", "right"] as const).map((side) => row.map((blank) => near(blank, side, page)));
  if (!right.at(-1)) return page.beside(row[0].box, "left") ? "left" : right[0] ? "right" : "left";
  if (!left[0]) return "right";
  const [before, after] = [left, right].map((captions) => mean(captions.map((caption) => caption?.gap ?? 2 * NEAR)));
  const leadsIn = /[:?]$/.test(left[0].phrase.text) || isItemNumber(left[0].phrase.text);
  return !leadsIn && before < after - CLEARLY_NEARER ? "left" : "right";
}

/** The text before a row of options, or above a list of them. */
function questionOf(first: Blank, side: "left" | "right", page: Captions): Phrase[] {
  const own = page.beside(first.box, side)?.phrase;
  const start = side === "left" && own ? own.box : first.box;
  const before = page.beside(start, "left");
  if (before) return page.paragraphOf(before.phrase, ["above"]);
  const previous = page.blanks.meeting({ ...first.box, top: first.box.top - LIST_GAP * page.em })
    .find(({ box, isSwitch }) => isSwitch && box.bottom <= first.box.top + 1 && box.top < first.box.top);
  if (previous) return questionOf(previous, side, page);
  const above = page.stacked({ ...start, right: Math.max(first.box.right, own?.box.right ?? 0) }, "above");
  return above ? page.paragraphOf(above.phrase, ["above"]) : [];
}

/** The words that start the line of a numbered option. */
function questionOfNumber({ box }: Blank, page: Captions): string {
  const words = page.within({ ...box, left: 0, right: box.left }).findLast(({ text }) => /[:?]/.test(text));
  return words?.text.replace(/(?<=[:?])[^:?]*$/, "") ?? "";
}
