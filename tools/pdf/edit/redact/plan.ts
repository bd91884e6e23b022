// Finds what is to be taken out of each page.
import type { Box } from "#base/box.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import type { Showing } from "./annotations.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { repairFontMaps } from "./font_maps.ts";
import { FontCheck, type Untrusted } from "./fonts.ts";
import type { Found, Hit } from "./hits.ts";
import { matchedHalves } from "./page_ends.ts";
import { drawnOn, type Searched, searchPage } from "./pages.ts";
import { type Scanned, Scanner } from "./scans.ts";
import type { Targets } from "./targets.ts";

/** What is found on a page, and is to be taken out of it. */
export interface PagePlan {
  inText: Hit[];
  inPixels: Hit[];
  showing: Showing[];
  regions: Box[];
  untrusted: Untrusted[];
  scanned?: Scanned;
}

/** What all the steps of one redaction share. */
export interface Job {
  targets: Targets;
  options: OcrOptions;
  checkpoint: Checkpoint;
  context: PdfContext;
}

/** Searches the text of every page, and with OCR whatever is not text that can be trusted. */
export async function planPages(
  pdf: OpenPdf,
  regions: Box[][],
  job: Job,
): Promise<{ plans: PagePlan[]; repairedFonts: string[] }> {
  const { targets, options, checkpoint } = job;
  if (targets.isEmpty) {
    return {
      plans: regions.map((regions) => ({ inText: [], inPixels: [], showing: [], regions, untrusted: [] })),
      repairedFonts: [],
    };
  }
  const { searched, untrusted, repairedFonts } = await searchText(pdf, job);
  const indexes = [...searched.keys()];
  using scanner = new Scanner(pdf, targets, options);
  const unseen = indexes.filter((index) => searched[index].hasArtwork || untrusted[index].length > 0);
  const scans = await checkpoint.each("Reading", unseen, (index) => scanner.search(index, untrusted[index]));

  const halves = indexes.map((index) => [...searched[index].halves, ...scans.get(index)?.halves ?? []]);
  const cut = matchedHalves(halves, targets.wholeWords);
  const due = (found?: Found): Hit[] => found ? [...found.hits, ...found.halves.filter((half) => cut.has(half))] : [];
  const plans = indexes.map((index) => ({
    inText: due(searched[index]),
    inPixels: due(scans.get(index)),
    showing: searched[index].showing,
    regions: regions[index],
    untrusted: untrusted[index],
    scanned: scans.get(index),
  }));
  return { plans, repairedFonts };
}

async function searchText(
  pdf: OpenPdf,
  { targets, options, context }: Job,
): Promise<{ searched: Searched[]; untrusted: Untrusted[][]; repairedFonts: string[] }> {
  const fonts = new FontCheck(pdf.mupdf);
  const pages = Array.from({ length: pdf.pageCount }, (_, index) => {
    context.progress(index, pdf.pageCount, `Searching page ${index + 1}`);
    const drawn = drawnOn(pdf, index);
    return { signs: fonts.add(drawn.glyphs), searched: searchPage(pdf, index, targets, drawn) };
  });
  await fonts.judge(options);
  const untrusted = pages.map(({ signs }, index) =>
    [...signs].some(({ isWrong }) => isWrong) ? fonts.untrusted(drawnOn(pdf, index).glyphs) : []
  );
  const isRepaired = repairFontMaps(pdf, fonts);
  return {
    searched: pages.map(({ searched }, index) =>
      isRepaired && untrusted[index].length > 0 ? searchPage(pdf, index, targets) : searched
    ),
    untrusted,
    repairedFonts: isRepaired ? [...fonts.wrongFaces] : [],
  };
}
