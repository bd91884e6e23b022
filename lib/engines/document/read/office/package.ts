import { posix } from "node:path";
import type { Element } from "domhandler";
import { unzipSync } from "fflate";
import { messageOf, ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { decodeText } from "#base/text.ts";
import type { Draft, Source } from "../../../../../tools/pdf/convert/create/draft.ts";
import { type Picture, safeLink } from "../../typeset/boxes.ts";
import { childOf, childrenOf, findAll, parseMarkup, textOf } from "../parsing/markup.ts";

/** A part's reference to another part, or to an address outside the file. `type` is like "image". */
interface Relation {
  type: string;
  target: string;
  isExternal: boolean;
}

/** English Metric Units in a point. */
export const EMU = 12_700;

const MAX_UNPACKED_BYTES = 512 * 1024 * 1024;
const MAX_XML_BYTES = 24 * 1024 * 1024;

/** A docx, xlsx or pptx file: a zip of XML parts that refer to each other. */
export class OfficeFile {
  readonly name: string;
  readonly main: Part;
  #entries: Map<string, Uint8Array>;
  #parts = new Map<string, Part>();
  #pictures = new Map<string, Picture | undefined>();

  constructor({ name, bytes }: Source, readonly draft: Draft) {
    this.name = name;
    this.#entries = unpack({ name, bytes });
    const root = new Part(this, "");
    const main = root.related("officeDocument");
    if (!main?.root) throw damaged(name, "it holds no document, workbook or presentation");
    this.main = main;
    draft.title = textOf(childOf(root.related("core-properties")?.root, "title")).trim() || undefined;
  }

  part(path: string): Part {
    if (!this.#parts.has(path)) this.#parts.set(path, new Part(this, path));
    return this.#parts.get(path)!;
  }

  /** The top element of a part; undefined if the file lacks it. */
  parse(path: string): Element | undefined {
    const bytes = this.#entries.get(path.toLowerCase());
    if (!bytes) return undefined;
    if (bytes.length > MAX_XML_BYTES) throw tooLarge(`${path} in ${this.name}`, MAX_XML_BYTES);
    const text = decodeText(bytes);
    const [root] = childrenOf(parseMarkup(text, this.name, { xmlMode: true }));
    if (!root || !new RegExp(`(/|${root.name.replace(/\W/g, ".")}\\s*)>\\s*$`).test(text.slice(-200))) {
      throw damaged(this.name, `${path} is broken`);
    }
    return root;
  }

  /** Embeds the pictures that a part refers to, so that `Part.picture` can give them. */
  async loadPictures(part: Part): Promise<void> {
    for (const { type, target, isExternal } of part.relations.values()) {
      if (type !== "image" || this.#pictures.has(target) || target.endsWith(".svg")) continue;
      const read = (): Uint8Array => {
        const bytes = isExternal ? undefined : this.#entries.get(target.toLowerCase());
        if (!bytes) throw new ToolError("not_found", "It is not inside the file", "Embed it");
        if (/\.[ew]mf$/i.test(target)) throw new ToolError("invalid_input", "It is a metafile", USE_LIBREOFFICE);
        return bytes;
      };
      this.#pictures.set(target, await this.draft.picture(target, read));
    }
  }

  picture(path: string): Picture | undefined {
    return this.#pictures.get(path);
  }
}

/** The way to get what only an office suite can draw. */
export const USE_LIBREOFFICE = `Set libreoffice = "soffice" under [pdf] in the config to have it drawn.`;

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

  /** The picture that an element refers to. */
  picture({ attribs }: Element): Picture | undefined {
    return this.file.picture(this.relations.get(attribs["r:embed"] ?? attribs["r:id"])?.target ?? "");
  }
}

/** An attribute as a number, if it is one. Office's largest is about a kilometre in EMU. */
export function numberIn(element: Element | undefined, attribute = "val"): number | undefined {
  const number = parseFloat(element?.attribs[attribute] ?? "");
  return Math.abs(number) < 2 ** 35 ? number : undefined;
}

/** Whether a switch is on, as an element that is there and has no value is. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && !/^(0|false|off|none)$/.test(element.attribs.val);
}

/** Whether an attribute says yes. */
export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

/** A colour from six hexadecimal digits, or eight that start with its opacity. */
export function hexColor(value: string | undefined): string | undefined {
  return /^([\da-f]{2})?[\da-f]{6}$/i.test(value ?? "") ? `#${value!.slice(-6).toLowerCase()}` : undefined;
}

/** The error for a file that cannot be read. */
export function damaged(name: string, cause: string): ToolError {
  return new ToolError("invalid_input", `${name} is damaged, or no Office file (${cause})`, "Save it again");
}

function unpack({ name, bytes }: Source): Map<string, Uint8Array> {
  let total = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    if ((total += originalSize) > MAX_UNPACKED_BYTES) throw tooLarge(name, MAX_UNPACKED_BYTES);
    return false;
  };
  try {
    unzipSync(bytes, { filter });
    return new Map(Object.entries(unzipSync(bytes)).map(([path, data]) => [path.toLowerCase(), data]));
  } catch (error) {
    throw error instanceof ToolError ? error : damaged(name, messageOf(error));
  }
}

function tooLarge(what: string, limit: number): ToolError {
  return new ToolError("too_large", `${what} unpacks to more than ${formatBytes(limit)}`, "Split the file");
}
