import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { unescape } from "node:querystring";
import type { Element } from "domhandler";
import { ToolError } from "#base/errors.ts";
import { MAX_TEXT_BYTES, MAX_XML_BYTES } from "../limits.ts";
import type { Document, Section } from "../model.ts";
import { blocksText } from "../text.ts";
import { readHtml } from "./html/read.ts";
import { childOf, findAll, parseXml, textOf } from "./parsing/markup.ts";
import type { ReadOptions, Source } from "./parsing/reader.ts";
import { damaged, Zip } from "./parsing/zip.ts";

/** A file that the book's manifest lists. */
interface Item {
  path: string;
  type: string;
  properties: string;
}

const XML_DECLARATION = new TextEncoder().encode(`<?xml version="1.0" encoding="utf-8"?>`);

/** Reads the chapters of a book in the order of its spine, each named as its table of contents names it. */
export async function readEpub(source: Source, options: ReadOptions): Promise<Document> {
  const zip = new Zip(source);
  const packagePath = findAll(xmlAt(zip, "META-INF/container.xml"), "rootfile")[0]?.attribs["full-path"] ?? "";
  const book = xmlAt(zip, packagePath);
  if (!book) throw damaged(zip.name, "its list of chapters is missing");
  const items = new Map(
    findAll(childOf(book, "manifest"), "item").map(({ attribs: { id, href, properties = "", ...rest } }) => [
      id,
      { path: pathOf(href, packagePath), type: rest["media-type"], properties },
    ]),
  );
  const spine = findAll(childOf(book, "spine"), "itemref").flatMap(({ attribs }) => items.get(attribs.idref) ?? []);
  const chapters = [...new Map(spine.map((item) => [item.path, item])).values()];
  if (chapters.length === 0) throw damaged(zip.name, "its list of chapters is empty");
  requireNoDrm(zip, chapters);
  const names = chapterNames(zip, [...items.values()]);
  const title = textOf(findAll(childOf(book, "metadata"), "title")[0]).trim() || undefined;
  const document: Document = { title, sections: [], warnings: [], sectionCount: chapters.length };
  let characters = 0;
  for (const [index, chapter] of chapters.entries()) {
    const [number, name] = [index + 1, names.get(chapter.path)];
    if (options.wantsSection?.({ number, name, count: chapters.length }) === false) continue;
    if (characters > (options.maxCharacters ?? Infinity)) return { ...document, hasMore: true };
    const { section, warnings } = await readChapter(zip, chapter, options);
    document.sections.push({ ...section, kind: "chapter", number, name });
    document.warnings = [...new Set([...document.warnings, ...warnings])];
    characters += blocksText(section.blocks).length;
  }
  return document;
}

async function readChapter(
  zip: Zip,
  { path }: Item,
  options: ReadOptions,
): Promise<{ section: Omit<Section, "kind" | "number">; warnings: string[] }> {
  const content = zip.read(path, MAX_TEXT_BYTES);
  if (!content) {
    return { section: { blocks: [], hidden: [], warning: "This chapter is missing from the file" }, warnings: [] };
  }
  // A chapter is XHTML in UTF-8, whether or not it starts by saying so.
  const bytes = /^<[^?]/.test(String.fromCharCode(content[0], content[1]))
    ? Buffer.concat([XML_DECLARATION, content])
    : content;
  const readLinked = (address: string, maxBytes: number): Promise<Uint8Array> =>
    Promise.try(() => {
      const linked = zip.read(pathOf(address, path), maxBytes);
      if (!linked) throw new ToolError("not_found", "It is not inside the book", "Get a new copy");
      return linked;
    });
  const { sections: [section], warnings } = await readHtml({ name: `${path} in ${zip.name}`, bytes }, {
    ...options,
    readLinked,
  });
  return { section, warnings };
}

function xmlAt(zip: Zip, path: string): Element | undefined {
  const bytes = zip.read(path, MAX_XML_BYTES);
  return bytes && parseXml(bytes, zip.name, path);
}

/** The entry of the zip that an address in the entry `from` leads to. */
function pathOf(address = "", from = ""): string {
  return posix.resolve("/", posix.dirname(from), unescape(address.replace(/[?#][^]*/, ""))).slice(1);
}

/** Books without DRM list their obfuscated fonts in the same file, so only an encrypted chapter means DRM. */
function requireNoDrm(zip: Zip, chapters: Item[]): void {
  const references = findAll(xmlAt(zip, "META-INF/encryption.xml"), "CipherReference");
  const encrypted = new Set(references.map(({ attribs }) => pathOf(attribs.URI)));
  if (!chapters.some(({ path }) => encrypted.has(path))) return;
  const remedy = "Read it in the seller's app, or get a copy with no DRM";
  throw new ToolError("invalid_input", `${zip.name} is encrypted with DRM`, remedy);
}

/** The first name that the table of contents gives to each file: EPUB 3's `nav`, or else EPUB 2's NCX. */
function chapterNames(zip: Zip, items: Item[]): Map<string, string> {
  const contents = items.find(({ properties }) => /\bnav\b/.test(properties)) ??
    items.find(({ type }) => type === "application/x-dtbncx+xml");
  const root = contents && xmlAt(zip, contents.path);
  const list = findAll(root, "nav").find(({ attribs }) => /\btoc\b/.test(attribs.type)) ?? childOf(root, "navMap");
  const names = new Map<string, string>();
  for (const entry of findAll(list, "a", "content")) {
    const path = pathOf(entry.attribs.href ?? entry.attribs.src, contents!.path);
    const name = textOf(entry.name === "a" ? entry : childOf(entry.parent!, "navLabel")).replace(/\s+/g, " ").trim();
    if (name && !names.has(path)) names.set(path, name);
  }
  return names;
}
