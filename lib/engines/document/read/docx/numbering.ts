import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import { numeral } from "../../numerals.ts";
import { isOn, numberIn, type Part } from "../office/package.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { type Chain, lookUp } from "./styles.ts";

/** A paragraph's place in a list, and the paragraph properties that its level adds. */
export interface Numbered {
  marker: string;
  ordered: boolean;
  depth: number;
  properties?: Element;
}

interface List {
  /** The `lvl` element of each depth. */
  levels: (Element | undefined)[];
  /** The number at which each depth starts again, until this list has used it. */
  restarts: (number | undefined)[];
  /** The last number at each depth. Lists that share a definition also share their counts. */
  counts: (number | undefined)[];
}

const DEPTHS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const ALPHABET = 26;
/** Word starts again at "a" after this. */
const LARGEST_LETTERED = 780;

/** Counts the items of a document's lists, as Word does. */
export class Numbering {
  #lists = new Map<string, List>();

  constructor(main: Part) {
    const root = main.related("numbering")?.root;
    const all = childrenOf(root, "abstractNum");
    const byId = new Map(all.map((one) => [one.attribs.abstractNumId, one]));
    const byStyle = new Map(all.map((one) => [childOf(one, "styleLink")?.attribs.val, one]));
    const counts = new Map(all.map((one) => [one, []]));
    for (const list of childrenOf(root, "num")) {
      const named = byId.get(childOf(list, "abstractNumId")?.attribs.val ?? "");
      // A definition may only point to a list style, whose own definition has the levels.
      const definition = byStyle.get(childOf(named, "numStyleLink")?.attribs.val ?? "") ?? named;
      if (!definition) continue;
      const overrides = DEPTHS.map((depth) => atDepth(list, "lvlOverride", depth));
      this.#lists.set(list.attribs.numId, {
        levels: DEPTHS.map((depth) => childOf(overrides[depth], "lvl") ?? atDepth(definition, "lvl", depth)),
        restarts: overrides.map((override) => numberIn(childOf(override, "startOverride"))),
        counts: counts.get(definition)!,
      });
    }
  }

  /** Counts the next paragraph, if it is in a list. `styleIds` are its style and those that it is based on. */
  next(paragraph: Chain, styleIds: string[]): Numbered | undefined {
    const list = this.#lists.get(lookUp(paragraph, "numPr", "numId")?.attribs.val ?? "");
    if (!list) return undefined;
    const stated = numberIn(lookUp(paragraph, "numPr", "ilvl"));
    const depth = clamp(Math.floor(stated ?? depthOfStyle(list, styleIds)), 0, DEPTHS.length - 1);
    count(list, depth);
    const ordered = formatOf(list.levels[depth]) !== "bullet";
    return { marker: markerOf(list, depth), ordered, depth, properties: childOf(list.levels[depth], "pPr") };
  }
}

function atDepth(parent: Element, name: string, depth: number): Element | undefined {
  return childrenOf(parent, name).find(({ attribs }) => Number(attribs.ilvl) === depth);
}

function depthOfStyle({ levels }: List, styleIds: string[]): number {
  const linked = levels.map((level) => childOf(level, "pStyle")?.attribs.val);
  return styleIds.map((id) => linked.indexOf(id)).find((depth) => depth >= 0) ?? 0;
}

function count({ levels, restarts, counts }: List, depth: number): void {
  for (const other of DEPTHS) {
    if (other > depth) {
      // `lvlRestart` is the deepest level, from 1, after which this one starts again.
      if (depth < (numberIn(childOf(levels[other], "lvlRestart")) ?? other)) counts[other] = undefined;
      continue;
    }
    const start = numberIn(childOf(levels[other], "start")) ?? 1;
    // A level that was skipped counts as having had its first item.
    if (other < depth) counts[other] ??= restarts[other] ?? start;
    else counts[other] = restarts[other] ?? (counts[other] ?? start - 1) + 1;
    restarts[other] = undefined;
  }
}

function formatOf(level: Element | undefined): string {
  const format = childOf(level, "numFmt") ?? childOf(level, "AlternateContent", "Fallback", "numFmt");
  return format?.attribs.val ?? "decimal";
}

function markerOf({ levels, counts }: List, depth: number): string {
  const pattern = childOf(levels[depth], "lvlText")?.attribs.val ?? "";
  // A bullet is often a private character of Symbol or Wingdings.
  if (formatOf(levels[depth]) === "bullet") return pattern.replace(/^o$/, "–").replace(/\p{Co}/gu, "•");
  const isLegal = isOn(childOf(levels[depth], "isLgl"));
  return pattern.replace(/%([1-9])/g, (_, place) => {
    const format = formatOf(levels[place - 1]);
    return wordNumeral(counts[place - 1] ?? 1, isLegal && format !== "decimalZero" ? "decimal" : format);
  }).trim();
}

function wordNumeral(number: number, format: string): string {
  if (format === "none" || format === "bullet") return "";
  if (!format.endsWith("Letter") || number < 1) return numeral(number, format);
  // After "z", Word counts "aa", "bb", "cc".
  const index = (number - 1) % LARGEST_LETTERED;
  return numeral(index % ALPHABET + 1, format).repeat(Math.floor(index / ALPHABET) + 1);
}
