import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { safeLink } from "../../links.ts";
import type { Block, Heading, HiddenText, Paragraph, Picture, Run } from "../../model.ts";
import type { PictureSize } from "../../style.ts";
import { childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { checkBox, expandTabs } from "../parsing/text.ts";
import type { Cascade } from "./cascade.ts";
import { asListItem, type Counter, counterOf, markerOf, withLinesJoined } from "./lists.ts";
import { type Item, sideBySide, withFloats } from "./rows.ts";
import { NO_FRAME, type Style } from "./style.ts";
import { tableOf } from "./tables.ts";

/** What an element passes on to its children. */
export interface Scope {
  style: Style;
  marks?: Pick<Run, "link" | "code" | "inserted">;
  /** What the text inside it is, if not a paragraph. */
  role?: Pick<Heading, "kind" | "level"> | Pick<Paragraph, "kind">;
  /** How many list items it is in. */
  listDepth?: number;
}

/** What a page's elements refer to, and where to note what is left out. */
export interface Surroundings {
  name: string;
  cascade: Cascade;
  /** The bytes of pictures, by their address. */
  pictures: Map<string, Uint8Array | undefined>;
  forPrint?: boolean;
  warnings: Set<string>;
  hidden: HiddenText[];
}

/** The blocks of one element so far, and the paragraph that is still open. */
interface Stream {
  scope: Scope;
  items: Item[];
  runs: Run[];
  anchors: string[];
  counter: Counter;
}

const UNDRAWN = /^(svg|canvas|video|audio|iframe|object|embed)$/;
const BLOCK_TAGS = /^(div|p|table|ul|ol|h\d|section)$/;
/** Elements whose text was never meant to be seen, so that it does not count as hidden. */
const NOT_CONTENT = /^(title|script|style|template|datalist|rp)$/;

/** Turns styled elements into blocks. */
export class Flow {
  #slugs = new Map<string, number>();

  constructor(readonly page: Surroundings) {}

  /** The scope inside an element. */
  enter(element: Element, outer: Scope): Scope {
    const { name, attribs } = element;
    const scope = { ...outer, style: outer.style.child(element, this.page.cascade) };
    if (name === "a") scope.marks = { ...outer.marks, link: this.#linkOf(attribs.href) ?? outer.marks?.link };
    else if (name === "ins") scope.marks = { ...outer.marks, inserted: true };
    else if (/^(code|kbd|samp|tt)$/.test(name)) scope.marks = { ...outer.marks, code: true };
    else if (/^h[1-6]$/.test(name)) scope.role = { kind: "heading", level: Number(name[1]) };
    else if (name === "pre") scope.role = { kind: "code" };
    else if (name === "caption" || name === "figcaption") scope.role = { kind: "caption" };
    else if (name === "table") scope.role = undefined;
    if (scope.style.display === "list-item") scope.listDepth = (outer.listDepth ?? 0) + 1;
    return scope;
  }

  /** Whether an element is left out. If so, its text is counted as hidden. */
  leavesOut(element: Element, { style }: Scope): boolean {
    const reason = style.display === "none" ? "not displayed" : !this.page.forPrint && style.whyUnseen;
    if (reason) this.#hide(contentText(element), reason);
    return Boolean(reason);
  }

  /** The blocks inside an element, whose own scope is given. */
  blocksIn(element: Element, scope: Scope): Block[] {
    const stream = newStream(element, scope);
    const arranges = /flex|grid/.test(scope.style.display);
    for (const child of element.children) this.#add(child, scope, stream, arranges);
    close(stream);
    if (!this.page.forPrint) return stream.items.flatMap(({ block }) => ungrouped(block));
    return arranges ? sideBySide(stream.items, scope.style) : withFloats(stream.items);
  }

  /** A relative link does not work in a PDF, but it still tells a reader where the link goes. */
  #linkOf(href: string | undefined): string | undefined {
    const isRelative = href && !/^[^/?#]*:/.test(href);
    return isRelative && !this.page.forPrint ? href.trim() : safeLink(href);
  }

  #hide(text: string, reason: string): void {
    if (text.trim()) this.page.hidden.push({ reason, text: text.replace(/\s+/g, " ").trim() });
  }

  #add(node: ChildNode, outer: Scope, stream: Stream, asBlock = false): void {
    if (isText(node)) return this.#addText(node.data, outer, stream);
    if (!isTag(node)) return;
    const scope = this.enter(node, outer);
    const { style } = scope;
    if (this.leavesOut(node, scope)) return;
    if (UNDRAWN.test(node.name)) return this.#addUndrawn(node, scope, stream);
    const anchors = [node.attribs.id, node.name === "a" && node.attribs.name].filter((one) => typeof one === "string");
    const holdsBlocks = style.display.startsWith("inline-") &&
      (typeof style.length("width") === "object" || childrenOf(node).some(({ name }) => BLOCK_TAGS.test(name)));
    if (!asBlock && !holdsBlocks && /^(inline|contents)/.test(style.display)) {
      stream.anchors.push(...anchors);
      return this.#addInline(node, scope, stream);
    }
    close(stream);
    const block = this.#blockOf(node, scope, stream);
    stream.items.push({
      style,
      block: { ...block, anchors: [...anchors, ...this.#slugOf(node), ...block.anchors ?? []] },
    });
  }

  #addUndrawn(element: Element, scope: Scope, stream: Stream): void {
    const { name, attribs } = element;
    if (this.page.forPrint) return void this.page.warnings.add(`What <${name}> shows is left out.`);
    const labels = findAll(element, "title", "text").map((label) => textOf(label).trim()).join(" ");
    const alt = attribs["aria-label"] || attribs.title || labels;
    // A drawing with no words is most often an icon.
    if (alt || name !== "svg") stream.runs.push({ ...runOf("", scope), picture: { alt: alt || name } });
  }

  #addInline(element: Element, scope: Scope, stream: Stream): void {
    const { name, attribs } = element;
    const { style } = scope;
    const say = (text: string): void => this.#addText(text, scope, stream);
    if (name === "br") return void stream.runs.push(runOf("\n", scope));
    if (name === "input") return say(this.#controlText(element));
    if (name === "img") {
      const name = attribs.src?.startsWith("data:") ? "in a data: address" : attribs.src;
      const picture: Picture = { alt: attribs.alt || undefined, name, bytes: this.page.pictures.get(attribs.src) };
      const run = runOf("", scope);
      return void stream.runs.push({ ...run, picture, style: { ...run.style, picture: pictureSizeOf(style) } });
    }
    if (name === "select") {
      const options = findAll(element, "option");
      return say(textOf(options.find((option) => "selected" in option.attribs) ?? options[0]));
    }
    if (name === "math") {
      const parts = findAll(element, "annotation", "mi", "mn", "mo", "mtext");
      const source = parts.find(({ attribs }) => attribs.encoding === "application/x-tex");
      const text = parts.filter(({ name }) => name !== "annotation").map(textOf).join("");
      return void stream.runs.push({ ...runOf(text, scope), latex: textOf(source).trim() || attribs.alttext });
    }
    const gap = (side: string): string =>
      style.points(`margin-${side}`) + style.points(`padding-${side}`) > 2 ? " " : "";
    say(name === "q" ? "“" : gap("left"));
    for (const child of element.children) this.#add(child, scope, stream);
    say(name === "q" ? "”" : gap("right"));
  }

  #controlText({ attribs }: Element): string {
    if (/^(checkbox|radio)$/.test(attribs.type)) {
      if (!this.page.forPrint) return checkBox("checked" in attribs);
      return "checked" in attribs ? "✔" : "❏";
    }
    return attribs.type === "password" ? "••••••" : attribs.value || attribs.placeholder || "__________";
  }

  #addText(raw: string, scope: Scope, { runs }: Stream): void {
    const { style } = scope;
    const reason = this.page.forPrint ? style.get("visibility") === "hidden" && "invisible" : style.whyUnreadable;
    if (reason && raw.trim()) return this.#hide(raw, reason);
    const whiteSpace = style.get("white-space") ?? "normal";
    let text: string;
    if (/^(pre|pre-wrap|break-spaces)$/.test(whiteSpace)) {
      text = runs.length === 0 ? raw.replace(/^\n/, "") : raw;
      if (this.page.forPrint) text = expandTabs(text);
    } else {
      text = raw.replace(/[ \t\n\f]+/g, (space) => whiteSpace === "pre-line" && space.replace(/[^\n]/g, "") || " ");
      const last = runs.at(-1);
      if (!last || /[ \n]/.test(last.text.slice(-1))) text = text.replace(/^ /, "");
    }
    const transform = style.get("text-transform");
    if (transform === "uppercase") text = text.toUpperCase();
    if (transform === "lowercase") text = text.toLowerCase();
    if (transform === "capitalize") text = text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase());
    if (text) runs.push(runOf(text, scope));
  }

  #blockOf(element: Element, scope: Scope, outer: Stream): Block {
    const { display, frame } = scope.style;
    if (/^(inline-)?table$/.test(display)) return tableOf(element, scope, this);
    if (/^(img|input|select|br|math)$/.test(element.name)) return this.#replacedBlock(element, scope);
    let blocks = this.blocksIn(element, scope);
    if (display === "list-item") {
      blocks = asListItem(blocks, markerOf(element, scope, outer.counter), scope);
      if (!this.page.forPrint) blocks = withLinesJoined(blocks);
    }
    if (element.name === "blockquote") return { kind: "quote", blocks, style: { frame } };
    // An element that holds only its own text is that paragraph, heading or list item.
    const [only] = blocks;
    const isBare = blocks.length === 1 && "runs" in only && only.style?.frame === NO_FRAME;
    return isBare ? { ...only, style: { ...only.style, frame } } : { kind: "group", blocks, style: { frame } };
  }

  /** An element that is drawn in place of content, such as a picture, where it is displayed as a block. */
  #replacedBlock(element: Element, scope: Scope): Block {
    const stream = newStream(element, scope);
    this.#addInline(element, scope, stream);
    const { frame } = scope.style;
    const width = typeof frame.width === "object" ? frame.width : "fit";
    for (const { picture, style } of stream.runs) {
      if (picture && width !== "fit") style!.picture = { width: { share: 1 } };
    }
    return paragraphOf(stream, { ...frame, width, minHeight: 0 });
  }

  /** The anchor that GitHub would give a heading. */
  #slugOf(element: Element): string[] {
    const title = /^h[1-6]$/.test(element.name) && textOf(element).replace(/\s+/g, " ").trim();
    if (!title) return [];
    const slug = title.toLowerCase().replace(/[^\p{L}\p{M}\p{N} _-]/gu, "").replaceAll(" ", "-");
    const twins = this.#slugs.get(slug) ?? 0;
    this.#slugs.set(slug, twins + 1);
    return [twins ? `${slug}-${twins}` : slug];
  }
}

function newStream(element: Element, scope: Scope): Stream {
  return { scope, items: [], runs: [], anchors: [], counter: counterOf(element) };
}

function contentText(node: ChildNode): string {
  if (isText(node)) return node.data;
  return isTag(node) && !NOT_CONTENT.test(node.name) ? node.children.map(contentText).join(" ") : "";
}

/** The blocks of a group that exists only for styling. Its anchors move to the first block. */
function ungrouped(block: Block): Block[] {
  if (block.kind !== "group") return [block];
  const [first] = block.blocks;
  return first ? block.blocks.with(0, { ...first, anchors: [...block.anchors ?? [], ...first.anchors ?? []] }) : [];
}

function runOf(text: string, { style, marks }: Scope): Run {
  return { text, ...style.look, ...marks };
}

function pictureSizeOf(style: Style): PictureSize {
  const points = (name: string): number | undefined => {
    const length = style.length(name);
    return typeof length === "number" && length > 0 ? length : undefined;
  };
  const width = style.length("width");
  return {
    width: typeof width === "object" ? width : points("width"),
    height: points("height"),
    maxWidth: points("max-width"),
    maxHeight: points("max-height"),
  };
}

function paragraphOf({ scope: { style, role = { kind: "paragraph" } }, runs }: Stream, frame = NO_FRAME): Block {
  const { lineHeight, align } = style;
  const direction = (["ltr", "rtl"] as const).find((name) => name === style.get("direction"));
  const last = runs.at(-1);
  if (last && role.kind === "code") last.text = last.text.replace(/\n$/, "");
  return { ...role, runs, style: { frame, lineHeight, align, direction, indent: style.points("text-indent") } };
}

/** Ends the open paragraph, if there is one. */
function close(stream: Stream): void {
  const anchors = stream.anchors.length > 0 ? stream.anchors : undefined;
  if (stream.runs.length > 0) stream.items.push({ block: { ...paragraphOf(stream), anchors } });
  else if (anchors) stream.items.push({ block: { kind: "group", anchors, blocks: [] } });
  [stream.runs, stream.anchors] = [[], []];
}
