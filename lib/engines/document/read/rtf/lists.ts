// Word and Writer save each list number as it is shown. For files that do not, it is counted from the list table.
import { numeral } from "../../numerals.ts";
import type { ListMark } from "../parsing/paragraphs.ts";
import type { Characters } from "./characters.ts";
import { findGroups, type Group, groupsIn, valueIn } from "./syntax.ts";

/** By `\levelnfc`. */
const SYSTEMS: Record<number, string> = {
  1: "upperRoman",
  2: "lowerRoman",
  3: "upperLetter",
  4: "lowerLetter",
  5: "ordinal",
  22: "decimalZero",
};
const BULLET = 23;
/** In a level's text, the characters below this stand for the numbers of the levels. */
const LEVELS = 9;

/** The lists of one file, and how far each has counted. */
export class Lists {
  /** By the number that `\ls` gives. */
  #lists = new Map<number | undefined, { levels: Group[]; counts: number[] }>();

  constructor(root: Group, private characters: Characters) {
    const byId = new Map(
      groupsIn(groupsIn(root, "listtable")[0], "list")
        .map((list) => [valueIn(list, "listid"), { levels: groupsIn(list, "listlevel"), counts: [] }]),
    );
    for (const override of findGroups(groupsIn(root, "listoverridetable")[0], "listoverride")) {
      const list = byId.get(valueIn(override, "listid"));
      if (list) this.#lists.set(valueIn(override, "ls"), list);
    }
  }

  /** The mark of the next paragraph of a list. `shown` is the one that the file has saved, if any. */
  next(list: number | undefined, depth: number, shown?: string): ListMark | undefined {
    const counted = this.#count(list, depth);
    const marker = (shown ?? counted)?.trim();
    if (!marker) return undefined;
    const isBullet = counted === "•" || !/[\p{L}\p{N}]/u.test(marker) || (!counted && marker === "o");
    return { marker: isBullet ? "•" : marker, ordered: !isBullet, depth };
  }

  #count(list: number | undefined, depth: number): string | undefined {
    const { levels = [], counts = [] } = this.#lists.get(list) ?? {};
    if (!levels[depth]) return undefined;
    const startOf = (level: number): number => valueIn(levels[level], "levelstartat") ?? 1;
    counts[depth] = (counts[depth] ?? startOf(depth) - 1) + 1;
    counts.length = depth + 1;
    if (valueIn(levels[depth], "levelnfc") === BULLET) return "•";
    // The text starts with its length.
    const text = this.characters.plainText(groupsIn(levels[depth], "leveltext")[0]);
    return [...text.slice(1, 1 + text.charCodeAt(0))].map((character) => {
      const level = character.charCodeAt(0);
      if (level >= LEVELS) return character;
      return numeral(counts[level] ?? startOf(level), SYSTEMS[valueIn(levels[level], "levelnfc") ?? 0] ?? "decimal");
    }).join("");
  }
}
