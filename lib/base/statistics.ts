/** The middle value, or 0 for an empty list. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** The finite value below which about this fraction of the finite values lies; NaN if there are none. */
export function quantile(values: number[], fraction: number): number {
  const sorted = new Float64Array(values.filter(Number.isFinite)).sort();
  return sorted[Math.round((sorted.length - 1) * fraction)] ?? NaN;
}

/** The value that has half of the total weight below it, or 0 for an empty list. */
export function weightedMedian<Item>(
  items: Item[],
  value: (item: Item) => number,
  weight: (item: Item) => number,
): number {
  let left = sum(items, weight) / 2;
  const middle = items.toSorted((a, b) => value(a) - value(b)).find((item) => (left -= weight(item)) <= 0);
  return middle === undefined ? 0 : value(middle);
}

/** The mean, or 0 for an empty list. */
export function mean(values: number[]): number {
  return sum(values) / (values.length || 1);
}

/** The total of some numbers, or of a measure over some items. */
export function sum(values: number[]): number;
export function sum<Item>(items: Item[], measure: (item: Item) => number): number;
export function sum<Item>(items: Item[], measure: (item: Item) => number = Number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}

/** The fraction of the items, from 0 to 1, that pass a test. */
export function fraction<Item>(items: Item[], test: (item: Item, index: number) => unknown): number {
  return items.filter(test).length / (items.length || 1);
}

/** A number held between two bounds. */
export function clamp(number: number, least: number, most: number): number {
  return Math.min(Math.max(number, least), most);
}
