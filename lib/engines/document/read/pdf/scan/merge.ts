import { type Box, type Boxed, fractionInside, grow, holds, overlapX } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { transform } from "#engines/pdf/geometry.ts";
import type { Marks } from "../text/marks.ts";
import type { PageBlock } from "../text/page.ts";

/** In points: OCR's boxes may reach this far past the ink. */
const SLACK = 3;

/** What OCR found in these regions of a page, less the words that the page has as real text. */
export function withinRegions(scan: Marks, own: Marks, regions: Box[]): Marks {
  const areas = regions.map((region) => grow(transform(region, own.toPage), SLACK));
  const known = new SpatialIndex(own.words.map(({ box }) => ({ box: transform(box, own.toPage) })));
  const isInside = ({ box }: Boxed): boolean => areas.some((area) => holds(area, transform(box, scan.toPage)));
  const isKnown = ({ box }: Boxed): boolean => {
    const placed = transform(box, scan.toPage);
    return known.meeting(placed).some((word) => holds(word.box, placed) || holds(placed, word.box));
  };
  return {
    ...scan,
    words: scan.words.filter((word) => isInside(word) && !isKnown(word)),
    across: scan.across.filter(isInside),
    down: scan.down.filter(isInside),
    shapes: scan.shapes.filter(isInside),
  };
}

/** A page's own blocks, with those that OCR read in place of the pictures that showed them. */
export function withScannedBlocks(own: PageBlock[], scanned: PageBlock[]): PageBlock[] {
  const showsScanned = ({ box }: PageBlock): boolean => scanned.some((block) => fractionInside(block.box, box) > 0.5);
  const placeOf = ({ box }: PageBlock): PageBlock | undefined =>
    own.find((block) => block.kind === "figure" && holds(block.box, box)) ??
      own.find((block) => block.box.top > box.top && (overlapX(block.box, box) > 0 || block.kind === "footer"));
  const before = Map.groupBy(scanned, placeOf);
  const merged = own.flatMap((block): PageBlock[] => {
    const inserted = before.get(block) ?? [];
    if (block.kind !== "figure" || !showsScanned(block)) return [...inserted, block];
    return block.text ? [...inserted, { kind: "paragraph", box: block.box, runs: [{ text: block.text }] }] : inserted;
  });
  return [...merged, ...before.get(undefined) ?? []];
}
