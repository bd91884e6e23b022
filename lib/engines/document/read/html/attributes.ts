import { type Element, isTag } from "domhandler";
import type { Declaration } from "./cascade.ts";

const LIST_TYPES: Record<string, string> = { a: "lower-alpha", A: "upper-alpha", i: "lower-roman", I: "upper-roman" };
const FONT_SIZES = ["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];

/** The style that an element's attributes ask for, as e-mails and Markdown's tables write it. */
export function presentationOf(element: Element): Declaration[] {
  const { name, attribs: { align, valign, width, height, bgcolor, background, color, face, size, type, dir } } =
    element;
  const table = name === "td" || name === "th" ? enclosingTable(element)?.attribs : undefined;
  const isPlaced = name === "table" || name === "img";
  const asked = {
    "text-align": isPlaced ? undefined : align,
    "margin-left": name === "table" && /center|right/i.test(align) ? "auto" : undefined,
    "margin-right": name === "table" && /center/i.test(align) ? "auto" : undefined,
    "vertical-align": valign,
    "background-color": bgcolor,
    "background-image": background,
    "list-style-type": name === "ol" ? LIST_TYPES[type] : undefined,
    direction: dir,
    width,
    height,
    ...name === "font" && { color, "font-family": face, "font-size": FONT_SIZES[Number(size) - 1] },
    border: table?.border !== undefined && table.border !== "0" ? "1px solid #888" : undefined,
    padding: table?.cellpadding,
  };
  return Object.entries(asked).flatMap(([name, value]) => typeof value === "string" ? { name, value } : []);
}

function enclosingTable({ parent }: Element): Element | undefined {
  return parent && isTag(parent) ? parent.name === "table" ? parent : enclosingTable(parent) : undefined;
}
