/** The item with the highest measure. Of several equal items, it returns the first. */
export function maxBy<Item>(items: Item[], measure: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let top = -Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value > top) {
      found = item;
      top = value;
    }
  }
  return found;
}

/** The value of a property that covers the most characters of the items' text. */
export function commonest<Item extends { text: string }, Value>(items: Item[], of: (item: Item) => Value): Value {
  if (items.length === 1) return of(items[0]);
  const values = items.map(of);
  if (values.every((value) => value === values[0])) return values[0];
  const weights = new Map<Value, number>();
  values.forEach((value, index) => weights.set(value, (weights.get(value) ?? 0) + items[index].text.length));
  return maxBy([...weights], ([, weight]) => weight)?.[0] as Value;
}

/** Splits a list into groups. A new group starts at each item that does not continue the current one. */
export function chunkBy<Item>(items: Item[], continues: (item: Item, group: Item[]) => boolean): Item[][] {
  const groups: Item[][] = [];
  let group: Item[] | undefined;
  for (const item of items) {
    if (group && continues(item, group)) group.push(item);
    else groups.push(group = [item]);
  }
  return groups;
}

/** The items that pass a test, and those that do not. */
export function partition<Item>(items: Item[], test: (item: Item) => unknown): [Item[], Item[]] {
  const parts: [Item[], Item[]] = [[], []];
  for (const item of items) parts[test(item) ? 0 : 1].push(item);
  return parts;
}

/** Splits a list into parts of `size` items. The last part may be shorter. */
export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}
