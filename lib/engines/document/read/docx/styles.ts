import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import type { Align, Border } from "../../style.ts";
import { hexColor, isOn, isTrue, numberIn, type Part } from "../office/package.ts";
import { inkOn, Theme } from "../office/theme.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import type { RunLook } from "../parsing/text.ts";

/** Property elements, such as `pPr`, from the highest priority to the lowest. */
export type Chain = (Element | undefined)[];

/** Word measures in twentieths of a point. */
export const TWIPS = 20;
/** Where Word's `jc` puts things. */
export const ALIGNS: Record<string, Align> = { center: "center", right: "right", end: "right", both: "justify" };

const HIGHLIGHTS: Record<string, string> = {
  black: "#000000",
  blue: "#0000ff",
  cyan: "#00ffff",
  green: "#00ff00",
  magenta: "#ff00ff",
  red: "#ff0000",
  white: "#ffffff",
  darkBlue: "#000080",
  darkCyan: "#008080",
  darkGreen: "#008000",
  darkMagenta: "#800080",
  darkRed: "#800000",
  darkYellow: "#808000",
  darkGray: "#808080",
  lightGray: "#d3d3d3",
};
const SCRIPTS: Record<string, RunLook["script"]> = { superscript: "super", subscript: "sub" };
const LONGEST = 1_584;
const DEEPEST_STYLE = 20;

/** The first element at a path, looking through a chain in order. */
export function lookUp(chain: Chain, ...path: string[]): Element | undefined {
  for (const link of chain) {
    const found = childOf(link, ...path);
    if (found) return found;
  }
}

/** A length in points. Each attribute of an element such as `ind` is inherited separately. */
export function lengthIn(chain: Chain, name: string, ...attributes: string[]): number | undefined {
  const twips = chain.flatMap((link) => attributes.map((attribute) => numberIn(childOf(link, name), attribute)))
    .find((number) => number !== undefined);
  return twips === undefined ? undefined : clamp(twips / TWIPS, -LONGEST, LONGEST);
}

/** The colour behind a run, a paragraph or a cell. */
export function shadingIn(chain: Chain): string | undefined {
  const { val, color, fill } = lookUp(chain, "shd")?.attribs ?? {};
  // A solid pattern covers the fill, and is black unless it says otherwise.
  return val === "solid" ? hexColor(color) ?? "#000000" : hexColor(fill);
}

/** The line that an element such as `top` describes. */
export function borderOf(element: Element | undefined): Border | undefined {
  if (!element || /^(nil|none)$/.test(element.attribs.val)) return undefined;
  return {
    width: clamp((numberIn(element, "sz") ?? 4) / 8, 0.25, 12),
    color: hexColor(element.attribs.color) ?? "#000000",
  };
}

/** A document's named styles. */
export class Styles {
  readonly defaults: { paragraph?: Element; run?: Element };
  #all: Element[];
  #byId: Map<string, Element>;
  #theme: Theme;

  constructor(main: Part) {
    const root = main.related("styles")?.root;
    this.#all = childrenOf(root, "style");
    this.#byId = new Map(this.#all.map((style) => [style.attribs.styleId, style]));
    this.#theme = new Theme(main);
    this.defaults = {
      paragraph: childOf(root, "docDefaults", "pPrDefault", "pPr"),
      run: childOf(root, "docDefaults", "rPrDefault", "rPr"),
    };
  }

  /** The style that an element such as `pStyle` names, or else the default of a type, and those that it is based on. */
  lineage(reference: Element | undefined, type?: string): Element[] {
    const styles: Element[] = [];
    let style = this.#byId.get(reference?.attribs.val ?? "") ??
      (type ? this.#all.find(({ attribs }) => attribs.type === type && isTrue(attribs.default)) : undefined);
    while (style && styles.length < DEEPEST_STYLE) {
      styles.push(style);
      style = this.#byId.get(childOf(style, "basedOn")?.attribs.val ?? "");
    }
    return styles;
  }

  /** How text with these run properties looks on a background. */
  look(chain: Chain, background?: string): RunLook {
    const fonts = chain.map((link) => childOf(link, "rFonts")?.attribs).map((each) => each?.asciiTheme ?? each?.ascii);
    const marker = lookUp(chain, "highlight");
    const highlight = isOn(marker) ? HIGHLIGHTS[marker!.attribs.val] ?? "#ffff00" : shadingIn(chain);
    return {
      bold: isOn(lookUp(chain, "b")),
      italic: isOn(lookUp(chain, "i")),
      struck: isOn(lookUp(chain, "strike")) || isOn(lookUp(chain, "dstrike")),
      script: SCRIPTS[lookUp(chain, "vertAlign")?.attribs.val ?? ""],
      style: {
        family: this.#theme.family(fonts.find(Boolean) ?? "serif") ?? "sans",
        size: clamp((numberIn(lookUp(chain, "sz")) ?? 20) / 2, 1, 400),
        color: hexColor(lookUp(chain, "color")?.attribs.val) ?? inkOn(highlight ?? background),
        underline: isOn(lookUp(chain, "u")),
        highlight,
      },
    };
  }
}
