import { type Document, DomHandler, type Element, isTag, isText, type ParentNode } from "domhandler";
import { Parser } from "htmlparser2";
import { ToolError } from "#base/errors.ts";
import { damaged } from "./zip.ts";
import { MAX_DEPTH, MAX_ELEMENTS, nestedTooDeeply } from "../../limits.ts";

/** Only in XHTML does a tag such as `<title/>` close itself. */
const XHTML_START = /^\s*<\?xml/;

/** How many elements have been parsed from one file, which may have many parts. */
export interface Tally {
  elements: number;
}

/** Builds a tree, and refuses one that is too deep or too large. */
class BoundedHandler extends DomHandler {
  constructor(private name: string, private isXml: boolean, private tally: Tally) {
    super(undefined, { xmlMode: isXml });
  }

  /** The name of the innermost element that is open. */
  get openName(): string {
    return (this.tagStack.at(-1) as Element).name;
  }

  override onopentag(tag: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > MAX_DEPTH) throw nestedTooDeeply(this.name);
    if (++this.tally.elements > MAX_ELEMENTS) {
      throw new ToolError("too_large", `${this.name} has more than ${MAX_ELEMENTS} elements`, "Split the file");
    }
    // Office files differ in the prefixes that they give to the same elements.
    if (this.isXml) super.onopentag(localName(tag), localAttributes(attributes));
    else super.onopentag(tag, attributes);
  }
}

/**
 * htmlparser2 lets a new list item or cell close the previous one only if no paragraph is open. A browser closes both.
 */
class HtmlParser extends Parser {
  /** Where the name of the last `<p>` is in the text. */
  #paragraphAt = 0;

  constructor(private handler: BoundedHandler, private text: string) {
    super(handler, { recognizeSelfClosing: XHTML_START.test(text) });
  }

  override onopentagname(start: number, end: number): void {
    const name = this.text.slice(start, end).toLowerCase();
    if (this.handler.openName === "p" && /^(li|d[dt]|t[dhr])$/.test(name)) {
      this.onclosetag(this.#paragraphAt, this.#paragraphAt + 1);
    }
    if (name === "p") this.#paragraphAt = start;
    super.onopentagname(start, end);
  }
}

/** Parses HTML or XML, however broken. No entity is ever fetched or defined. */
export function parseMarkup(text: string, name: string, { xmlMode = false, tally = { elements: 0 } } = {}): Document {
  const handler = new BoundedHandler(name, xmlMode, tally);
  (xmlMode ? new Parser(handler, { xmlMode }) : new HtmlParser(handler, text)).end(text);
  return handler.root;
}

/** The top element of an XML part, at `path` in the file `name`. It throws if the part is cut short. */
export function parseXml(bytes: Uint8Array, name: string, path: string, tally?: Tally): Element {
  // The parts of a package are in UTF-8, or in UTF-16 after a byte order mark.
  const text = new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
  const [root] = childrenOf(parseMarkup(text, name, { xmlMode: true, tally }));
  if (!root || !new RegExp(`(/|${root.name.replace(/\W/g, ".")}\\s*)>$`).test(text.trimEnd().slice(-200))) {
    throw damaged(name, `${path} is broken`);
  }
  return root;
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** A reference to another part keeps its prefix, since `r:id` stands beside a plain `id`. */
function localAttributes(attributes: Record<string, string>): Record<string, string> {
  const local: Record<string, string> = {};
  for (const name in attributes) local[name.startsWith("r:") ? name : localName(name)] = attributes[name];
  return local;
}

/** The elements directly inside a node: those of one name, or all. */
export function childrenOf(parent: ParentNode | undefined, name?: string): Element[] {
  return parent?.children.filter((child): child is Element => isTag(child) && (!name || child.name === name)) ?? [];
}

/** The first element at the end of a path of names. */
export function childOf(parent: ParentNode | undefined, ...path: string[]): Element | undefined {
  let found = parent;
  for (const name of path) {
    if (!found) break;
    found = found.children.find((child) => (child as Element).name === name) as Element | undefined;
  }
  return found as Element | undefined;
}

/** The elements of these names at any depth, in order, without those inside one that is found. */
export function findAll(parent: ParentNode | undefined, ...names: string[]): Element[] {
  return childrenOf(parent).flatMap((child) => names.includes(child.name) ? child : findAll(child, ...names));
}

/** All the text inside a node. */
export function textOf(parent: ParentNode | undefined): string {
  const parts = parent?.children.map((child) => isText(child) ? child.data : "children" in child ? textOf(child) : "");
  return parts?.join("") ?? "";
}
