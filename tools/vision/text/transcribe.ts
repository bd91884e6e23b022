import { distance } from "fastest-levenshtein";
import { type Pixels, turned } from "#engines/image/pixels.ts";
import { tilesOf } from "#engines/image/tiles.ts";
import type { Reading } from "#engines/ocr/reading.ts";
import { ask } from "../model.ts";
import { MODEL_SIDE } from "../pictures.ts";
import type { VisionContext } from "../settings.ts";

const PROMPT = "Write out all the text in this image exactly as it stands, line by line, keeping its indentation. " +
  "Do not translate, correct, describe or add anything. If there is no text, write nothing.";
/** With more lines than this in a tile, their letters are too few pixels high once it is squeezed. */
const MAX_LINES = 32;
const MAX_REPEATED_LINES = 6;

/** The model's reading of a page. The embedded one tells which way is up, and how dense the text is. */
export async function transcribe(
  { page, reading, model }: { page: Pixels; reading: Reading; model?: string },
  context: VisionContext,
): Promise<string> {
  const upright = turned(page, reading.turn);
  const dense = upright.height * MAX_LINES / Math.max(reading.lines.length, 1);
  const height = Math.round(Math.max(Math.min(Math.max(upright.width, MODEL_SIDE), dense), MODEL_SIDE / 2));
  let lines: string[] = [];
  for (const { pixels, overlaps } of tilesOf(upright, height)) {
    // A model that is shown nothing makes something up.
    if (pixels.data.every((value, at) => value === pixels.data[at % pixels.channels])) continue;
    const { text } = await ask({ prompt: PROMPT, pictures: [pixels], model, mayBeEmpty: true }, context);
    const next = text ? withoutFence(text).split("\n") : [];
    lines = overlaps ? joinOverlapping(lines, next) : [...lines, ...next];
  }
  return lines.join("\n");
}

function withoutFence(text: string): string {
  return /^(?:Here(?:'s|’s| is) .*:\n+)?```\w*\n([^]*)\n```$/.exec(text)?.[1] ?? text;
}

/** Joins the lines of two tiles that share some rows, keeping once those that both hold. */
export function joinOverlapping(upper: string[], lower: string[]): string[] {
  // Lines of a table differ by little but their numbers.
  const same = (a: string, b: string): boolean =>
    a.replace(/\D/g, "") === b.replace(/\D/g, "") && distance(a.trim(), b.trim()) <= 0.15 * a.length;
  for (let count = Math.min(MAX_REPEATED_LINES, upper.length, lower.length); count > 0; count--) {
    // The line at either edge may have been cut through, and is whole in the other tile.
    for (const [cutAbove, cutBelow] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
      const kept = upper.slice(0, upper.length - cutAbove);
      const shared = lower.slice(cutBelow, cutBelow + count);
      const isMatch = kept.length >= count && shared.length === count && shared.some((line) => line.trim()) &&
        kept.slice(-count).every((line, index) => same(line, shared[index]));
      if (isMatch) return [...kept, ...lower.slice(cutBelow + count)];
    }
  }
  return [...upper, ...lower];
}
