// What keeps a file from being written although no target was found in it.
import { type Box, fractionInside, grow } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { listSome } from "../../written.ts";
import { formatRegion } from "./regions.ts";
import type { Targets } from "./targets.ts";

/** A place where OCR read almost a `target` or, without one, where there is text that it could not read. */
export interface Doubt {
  index: number;
  box: Box;
  target?: number;
}

/** A region settles a doubt when it holds this much of it. */
const SETTLED = 0.7;
/** The points by which a doubt's box is widened, so that a region made of it takes all the ink. */
const MARGIN = 1;
const MOST_NAMED = 20;

/** The doubts that lie in none of the boxes which are erased from their pages. */
export function unsettled(doubts: Doubt[], erased: Box[][]): Doubt[] {
  return doubts.filter(({ index, box }) => !erased[index].some((region) => fractionInside(box, region) >= SETTLED));
}

/** Says what the doubts are, with the page and the box of each. */
export function describeDoubts(doubts: Doubt[], targets: Targets): string {
  const kinds = Map.groupBy(doubts, ({ target }) => target);
  return [...kinds].map(([target, places]) => {
    const what = target === undefined ? "text that cannot be read" : `a near match of ${targets.nameOf(target)}`;
    const regions = places.map(({ index, box }) => `page ${index + 1} at "${formatRegion(index, grow(box, MARGIN))}"`);
    return `${what} on ${listSome([...new Set(regions)], MOST_NAMED)}`;
  }).join("; ");
}

/** Fails the call if there is any doubt. */
export function refuseDoubts(doubts: Doubt[], targets: Targets): void {
  if (doubts.length === 0) return;
  const remedy = `Look at each with view_page. Add it to "regions" to erase it, name its "language", or pass ` +
    `accept_unread to leave it. "toolbox models get ocr" adds Chinese and Japanese, and "ocr.tessdata" other scripts`;
  throw new ToolError("invalid_input", `No file was written, as there is ${describeDoubts(doubts, targets)}`, remedy);
}
