import { shorten } from "#base/format.ts";
import type { Declaration } from "./language.ts";
import { type Extent, isFunction } from "./model.ts";
import type { Node } from "./tree.ts";

const MAX_SIGNATURE_CHARS = 200;
const DECORATOR = /^(decorator|(marker_)?annotation|attribute_(item|list))$/;
// Nodes that add a keyword or a prefix to the one declaration in them.
const WRAPPER = /^(export_statement|ambient_declaration|template_declaration|(type|var|const)_declaration)$/;

/** Finds the lines and the signatures of the declarations in one text. */
export class Extents {
  #lineStarts = [0];

  constructor(private text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
  }

  /** The line that holds an offset. */
  lineAt(offset: number): number {
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#lineStarts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The place of what `node` declares. It starts where the language's own parser says: in Python, after its decorators. */
  of(node: Node, declaration: Declaration): Omit<Extent, "name" | "kind"> {
    let outer = declaration.extent ?? node;
    while (outer.parent && WRAPPER.test(outer.parent.type) && !this.#isGroup(outer.parent)) outer = outer.parent;
    let first = outer;
    // The decorators of a TypeScript method are its siblings.
    while (first.previous?.type === "decorator" && first.parent?.type === "class_body") first = first.previous;
    return {
      lead: this.#leadOf(first),
      start: this.lineAt(first.start),
      line: this.lineAt(declaration.name!.start),
      end: this.lineAt(outer.start + outer.text.trimEnd().length - 1),
      signature: this.#signatureOf(outer, node, declaration),
    };
  }

  /** Whether a node is a list such as Go's `type ( … )`. */
  #isGroup(node: Node): boolean {
    return /^\w+\s*\(/.test(this.text.slice(node.start, node.start + 10));
  }

  #leadOf(node: Node): number {
    let first = node;
    while (
      first.parent?.parent &&
      (first.parent.start === first.start && !first.previous || first.parent.type === "decorated_definition")
    ) {
      first = first.parent;
    }
    for (let before = first.previous; before; before = before.previous) {
      const isLead = before.type.endsWith("comment") || DECORATOR.test(before.type);
      const isAdjacent = this.lineAt(before.end - 1) >= this.lineAt(first.start) - 1;
      const startsLine = !this.text.slice(this.#lineStarts[this.lineAt(before.start) - 1], before.start).trim();
      if (!isLead || !isAdjacent || !startsLine) break;
      first = before;
    }
    return this.lineAt(first.start);
  }

  /** The text from after the decorators to the body. With no body, a function is given whole and the rest by a line. */
  #signatureOf(outer: Node, node: Node, { name, kind, body = node.field("body") }: Declaration): string {
    const parts = outer.children.flatMap((child) => child.type === "modifiers" ? child.children : child);
    const start = parts.findLast(({ type, end }) => DECORATOR.test(type) && end <= name!.start)?.end ?? outer.start;
    const comment = node.children.find((child) => child.type === "comment" && child.start > name!.start);
    const endOfLine = this.#lineStarts[this.lineAt(name!.start)] ?? Infinity;
    const end = Math.min(
      outer.end,
      comment?.start ?? Infinity,
      body?.start ?? (isFunction(kind) ? Infinity : endOfLine),
    );
    const words = this.text.slice(start, Math.min(end, start + 10 * MAX_SIGNATURE_CHARS)).replace(/\s+/g, " ");
    const tidy = words.replace(/\( /g, "(").replace(/,? \)/g, ")").replace(/ ?(=>|[{:;,])? ?$/, "").trim();
    return shorten(tidy, MAX_SIGNATURE_CHARS);
  }
}
