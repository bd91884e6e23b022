import type { PDFDocument, PDFGraftMap, PDFObject } from "mupdf";
import { entriesOf, itemsOf, MAX_DEPTH } from "#engines/pdf/objects.ts";
import { destinationOf, type Place, type Source } from "./source.ts";

// These never lead to a page, so MuPDF can copy them whole. It would follow any other to every page of the source.
const SELF_CONTAINED = ["Resources", "Contents", "AP", "DR", "OC", "Group", "MK", "FS"];
// These tie an object to trees that are built anew, or left behind.
const LEFT_OUT = ["Kids", "Annots", "B", "StructParent", "StructParents", "SE", "SD", "PieceInfo", "DPart"];
// An object of these types leads to all of its document.
const ROOTED_TYPES = ["Pages", "Catalog", "StructTreeRoot", "StructElem"];
const INHERITED = ["Resources", "MediaBox", "CropBox", "Rotate"];

/** Copies some pages of one document into another, with what is on them, and points their links at the copies. */
export class Copier implements Disposable {
  /** The new pages by their index in the source, in the order asked for. */
  readonly pages = new Map<number, PDFObject>();
  /** The copies of the form fields' widgets. */
  readonly widgets: PDFObject[] = [];
  /** How many links led to pages that were left out. */
  droppedLinks = 0;
  #grafts: PDFGraftMap;
  #copies = new Map<number, PDFObject>();
  #unfilled: [PDFObject, PDFObject][] = [];

  constructor(readonly source: Source, private target: PDFDocument, indexes: number[]) {
    this.#grafts = target.newGraftMap();
    for (const index of indexes) this.pages.set(index, target.addObject({ Type: "Page" }));
    for (const [index, page] of this.pages) this.#copyPage(source.pages[index], page);
  }

  /** Whether no page of the source was left out. */
  get hasAllPages(): boolean {
    return this.pages.size === this.source.pages.length;
  }

  /** Copies an object that cannot lead to a page. */
  graft(object: PDFObject): PDFObject {
    return object.isNull() ? object : this.#grafts.graftObject(object);
  }

  /** Copies any object. A page that was left out becomes null. */
  copy(object: PDFObject): PDFObject {
    const copy = this.#copy(object, 0);
    // Chains of references can be longer than the stack is deep.
    for (let next = this.#unfilled.pop(); next; next = this.#unfilled.pop()) {
      next[1].writeObject(this.#copyValue(next[0], 0));
    }
    return copy;
  }

  /** The copy of a numbered object, if one was made. */
  copyOf(object: PDFObject): PDFObject | undefined {
    return this.#copies.get(object.asIndirect());
  }

  /** A destination in the new document, unless its page was left out. */
  destination(place: Place | undefined): PDFObject[] | undefined {
    const page = place && this.pages.get(place.page);
    return page && [page, ...itemsOf(place.view).slice(1).map((part) => this.#copy(part.resolve(), 0))];
  }

  [Symbol.dispose](): void {
    this.#grafts.destroy();
  }

  #copyPage(from: PDFObject, page: PDFObject): void {
    for (const [key, value] of entriesOf(from)) {
      if (key === "Parent" || LEFT_OUT.includes(key) || INHERITED.includes(key)) continue;
      page.put(key, SELF_CONTAINED.includes(key) ? this.graft(value) : this.copy(value));
    }
    for (const key of INHERITED) {
      if (!from.getInheritable(key).isNull()) page.put(key, this.graft(from.getInheritable(key)));
    }
    const annotations = itemsOf(from.get("Annots")).flatMap((annotation) => {
      if (!annotation.isDictionary() || this.#leadsNowhere(annotation)) return [];
      const copied = this.copy(annotation);
      if (!copied.isDictionary()) return [];
      const copy = copied.isIndirect() ? copied : this.target.addObject(copied);
      if (copy.get("Subtype").asName() === "Widget") this.widgets.push(copy);
      return [copy];
    });
    if (annotations.length > 0) page.put("Annots", annotations);
  }

  #leadsNowhere(annotation: PDFObject): boolean {
    const destination = annotation.get("Subtype").asName() === "Link" && destinationOf(annotation);
    if (!destination) return false;
    const place = this.source.placeOf(destination);
    if (place && this.pages.has(place.page)) return false;
    if (place) this.droppedLinks++;
    return true;
  }

  #copy(object: PDFObject, depth: number): PDFObject {
    const number = object.asIndirect();
    if (!number) return this.#copyValue(object, depth);
    const index = this.source.pageIndexes.get(number);
    if (index !== undefined) return this.pages.get(index) ?? this.target.newNull();
    if (object.isStream()) return this.graft(object);
    if (ROOTED_TYPES.includes(object.get("Type").asName())) return this.target.newNull();
    if (!object.isDictionary() && !object.isArray()) return this.graft(object.resolve());
    if (!this.#copies.has(number)) {
      this.#copies.set(number, this.target.createObject());
      this.#unfilled.push([object, this.#copies.get(number)!]);
    }
    return this.#copies.get(number)!;
  }

  #copyValue(object: PDFObject, depth: number): PDFObject {
    if (depth > MAX_DEPTH) return this.target.newNull();
    if (object.isArray()) {
      const array = this.target.newArray();
      for (const item of itemsOf(object)) array.push(this.#copy(item, depth + 1));
      return array;
    }
    if (!object.isDictionary()) return this.graft(object);
    const copy = this.target.newDictionary();
    const isJump = object.get("S").asName() === "GoTo";
    for (const [key, value] of entriesOf(object)) {
      if (LEFT_OUT.includes(key)) continue;
      // Names are spelled out, since those of two documents may clash.
      if (key === "Dest" || (key === "D" && isJump)) copy.put(key, this.destination(this.source.placeOf(value)));
      else copy.put(key, SELF_CONTAINED.includes(key) ? this.graft(value) : this.#copy(value, depth + 1));
    }
    return copy;
  }
}
