import { unescape } from "node:querystring";
import { deflateSync } from "node:zlib";
import type { PDFDocument, PDFObject } from "mupdf";
import { chunks } from "#base/lists.ts";
import { catalogOf, takeBytes } from "#engines/pdf/objects.ts";
import { type OutlineItem, writeOutline } from "#engines/pdf/outline.ts";
import type { Face } from "./faces.ts";
import type { Area, Page } from "./marks.ts";
import { hex, paint, type Resources, utf16 } from "./paint.ts";

interface Bookmark extends OutlineItem {
  level: number;
  children: Bookmark[];
}

// A CMap allows no more in one list.
const CMAP_ENTRIES = 100;

/** Writes pages into an empty document, with their links and bookmarks, and returns the file. */
export function writePdf(document: PDFDocument, pages: Page[], title?: string): Uint8Array<ArrayBuffer> {
  const fonts = new Map<Face, { name: string; texts: Map<number, string>; object: PDFObject }>();
  const tree = catalogOf(document).get("Pages");
  const objects = pages.map((page) => {
    if (page.copy) {
      page.copy.put("Parent", tree);
      return page.copy;
    }
    const used = { Font: {} as Record<string, PDFObject>, XObject: {} as Record<string, PDFObject> };
    const resources: Resources = {
      font(face) {
        const font = fonts.get(face) ??
          { name: `F${fonts.size}`, texts: new Map(), object: document.addFont(face.font) };
        fonts.set(face, font);
        used.Font[font.name] = font.object;
        return font;
      },
      picture(object) {
        used.XObject[`P${object.asIndirect()}`] = object;
        return `P${object.asIndirect()}`;
      },
    };
    const drawing = `1 0 0 -1 0 ${page.height} cm 2 J\n${page.layers.map((marks) => paint(marks, resources)).join("")}`;
    const Contents = document.addRawStream(deflateSync(`q ${drawing}Q\n`), { Filter: "FlateDecode" });
    const MediaBox = [0, 0, page.width, page.height];
    return document.addObject({ Type: "Page", Parent: tree, MediaBox, Resources: used, Contents });
  });
  tree.put("Kids", objects);
  tree.put("Count", objects.length);
  addNavigation(document, pages, objects);
  if (title) document.setMetaData("info:Title", title);
  // MuPDF's own table lists every character of a font, and none of the joined forms that only shaping reaches.
  for (const { object, texts } of fonts.values()) object.put("ToUnicode", document.addStream(toUnicode(texts), {}));
  if (fonts.size > 0) document.subsetFonts();
  return takeBytes(document.saveToBuffer("garbage,compress"));
}

/** The CMap that says which text each code of two bytes stands for. */
export function toUnicode(texts: Map<number, string>): string {
  const entries = [...texts].map(([id, text]) => `<${hex(id)}> <${utf16(text)}>`);
  const lists = chunks(entries, CMAP_ENTRIES).flatMap((list) => [`${list.length} beginbfchar`, ...list, "endbfchar"]);
  return [
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
    "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
    "1 begincodespacerange <0000> <ffff> endcodespacerange",
    ...lists,
    "endcmap CMapName currentdict /CMap defineresource pop end end",
  ].join("\n");
}

function addNavigation(document: PDFDocument, pages: Page[], objects: PDFObject[]): void {
  const anchors = new Map<string, unknown[]>([["#", [objects[0], "Fit"]]]);
  const bookmarks: Bookmark[] = [];
  for (const [index, { layers, height }] of pages.entries()) {
    for (const mark of layers.flat()) {
      if (mark.kind !== "anchor" && mark.kind !== "bookmark") continue;
      const destination = [objects[index], "XYZ", 0, Math.min(height - mark.y + 12, height), 0];
      if (mark.kind === "bookmark") {
        const entry = document.addObject({ Title: document.newString(mark.title), Dest: destination });
        nest(bookmarks, { level: mark.level, entry, open: true, children: [] });
      } else if (!anchors.has(`#${mark.name}`)) anchors.set(`#${mark.name}`, destination);
    }
  }
  for (const [index, page] of pages.entries()) {
    const annotations = linksOn(page).flatMap(({ x, y, width, height, link }) => {
      const target = link.startsWith("#")
        ? anchors.has(unescape(link)) && { Dest: anchors.get(unescape(link)) }
        : { A: { S: "URI", URI: document.newString(link) } };
      const Rect = [x, page.height - y - height, x + width, page.height - y];
      return target ? document.addObject({ Type: "Annot", Subtype: "Link", Rect, Border: [0, 0, 0], ...target }) : [];
    });
    if (annotations.length > 0) objects[index].put("Annots", annotations);
  }
  writeOutline(document, bookmarks);
}

/** A page's links, with the words of one link on one line joined. */
function linksOn({ layers }: Page): (Area & { link: string })[] {
  const links: (Area & { link: string })[] = [];
  for (const mark of layers.flat()) {
    const link = mark.kind === "text" ? mark.style.link : mark.kind === "picture" ? mark.link : undefined;
    if (!link) continue;
    const { x, y, width, height } = mark;
    const last = links.at(-1);
    if (last?.link === link && last.y === y && Math.abs(last.x + last.width - x) < 1) last.width += width;
    else links.push({ x, y, width, height, link });
  }
  return links;
}

function nest(siblings: Bookmark[], bookmark: Bookmark): void {
  const last = siblings.at(-1);
  if (last && last.level < bookmark.level) nest(last.children, bookmark);
  else siblings.push(bookmark);
}
