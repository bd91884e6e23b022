import type { PDFObject } from "mupdf";
import { boxOf, edgesOf, fractionInside, grow, height, holds, union } from "#base/box.ts";
import { entriesOf, walk, withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { recodeImage } from "../compress/images.ts";
import { filtersOf } from "../compress/streams.ts";
import { erase, quadOf } from "../page/erase.ts";
import type { DrawnGlyph } from "../page/survey.ts";
import { appearancesOf, disableLinks, fieldGlyphs, type Showing, showingTargets } from "./annotations.ts";
import { type Artwork, patchesOf, surveyArtwork } from "./artwork.ts";
import { boxOfQuad, type Erasure, type Found, hitsInCopiedText, hitsInGlyphs } from "./hits.ts";
import type { Targets } from "./targets.ts";

/** The targets in a page's text and fields. It `hasArtwork` if it may show more of them as pixels or outlines. */
export interface Searched extends Found {
  showing: Showing[];
  hasArtwork: boolean;
}

const FULL_SIZE = { dpi: Infinity, jpeg: 80, shown: { width: 1, height: 1 } };

/** Anybody can switch a layer on. This changes the view in memory, and not the file. */
export function showAllLayers({ document }: OpenPdf): void {
  for (let layer = 0; layer < document.countLayers(); layer++) document.setLayerVisible(layer, true);
}

/** What a page, counted from 0, draws. */
export function drawnOn({ mupdf, document }: OpenPdf, index: number): Artwork & { glyphs: DrawnGlyph[] } {
  return withPage(
    document,
    index,
    (page) => surveyArtwork(mupdf, page.runPageContents.bind(page), boxOf(page.getBounds())),
  );
}

/** Searches a page, given what it draws. */
export function searchPage(pdf: OpenPdf, index: number, targets: Targets, drawn = drawnOn(pdf, index)): Searched {
  return withPage(pdf.document, index, (page) => {
    const { hits, halves } = hitsInGlyphs([...drawn.glyphs, ...fieldGlyphs(pdf, page)], targets);
    const annotated = appearancesOf(page).map(({ run }) => surveyArtwork(pdf.mupdf, run, boxOf(page.getBounds())));
    return {
      halves,
      hits: [...hits, ...hitsInCopiedText(page, targets)],
      showing: showingTargets(pdf, page, targets),
      hasArtwork: [drawn, ...annotated].some((artwork) => patchesOf(artwork).length > 0),
    };
  });
}

/** An erasure that takes the whole of each outlined letter whose middle it covers. OCR's boxes can be a little tight. */
export function withWholeLetters<Kind extends Erasure>(erasure: Kind, { outlines }: Artwork): Kind {
  const areas = erasure.areas.map(boxOfQuad).map((area) => {
    const letters = outlines.filter(({ box }) =>
      holds(area, box) && fractionInside(box, grow(area, height(area) / 2)) > 0.99
    );
    return quadOf(edgesOf(letters.reduce((all, { box, reach = 0 }) => union(all, grow(box, reach + 0.5)), area)));
  });
  return { ...erasure, areas };
}

/** Takes glyphs, pixels, drawings and links out of a page, and leaves black boxes. */
export function erasePage(pdf: OpenPdf, index: number, { areas, spots }: Erasure): void {
  const { document } = pdf;
  const page = document.findPage(index);
  const hadJpeg = drawnBy(page).some((stream) => filtersOf(stream).some((name) => /DCT|JPX/.test(name)));
  const firstNew = document.countObjects();
  if (spots.length > 0) erase(document, index, "text", spots);
  erase(document, index, "pixels and drawings", areas);
  // MuPDF stores an image that it has changed without loss, which makes a scan many times larger.
  for (const stream of drawnBy(page)) {
    if (hadJpeg && stream.asIndirect() >= firstNew && stream.get("Subtype").asName() === "Image") {
      recodeImage(pdf, stream, FULL_SIZE);
    }
  }
  disableLinks(pdf, index, areas.map(boxOfQuad));
}

/** The images and forms among a page's resources, at any depth. */
function drawnBy(page: PDFObject): PDFObject[] {
  const streams: PDFObject[] = [];
  walk([page], (owner) => {
    if (owner.isStream()) streams.push(owner);
    return entriesOf(owner.getInheritable("Resources").get("XObject")).map(([, object]) => object);
  });
  return streams;
}
