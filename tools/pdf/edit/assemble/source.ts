import type { PDFObject } from "mupdf";
import { catalogOf, entriesOf, MAX_DEPTH, pageObjects, treeEntries } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { type Leaf, leavesByPage } from "./tags/source_tree.ts";

/** A bookmark: its own dictionary, where it leads if that is in the document, and those under it. */
export interface Bookmark {
  entry: PDFObject;
  place?: Place;
  children: Bookmark[];
}

/** A page, counted from 0, and the array that says how to show it. */
export interface Place {
  page: number;
  view: PDFObject;
}

/** A document that pages are taken from, indexed once however many files they go to. */
export class Source {
  readonly catalog: PDFObject;
  readonly pages: PDFObject[];
  /** The index of each page, by its object's number. */
  readonly pageIndexes: Map<number, number>;
  readonly bookmarks: Bookmark[];
  /** The first page and the style of each run of page labels. */
  readonly labels: [number, PDFObject][];
  /** What the accessibility tags hold on each page. */
  readonly taggedLeaves: Map<number, Leaf[]>;
  #destinations: Map<string, PDFObject>;

  constructor(readonly pdf: OpenPdf) {
    const catalog = this.catalog = catalogOf(pdf.document);
    this.pages = pageObjects(pdf.document);
    this.pageIndexes = new Map(this.pages.map((page, index) => [page.asIndirect(), index]));
    this.#destinations = new Map([
      ...entriesOf(catalog.get("Dests")),
      ...treeEntries(catalog.get("Names", "Dests"), "Names").map(([name, to]) => [name.asString(), to] as const),
    ]);
    this.bookmarks = this.#bookmarksUnder(catalog.get("Outlines"), new Set(), 0);
    this.labels = treeEntries(catalog.get("PageLabels"), "Nums").map(([first, style]) => [first.asNumber(), style]);
    this.taggedLeaves = leavesByPage(this);
  }

  /** Where a destination leads, whether it is named or spelled out. */
  placeOf(destination: PDFObject): Place | undefined {
    const name = destination.isName() ? destination.asName() : destination.asString();
    const found = destination.isArray() ? destination : this.#destinations.get(name);
    const view = found?.isDictionary() ? found.get("D") : found;
    if (!view?.isArray()) return undefined;
    const page = view.get(0).isInteger() ? view.get(0).asNumber() : this.pageIndexes.get(view.get(0).asIndirect());
    return page === undefined ? undefined : { page, view };
  }

  #bookmarksUnder(parent: PDFObject, seen: Set<number>, depth: number): Bookmark[] {
    const bookmarks: Bookmark[] = [];
    for (let entry = parent.get("First"); entry.isDictionary() && depth < MAX_DEPTH; entry = entry.get("Next")) {
      if (seen.has(entry.asIndirect())) break;
      seen.add(entry.asIndirect());
      const destination = destinationOf(entry);
      const children = this.#bookmarksUnder(entry, seen, depth + 1);
      bookmarks.push({ entry, place: destination && this.placeOf(destination), children });
    }
    return bookmarks;
  }
}

/** The destination of a link or a bookmark that leads within its document. */
export function destinationOf(holder: PDFObject): PDFObject | undefined {
  if (!holder.get("Dest").isNull()) return holder.get("Dest");
  return holder.get("A", "S").asName() === "GoTo" ? holder.get("A", "D") : undefined;
}
