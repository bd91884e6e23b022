import type { PDFDocument, PDFObject } from "mupdf";

/** A page's entry is an array indexed by marked-content identifier, so a damaged identifier must not size it. */
const MAX_MCID = 200_000;

/** The index that leads from content back to its tag, built anew since the keys of two files clash. */
export class ParentTree {
  /** By object number: a page or a form with a tag for each identifier, or an object with one tag. */
  #entries = new Map<number, { holder: PDFObject; tags: PDFObject[] | PDFObject }>();

  constructor(private target: PDFDocument) {}

  /** Records the tag of marked content in a page or a form XObject. */
  addMarkedContent(holder: PDFObject, mcid: number, tag: PDFObject): void {
    if (!this.#entries.has(holder.asIndirect())) this.#entries.set(holder.asIndirect(), { holder, tags: [] });
    const { tags } = this.#entries.get(holder.asIndirect())!;
    if (Array.isArray(tags) && mcid >= 0 && mcid <= MAX_MCID) tags[mcid] = tag;
  }

  /** Records the tag of an annotation or a whole XObject. */
  addObject(holder: PDFObject, tag: PDFObject): void {
    this.#entries.set(holder.asIndirect(), { holder, tags: tag });
  }

  /** Gives each holder its key, and puts the tree in the structure tree's root. */
  write(root: PDFObject): void {
    this.#dropOldKeys();
    const pairs = this.target.newArray();
    [...this.#entries.values()].forEach(({ holder, tags }, key) => {
      holder.put(Array.isArray(tags) ? "StructParents" : "StructParent", key);
      pairs.push(key);
      pairs.push(Array.isArray(tags) ? this.target.addObject(Array.from(tags, (tag) => tag ?? null)) : tags);
    });
    root.put("ParentTree", this.target.addObject({ Nums: pairs }));
    root.put("ParentTreeNextKey", this.#entries.size);
  }

  /** Streams are copied whole, with keys that would now lead to other tags. */
  #dropOldKeys(): void {
    for (let number = this.target.countObjects() - 1; number > 0; number--) {
      const object = this.target.newIndirect(number);
      if (object.isStream()) { for (const key of ["StructParent", "StructParents"]) object.delete(key); }
    }
  }
}
