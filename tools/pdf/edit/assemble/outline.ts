import type { PDFDocument, PDFObject } from "mupdf";
import { catalogOf } from "../objects.ts";
import type { Copier } from "./copier.ts";
import { type Bookmark, destinationOf } from "./source.ts";

/** A bookmark of the new document, before it is linked to its neighbours. */
export interface OutlineItem {
  entry: PDFObject;
  open: boolean;
  children: OutlineItem[];
}

/** Copies the bookmarks that lead to copied pages, and the headings above them. */
export function copyBookmarks(bookmarks: Bookmark[], copier: Copier, target: PDFDocument): OutlineItem[] {
  const whole = copier.pages.size === copier.source.pages.length;
  return bookmarks.flatMap(({ entry: from, place, children: below }) => {
    const children = copyBookmarks(below, copier, target);
    const destination = copier.destination(place);
    if (!destination && children.length === 0 && !whole) return [];
    const entry = target.addObject({});
    for (const key of ["Title", "C", "F", ...destinationOf(from) ? [] : ["A"]]) {
      if (!from.get(key).isNull()) entry.put(key, copier.copy(from.get(key)));
    }
    const leadsTo = destination ?? (place && children[0]?.entry.get("Dest"));
    if (leadsTo) entry.put("Dest", leadsTo);
    return [{ entry, open: from.get("Count").asNumber() > 0, children }];
  });
}

/** Makes these the document's bookmarks. */
export function writeOutline(target: PDFDocument, children: OutlineItem[]): void {
  if (children.length === 0) return;
  const entry = target.addObject({ Type: "Outlines" });
  link({ entry, open: true, children });
  catalogOf(target).put("Outlines", entry);
}

/** Links the items under one, and returns how many of them show. */
function link({ entry, open, children }: OutlineItem): number {
  if (children.length === 0) return 0;
  let shown = children.length;
  children.forEach((child, index) => {
    child.entry.put("Parent", entry);
    if (index > 0) child.entry.put("Prev", children[index - 1].entry);
    if (index + 1 < children.length) child.entry.put("Next", children[index + 1].entry);
    shown += link(child);
  });
  entry.put("First", children[0].entry);
  entry.put("Last", children.at(-1)!.entry);
  entry.put("Count", open ? shown : -shown);
  return open ? shown : 0;
}
