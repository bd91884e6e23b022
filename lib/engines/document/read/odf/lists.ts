// OpenDocument saves how a list is numbered, and not its numbers, so they are counted here.
import type { Element } from "domhandler";
import { numeral } from "../../numerals.ts";
import { childrenOf } from "../parsing/markup.ts";
import type { ListMark } from "../parsing/paragraphs.ts";
import { countIn } from "./package.ts";

/** How far a list has counted at each depth. */
export type Counts = number[];

const SYSTEMS: Record<string, string> = { a: "lowerLetter", A: "upperLetter", i: "lowerRoman", I: "upperRoman" };

/** The counts of earlier lists, which a later list may continue. */
export class Lists {
  readonly outline: Counts = [];
  #byId = new Map<string, Counts>();
  #byStyle = new Map<string, Counts>();

  /** The counts of a list that is inside no other. */
  countsOf({ attribs }: Element): Counts {
    const { id, "style-name": style, "continue-list": continued, "list-id": shared } = attribs;
    const earlier = attribs["continue-numbering"] === "true" ? this.#byStyle.get(style) : undefined;
    const counts = this.#byId.get(continued ?? shared) ?? earlier ?? [];
    if (id ?? shared) this.#byId.set(id ?? shared, counts);
    this.#byStyle.set(style, counts);
    return counts;
  }
}

/** Counts one more item, and gives its mark. `style` is a `list-style` or the `outline-style`. */
export function nextMark(style: Element | undefined, counts: Counts, depth: number, start?: string): ListMark {
  const levelAt = (depth: number): Element | undefined =>
    childrenOf(style).find(({ attribs }) => Number(attribs.level) === depth + 1);
  const startAt = (depth: number): number => Number(levelAt(depth)?.attribs["start-value"] ?? 1);
  for (let above = 0; above < depth; above++) counts[above] ??= startAt(above);
  counts[depth] = start ? Number(start) : (counts[depth] ?? startAt(depth) - 1) + 1;
  counts.length = depth + 1;
  const level = levelAt(depth);
  if (!level || /(bullet|image)$/.test(level.name)) {
    return { marker: level?.attribs["bullet-char"]?.trim() === "" ? "" : "•", ordered: false, depth };
  }
  const numberAt = (depth: number): string => {
    const format = levelAt(depth)?.attribs["num-format"];
    return format ? numeral(counts[depth] ?? 1, SYSTEMS[format] ?? (/^0\d/.test(format) ? "decimalZero" : "")) : "";
  };
  const { "num-prefix": prefix = "", "num-suffix": suffix = "", "num-list-format": pattern } = level.attribs;
  const numbers = counts.map((_, depth) => numberAt(depth)).slice(-countIn(level, "display-levels"));
  // LibreOffice adds a pattern such as "%1%-%2%)", which says more than the standard's attributes can.
  const marker = pattern?.replace(/%(\d+)%/g, (_, number) => numberAt(number - 1)) ??
    prefix + numbers.filter(Boolean).join(".") + suffix;
  return { marker: marker.trim(), ordered: true, depth };
}
