import type { PDFObject } from "mupdf";
import { ToolError } from "#base/errors.ts";
import { languagesOf } from "#engines/ocr/languages.ts";
import { type OpenPdf, openPdfBytes } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { dropXfa } from "../form/fields.ts";
import { dropUnplacedFields } from "../form/flatten.ts";
import { dropPrivateData, pruneResources } from "../resources.ts";
import { prepareRewrite, saveEdited } from "../save.ts";
import { blotFields, clearAnnotations, redraw } from "./annotations.ts";
import { cleanAttachments } from "./attachments.ts";
import { Checkpoint } from "./checkpoint.ts";
import { type Doubt, refuseDoubts, unsettled } from "./doubts.ts";
import { distinct, erasureOf } from "./hits.ts";
import { drawnOn, erasePage, showAllLayers, withWholeLetters } from "./pages.ts";
import { dropPictureMetadata } from "./picture_metadata.ts";
import { type Job, type PagePlan, planPages } from "./plan.ts";
import { parseRegions } from "./regions.ts";
import { doubtWarnings, type Redacted, refuseMissing, report, type Work } from "./report.ts";
import { Scanner } from "./scans.ts";
import { cleanStreams, targetsInBytes } from "./streams.ts";
import { blotStrings } from "./strings.ts";
import { Targets } from "./targets.ts";
import { checkObjects, checkPage } from "./witnesses.ts";

/** The arguments of `redact_pdf` that say what to remove. */
export interface Request {
  terms?: string[];
  patterns?: string[];
  regions?: string[];
  whole_words?: boolean;
  allow_missing?: boolean;
  accept_unread?: boolean;
  language?: string;
}

/** The milliseconds that erasing a page of a scan may take. */
const ERASING_TIME = 200;

/** Removes terms, patterns and regions from a PDF, and gives the file only once it has been checked to be without them. */
export async function redact(
  pdf: OpenPdf,
  request: Request,
  context: PdfContext,
): Promise<Redacted & { file: Uint8Array }> {
  const targets = new Targets(request);
  if (targets.isEmpty && !request.regions?.length) {
    throw new ToolError("invalid_input", "There is nothing to redact", `Give "terms", "patterns" or "regions"`);
  }
  const regions = parseRegions(pdf, request.regions ?? []);
  const options = { ...context.settings.ocr, language: languagesOf(request.language, context.settings.ocr).join("+") };
  const checkpoint = await Checkpoint.open(pdf.bytes, [targets, regions, options], context);
  const job = { targets, options, checkpoint, context };
  const warnings = [...dropXfa(pdf), ...prepareRewrite(pdf)];
  showAllLayers(pdf);

  const { plans, repairedFonts } = await planPages(pdf, regions, job);
  const doubts = unsettled(plans.flatMap(({ scanned }) => scanned?.doubts ?? []), regions);
  if (!request.accept_unread) refuseDoubts(doubts, targets);
  await checkpoint.requireTime(
    ERASING_TIME * plans.filter(({ inPixels }) => inPixels.length > 0).length,
    "reading all pages",
  );

  const stale = erasePages(pdf, plans, context);
  const result = report({ plans, repairedFonts, ...cleanElsewhere(pdf, targets) }, targets);
  if (!request.allow_missing) refuseMissing(result);
  redraw(pdf, stale, context.settings.fontFolders);
  const file = await saveEdited(pdf);

  const known = plans.map((_, index) => doubts.filter((doubt) => doubt.index === index).map(({ box }) => box));
  using output = await openPdfBytes(file, pdf);
  const later = unsettled(await examine(output, plans, job), known);
  if (!request.accept_unread) refuseDoubts(later, targets);
  await checkpoint.finish();
  return {
    ...result,
    file,
    warnings: [...warnings, ...result.warnings, ...doubtWarnings([...doubts, ...later], targets)],
  };
}

/** Carries out the plans, and returns the annotations and fields whose appearances no longer fit them. */
function erasePages(pdf: OpenPdf, plans: PagePlan[], context: PdfContext): PDFObject[] {
  const blotted = blotFields(pdf, plans.map(({ inText }) => inText.flatMap(({ characters }) => characters)));
  const cleared = plans.flatMap(({ inText, inPixels, regions, showing }, index) => {
    context.progress(index, plans.length, `Erasing page ${index + 1}`);
    const drawn = inPixels.length + regions.length > 0 ? drawnOn(pdf, index) : undefined;
    const byPlace = drawn
      ? [...inPixels.map((hit) => withWholeLetters(hit, drawn)), ...regions.map((box) => erasureOf(box, drawn.glyphs))]
      : [];
    const areas = [...distinct(inText), ...byPlace].flatMap(({ areas }) => areas);
    if (areas.length > 0) {
      erasePage(pdf, index, {
        areas,
        spots: [...inText, ...byPlace].flatMap(({ spots }) => spots),
      });
    }
    const numbers = inPixels.flatMap(({ annotation }) => annotation ?? []);
    return [...clearAnnotations(pdf, index, { boxes: regions, numbers }), ...showing.map(({ object }) => object)];
  });
  return [...blotted, ...cleared];
}

/** Takes the targets out of all that is not drawn on a page, along with whatever could hide one. */
function cleanElsewhere({ document }: OpenPdf, targets: Targets): Pick<Work, "elsewhere" | "attachments"> {
  pruneResources(document);
  dropPrivateData(document);
  dropUnplacedFields(document);
  const inPictures = dropPictureMetadata(document).flatMap((bytes) => targetsInBytes(bytes, targets));
  const attachments = targets.isEmpty ? { matches: [], emptied: [], removed: [] } : cleanAttachments(document, targets);
  const elsewhere = [
    ...inPictures,
    ...attachments.matches,
    ...blotStrings(document, targets),
    ...cleanStreams(document, targets),
  ];
  return { attachments, elsewhere };
}

/** Fails if a target is left in the new file, and returns the near matches that it has. */
async function examine(output: OpenPdf, plans: PagePlan[], job: Job): Promise<Doubt[]> {
  const { options, checkpoint } = job;
  const targets = job.targets.withoutLabels();
  showAllLayers(output);
  using scanner = new Scanner(output, targets, options);
  const examination = { output, targets, scanner, options };
  const doubts = await checkpoint.each(
    "Checking",
    [...plans.keys()],
    (index) => checkPage(examination, index, plans[index]),
  );
  checkObjects(examination);
  return [...doubts.values()].flat();
}
