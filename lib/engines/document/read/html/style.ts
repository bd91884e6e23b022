import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import {
  type Align,
  BODY_TEXT,
  type Border,
  eachSide,
  familyOf,
  type Frame,
  type Length,
  type Sides,
} from "../../style.ts";
import { type RunLook, SMALLEST_READABLE_SIZE } from "../parsing/text.ts";
import { presentationOf } from "./attributes.ts";
import { type Cascade, type Declaration, parseDeclarations } from "./cascade.ts";
import { type Ems, longhands, parseColor, parseLength } from "./values.ts";

const INHERITED = /^(--|(text-(align|transform|indent)|white-space|list-style-type|direction|visibility)$)/;
const FONT_SIZES: Record<string, number> = {
  "xx-small": 6.75,
  "x-small": 7.5,
  small: 9.75,
  medium: 12,
  large: 13.5,
  "x-large": 18,
  "xx-large": 24,
  "xxx-large": 36,
};
const ALIGNS: Record<string, Align> = {
  left: "left",
  center: "center",
  right: "right",
  end: "right",
  justify: "justify",
};
const BORDER_WIDTHS: Record<string, number> = { thin: 0.75, medium: 2.25, thick: 3.75 };
const [SMALLEST_TEXT, LARGEST_TEXT] = [1, 400];
/** Pages hide text by moving it at least this many points to the left or up. */
const OFF_THE_PAGE = 700;
const NORMAL_LINE_HEIGHT = 1.2;
// Percentages in margins and padding are based on this width, because the real width is not known yet.
const USUAL_WIDTH = 480;
// Variables that name each other could otherwise double in length at each step.
const LONGEST_VALUE = 1_000;

/** The frame of text that has no element of its own. */
export const NO_FRAME: Frame = {};

/** The computed style of an element. Elements that are styled alike share one. */
export class Style {
  readonly look: RunLook;
  readonly lineHeight: number;
  #ems: Ems;
  #values = new Map<string, string>();
  #children = new Map<string, Style>();
  #frame?: Frame;
  /** The colour behind the text, unless a picture or another element may be there. */
  #backdrop?: string;

  constructor(declarations: Declaration[], private parent?: Style) {
    const ordered = declarations.toSorted((a, b) => Number(a.important ?? false) - Number(b.important ?? false));
    for (const { name, value } of ordered) if (name.startsWith("--")) this.#values.set(name, value);
    for (const { name, value } of ordered) {
      if (name.startsWith("--")) continue;
      for (const [key, part] of longhands(name, this.#substitute(value).trim().toLowerCase())) {
        if (part === "inherit") this.#values.delete(key);
        else this.#values.set(key, part);
      }
    }
    const size = this.#fontSize();
    this.#ems = { em: size, rem: parent?.parent ? parent.#ems.rem : size };
    this.look = this.#look(size);
    this.#backdrop = this.#findBackdrop();
    this.lineHeight = this.#lineHeight(size);
  }

  /** The style of an element inside the one that has this. */
  child(element: Element, cascade: Cascade): Style {
    const rules = cascade.rulesFor(element);
    const presentation = presentationOf(element);
    const { style = "" } = element.attribs;
    const key = JSON.stringify([rules.map(({ id }) => id), presentation, style]);
    if (!this.#children.has(key)) {
      const from = (own: boolean): Declaration[] =>
        rules.filter(({ isOwn }) => isOwn === own).flatMap(({ declarations }) => declarations);
      const inline = style ? parseDeclarations(style) : [];
      this.#children.set(key, new Style([...from(false), ...presentation, ...from(true), ...inline], this));
    }
    return this.#children.get(key)!;
  }

  get(name: string): string | undefined {
    return this.#values.get(name) ?? (INHERITED.test(name) ? this.parent?.get(name) : undefined);
  }

  length(name: string): Length | undefined {
    return this.parse(this.get(name));
  }

  parse(value: string | undefined): Length | undefined {
    return parseLength(value, this.#ems);
  }

  /** A length in points, which is never negative. */
  points(name: string): number {
    const length = this.length(name) ?? 0;
    return Math.max(typeof length === "number" ? length : length.share * USUAL_WIDTH, 0);
  }

  get display(): string {
    const display = this.get("display") ?? "inline";
    return display === "inline" && /left|right/.test(this.get("float") ?? "") ? "block" : display;
  }

  get align(): Align | undefined {
    return ALIGNS[this.get("text-align") ?? ""];
  }

  /** Why an element in this style is invisible, if it is. */
  get whyUnseen(): string | undefined {
    const isAnimated = ["animation", "animation-name", "transition"].some((name) => this.get(name));
    if (parseFloat(this.get("opacity") ?? "") === 0 && !isAnimated) return "invisible";
    const offsets = /absolute|fixed/.test(this.get("position") ?? "") ? ["left", "top"] : [];
    return offsets.some((name) => Number(this.length(name)) <= -OFF_THE_PAGE) ? "off the page" : undefined;
  }

  /** Why text in this style is unreadable, if it is. */
  get whyUnreadable(): string | undefined {
    if (/hidden|collapse/.test(this.get("visibility") ?? "")) return "invisible";
    if (this.look.style.size < SMALLEST_READABLE_SIZE) return "too small to read";
    return this.look.style.color === this.#backdrop ? "in the colour of its background" : undefined;
  }

  /** The box of a block with this style. */
  get frame(): Frame {
    if (this.#frame) return this.#frame;
    const sides = (name: string): Sides<number> => eachSide((side) => this.points(`${name}-${side}`));
    const borders = eachSide((side) => this.#border(side));
    const [autoLeft, autoRight] = ["left", "right"].map((side) => this.get(`margin-${side}`) === "auto");
    const breaks = (name: string): boolean => /^(always|page|left|right)$/.test(this.get(name) ?? "");
    const fits = /inline|left|right|-content/.test(`${this.display} ${this.get("float")} ${this.get("width")}`);
    const heights = ["height", "min-height"].map((name) => this.length(name)).filter((one) => typeof one === "number");
    return this.#frame = {
      margin: sides("margin"),
      padding: sides("padding"),
      borders: borders.some(Boolean) ? borders : undefined,
      background: parseColor(this.get("background-color")),
      radius: this.points("border-radius"),
      width: this.length("width") ?? (fits ? "fit" : undefined),
      maxWidth: this.length("max-width"),
      minHeight: Math.max(0, ...heights),
      place: autoLeft && autoRight ? "center" : autoLeft || this.get("float") === "right" ? "right" : undefined,
      breakBefore: breaks("break-before"),
      breakAfter: breaks("break-after"),
      keepTogether: this.get("break-inside")?.startsWith("avoid"),
      keepWithNext: this.get("break-after")?.startsWith("avoid"),
    };
  }

  #substitute(value: string): string {
    for (let depth = 0; depth < 8 && value.includes("var(") && value.length < LONGEST_VALUE; depth++) {
      const variable = /var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)/g;
      value = value.replace(variable, (_, name, fallback = "") => this.get(name)?.slice(0, LONGEST_VALUE) ?? fallback);
    }
    return value.slice(0, LONGEST_VALUE);
  }

  #fontSize(): number {
    const outer = this.parent ? this.parent.#ems : { em: FONT_SIZES.medium, rem: FONT_SIZES.medium };
    const value = this.get("font-size") ?? "";
    const relative = value === "smaller" ? "83%" : value === "larger" ? "120%" : value;
    const length = parseLength(relative, outer) ?? (Object.hasOwn(FONT_SIZES, value) ? FONT_SIZES[value] : outer.em);
    return clamp(typeof length === "number" ? length : length.share * outer.em, SMALLEST_TEXT, LARGEST_TEXT);
  }

  #lineHeight(size: number): number {
    const value = this.get("line-height");
    if (value === undefined) return this.parent?.lineHeight ?? NORMAL_LINE_HEIGHT;
    const length = /^[\d.]+$/.test(value) ? { share: Number(value) } : this.length("line-height");
    const multiple = typeof length === "number" ? length / size : length?.share;
    return clamp(multiple || NORMAL_LINE_HEIGHT, 1, 5);
  }

  #look(size: number): RunLook {
    const outer: RunLook = this.parent?.look ?? { style: BODY_TEXT };
    const [weight, slant, decoration, shift] = ["font-weight", "font-style", "text-decoration", "vertical-align"]
      .map((name) => this.get(name));
    const isInline = this.display.startsWith("inline");
    return {
      bold: weight ? weight.startsWith("bold") || Number(weight) >= 600 : outer.bold,
      italic: slant ? slant !== "normal" : outer.italic,
      struck: decoration?.includes("line-through") || outer.struck,
      script: shift === "super" || shift === "sub" ? shift : outer.script,
      style: {
        family: this.get("font-family")?.split(",").map(familyOf).find(Boolean) ?? outer.style.family,
        size,
        color: parseColor(this.get("color")) ?? outer.style.color,
        underline: decoration?.includes("underline") || outer.style.underline,
        highlight: isInline ? parseColor(this.get("background-color")) ?? outer.style.highlight : undefined,
      },
    };
  }

  #findBackdrop(): string | undefined {
    const [image = "none", color = "", position = ""] = ["background-image", "background-color", "position"]
      .map((name) => this.get(name));
    const textColor = this.get("color");
    // A colour that is not understood could be any colour.
    if (image !== "none" || (textColor && !parseColor(textColor))) return undefined;
    if (color && color !== "transparent") return /rgba|hsla|\//.test(color) ? undefined : parseColor(color);
    return this.parent && !/absolute|fixed|relative/.test(position) ? this.parent.#backdrop : undefined;
  }

  #border(side: string): Border | undefined {
    if (/none|hidden/.test(this.get(`border-${side}-style`) ?? "none")) return undefined;
    const name = `border-${side}-width`;
    const width = this.length(name) === undefined ? BORDER_WIDTHS[this.get(name) ?? "medium"] : this.points(name);
    const color = this.get(`border-${side}-color`);
    return width > 0 && color !== "transparent"
      ? { width, color: parseColor(color) ?? this.look.style.color }
      : undefined;
  }
}
