import type { ListItem } from "../model.ts";
import { numeral } from "../numerals.ts";

/** How a list counts. `system` is as Word names it, and `pattern` has "%" for the number. */
export interface Counting {
  system: "decimal" | "lowerLetter" | "upperLetter" | "lowerRoman" | "upperRoman" | "bullet";
  pattern: string;
  start: number;
}

const SYSTEMS = ["decimal", "lowerRoman", "upperRoman", "lowerLetter", "upperLetter"] as const;
const BULLETS: Counting = { system: "bullet", pattern: "•", start: 1 };

/** Groups items into automatically numbered lists that reproduce each item's original marker. */
export class Lists {
  #open: { counting: Counting; count: number }[] = [];

  /** The list that an item is in: the same object for all of one list. */
  of({ marker, ordered, depth }: ListItem): Counting {
    this.#open.length = depth + 1;
    if (!ordered) return BULLETS;
    const open = this.#open[depth];
    if (open && markerOf(open.counting, open.count) === marker) open.count++;
    else this.#open[depth] = { counting: countingFrom(marker), count: 1 };
    return this.#open[depth].counting;
  }
}

function markerOf({ system, pattern, start }: Counting, index: number): string {
  return pattern.replace("%", numeral(start + index, system));
}

function countingFrom(marker: string): Counting {
  const [, before, number = "", after] = /^(.*?)(\d+|[a-z]+)(\W*)$/i.exec(marker) ?? [];
  const readings = SYSTEMS.flatMap((system) => {
    const candidates = system === "decimal" ? [Number(number)] : Array.from({ length: 26 }, (_, index) => index + 1);
    const start = candidates.find((candidate) => candidate < 32_768 && numeral(candidate, system) === number);
    return start === undefined ? [] : [{ system, pattern: `${before}%${after}`, start }];
  });
  return readings[0] ?? { ...BULLETS, pattern: marker };
}
