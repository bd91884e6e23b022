import { colord } from "colord";
import type { Element } from "domhandler";
import { type Family, familyOf } from "../../style.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { hexColor, numberIn, type Part } from "./package.ts";

const USUAL_ROLES: Record<string, string> = { bg1: "lt1", tx1: "dk1", bg2: "lt2", tx2: "dk2" };
const WHOLE = 100_000;

/** The colours and fonts that an Office file refers to by name. */
export class Theme {
  #elements: Element | undefined;

  /** `roles` says which of the theme's colours serve as text and background. */
  constructor(owner: Part | undefined, private roles = USUAL_ROLES) {
    this.#elements = childOf(owner?.related("theme")?.root, "themeElements");
  }

  /** The colour of a name such as "accent1". */
  named(name: string): string | undefined {
    const [color] = childrenOf(childOf(this.#elements, "clrScheme", this.roles[name] ?? name));
    return hexColor(color?.attribs.lastClr ?? color?.attribs.val);
  }

  /** The colour that the child of an element such as `solidFill` describes, as it looks on white. */
  colorIn(parent: Element | undefined): string | undefined {
    const element = childrenOf(parent).find(({ name }) => name.endsWith("Clr"));
    if (!element) return undefined;
    const { val, lastClr } = element.attribs;
    const base = element.name === "schemeClr"
      ? this.named(val)
      : hexColor(lastClr ?? val) ?? (val === "white" ? "#ffffff" : "#000000");
    const share = (name: string, usual: number): number => (numberIn(childOf(element, name)) ?? usual * WHOLE) / WHOLE;
    if (!base || share("alpha", 1) === 0) return undefined;
    if (element.children.length === 0) return base;
    const { h, s, l } = colord(base).toHsl();
    const { r, g, b } = colord({ h, s, l: l * share("lumMod", 1) + 100 * share("lumOff", 0) }).toRgb();
    const kept = share("tint", 1) * share("alpha", 1);
    const mixed = (channel: number): number => channel * share("shade", 1) * kept + 255 * (1 - kept);
    return colord({ r: mixed(r), g: mixed(g), b: mixed(b) }).toHex();
  }

  /** The kind of a font that is named, or referred to as the theme's major or minor one. */
  family(name: string | undefined): Family | undefined {
    const role = /^(major|\+mj)/.test(name ?? "") ? "majorFont" : /^(minor|\+mn)/.test(name ?? "") && "minorFont";
    return familyOf((role ? childOf(this.#elements, "fontScheme", role, "latin")?.attribs.typeface : name) ?? "");
  }
}

/** A colour made lighter by a fraction, or darker by a negative one. */
export function tinted(color: string, tint: number): string {
  const { h, s, l } = colord(color).toHsl();
  return tint ? colord({ h, s, l: tint < 0 ? l * (1 + tint) : l + (100 - l) * tint }).toHex() : color;
}

/** Black or white, whichever can be read on a background. */
export function inkOn(background: string | undefined): string {
  return background && colord(background).brightness() < 0.3 ? "#ffffff" : "#000000";
}
