import type { PDFDocument } from "mupdf";
import type { OutlineItem } from "#engines/pdf/outline.ts";
import type { Copier } from "./copier.ts";
import { type Bookmark, destinationOf } from "./source.ts";

/** Copies the bookmarks that lead to copied pages, and the headings above them. */
export function copyBookmarks(bookmarks: Bookmark[], copier: Copier, target: PDFDocument): OutlineItem[] {
  return bookmarks.flatMap(({ entry: from, place, children: below }) => {
    const children = copyBookmarks(below, copier, target);
    const destination = copier.destination(place);
    if (!destination && children.length === 0 && !copier.hasAllPages) return [];
    const entry = target.addObject({});
    for (const key of ["Title", "C", "F", ...destinationOf(from) ? [] : ["A"]]) {
      if (!from.get(key).isNull()) entry.put(key, copier.copy(from.get(key)));
    }
    const leadsTo = destination ?? (place && children[0]?.entry.get("Dest"));
    if (leadsTo) entry.put("Dest", leadsTo);
    return [{ entry, open: from.get("Count").asNumber() > 0, children }];
  });
}
