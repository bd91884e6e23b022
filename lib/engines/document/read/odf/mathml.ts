// MathML is rewritten as Office Math, so that an equation gives the same LaTeX in every format.
import { type ChildNode, Element, Text } from "domhandler";
import { type Equation, equationOf } from "../office/equations.ts";
import { ACCENTS } from "../office/math_symbols.ts";
import { childrenOf, textOf } from "../parsing/markup.ts";

/** The element that each one becomes, and then the names of its parts in their order. */
const STRUCTURES = new Map(Object.entries({
  mfrac: ["f", "num", "den"],
  msup: ["sSup", "e", "sup"],
  msub: ["sSub", "e", "sub"],
  msubsup: ["sSubSup", "e", "sub", "sup"],
  munderover: ["sSubSup", "e", "sub", "sup"],
  munder: ["limLow", "e", "lim"],
  mover: ["limUpp", "e", "lim"],
  mroot: ["rad", "e", "deg"],
}));
/** Accents as MathML writes them, and the combining characters that Office uses. */
const COMBINING = new Map(Object.entries({
  "^": "\u0302",
  "ˆ": "\u0302",
  "~": "\u0303",
  "˜": "\u0303",
  "¯": "\u0304",
  "‾": "\u0304",
  "˙": "\u0307",
  "¨": "\u0308",
  "→": "\u20d7",
}));
const LARGE_OPERATOR = /^[∑∏∐∫∬∭∮⋃⋂]$/;

/** The equation of a `math` element. */
export function equationOfMathMl(math: Element): Equation {
  return equationOf(converted(math));
}

function converted(source: Element): Element {
  const { name, attribs } = source;
  const children = childrenOf(source).filter(({ name }) => !/^(annotation|mphantom)/.test(name));
  const all = (): Element[] => children.map(converted);
  if (/^m([inos]|text)$/.test(name)) {
    const prose = name === "mtext" ? [element("rPr", [element("nor")])] : [];
    return element("r", [...prose, element("t", [new Text(textOf(source))])]);
  }
  if (name === "msqrt") return element("rad", [element("e", all())]);
  if (name === "mtable" && children.length > 1) return element("m", all());
  if (name === "mtr") return element("mr", all());
  if (name === "mfenced") return fenced(attribs.open ?? "(", attribs.close ?? ")", all());
  if (name === "mrow" && children.length > 1 && isFence(children[0]) && isFence(children.at(-1)!)) {
    return fenced(textOf(children[0]), textOf(children.at(-1)), children.slice(1, -1).map(converted));
  }
  const sign = textOf(children[1]).trim();
  const accent = name === "mover" ? COMBINING.get(sign) ?? (Object.hasOwn(ACCENTS, sign) && sign) : undefined;
  if (accent) return element("acc", [settings("acc", { chr: accent }), element("e", [converted(children[0])])]);
  const isOperator = name === "munder" && LARGE_OPERATOR.test(textOf(children[0]).trim());
  const [target, ...parts] = STRUCTURES.get(isOperator ? "msub" : name) ?? [];
  if (!target) return element("e", all());
  const bar = parseFloat(attribs.linethickness) === 0 ? [settings("f", { type: "noBar" })] : [];
  return element(target, [...bar, ...all().map((child, index) => element(parts[index] ?? "e", [child]))]);
}

function isFence({ name, attribs }: Element): boolean {
  return name === "mo" && attribs.fence === "true" && attribs.stretchy !== "false";
}

function fenced(begChr: string, endChr: string, content: Element[]): Element {
  return element("d", [settings("d", { begChr, endChr }), element("e", content)]);
}

function settings(owner: string, values: Record<string, string>): Element {
  return element(`${owner}Pr`, Object.entries(values).map(([name, val]) => new Element(name, { val })));
}

function element(name: string, children: ChildNode[] = []): Element {
  return new Element(name, {}, children);
}
