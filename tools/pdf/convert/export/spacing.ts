// MuPDF takes the room between the letters of a letter-spaced heading for spaces, so they are found here.
import type { Quad } from "mupdf";
import { chunkBy } from "#base/lists.ts";
import { median } from "#base/statistics.ts";

/** A character as it stands on a page. `angle` is in degrees clockwise. */
export interface Character {
  letter: string;
  x: number;
  y: number;
  quad: Quad;
  size: number;
  angle: number;
  startsLine: boolean;
}

// In ems.
const WORD_GAP = 0.15;
const [LEAST_SPACING, MOST_SPACING] = [0.04, 0.8];
/** A box has no way to say how wide a gap is, so one wider than this ends it. */
const WIDE_GAP = 0.9;

/** Characters with the spaces that the page leaves undrawn, and with the points that are added after each letter. */
export function spaced<Item extends Character>(characters: Item[]): (Item & { charSpacing: number })[] {
  const goesOn = (next: Item, last: Item): boolean =>
    !next.startsLine ||
    next.angle === last.angle && next.size === last.size && Math.abs(next.y - last.y) < 0.1 * last.size &&
      gapOf(last, next) < 2;
  return chunkBy(characters, (next, run) => goesOn(next, run.at(-1)!)).flatMap((run) => {
    const spacing = spacingOf(run);
    return run.flatMap((character, index) => {
      const item = { ...character, charSpacing: Math.round(10 * spacing * character.size) / 10 };
      const last = run[index - 1];
      if (spacing > 0 && last) item.startsLine = false;
      if (!last || !item.letter.trim()) return item;
      const inked = last.letter.trim() ? last : run.findLast(({ letter }, at) => at < index && letter.trim()) ?? last;
      if (item.angle === 0 && gapOf(inked, item) - 2 * spacing > WIDE_GAP) item.startsLine = true;
      const lacksSpace = !item.startsLine && inked === last && gapOf(last, item) > spacing + WORD_GAP;
      return lacksSpace ? [{ ...item, letter: " " }, item] : item;
    });
  });
}

function spacingOf(run: Character[]): number {
  const gaps = run.slice(1).flatMap((next, index) =>
    /^\p{L}{2}$/u.test(run[index].letter + next.letter) ? gapOf(run[index], next) : []
  );
  const usual = median(gaps);
  return gaps.length >= 3 && usual > LEAST_SPACING && usual < MOST_SPACING ? usual : 0;
}

/** The ems between two characters, whichever way their script runs. */
function gapOf(last: Character, next: Character): number {
  const [cos, sin] = [Math.cos(last.angle * Math.PI / 180), Math.sin(last.angle * Math.PI / 180)];
  const between = (a: Quad, b: Quad): number => (b[4] - a[6]) * cos + (b[5] - a[7]) * sin;
  return Math.max(between(last.quad, next.quad), between(next.quad, last.quad)) / (last.size || 1);
}
