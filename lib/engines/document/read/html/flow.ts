import { type ChildNode, type Element, isTag, isText } from "domhandler";
import {
  type Block,
  type Frame,
  type Inline,
  type Paragraph,
  type Picture,
  plainParagraph,
  safeLink,
  type TextStyle,
} from "../../typeset/boxes.ts";
import { childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { numeral } from "../../numerals.ts";
import { expandTabs } from "../text.ts";
import type { Cascade } from "./cascade.ts";
import { type Item, sideBySide, withFloats } from "./rows.ts";
import type { Style } from "./style.ts";
import { tableOf } from "./tables.ts";

/** What an element hands down to those inside it. */
export interface Scope {
  style: Style;
  link?: string;
}

/** What a page's elements refer to. */
export interface Surroundings {
  name: string;
  cascade: Cascade;
  pictures: Map<string, Picture | undefined>;
  warnings: Set<string>;
}

/** The blocks of one element so far, and the paragraph that is still open. */
interface Stream {
  style: Style;
  items: Item[];
  inlines: Inline[];
  anchors: string[];
  number: number;
}

const BULLETS: Record<string, string> = { disc: "•", circle: "–", square: "·" };
const UNDRAWN = /^(svg|canvas|video|audio|iframe|object|embed)$/;
const BLOCK_TAGS = /^(div|p|table|ul|ol|h\d|section)$/;

/** Turns styled elements into blocks. */
export class Flow {
  #slugs = new Map<string, number>();

  constructor(readonly page: Surroundings) {}

  /** The scope inside an element. */
  enter(element: Element, { style, link }: Scope): Scope {
    const href = element.name === "a" ? safeLink(element.attribs.href) : undefined;
    return { style: style.child(element, this.page.cascade), link: href ?? link };
  }

  /** The blocks inside an element, whose own scope is given. */
  blocksIn(element: Element, scope: Scope): Block[] {
    const { style } = scope;
    const start = parseInt(element.attribs.start);
    const stream: Stream = { style, items: [], inlines: [], anchors: [], number: Number.isNaN(start) ? 1 : start };
    const arranges = /flex|grid/.test(style.display);
    for (const child of element.children) this.#add(child, scope, stream, arranges);
    close(stream);
    return arranges ? sideBySide(stream.items, style) : withFloats(stream.items);
  }

  #add(node: ChildNode, outer: Scope, stream: Stream, asBlock = false): void {
    if (isText(node)) return addText(node.data, outer, stream);
    if (!isTag(node)) return;
    const scope = this.enter(node, outer);
    const { style } = scope;
    if (style.display === "none") return;
    if (UNDRAWN.test(node.name)) return void this.page.warnings.add(`What <${node.name}> shows is left out.`);
    const anchors = [node.attribs.id, node.name === "a" && node.attribs.name].filter((name) =>
      typeof name === "string"
    );
    const holdsBlocks = style.display.startsWith("inline-") &&
      (typeof style.length("width") === "object" || childrenOf(node).some(({ name }) => BLOCK_TAGS.test(name)));
    if (!asBlock && !holdsBlocks && /^(inline|contents)/.test(style.display)) {
      stream.anchors.push(...anchors);
      return this.#addInline(node, scope, stream);
    }
    close(stream);
    const frame = { ...style.frame, anchors, ...this.#roleOf(node, scope, stream, anchors) };
    stream.items.push({ style, block: this.#blockOf(node, scope, frame) });
  }

  #addInline(element: Element, scope: Scope, stream: Stream): void {
    const { name } = element;
    const { style } = scope;
    const say = (text: string): void => addText(text, scope, stream);
    if (name === "br") return void stream.inlines.push({ text: "\n", style: style.text });
    if (name === "img") return this.#addPicture(element, scope, stream);
    if (name === "input") return say(controlText(element));
    if (name === "select") {
      const options = findAll(element, "option");
      return say(textOf(options.find((option) => "selected" in option.attribs) ?? options[0]));
    }
    const gap = (side: string): string =>
      style.points(`margin-${side}`) + style.points(`padding-${side}`) > 2 ? " " : "";
    say(name === "q" ? "“" : gap("left"));
    for (const child of element.children) this.#add(child, scope, stream);
    say(name === "q" ? "”" : gap("right"));
  }

  #addPicture({ attribs: { src, alt } }: Element, scope: Scope, stream: Stream): void {
    const source = this.page.pictures.get(src);
    if (!source) return addText(`[${alt || "picture"}]`, scope, stream);
    const [width, height, widest, tallest] = ["width", "height", "max-width", "max-height"]
      .map((name) => scope.style.length(name)).map((length) => length === 0 ? undefined : length);
    const points = (length: unknown): number | undefined =>
      typeof length === "number" && length > 0 ? length : undefined;
    const ratio = source.width / source.height;
    const natural = points(width) ?? (points(height) ?? source.height) * ratio;
    const most = Math.min(points(widest) ?? Infinity, (points(tallest) ?? Infinity) * ratio);
    const size = natural > most
      ? { width: most }
      : { width: typeof width === "object" ? width : natural, height: points(height) };
    stream.inlines.push({ text: "", style: textStyleOf(scope), picture: { source, ...size } });
  }

  #blockOf(element: Element, scope: Scope, frame: Frame): Block {
    const { style } = scope;
    if (/^(inline-)?table$/.test(style.display)) return tableOf(element, scope, frame, this);
    if (!/^(img|input|select|br)$/.test(element.name)) {
      return { kind: "group", frame, children: this.blocksIn(element, scope) };
    }
    const stream: Stream = { style, items: [], inlines: [], anchors: [], number: 1 };
    this.#addInline(element, scope, stream);
    const width = typeof frame.width === "object" ? frame.width : "fit";
    for (const { picture } of stream.inlines) if (picture && width !== "fit") picture.width = { share: 1 };
    return { ...paragraphOf(stream), frame: { ...frame, width, minHeight: 0 } };
  }

  /** A heading's bookmark and the anchor that GitHub would give it, or a list item's marker. */
  #roleOf(element: Element, { style }: Scope, stream: Stream, anchors: string[]): Frame {
    const title = /^h[1-6]$/.test(element.name) && textOf(element).replace(/\s+/g, " ").trim();
    if (title) {
      const slug = title.toLowerCase().replace(/[^\p{L}\p{M}\p{N} _-]/gu, "").replaceAll(" ", "-");
      const twins = this.#slugs.get(slug) ?? 0;
      this.#slugs.set(slug, twins + 1);
      return {
        bookmark: { level: Number(element.name[1]), title },
        anchors: [...anchors, twins ? `${slug}-${twins}` : slug],
      };
    }
    if (style.display !== "list-item") return {};
    const number = parseInt(element.attribs.value) || stream.number;
    stream.number = number + 1;
    const system = style.get("list-style-type") ?? "disc";
    const [first] = childrenOf(element);
    const isTask = [first, childrenOf(first)[0]].some((each) => each?.attribs.type === "checkbox");
    if (system === "none" || isTask) return {};
    const text = Object.hasOwn(BULLETS, system) ? BULLETS[system] : `${numeral(number, system)}.`;
    return { marker: plainParagraph(text, style.text, { lineHeight: style.lineHeight }) };
  }
}

function textStyleOf({ style, link }: Scope): TextStyle {
  return link ? { ...style.text, link } : style.text;
}

function controlText({ attribs }: Element): string {
  if (/^(checkbox|radio)$/.test(attribs.type)) return "checked" in attribs ? "✔" : "❏";
  return attribs.type === "password" ? "••••••" : attribs.value || "__________";
}

function addText(raw: string, scope: Scope, { inlines }: Stream): void {
  const { style } = scope;
  if (style.get("visibility") === "hidden") return;
  const whiteSpace = style.get("white-space") ?? "normal";
  let text: string;
  if (/^(pre|pre-wrap|break-spaces)$/.test(whiteSpace)) {
    text = expandTabs(inlines.length === 0 ? raw.replace(/^\n/, "") : raw);
  } else {
    text = raw.replace(/[ \t\n\f]+/g, (space) => whiteSpace === "pre-line" && space.replace(/[^\n]/g, "") || " ");
    const last = inlines.at(-1);
    if (!last || /[ \n]/.test(last.text.slice(-1))) text = text.replace(/^ /, "");
  }
  const transform = style.get("text-transform");
  if (transform === "uppercase") text = text.toUpperCase();
  if (transform === "lowercase") text = text.toLowerCase();
  if (transform === "capitalize") text = text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase());
  if (text) inlines.push({ text, style: textStyleOf(scope) });
}

function paragraphOf({ style, inlines }: Stream): Paragraph {
  const { lineHeight, align } = style;
  const direction = (["ltr", "rtl"] as const).find((name) => name === style.get("direction"));
  return { kind: "paragraph", inlines, lineHeight, align, direction, indent: style.points("text-indent") };
}

/** Ends the open paragraph, if there is one. */
function close(stream: Stream): void {
  const frame = stream.anchors.length > 0 ? { anchors: stream.anchors } : undefined;
  if (stream.inlines.length > 0) stream.items.push({ block: { ...paragraphOf(stream), frame } });
  else if (frame) stream.items.push({ block: { kind: "group", frame, children: [] } });
  [stream.inlines, stream.anchors] = [[], []];
}
