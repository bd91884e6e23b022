import { compile } from "css-select";
import { parse as parseSelectors, type Selector, stringify } from "css-what";
import { type Element, isTag } from "domhandler";
import type { Container } from "postcss";
import parseCss from "postcss-safe-parser";

/** A property and its value, as written. */
export interface Declaration {
  name: string;
  value: string;
  important?: boolean;
}

/** Declarations and the elements that they apply to. The rule with the higher weight wins. */
export interface Rule {
  id: number;
  weight: number;
  isOwn: boolean;
  matches(element: Element): boolean;
  declarations: Declaration[];
}

// The width, in CSS pixels, that media queries see.
const WIDTHS = { print: 720, screen: 1280 };
const SHEET_WEIGHT = 1e9;

/** What a page is shown on, as media queries name it. */
export type Medium = "print" | "screen";

/** The rules of a document's style sheets that apply in one medium. */
export class Cascade {
  /** What `@page` asks for. */
  readonly page: Declaration[] = [];
  /** Rules by the id, class or tag that their element must have, so that few are tried on each. */
  #rules = new Map<string, Rule[]>();
  #count = 0;

  constructor(private medium: Medium) {}

  /**
   * Adds a style sheet. The document's own override the built-in ones, and a later built-in one overrides an earlier
   * one.
   */
  add(css: string, rank: 0 | 1 | 2): void {
    const read = (container: Container): void =>
      container.nodes?.forEach((node) => {
        if (node.type === "rule") this.#addRule(node.selector, declarationsIn(node), rank);
        if (node.type !== "atrule") return;
        if (node.name === "page" && !node.params) this.page.push(...declarationsIn(node));
        if (node.name === "layer" || (node.name === "media" && appliesIn(this.medium, node.params))) read(node);
      });
    read(parse(css));
  }

  /** The rules for an element, from the lowest weight to the highest. */
  rulesFor(element: Element): Rule[] {
    const { id, class: classes } = element.attribs;
    const keys = [
      "*",
      element.name,
      ...id ? [`#${id}`] : [],
      ...new Set(classes?.split(/\s+/).map((name) => `.${name}`)),
    ];
    return keys.flatMap((key) => this.#rules.get(key) ?? []).filter(({ matches }) => matches(element))
      .sort((a, b) => a.weight - b.weight || a.id - b.id);
  }

  #addRule(selectors: string, declarations: Declaration[], rank: number): void {
    for (const selector of unlessInvalid(() => parseSelectors(selectors)) ?? []) {
      const [key, weight] = [keyOf(selector), rank * SHEET_WEIGHT + specificity(selector)];
      const matches = unlessInvalid(() =>
        compile<unknown, Element>(stringify([selector]), { pseudos: { root: isRoot } })
      );
      if (!matches) continue;
      const rules = this.#rules.get(key) ?? [];
      rules.push({ id: this.#count++, weight, isOwn: rank === 2, matches, declarations });
      this.#rules.set(key, rules);
    }
  }
}

/** The declarations of a `style` attribute. */
export function parseDeclarations(text: string): Declaration[] {
  return declarationsIn(parse(text));
}

/** Whether a list of media queries holds in a medium. */
export function appliesIn(medium: Medium, media = ""): boolean {
  return media.toLowerCase().split(",").some((query) => {
    const fits = [...query.matchAll(/\(([^()]*)\)/g)].every(([, feature]) => {
      const [, bound, number, unit] = /^\s*(min|max)-width\s*:\s*([\d.]+)(\w*)/.exec(feature) ?? [];
      const pixels = Number(number) * (unit?.endsWith("em") ? 16 : 1);
      return bound === "min" ? pixels <= WIDTHS[medium] : pixels >= WIDTHS[medium];
    });
    const named = /screen|print|speech/.exec(query)?.[0] ?? medium;
    return (fits && named === medium) !== /^\s*not\b/.test(query);
  });
}

function parse(css: string): Container {
  // Otherwise a comment could name a source map, which PostCSS would try to open.
  return parseCss(css, { map: { prev: false } }) as Container;
}

function declarationsIn({ nodes = [] }: Container): Declaration[] {
  return nodes.filter((node) => node.type === "decl").map(({ prop, value, important }) => ({
    name: prop.startsWith("--") ? prop : prop.toLowerCase(),
    value,
    important,
  }));
}

/** As in a browser, a selector that is not understood is skipped. */
function unlessInvalid<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function isRoot({ parent }: Element): boolean {
  return !parent || !isTag(parent);
}

function keyOf(selector: Selector[]): string {
  const last = selector.slice(selector.findLastIndex(({ type }) => /descendant|child|sibling|adjacent/.test(type)) + 1);
  for (const part of last.toReversed()) {
    if (part.type === "tag") return part.name.toLowerCase();
    if (part.type !== "attribute") continue;
    if (part.name === "class" && part.action === "element") return `.${part.value}`;
    if (part.name === "id" && part.action === "equals") return `#${part.value}`;
  }
  return "*";
}

function specificity(selector: Selector[]): number {
  return selector.reduce((total, part) => {
    if (part.type === "attribute") return total + (part.name === "id" ? 1e6 : 1e3);
    return total + (part.type === "tag" ? 1 : part.type === "pseudo" && part.name !== "where" ? 1e3 : 0);
  }, 0);
}
