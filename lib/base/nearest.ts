import { distance } from "fastest-levenshtein";

/** The names most similar to `name`, best first. Names that are not similar at all are left out. */
export function nearest(name: string, names: Iterable<string>, count = 3): string[] {
  const wanted = plain(name.slice(0, 200));
  return [...names]
    .map((candidate) => ({ candidate, gap: gapBetween(wanted, plain(candidate)) }))
    .filter(({ gap }) => gap <= 0.5)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** Advice for a mistyped name: the closest valid name, or else a list of the choices. */
export function suggest(name: string, names: Iterable<string>): string {
  const choices = [...names];
  const [best] = nearest(name, choices);
  if (best !== undefined) return `Did you mean "${best}"?`;
  if (choices.length === 0) return "There is none to choose from";
  return `Choose from ${choices.slice(0, 30).join(", ")}${choices.length > 30 ? ", …" : ""}`;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

function gapBetween(a: string, b: string): number {
  const gap = distance(a, b) / Math.max(a.length, b.length, 1);
  const oneHoldsTheOther = Math.min(a.length, b.length) >= 3 && (a.includes(b) || b.includes(a));
  return oneHoldsTheOther ? gap / 2 : gap;
}
