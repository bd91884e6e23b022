import type { Paragraph, Run } from "../../model.ts";
import type { RunStyle } from "../../style.ts";

/** All the properties of a run except its text, as a reader computes them from its format's styles. */
export type RunLook = Omit<Run, "text"> & { style: RunStyle & Required<Pick<RunStyle, "family" | "size" | "color">> };

/** Text smaller than this, in points, counts as hidden. */
export const SMALLEST_READABLE_SIZE = 2;

const TAB_WIDTH = 8;

/** Text with spaces that reach each tab stop. */
export function expandTabs(text: string): string {
  let column = 0;
  return text.replace(/[\t\n]|[^\t\n]+/g, (part) => {
    const shown = part === "\t" ? " ".repeat(TAB_WIDTH - column % TAB_WIDTH) : part;
    column = part === "\n" ? 0 : column + shown.length;
    return shown;
  });
}

/** A check box, as every reader writes it. */
export function checkBox(isChecked: boolean): string {
  return isChecked ? "[x]" : "[ ]";
}

/** A paragraph of plain text. */
export function textParagraph(text: string): Paragraph {
  return { kind: "paragraph", runs: [{ text }] };
}
