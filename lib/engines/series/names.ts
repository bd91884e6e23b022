import { shorten } from "#base/format.ts";
import type { Labels } from "./series.ts";

const ROOMY_NAME_CHARS = 70;
const MAX_VALUE_CHARS = 120;

/** Labels as a PromQL selector, such as `up{job="api"}`. */
export function selectorOf({ __name__: metric = "", ...labels }: Labels): string {
  const pairs = Object.entries(labels).map(([key, value]) =>
    `${key}=${JSON.stringify(shorten(value, MAX_VALUE_CHARS))}`
  );
  return metric && pairs.length === 0 ? metric : `${metric}{${pairs.join(",")}}`;
}

/** The labels that all series share, and for each a short name that tells it from the others. */
export function nameSeries(all: Labels[]): { common: Labels; names: string[] } {
  const keys = [...new Set(all.flatMap(Object.keys))];
  const differing = keys.filter((key) => all.some((labels) => labels[key] !== all[0][key]));
  const namesBy = (keys: string[]): string[] => all.map((labels) => selectorOf(pick(labels, keys)));
  const whole = namesBy(differing);
  return {
    common: pick(all[0] ?? {}, keys.filter((key) => !differing.includes(key))),
    names: whole.every(({ length }) => length <= ROOMY_NAME_CHARS) ? whole : namesBy(fewestKeys(all, differing)),
  };
}

/** Drops labels, the longest first, while the rest still tell the series apart. */
function fewestKeys(all: Labels[], keys: string[]): string[] {
  const kinds = (keys: string[]): number =>
    new Set(all.map((labels) => keys.map((key) => labels[key]).join("\0"))).size;
  const sizes = new Map(keys.map((key) => [key, all.reduce((sum, labels) => sum + (labels[key]?.length ?? 0), 0)]));
  const needed = kinds(keys);
  return keys.toSorted((a, b) => sizes.get(b)! - sizes.get(a)!).reduce((kept, key) => {
    const others = kept.filter((other) => other !== key);
    const length = kept.reduce((sum, key) => sum + key.length + 4 + sizes.get(key)! / all.length, 0);
    return length > ROOMY_NAME_CHARS && key !== "__name__" && kinds(others) === needed ? others : kept;
  }, keys);
}

function pick(labels: Labels, keys: string[]): Labels {
  return Object.fromEntries(keys.filter((key) => Object.hasOwn(labels, key)).map((key) => [key, labels[key]]));
}
