import { type Box, boxOf, edgesOf } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { parsePages } from "#sdk/pages.ts";
import { withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { parseRegion } from "./extraction.ts";

/** The boxes on each page that regions such as "2:72,100,300,120" and "1-3:top" name. */
export function parseRegions({ document, pageCount, path }: OpenPdf, regions: string[]): Box[][] {
  const boxes = Array.from({ length: pageCount }, (): Box[] => []);
  for (const region of regions) {
    const [, pages, part] = /^(?:\s*(?:pages?|p\.?)?([^:]*):)?(.*)$/is.exec(region)!;
    if (!pages?.trim() && pageCount > 1) {
      const remedy = `Put its pages first, as in "2:72,100,300,120", or "1-:top" for all`;
      throw new ToolError("invalid_input", `The region ${JSON.stringify(region)} names no page`, remedy);
    }
    for (const page of parsePages(pages, pageCount, path)) {
      boxes[page - 1].push(parseRegion(part, withPage(document, page - 1, (loaded) => boxOf(loaded.getBounds()))));
    }
  }
  return boxes;
}

/** A box on a page, counted from 0, as `regions` takes it. */
export function formatRegion(index: number, box: Box): string {
  const [left, top, right, bottom] = edgesOf(box);
  return `${index + 1}:${[Math.floor(left), Math.floor(top), Math.ceil(right), Math.ceil(bottom)]}`;
}
