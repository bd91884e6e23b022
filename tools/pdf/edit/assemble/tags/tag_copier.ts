import type { PDFDocument, PDFObject } from "mupdf";
import { binaryBytes, entriesOf, itemsOf, oneOrMany } from "#engines/pdf/objects.ts";
import type { Copier } from "../copier.ts";
import { UniqueNames } from "../unique_names.ts";
import { ParentTree } from "./parent_tree.ts";
import { JoinedRoles, standardType } from "./roles.ts";
import { type Branch, isBranch, padRow, selectBranches } from "./selection.ts";
import type { Leaf } from "./source_tree.ts";

/** The entries that say nothing about a tag's content. */
const NEUTRAL_ENTRIES = ["Lang", "NS", "R"];
/** The entries that describe all of a tag's content, so they are kept only with all of it. */
const DESCRIBING_ENTRIES = ["T", "Alt", "ActualText", "E", "Phoneme", "PhoneticAlphabet", "AF"];
/** The attributes that do the same. `P` holds user properties. */
const DESCRIBING_ATTRIBUTES = ["Summary", "Desc", "Short", "Contents", "P"];

/** What the tags of all sources share in the new document. */
export class TagIndexes {
  readonly parents: ParentTree;
  readonly roles = new JoinedRoles();
  readonly classNames = new UniqueNames();
  readonly classes = new Map<string, PDFObject[]>();
  readonly idNames = new UniqueNames();
  readonly ids = new Map<string, PDFObject>();
  readonly namespaces = new Map<number, PDFObject>();

  constructor(readonly target: PDFDocument) {
    this.parents = new ParentTree(target);
  }
}

/** Copies the tags of the pages that a `Copier` took, and nothing that describes another page. */
export class TagCopier {
  #root: PDFObject;
  #branches: Branch[];
  #copies: Map<Branch, PDFObject>;
  #copiesByNumber: Map<number, PDFObject>;
  #ids: Map<string, string>;
  #classNames = new Map<string, string>();

  constructor(private copier: Copier, private indexes: TagIndexes) {
    const { source, pages, hasAllPages } = copier;
    this.#root = source.catalog.get("StructTreeRoot");
    const selected = selectBranches(source.taggedLeaves, [...pages.keys()], hasAllPages);
    const cutRows = selected.filter((branch) => !branch.isComplete && this.#meaningOf(branch) === "TR");
    this.#branches = [...selected, ...cutRows.flatMap(padRow)];
    this.#copies = new Map(this.#branches.map((branch) => [branch, indexes.target.addObject({ Type: "StructElem" })]));
    this.#copiesByNumber = new Map([...this.#copies].map(([{ tag }, copy]) => [tag.object.asIndirect(), copy]));
    this.#ids = indexes.idNames.claim(this.#branches.flatMap((branch) => this.#idOf(branch) ?? []));
  }

  /** Fills in the copies, and returns those at the top, which have no parent yet. */
  copy(): PDFObject[] {
    for (const [branch, copy] of this.#copies) {
      this.#copyEntries(branch, copy);
      this.#copyReferences(branch, copy);
      this.#copyKids(branch, copy);
    }
    return this.#branches.filter(({ parent }) => !parent).map((branch) => this.#copies.get(branch)!);
  }

  #meaningOf({ tag }: Branch): string {
    return standardType(tag.object.get("S").asName(), this.#root.get("RoleMap"));
  }

  /** An identifier is bytes, here one to a character. It is often made from the content's words. */
  #idOf({ tag, isComplete }: Branch): string | undefined {
    return isComplete && tag.object.get("ID").isString() ? bytesOf(tag.object.get("ID")) : undefined;
  }

  #copyEntries(branch: Branch, copy: PDFObject): void {
    const { tag: { object }, isComplete } = branch;
    const { target, roles, namespaces } = this.indexes;
    const entries = new Map(entriesOf(object));
    const type = entries.get("S")!.asName();
    // A type in a namespace is mapped by that namespace.
    copy.put("S", target.newName(entries.has("NS") ? type : roles.nameOf(type, this.#meaningOf(branch))));
    for (const key of isComplete ? [...NEUTRAL_ENTRIES, ...DESCRIBING_ENTRIES] : NEUTRAL_ENTRIES) {
      if (entries.has(key)) copy.put(key, this.copier.copy(entries.get(key)!));
    }
    if (entries.has("NS")) namespaces.set(copy.get("NS").asIndirect(), copy.get("NS"));
    if (entries.has("A")) copy.put("A", this.#copyAttributes(entries.get("A")!, isComplete));
    if (entries.has("C")) copy.put("C", oneOrMany(entries.get("C")!).map((name) => this.#copyClass(name)));
  }

  #copyReferences(branch: Branch, copy: PDFObject): void {
    const id = this.#idOf(branch);
    if (id !== undefined) {
      copy.put("ID", this.#newId(id));
      this.indexes.ids.set(this.#ids.get(id)!, copy);
    }
    const referred = itemsOf(branch.tag.object.get("Ref")).filter((tag) => tag.isIndirect())
      .flatMap((tag) => this.#copiesByNumber.get(tag.asIndirect()) ?? []);
    if (referred.length > 0) copy.put("Ref", referred);
  }

  #newId(id: string): PDFObject {
    return this.indexes.target.newByteString(binaryBytes(this.#ids.get(id)!));
  }

  /** The numbers among attribute dictionaries are their revisions. */
  #copyAttributes(attributes: PDFObject, isComplete: boolean): PDFObject[] {
    return oneOrMany(attributes).map((group) => {
      if (!group.isDictionary()) return this.copier.copy(group);
      const copy = this.indexes.target.newDictionary();
      for (const [key, value] of entriesOf(group)) {
        if (key === "Headers") {
          copy.put(key, itemsOf(value).map(bytesOf).filter((id) => this.#ids.has(id)).map((id) => this.#newId(id)));
        } else if (isComplete || !DESCRIBING_ATTRIBUTES.includes(key)) copy.put(key, this.copier.copy(value));
      }
      return copy;
    });
  }

  #copyClass(reference: PDFObject): PDFObject {
    if (!reference.isName()) return this.copier.copy(reference);
    const { target, classNames, classes } = this.indexes;
    const name = reference.asName();
    if (!this.#classNames.has(name)) {
      const unique = classNames.claim([name]).get(name)!;
      this.#classNames.set(name, unique);
      classes.set(unique, this.#copyAttributes(this.#root.get("ClassMap", name), this.copier.hasAllPages));
    }
    return target.newName(this.#classNames.get(name)!);
  }

  #copyKids(branch: Branch, copy: PDFObject): void {
    if (branch.parent) copy.put("P", this.#copies.get(branch.parent));
    const ownPage = branch.kids.find((kid): kid is Leaf => !isBranch(kid))?.page;
    if (ownPage !== undefined) copy.put("Pg", this.copier.pages.get(ownPage));
    const kids = branch.kids.flatMap((kid) =>
      isBranch(kid) ? this.#copies.get(kid)! : this.#copyLeaf(kid, copy, kid.page === ownPage) ?? []
    );
    if (kids.length > 0) copy.put("K", kids);
  }

  #copyLeaf({ content, page }: Leaf, tag: PDFObject, isOnTagsPage: boolean): number | object | undefined {
    if (!content) return undefined;
    const { parents } = this.indexes;
    const Pg = this.copier.pages.get(page)!;
    const entries = new Map(content.isInteger() ? [["MCID", content]] : entriesOf(content));
    const [Obj, Stm, StmOwn] = ["Obj", "Stm", "StmOwn"].map((key) => this.#copyOf(entries.get(key)));
    if (Obj) {
      parents.addObject(Obj, tag);
      return { Type: "OBJR", Pg, Obj };
    }
    // An annotation that was not copied, such as a link to a page that was left out.
    if (!entries.get("MCID")?.isInteger()) return undefined;
    const MCID = entries.get("MCID")!.asNumber();
    parents.addMarkedContent(Stm ?? Pg, MCID, tag);
    return isOnTagsPage && !Stm ? MCID : { Type: "MCR", Pg, MCID, ...Stm && { Stm }, ...StmOwn && { StmOwn } };
  }

  #copyOf(object: PDFObject | undefined): PDFObject | undefined {
    return object && (object.isStream() ? this.copier.graft(object) : this.copier.copyOf(object));
  }
}

function bytesOf(string: PDFObject): string {
  return Array.from(string.asByteString(), (byte) => String.fromCharCode(byte)).join("");
}
