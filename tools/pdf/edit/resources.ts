import type { PDFDocument, PDFObject } from "mupdf";
import {
  binaryBytes,
  catalogOf,
  entriesOf,
  itemsOf,
  MAX_DEPTH,
  oneOrMany,
  sourcesOf,
  streamText,
  walk,
} from "#engines/pdf/objects.ts";

// Colour spaces stay, since images and defaults use them without the content naming them.
const NAMED_BY_CONTENT = ["Font", "XObject", "Pattern", "Shading", "ExtGState", "Properties"];
const EDITORS_XMP =
  /<(x[am]p:Thumbnails|xmpMM:(?:Manifest|Ingredients|Pantry)|photoshop:DocumentAncestors)>[^]*?<\/\1>/g;

/** A page's drawing instructions. */
export function contentOf(page: PDFObject): string {
  return oneOrMany(page.get("Contents")).map(streamText).join("\n");
}

/** Drops every font and picture that no page draws, and pages that were cut out but that a link still holds on to. */
export function pruneResources(document: PDFDocument): void {
  const pruner = new ResourcePruner(document);
  const branches: PDFObject[] = [];
  const inTree = new Set<number>();
  walk([catalogOf(document).get("Pages")], (node) => {
    inTree.add(node.asIndirect());
    if (node.get("Kids").isArray()) branches.push(node);
    else if (node.getInheritable("Resources").isDictionary()) {
      node.put("Resources", node.getInheritable("Resources"));
      pruner.prune(node);
    }
    return itemsOf(node.get("Kids"));
  });
  for (const branch of branches) branch.delete("Resources");
  // A page that is a template for new ones is outside the tree by right.
  if (!catalogOf(document).get("Names", "Templates").isNull()) return;
  for (const { object, number, text } of sourcesOf(document)) {
    if (inTree.has(number) || !text.includes("/Type/Page") || object.get("Type").asName() !== "Page") continue;
    for (const [key] of entriesOf(object)) if (key !== "Type") object.delete(key);
  }
}

/** Drops what no viewer needs: thumbnails, editors' own copies of the artwork, and the metadata of single pictures. */
export function dropPrivateData(document: PDFDocument): void {
  const catalog = catalogOf(document).asIndirect();
  for (const { object, number, text } of sourcesOf(document)) {
    if (!/\/(Thumb|PieceInfo|Alternates|Metadata)\b/.test(text) || !object.isDictionary()) continue;
    if (number !== catalog && !/\/(Subtype|Type\/Page)\b/.test(text)) continue;
    for (const key of ["Thumb", "PieceInfo", "Alternates"]) object.delete(key);
    if (number !== catalog) object.delete("Metadata");
  }
  const metadata = catalogOf(document).get("Metadata");
  const xml = streamText(metadata);
  if (xml) metadata.writeStream(binaryBytes(xml.replace(EDITORS_XMP, "").replace(/>\s+</g, ">\n<")));
}

/** Leaves each page only the resources that it uses. Many writers give every page the pictures and fonts of all. */
export class ResourcePruner {
  #done = new Set<number>();

  constructor(private document: PDFDocument) {}

  prune(page: PDFObject): void {
    try {
      this.#prune(page, contentOf(page), 0);
    } catch {
      // What cannot be read may name anything, so its resources stay.
    }
  }

  #prune(owner: PDFObject, content: string, depth: number): void {
    const resources = owner.getInheritable("Resources");
    if (!resources.isDictionary() || depth > MAX_DEPTH) return;
    const used = new Set(namesIn(content));
    const kept = Object.fromEntries(NAMED_BY_CONTENT.map((kind) => [kind, this.document.newDictionary()]));
    const kinds = NAMED_BY_CONTENT.map((kind) => [kind, resources.get(kind)] as const).filter(([, all]) =>
      !all.isNull()
    );
    for (const name of used) {
      // A name that is not UTF-8 cannot be looked up from here.
      if (name.includes("\ufffd")) return;
      for (const [kind, all] of kinds) {
        const resource = all.get(name);
        if (resource.isNull()) continue;
        kept[kind].put(name, resource);
        for (const borrowed of this.#enter(resource, depth)) used.add(borrowed);
      }
    }
    const pruned = this.document.newDictionary();
    for (const [kind, all] of entriesOf(resources)) {
      pruned.put(kind, NAMED_BY_CONTENT.includes(kind) ? kept[kind] : all);
    }
    owner.put("Resources", pruned);
  }

  /** Prunes a resource that draws, or returns the names that it borrows for want of resources of its own. */
  #enter(resource: PDFObject, depth: number): string[] {
    const drawing = resource.get("SMask", "G").isStream() ? resource.get("SMask", "G") : resource;
    const draws = drawing.isStream() && !drawing.get("BBox").isNull();
    if (drawing.get("Resources").isNull()) {
      const streams = draws ? [drawing] : entriesOf(drawing.get("CharProcs")).map(([, glyph]) => glyph);
      return streams.flatMap((stream) => namesIn(streamText(stream)));
    }
    if (draws && !this.#done.has(drawing.asIndirect())) {
      this.#done.add(drawing.asIndirect());
      this.#prune(drawing, streamText(drawing), depth + 1);
    }
    return [];
  }
}

/** Whatever looks like a name, in strings and pictures too: one too many costs only space. */
function namesIn(content: string): string[] {
  return [...new Set(content.match(/\/[^\0\t\n\f\r ()<>[\]{}/%]{0,127}/g))].map((token) => {
    const name = token.slice(1).replace(/#([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    return /^[ -~]*$/.test(name) ? name : new TextDecoder().decode(binaryBytes(name));
  });
}
