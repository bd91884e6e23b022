import type { PDFObject } from "mupdf";
import { itemsOf, oneOrMany, treeEntries } from "#engines/pdf/objects.ts";
import type { Source } from "../source.ts";

/** A structure element, such as a paragraph or a table cell. */
export interface Tag {
  object: PDFObject;
  parent?: Tag;
  children: Tag[];
  /** Its position in the document's reading order. */
  order: number;
  /** How many leaves below it are known to be on a page. */
  leafCount: number;
  firstPage?: number;
}

/** What a tag holds on one page. */
export interface Leaf {
  tag: Tag;
  order: number;
  page: number;
  /** A marked-content identifier, or a reference to marked content or an object. An empty tag has none. */
  content?: PDFObject;
  /** True for an empty tag that names no page, and was given its neighbour's. */
  isGuessed?: boolean;
}

/** Reads a document's structure tree into the leaves of each page, so that a part costs only its own pages. */
export function leavesByPage(source: Source): Map<number, Leaf[]> {
  const root = source.catalog.get("StructTreeRoot");
  if (!root.isDictionary()) return new Map();
  const { tags, leaves, unplaced } = readTree(root, source);
  for (const { tag, page } of leaves) {
    tag.leafCount++;
    tag.firstPage ??= page;
  }
  for (const { parent, leafCount, firstPage } of tags.toReversed()) {
    if (!parent) continue;
    parent.leafCount += leafCount;
    parent.firstPage = firstPage ?? parent.firstPage;
  }
  return Map.groupBy([...leaves, ...placeEmptyTags(unplaced)], ({ page }) => page);
}

/** An empty tag that names no page, and the last leaf before it. */
interface Unplaced {
  tag: Tag;
  previous?: Leaf;
}

function readTree(root: PDFObject, source: Source): { tags: Tag[]; leaves: Leaf[]; unplaced: Unplaced[] } {
  const tags: Tag[] = [];
  const leaves: Leaf[] = [];
  const unplaced: Unplaced[] = [];
  const listedPages = pagesByListedObject(root, source);
  const seen = new Set<number>();
  const waiting: { kid: PDFObject; parent?: Tag; inheritedPage?: number }[] = oneOrMany(root.get("K"))
    .map((kid) => ({ kid })).reverse();
  for (let order = 0; waiting.length > 0; order++) {
    const { kid, parent, inheritedPage } = waiting.pop()!;
    if (!kid.isInteger() && !kid.isDictionary()) continue;
    const namesPage = kid.isDictionary() && kid.get("Pg").isIndirect();
    const ownPage = namesPage ? source.pageIndexes.get(kid.get("Pg").asIndirect()) : listedPages.get(kid.asIndirect());
    const page = namesPage ? ownPage : ownPage ?? inheritedPage;
    if (kid.isInteger() || !kid.get("S").isName()) {
      const target = kid.isDictionary() ? kid.get("Obj") : undefined;
      // An annotation is on the page that lists it, whatever its tag says.
      const shownOn = target?.isDictionary() && !target.isStream() ? listedPages.get(target.asIndirect()) : page;
      if (parent && shownOn !== undefined) leaves.push({ tag: parent, order, page: shownOn, content: kid });
      continue;
    }
    if (seen.has(kid.asIndirect())) continue;
    if (kid.isIndirect()) seen.add(kid.asIndirect());
    const tag: Tag = { object: kid, parent, children: [], order, leafCount: 0 };
    tags.push(tag);
    parent?.children.push(tag);
    const kids = oneOrMany(kid.get("K"));
    for (const next of kids.toReversed()) waiting.push({ kid: next, parent: tag, inheritedPage: page });
    if (kids.length > 0) continue;
    if (ownPage !== undefined) leaves.push({ tag, order, page: ownPage });
    else if (!namesPage) unplaced.push({ tag, previous: leaves.at(-1) });
  }
  return { tags, leaves, unplaced };
}

/** The page of each annotation, and of each tag that the parent tree lists, by object number. */
function pagesByListedObject(root: PDFObject, source: Source): Map<number, number> {
  const parents = new Map(treeEntries(root.get("ParentTree"), "Nums").map(([key, tags]) => [key.asNumber(), tags]));
  const pages = new Map<number, number>();
  source.pages.forEach((page, index) => {
    const key = page.get("StructParents");
    const tags = key.isInteger() ? parents.get(key.asNumber()) : undefined;
    for (const listed of [...itemsOf(page.get("Annots")), ...tags ? itemsOf(tags) : []]) {
      if (listed.isIndirect()) pages.set(listed.asIndirect(), index);
    }
  });
  return pages;
}

/** An empty tag, such as a blank table cell, goes with the nearest content inside the same ancestor. */
function placeEmptyTags(unplaced: Unplaced[]): Leaf[] {
  return unplaced.map(({ tag, previous }) => {
    let ancestor = tag.parent;
    while (ancestor?.leafCount === 0) ancestor = ancestor.parent;
    const followsContent = previous && previous.order > (ancestor?.order ?? -1);
    return { tag, order: tag.order, page: followsContent ? previous.page : ancestor?.firstPage ?? 0, isGuessed: true };
  });
}
