import { distance } from "fastest-levenshtein";

/** The names most like `name`, best first, leaving out those that are nothing like it. */
export function nearest(name: string, names: Iterable<string>, count = 3): string[] {
  const wanted = plain(name.slice(0, 200));
  return [...names]
    .map((candidate) => ({ candidate, gap: gapBetween(wanted, plain(candidate)) }))
    .filter(({ gap }) => gap <= 0.5)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** What to try after a mistyped name: the nearest right one, else the choices. */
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
