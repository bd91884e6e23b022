// How answers name notes without saying the same thing twice.

import { basename, dirname } from "node:path";

/** A note's path, or only its file's name when it lies beside a note whose path is on the same line. */
export function seenFrom(shown: string, path: string): string {
  return dirname(shown) === dirname(path) ? basename(path) : path;
}

/** A note's title, unless its path has the same words already. */
export function titleBesides(path: string, title: string): string | undefined {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  // "0004" in a file's name is the "4." of its title.
  const spelled = (text: string): string => ` ${wordsOf(text).map((word) => word.replace(/^0+(?=\d)/, "")).join(" ")} `;
  return spelled(path).includes(spelled(title)) ? undefined : title;
}
