/** The value below which this share of the values lies; 0 when there are none. */
export function quantile(values: number[], share = 0.5): number {
  return Float64Array.from(values).sort()[Math.min(Math.floor(values.length * share), values.length - 1)] ?? 0;
}

/** The mean of some values; 0 when there are none. */
export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/** The value that has half of all the weight below it; 0 when there are no items. */
export function weightedMedian<Item>(
  items: Item[],
  value: (item: Item) => number,
  weight: (item: Item) => number,
): number {
  let left = items.reduce((sum, item) => sum + weight(item), 0) / 2;
  const middle = items.toSorted((a, b) => value(a) - value(b)).find((item) => (left -= weight(item)) <= 0);
  return middle === undefined ? 0 : value(middle);
}
