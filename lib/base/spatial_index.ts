import { type Box, type Boxed, grow, touches } from "./box.ts";
import { clamp } from "./statistics.ts";

/** Items are filed in horizontal strips of this height. */
const STRIP = 16;
/** Far enough for the largest PDF page. Anything further shares the last strip. */
const LAST_STRIP = 1_000;

/** Finds the items that overlap a box, without testing every item. */
export class SpatialIndex<Item extends Boxed> {
  #strips = new Map<number, Item[]>();

  constructor(items: Item[] = []) {
    for (const item of items) this.add(item);
  }

  /** An item may grow sideways after this, but not up or down. */
  add(item: Item): void {
    const { top, bottom } = item.box;
    for (let strip = stripOf(top), last = stripOf(bottom); strip <= last; strip++) {
      const items = this.#strips.get(strip);
      if (items) items.push(item);
      else this.#strips.set(strip, [item]);
    }
  }

  meeting(box: Box): Item[] {
    const found: Item[] = [];
    const first = stripOf(box.top);
    for (let strip = first, last = stripOf(box.bottom); strip <= last; strip++) {
      const items = this.#strips.get(strip);
      if (!items) continue;
      for (const item of items) {
        const other = item.box;
        if (other.left > box.right || other.right < box.left) continue;
        if (touches(other, box) && (strip === first || stripOf(other.top) === strip)) found.push(item);
      }
    }
    return found;
  }
}

function stripOf(y: number): number {
  return clamp(Math.floor(y / STRIP), -LAST_STRIP, LAST_STRIP);
}

/** Groups items that come within `reach` of one another, directly or through others. */
export function clusters<Item extends Boxed>(items: Item[], reach: number): Item[][] {
  const index = new SpatialIndex(items);
  const seen = new Set<Item>();
  return items.flatMap((first) => {
    if (seen.has(first)) return [];
    seen.add(first);
    const group = [first];
    for (const member of group) {
      for (const other of index.meeting(grow(member.box, reach))) {
        if (!seen.has(other)) group.push(other);
        seen.add(other);
      }
    }
    return [group];
  });
}
