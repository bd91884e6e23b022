import type { Element } from "domhandler";
import { clamp } from "../../../../../tools/pdf/geometry.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { numeral } from "../../numerals.ts";
import { numberIn, type Part } from "../office/package.ts";
import { type Chain, lookUp } from "./styles.ts";

/** Counts the items of a document's lists. */
export class Numbering {
  #lists: Map<string, Element>;
  #definitions: Map<string, Element>;
  /** Lists that share a definition count on together, unless one asks to start again. */
  #counts = new Map<Element, number[]>();
  #started = new Set<Element>();

  constructor(main: Part) {
    const root = main.related("numbering")?.root;
    this.#lists = new Map(childrenOf(root, "num").map((list) => [list.attribs.numId, list]));
    this.#definitions = new Map(childrenOf(root, "abstractNum").map((one) => [one.attribs.abstractNumId, one]));
  }

  /** The marker of the next paragraph, if it is in a list, and the properties that its level adds. */
  next(paragraph: Chain): { marker: string; properties?: Element } | undefined {
    const list = this.#lists.get(lookUp(paragraph, "numPr", "numId")?.attribs.val ?? "");
    const definition = this.#definitions.get(childOf(list, "abstractNumId")?.attribs.val ?? "");
    if (!list || !definition) return undefined;
    const depth = clamp(Math.floor(numberIn(lookUp(paragraph, "numPr", "ilvl")) ?? 0), 0, 8);
    const at = (parent: Element, name: string, index: number): Element | undefined =>
      childrenOf(parent, name).find(({ attribs }) => Number(attribs.ilvl) === index);
    const level = (index: number): Element | undefined =>
      childOf(at(list, "lvlOverride", index), "lvl") ?? at(definition, "lvl", index);
    const start = (index: number): number => numberIn(childOf(level(index), "start")) ?? 1;
    const format = (index: number): string => childOf(level(index), "numFmt")?.attribs.val ?? "decimal";
    const restart = this.#started.has(list)
      ? undefined
      : numberIn(childOf(at(list, "lvlOverride", depth), "startOverride"));
    const counts = this.#counts.get(definition)?.slice(0, depth + 1) ?? [];
    counts[depth] = restart ?? (counts[depth] ?? start(depth) - 1) + 1;
    this.#started.add(list);
    this.#counts.set(definition, counts);
    const pattern = childOf(level(depth), "lvlText")?.attribs.val ?? "";
    // A bullet is often a private character of Symbol or Wingdings.
    const marker = format(depth) === "bullet"
      ? pattern.replace(/^o$/, "–").replace(/\p{Co}/gu, "•")
      : pattern.replace(/%([1-9])/g, (_, place) => numeral(counts[place - 1] ?? start(place - 1), format(place - 1)));
    return { marker, properties: childOf(level(depth), "pPr") };
  }
}
