import type { Element, ParentNode } from "domhandler";
import type { Run } from "../../model.ts";
import { familyOf } from "../../style.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";
import { pointsOf } from "./package.ts";

/** The attributes of a style and of its elements of properties, with those that it inherits. */
export type Properties = Record<string, string | undefined>;

/** All the properties of a run except its text. */
export type Look = Omit<Run, "text"> & { isHidden?: boolean; isCapitals?: boolean; isDeleted?: boolean };

const LONGEST_LINEAGE = 20;
const SMALLEST_BOLD_WEIGHT = 600;

/** The styles that one part can use: those of styles.xml that have names, and its own automatic ones. */
export class Styles {
  #styles = new Map<string, Element>();
  #resolved = new Map<string, Properties>();

  constructor(common: Element | undefined, part: ParentNode | undefined) {
    for (
      const style of [...childrenOf(childOf(common, "styles")), ...childrenOf(findAll(part, "automatic-styles")[0])]
    ) {
      const { family = style.name, name = "" } = style.attribs;
      this.#styles.set(`${family} ${style.name === "outline-style" ? "" : name}`, style);
    }
  }

  /** A style's element. One that has no family, such as a `list-style`, goes by its element's name. */
  element(family: string, name = ""): Element | undefined {
    return this.#styles.get(`${family} ${name}`);
  }

  /** The properties of one kind, such as "text" or "paragraph", that a style gives. */
  properties(family: string, name: string | undefined, kind = family): Properties {
    const key = `${family} ${name} ${kind}`;
    if (!this.#resolved.has(key)) {
      const own = this.#lineage(family, name).reverse()
        .map((style) => ({ ...style.attribs, ...childOf(style, `${kind}-properties`)?.attribs }));
      this.#resolved.set(key, Object.assign({}, ...own));
    }
    return this.#resolved.get(key)!;
  }

  /** The name that the user knows a paragraph's style by, in lower case. An automatic style has its parent's. */
  displayName(name: string | undefined): string {
    const named = this.#lineage("paragraph", name).find(({ parent }) => (parent as Element).name === "styles");
    return (named?.attribs.name ?? name ?? "").replaceAll("_20_", " ").toLowerCase();
  }

  /** The look of text in a style, inside text that has the look `outer`. */
  look(family: string, name: string | undefined, outer: Look): Look {
    const given = this.properties(family, name, "text");
    const look = { ...outer, style: { ...outer.style } };
    const ifGiven = (property: string, apply: (value: string) => void): void => {
      if (given[property]) apply(given[property]);
    };
    ifGiven("font-weight", (value) => look.bold = value === "bold" || Number(value) >= SMALLEST_BOLD_WEIGHT);
    ifGiven("font-style", (value) => look.italic = value !== "normal");
    ifGiven("text-line-through-style", (value) => look.struck = value !== "none");
    ifGiven("text-position", (value) => look.script = scriptOf(value));
    ifGiven("text-transform", (value) => look.isCapitals = value === "uppercase");
    ifGiven("display", (value) => look.isHidden = value === "none");
    ifGiven("text-underline-style", (value) => look.style.underline = value !== "none");
    ifGiven("font-name", (value) => look.style.family = familyOf(value));
    ifGiven("font-size", (value) => look.style.size = pointsOf(value));
    ifGiven(
      "color",
      (value) => look.style.color = given["use-window-font-color"] === "true" ? undefined : colorOf(value),
    );
    ifGiven("background-color", (value) => look.style.highlight = colorOf(value));
    return look;
  }

  /** A style, then its parent, and so on. */
  #lineage(family: string, name: string | undefined): Element[] {
    const lineage: Element[] = [];
    for (let style; name && (style = this.element(family, name)) && lineage.length < LONGEST_LINEAGE;) {
      lineage.push(style);
      name = style.attribs["parent-style-name"];
    }
    return lineage;
  }
}

/** A colour, unless it is "transparent". */
export function colorOf(value = ""): string | undefined {
  return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : undefined;
}

/** From a position such as "super 58%" or "-33% 58%". */
function scriptOf(position: string): Run["script"] {
  if (position.startsWith("super") || parseFloat(position) > 0) return "super";
  return position.startsWith("sub") || parseFloat(position) < 0 ? "sub" : undefined;
}
