import { posix } from "node:path";
import type { Element } from "domhandler";
import { shorten } from "#base/format.ts";
import { MAX_XML_BYTES } from "../../limits.ts";
import type { Document, Picture } from "../../model.ts";
import { encrypted } from "../parsing/errors.ts";
import { childOf, findAll, parseXml, type Tally, textOf } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { damaged, Zip } from "../parsing/zip.ts";

/** An odt, ods or odp file: a zip of XML parts and pictures. */
export class OpenDocumentFile {
  readonly name: string;
  readonly zip: Zip;
  readonly warnings = new Set<string>();
  #tally: Tally = { elements: 0 };
  #pictures = new Map<string, Uint8Array | undefined>();

  constructor(source: Source, readonly options: ReadOptions) {
    this.name = source.name;
    this.zip = new Zip(source);
    if (findAll(this.parse("META-INF/manifest.xml"), "encryption-data").length > 0) throw encrypted(this.name);
    if (!this.zip.has("content.xml")) throw damaged(this.name, "content.xml is missing");
  }

  /** The top element of a part; undefined if the file lacks it. */
  parse(path: string): Element | undefined {
    const bytes = this.zip.read(posix.normalize(path), MAX_XML_BYTES);
    return bytes && parseXml(bytes, this.name, path, this.#tally);
  }

  /** A document with the file's title and the warnings so far. */
  complete(document: Document): Document {
    const title = textOf(childOf(this.parse("meta.xml"), "meta", "title")).trim() || undefined;
    return { ...document, title, warnings: [...this.warnings, ...document.warnings] };
  }

  /** The picture at a path in the file. */
  picture(path = "", alt?: string): Picture {
    if (this.options.pictures && !this.#pictures.has(path)) {
      const isReadable = !/\.([ew]mf|svm)$/i.test(path);
      this.#pictures.set(path, isReadable ? this.zip.read(posix.normalize(path)) : undefined);
      const reason = isReadable ? "It is not inside the file. Embed it." : "It is a metafile.";
      if (!this.#pictures.get(path)) this.warnings.add(`The picture ${shorten(path, 80)} is left out. ${reason}`);
    }
    return { alt, name: path, bytes: this.#pictures.get(path) };
  }
}

const POINTS_PER_UNIT: Record<string, number> = { pt: 1, pc: 12, in: 72, cm: 72 / 2.54, mm: 72 / 25.4, px: 0.75 };

/** A length such as "2.5cm", in points. */
export function pointsOf(length = ""): number | undefined {
  const points = parseFloat(length) * POINTS_PER_UNIT[length.slice(-2)];
  return Number.isFinite(points) ? points : undefined;
}

/** An attribute that counts repeats or spans, which is at least 1. */
export function countIn({ attribs }: Element, attribute: string): number {
  return Math.max(parseInt(attribs[attribute]) || 1, 1);
}
