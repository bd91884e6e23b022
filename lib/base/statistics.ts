/** The middle value, or 0 of none. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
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
