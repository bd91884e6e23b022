import type { Element } from "domhandler";
import type { Block, ListItem, Paragraph } from "../../model.ts";
import { numeral } from "../../numerals.ts";
import type { BlockStyle } from "../../style.ts";
import { childrenOf } from "../parsing/markup.ts";
import type { Scope } from "./flow.ts";
import { NO_FRAME } from "./style.ts";

/** The number of a list's next item, and what is added to it after each. */
export interface Counter {
  number: number;
  step: number;
}

const BULLETS: Record<string, string> = { disc: "•", circle: "–", square: "·" };

/** The counter for the items inside an element. */
export function counterOf(list: Element): Counter {
  const start = parseInt(list.attribs.start);
  if ("reversed" in list.attribs) return { number: start || childrenOf(list, "li").length, step: -1 };
  return { number: Number.isNaN(start) ? 1 : start, step: 1 };
}

/** Counts a list item, and gives its bullet or number. A task's check box takes the place of one. */
export function markerOf(element: Element, { style }: Scope, list: Counter): Pick<ListItem, "marker" | "ordered"> {
  const number = parseInt(element.attribs.value) || list.number;
  list.number = number + list.step;
  const system = style.get("list-style-type") ?? "disc";
  const [first] = childrenOf(element);
  const isTask = [first, childrenOf(first)[0]].some((each) => each?.attribs.type === "checkbox");
  if (system === "none" || isTask) return { marker: "", ordered: false };
  if (Object.hasOwn(BULLETS, system)) return { marker: BULLETS[system], ordered: false };
  return { marker: `${numeral(number, system)}.`, ordered: true };
}

/** The blocks of a list item, with its marker on the first text. */
export function asListItem(blocks: Block[], mark: Pick<ListItem, "marker" | "ordered">, scope: Scope): Block[] {
  const { style: text, bold, italic } = scope.style.look;
  const marked = (style: BlockStyle = { frame: NO_FRAME }): BlockStyle => ({
    ...style,
    marker: { ...text, bold, italic },
  });
  const item = { kind: "list_item" as const, ...mark, depth: scope.listDepth! - 1 };
  const at = blocks.findIndex((block) => block.kind !== "group" || block.blocks.length > 0);
  const first = blocks[at];
  if (first?.kind === "paragraph") return blocks.with(at, { ...first, ...item, style: marked(first.style) });
  if (first?.kind === "heading") {
    return mark.ordered ? blocks.with(at, { ...first, marker: mark.marker, style: marked(first.style) }) : blocks;
  }
  return mark.marker ? [{ ...item, runs: [], style: marked() }, ...blocks] : blocks;
}

/** For reading, a list item's later paragraphs become further lines of its first, so that they stay in the list. */
export function withLinesJoined(blocks: Block[]): Block[] {
  const [item, ...rest] = blocks;
  if (item?.kind !== "list_item") return blocks;
  const end = rest.findIndex(({ kind }) => kind !== "paragraph");
  const lines = rest.splice(0, end < 0 ? rest.length : end) as Paragraph[];
  return [{ ...item, runs: [...item.runs, ...lines.flatMap(({ runs }) => [{ text: "\n" }, ...runs])] }, ...rest];
}
