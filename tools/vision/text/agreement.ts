// Checks the model's reading against the embedded one, since a small model invents digits.
import { closest, distance } from "fastest-levenshtein";

/** A number that only one engine read, or that the two read differently. */
export interface Difference {
  model?: string;
  embedded?: string;
}

/** The numbers in a text, with the marks inside them. */
export function numbersIn(text: string): string[] {
  return text.match(/\d+(?:[.,:/-]\d+)*/g) ?? [];
}

/** The numbers on which two readings differ. */
export function differingNumbers(model: string, embedded: string): Difference[] {
  const [said, seen] = [numbersIn(model), numbersIn(embedded)];
  const unmatched = without(seen, said);
  const differences = without(said, seen).map((number): Difference => {
    const near = unmatched.length > 0 ? closest(number, unmatched) : undefined;
    if (near === undefined || distance(number, near) > Math.ceil(number.length / 2)) return { model: number };
    unmatched.splice(unmatched.indexOf(near), 1);
    return { model: number, embedded: near };
  });
  // A lone digit from the embedded engine is as often a speck.
  return [...differences, ...unmatched.filter((number) => number.length > 1).map((number) => ({ embedded: number }))];
}

/** The percentage of their words that two readings share. */
export function agreement(model: string, embedded: string): number {
  const [said, seen] = [model, embedded].map((text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
  const total = said.length + seen.length;
  return total && 200 * (said.length - without(said, seen).length) / total;
}

/** The items left when each of `others` has taken away one that equals it. */
function without(items: string[], others: string[]): string[] {
  const left = Map.groupBy(others, (item) => item);
  return items.filter((item) => left.get(item)?.pop() === undefined);
}
