import type { Box } from "#engines/image/pixels.ts";

/** Things filed by the heights that they cover, so that finding those level with a box is quick. */
export class Shelves<Item> {
  #shelves: Set<Item>[] = [];

  constructor(private spacing: number) {}

  /** Shelves that hold these boxes. */
  static of<Item extends Box>(items: Item[], spacing: number): Shelves<Item> {
    const shelves = new Shelves<Item>(spacing);
    for (const item of items) shelves.add(item, item);
    return shelves;
  }

  add(item: Item, place: Box): void {
    const [first, last] = this.#range(place);
    for (let index = first; index <= last; index++) (this.#shelves[index] ??= new Set()).add(item);
  }

  /** Everything that is level with a box, and some that is only close to it. */
  near(place: Box): Set<Item> {
    const [first, last] = this.#range(place);
    let found = this.#shelves[first] ?? new Set();
    for (let index = first + 1; index <= last; index++) found = found.union(this.#shelves[index] ?? new Set());
    return found;
  }

  #range({ y, height }: Box): [number, number] {
    return [Math.max(Math.floor(y / this.spacing), 0), Math.floor((y + height) / this.spacing)];
  }
}
