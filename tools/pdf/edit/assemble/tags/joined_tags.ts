import type { PDFDocument, PDFObject } from "mupdf";
import { binaryBytes, catalogOf } from "#engines/pdf/objects.ts";
import type { Copier } from "../copier.ts";
import { TagCopier, TagIndexes } from "./tag_copier.ts";

const MARK_FLAGS = ["Marked", "UserProperties", "Suspects"];

/** The accessibility tags of a document that is put together from others. */
export class JoinedTags {
  #indexes: TagIndexes;
  /** The top tags of each source that has any. */
  #tops: PDFObject[][] = [];
  #flags = new Set<string>();
  #untagged = new Set<string>();

  constructor(private target: PDFDocument) {
    this.#indexes = new TagIndexes(target);
  }

  /** The files that had no tags, if others had. */
  get untaggedFiles(): string[] {
    return this.#tops.length > 0 ? [...this.#untagged] : [];
  }

  /** Adds the tags of the copied pages. The new document's language must be set by now. */
  add(copier: Copier): void {
    const { catalog, pdf } = copier.source;
    const tops = new TagCopier(copier, this.#indexes).copy();
    if (tops.length === 0) {
      this.#untagged.add(pdf.path);
      return;
    }
    this.#tops.push(tops);
    for (const flag of MARK_FLAGS) if (catalog.get("MarkInfo", flag).asBoolean()) this.#flags.add(flag);
    // An empty language means "unknown", which keeps another file's from applying.
    const language = catalog.get("Lang").asString();
    if (language === catalogOf(this.target).get("Lang").asString()) return;
    for (const top of tops) if (top.get("Lang").isNull()) top.put("Lang", this.target.newString(language));
  }

  /** Writes the structure tree, unless no page has tags. */
  finish(): void {
    if (this.#tops.length === 0) return;
    const { parents, roles, classes, ids, namespaces } = this.#indexes;
    const root = this.target.addObject({ Type: "StructTreeRoot" });
    adopt(root, this.#tops.length > 1 ? [this.#oneDocument()] : this.#tops[0]);
    parents.write(root);
    const meanings = [...roles.map].map(([type, meaning]) => [type, this.target.newName(meaning)]);
    if (meanings.length > 0) root.put("RoleMap", Object.fromEntries(meanings));
    if (classes.size > 0) root.put("ClassMap", Object.fromEntries(classes));
    if (namespaces.size > 0) root.put("Namespaces", [...namespaces.values()]);
    const Names = [...ids.keys()].sort().flatMap((id) => [this.target.newByteString(binaryBytes(id)), ids.get(id)]);
    if (ids.size > 0) root.put("IDTree", this.target.addObject({ Names }));
    catalogOf(this.target).put("StructTreeRoot", root);
    catalogOf(this.target).put("MarkInfo", Object.fromEntries([...this.#flags].map((flag) => [flag, true])));
  }

  /** Checkers expect one Document at the top, so each file's own becomes a Part of it. */
  #oneDocument(): PDFObject {
    const tops = this.#tops.flat();
    const document = this.target.addObject({ Type: "StructElem", S: "Document" });
    for (const top of tops.filter((top) => top.get("S").asName() === "Document")) {
      top.put("S", "Part");
      if (!top.get("NS").isNull()) document.put("NS", top.get("NS"));
    }
    adopt(document, tops);
    return document;
  }
}

function adopt(parent: PDFObject, kids: PDFObject[]): void {
  parent.put("K", kids);
  for (const kid of kids) kid.put("P", parent);
}
