// The words that stand for what a format cannot show, or that say what kind of text follows.
import { edgesOf } from "#base/box.ts";
import type { Block, Comment, Formula, Picture } from "../model.ts";

/** What introduces the content of these kinds of block. */
export const LABELS: Partial<Record<Block["kind"], string>> = {
  header: "Header:",
  footer: "Footer:",
  speaker_notes: "Speaker notes:",
};

/** What stands in a picture's place. */
export function placeholderOf({ alt }: Picture, noun: "Image" | "Chart" = "Image"): string {
  const description = alt?.replace(/\s+/g, " ").trim();
  return description ? `[${noun}: ${description}]` : `[${noun}]`;
}

/** A formula as plain text. If its parts could not be put in order, the line gives its position on the page instead. */
export function formulaLine({ text, latex, box }: Formula): string {
  return box && !latex ? `[Formula: view_page region ${edgesOf(box).map(Math.round)}]` : text;
}

/** A comment on one line, with who made it and on which words. */
export function commentLine({ text, quote, author, date }: Comment): string {
  const subject = [
    text ? "Comment" : "Highlight",
    author && `by ${author}`,
    date && `(${date})`,
    quote && `on "${quote}"`,
  ];
  return `[${subject.filter(Boolean).join(" ")}${text && `: ${text}`}]`.replace(/\s+/g, " ");
}
