import type { PDFDocument, PDFObject } from "mupdf";
import { catalogOf } from "./objects.ts";

/** An entry of the outline. `level` starts at 1. */
export interface Bookmark {
  title: string;
  level: number;
  page?: number;
}

/** A bookmark of a new document, before it is linked to its neighbours. */
export interface OutlineItem {
  entry: PDFObject;
  open: boolean;
  children: OutlineItem[];
}

/** A document's bookmarks, each before those under it. */
export function outlineOf(document: PDFDocument): Bookmark[] {
  const flat = (items: ReturnType<PDFDocument["loadOutline"]> | undefined, level: number): Bookmark[] =>
    (items ?? []).flatMap(({ title = "", page = -1, down }) => [
      { title: title.replace(/\s+/g, " ").trim(), level, ...page >= 0 && { page: page + 1 } },
      ...flat(down, level + 1),
    ]);
  try {
    return flat(document.loadOutline(), 1);
  } catch {
    // Viewers, too, show the pages of a file whose outline is broken.
    return [];
  }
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
