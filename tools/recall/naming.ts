// How answers name notes without saying the same thing twice.

import { basename, dirname } from "node:path";

/** A note's path, or only its file's name when it lies beside a note whose path is on the same line. */
export function seenFrom(shown: string, path: string): string {
  return dirname(shown) === dirname(path) ? basename(path) : path;
}

/** A note's title, unless its path says it already. */
export function titleBesides(path: string, title: string): string | undefined {
  return path.includes(`/${title}.`) ? undefined : title;
}
