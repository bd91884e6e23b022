import { allSides, BODY_TEXT, plainParagraph, type Section } from "../typeset/boxes.ts";
import type { Draft, TextSource } from "../../../../tools/pdf/convert/create/draft.ts";
import { A4, PAGE_MARGIN } from "../paper.ts";

const TAB_WIDTH = 8;
const MONO_ADVANCE = 0.6;
const [SMALLEST, USUAL] = [7, 10];

/** Reads plain text, in a font of fixed width. It is set smaller where that keeps its lines whole. */
export function readText({ text }: TextSource, { paper: size = A4 }: Draft): Section[] {
  const pages = text.split("\f").map((page) => expandTabs(page).trimEnd().split("\n"));
  const longest = pages.flat().reduce((most, line) => Math.max(most, line.length), 1);
  const fitting = (size.width - 2 * PAGE_MARGIN) / longest / MONO_ADVANCE;
  const style = { ...BODY_TEXT, family: "mono" as const, size: fitting < SMALLEST ? USUAL : Math.min(fitting, USUAL) };
  const blocks = pages.flatMap((lines) =>
    lines.map((line, index) => plainParagraph(line || " ", style, { frame: index ? undefined : { breakBefore: true } }))
  );
  return [{ size, margin: allSides(PAGE_MARGIN), blocks }];
}

/** Text with spaces that reach each tab stop. */
export function expandTabs(text: string): string {
  let column = 0;
  return text.replace(/[\t\n]|[^\t\n]+/g, (part) => {
    const shown = part === "\t" ? " ".repeat(TAB_WIDTH - column % TAB_WIDTH) : part;
    column = part === "\n" ? 0 : column + shown.length;
    return shown;
  });
}
