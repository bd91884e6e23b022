import { plural } from "#base/format.ts";
import type { Context } from "#sdk";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { dropPrivateData, pruneResources } from "../resources.ts";
import { prepareRewrite, saveEdited } from "../save.ts";
import { mergeDuplicates } from "./duplicates.ts";
import { dropHints, subsetFonts } from "./fonts.ts";
import { type Quality, recodeImage } from "./images.ts";
import { shownSizes } from "./placements.ts";
import { type Space, spaceOf, streamSpace } from "./space.ts";
import { deflateStreams, usedStreams } from "./streams.ts";

const QUALITIES = {
  lossless: undefined,
  balanced: { dpi: 150, jpeg: 60 },
  smallest: { dpi: 96, jpeg: 40 },
} satisfies Record<string, Quality | undefined>;

/** The milliseconds that are kept for writing the file, unless they are over a third of the call's. */
const RESERVE = 15_000;

/** The smaller of a PDF and its compressed copy, with what takes the space in it. */
export async function compress(
  pdf: OpenPdf,
  level: keyof typeof QUALITIES,
  context: Context,
): Promise<{ file: Uint8Array; space: Space; warnings: string[] }> {
  const { document } = pdf;
  const quality = QUALITIES[level];
  const reserve = Math.min(RESERVE, context.timeLeft() / 3);
  const before = streamSpace(usedStreams(document));
  const warnings = prepareRewrite(pdf);
  pruneResources(document);
  if (quality) dropPrivateData(document);
  mergeDuplicates(document);
  const left = quality ? recodeImages(pdf, { quality, reserve }, context) : 0;
  const unfinished = left > 0 ? [`Time ran out with ${plural(left, "image")} to go. Call again on the new file.`] : [];
  subsetFonts(document);
  if (quality) dropHints(document);
  const streams = usedStreams(document);
  deflateStreams(streams);
  const file = await saveEdited(pdf);
  pdf.mupdf.emptyStore();
  return file.length < pdf.bytes.length
    ? { file, space: spaceOf(streamSpace(streams), file), warnings: [...warnings, ...unfinished] }
    : { file: pdf.bytes, space: spaceOf(before, pdf.bytes), warnings: unfinished };
}

/** Returns how many images there was no time for. */
function recodeImages(
  pdf: OpenPdf,
  { quality, reserve }: { quality: Quality; reserve: number },
  context: Context,
): number {
  const images = [...shownSizes(pdf)];
  for (const [index, [number, shown]] of images.entries()) {
    if (context.timeLeft() < reserve) return images.length - index;
    context.progress(index, images.length, "Images");
    try {
      recodeImage(pdf, pdf.document.newIndirect(number), { ...quality, shown });
    } catch (error) {
      // MuPDF throws plain errors. An image that it cannot decode stays as it is.
      if ((error as Error).constructor !== Error) throw error;
    }
  }
  return 0;
}
