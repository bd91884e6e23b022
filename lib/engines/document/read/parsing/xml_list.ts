import { Buffer } from "node:buffer";
import type { Element } from "domhandler";
import { childrenOf, parseMarkup, parseXml } from "./markup.ts";

const [LESS_THAN, GREATER_THAN, SLASH] = [..."<>/"].map((sign) => sign.charCodeAt(0));
const SPACE = 0x20;
/** The opening tag of the list is looked for in this much of the start. */
const HEAD_BYTES = 4 * 1024 * 1024;

/**
 * An XML part that is mostly one long list, such as the rows of a sheet. Its items are found by their tags and parsed
 * one at a time, when they are asked for.
 */
export class XmlList {
  /** The top element of the part, without the items. */
  readonly shell: Element;
  #bytes: Buffer;
  #name: string;
  /** An item's tag as it starts, such as "<x:row". */
  #tag: Buffer;
  /** Where each item starts that has been found so far, and then where the list ends. */
  #starts: number[] = [];
  #end: number;

  /** `list` and `item` are the names of elements, with no prefix. The part is at `path` in the file `name`. */
  constructor(bytes: Uint8Array, { name, path, list, item }: Record<"name" | "path" | "list" | "item", string>) {
    this.#bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#name = name;
    const opening = new RegExp(`<([\\w.-]+:)?${list}(\\s[^<>]*)?>`).exec(this.#bytes.toString("latin1", 0, HEAD_BYTES));
    const prefix = opening?.[1] ?? "";
    const start = opening ? opening.index + opening[0].length : 0;
    this.#end = opening ? Math.max(this.#bytes.lastIndexOf(Buffer.from(`</${prefix}${list}`)), start) : 0;
    this.#tag = Buffer.from(`<${prefix}${item}`);
    const shell = Buffer.concat([bytes.subarray(0, start), bytes.subarray(this.#end)]);
    this.shell = parseXml(shell, name, path);
    this.#starts.push(this.#findItem(start));
  }

  /** The item at an index, from 0. */
  at(index: number): Element | undefined {
    const starts = this.#starts;
    while (starts.length < index + 2 && starts.at(-1)! < this.#end) starts.push(this.#findItem(starts.at(-1)! + 1));
    if (starts[index + 1] === undefined) return undefined;
    const text = this.#bytes.toString("utf8", starts[index], starts[index + 1]);
    return childrenOf(parseMarkup(text, this.#name, { xmlMode: true }))[0];
  }

  *[Symbol.iterator](): Generator<Element> {
    for (let index = 0, item; (item = this.at(index)); index++) yield item;
  }

  /** Where the next item starts, or the end of the list. */
  #findItem(from: number): number {
    const [bytes, tag, end] = [this.#bytes, this.#tag, this.#end];
    for (let at = from; at < end; at++) {
      if (bytes[at] !== LESS_THAN) continue;
      let length = 1;
      while (length < tag.length && bytes[at + length] === tag[length]) length++;
      const next = bytes[at + length];
      if (length === tag.length && (next <= SPACE || next === GREATER_THAN || next === SLASH)) return at;
    }
    return end;
  }
}
