import { posix } from "node:path";
import type { Element } from "domhandler";
import { shorten } from "#base/format.ts";
import { MAX_XML_BYTES } from "../../limits.ts";
import { safeLink } from "../../links.ts";
import type { Document, Picture, Section } from "../../model.ts";
import { childOf, findAll, parseXml, type Tally, textOf } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { damaged, Zip } from "../parsing/zip.ts";

/** A part's reference to another part, or to an address outside the file. `type` is like "image". */
interface Relation {
  type: string;
  target: string;
  isExternal: boolean;
}

/** English Metric Units in a point. */
export const EMU = 12_700;

const USE_LIBREOFFICE = `Set libreoffice = "soffice" under [pdf] in the config to have it drawn.`;

/** A docx, xlsx or pptx file: a zip of XML parts that refer to each other. */
export class OfficeFile {
  readonly name: string;
  readonly zip: Zip;
  readonly main: Part;
  readonly warnings = new Set<string>();
  #root: Part;
  #tally: Tally = { elements: 0 };
  #parts = new Map<string, Part>();
  #pictures = new Map<string, Uint8Array | undefined>();

  constructor(source: Source, readonly options: ReadOptions) {
    this.name = source.name;
    this.zip = new Zip(source);
    this.#root = new Part(this, "");
    const main = this.#root.related("officeDocument");
    if (!main?.root) throw damaged(this.name, "it holds no document, workbook or presentation");
    this.main = main;
  }

  part(path: string): Part {
    if (!this.#parts.has(path)) this.#parts.set(path, new Part(this, path));
    return this.#parts.get(path)!;
  }

  /** The top element of a part; undefined if the file lacks it. */
  parse(path: string): Element | undefined {
    const bytes = this.zip.read(path, MAX_XML_BYTES);
    return bytes && parseXml(bytes, this.name, path, this.#tally);
  }

  /** The document that has these sections, with the file's title and the warnings so far. */
  documentOf(sections: Section[]): Document {
    const title = textOf(childOf(this.#root.related("core-properties")?.root, "title")).trim() || undefined;
    return { title, sections, warnings: [...this.warnings] };
  }

  /** Notes something that only an office suite can draw. It matters only in print. */
  warnOfLook(sentence: string): void {
    if (this.options.forPrint) this.warnings.add(`${sentence} ${USE_LIBREOFFICE}`);
  }

  /** The bytes of a picture, if they are wanted and can be had. */
  pictureBytes({ target, isExternal }: Relation): Uint8Array | undefined {
    if (!this.options.pictures || this.#pictures.has(target)) return this.#pictures.get(target);
    const leftOut = `The picture ${shorten(target, 80)} is left out.`;
    if (isExternal || !this.zip.has(target)) this.warnings.add(`${leftOut} It is not inside the file. Embed it.`);
    else if (/\.[ew]mf$/i.test(target)) this.warnOfLook(`${leftOut} It is a metafile.`);
    else this.#pictures.set(target, this.zip.read(target));
    return this.#pictures.get(target);
  }
}

/** One XML part of an Office file. */
export class Part {
  readonly relations = new Map<string, Relation>();
  #root?: Element;

  constructor(readonly file: OfficeFile, readonly path: string) {
    const { dir, base } = posix.parse(path);
    for (const { attribs } of findAll(file.parse(posix.join(dir, "_rels", `${base}.rels`)), "Relationship")) {
      const { Id, Type = "", Target = "", TargetMode } = attribs;
      const isExternal = TargetMode === "External" || Target.startsWith("#");
      const target = isExternal ? Target : posix.resolve("/", dir, Target).slice(1);
      this.relations.set(Id, { type: posix.basename(Type), target, isExternal });
    }
  }

  get root(): Element | undefined {
    return this.#root ??= this.file.parse(this.path);
  }

  /** The first part of a type that this one refers to. */
  related(type: string): Part | undefined {
    const relation = this.relations.values().find((each) => each.type === type && !each.isExternal);
    return relation && this.file.part(relation.target);
  }

  /** The part that an element refers to. */
  follow(element: Element | undefined, attribute = "r:id"): Part | undefined {
    const relation = this.relations.get(element?.attribs[attribute] ?? "");
    return relation && !relation.isExternal ? this.file.part(relation.target) : undefined;
  }

  /** The address that an element links to. */
  link(element: Element | undefined): string | undefined {
    return safeLink(this.relations.get(element?.attribs["r:id"] ?? "")?.target);
  }

  /** The picture that an element such as `blip` refers to. */
  picture({ attribs }: Element, alt?: string): Picture {
    const relation = this.relations.get(attribs["r:embed"] ?? attribs["r:link"] ?? attribs["r:id"]);
    return { alt, name: relation?.target, bytes: relation && this.file.pictureBytes(relation) };
  }
}

/** The alt text of a drawing or a shape. */
export function altTextOf(drawing: Element | undefined): string | undefined {
  const texts = findAll(drawing, "docPr", "cNvPr", "shape").map(({ attribs }) =>
    attribs.descr || attribs.alt || attribs.title
  );
  return texts.find(Boolean)?.replace(/\s+/g, " ").trim();
}

/** A saved time to the minute, such as "2026-06-18T17:35". Its zone is left out, since Office states it unreliably. */
export function minuteOf(time: string | undefined): string | undefined {
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d/.exec(time ?? "")?.[0];
}

/** An attribute as a number, if it is one. The largest valid value is about a kilometre in EMU. */
export function numberIn(element: Element | undefined, attribute = "val"): number | undefined {
  const number = parseFloat(element?.attribs[attribute] ?? "");
  return Math.abs(number) < 2 ** 35 ? number : undefined;
}

/** Whether a boolean property is on. An element that is present but has no value means on. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && !/^(0|false|off|none)$/.test(element.attribs.val);
}

/** Whether a boolean attribute is true. */
export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

/** A colour from six hexadecimal digits, or eight that start with its opacity. */
export function hexColor(value: string | undefined): string | undefined {
  return /^([\da-f]{2})?[\da-f]{6}$/i.test(value ?? "") ? `#${value!.slice(-6).toLowerCase()}` : undefined;
}

/** The text of the DrawingML paragraphs inside an element, one string for each that has any. */
export function paragraphTexts(parent: Element | undefined): string[] {
  return findAll(parent, "p")
    .map((paragraph) => findAll(paragraph, "t", "br").map((one) => one.name === "br" ? "\n" : textOf(one)).join(""))
    .filter((text) => text.trim());
}
