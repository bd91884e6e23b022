import type { HiddenText } from "../../model.ts";
import type { RunStyle } from "../../style.ts";
import { SMALLEST_READABLE_SIZE } from "./text.ts";

export const MARKED_HIDDEN = "marked as hidden";

/** Why text of this look cannot be seen, if it cannot. `background` is the colour behind it, where that is known. */
export function whyUnreadable({ size, color, highlight }: RunStyle, background?: string): string | undefined {
  if (size !== undefined && size < SMALLEST_READABLE_SIZE) return "too small to read";
  return color && color === (highlight ?? background) ? "in the colour of its background" : undefined;
}

/** Collects hidden text. Pieces that follow each other make one passage. */
export class HiddenPassages {
  readonly all: HiddenText[] = [];
  #open?: HiddenText;

  add(text: string, reason: string): void {
    if (this.#open?.reason === reason) this.#open.text += text;
    else if (text.trim()) this.all.push(this.#open = { reason, text });
  }

  /** Notes that visible text, or the end of a paragraph, has come. */
  endPassage(): void {
    this.#open = undefined;
  }
}
