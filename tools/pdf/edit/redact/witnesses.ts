// Checks the new file in ways that do not depend on the search which found the targets.
import { type Box, boxAround, fractionInside, grow } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { chunkBy } from "#base/lists.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import { sourcesOf } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { cleanAttachments } from "./attachments.ts";
import type { Doubt } from "./doubts.ts";
import { passagesOf } from "./extraction.ts";
import { boxOfQuad, distinct, erasureOf, type Hit } from "./hits.ts";
import { firstInked } from "./images.ts";
import { drawnOn, searchPage } from "./pages.ts";
import { Phrases } from "./phrases.ts";
import type { PagePlan } from "./plan.ts";
import { formatRegion } from "./regions.ts";
import type { Scanner } from "./scans.ts";
import { contentsOf, streamsOf } from "./streams.ts";
import { blotStrings } from "./strings.ts";
import type { Targets } from "./targets.ts";

/** The new file, and what to look for in it. */
export interface Examination {
  output: OpenPdf;
  targets: Targets;
  scanner: Scanner;
  options: OcrOptions;
}

/** Fails if a target is left on a page of the new file, counted from 0. Returns what OCR now reads as almost one. */
export async function checkPage(examination: Examination, index: number, plan: PagePlan): Promise<Doubt[]> {
  const { output, targets, scanner, options } = examination;
  const refuse = (box: Box, target?: number): never => {
    const what = target === undefined ? "What was to be erased" : capitalized(targets.nameOf(target));
    const happened = `${what} could not be removed from page ${index + 1} at "${
      formatRegion(index, box)
    }", so no file was written`;
    const remedy =
      `Add that place to "regions". If it stays, export the pages as png, make a PDF of those, and redact that`;
    throw new ToolError("invalid_input", happened, remedy);
  };
  const isChanged = plan.inText.length + plan.inPixels.length + plan.regions.length > 0;
  if (isChanged) {
    const left = leftBehind(examination, index, plan);
    if (left) refuse(left.box, left.target);
  }
  if (targets.isEmpty) return [];

  // A scan is read by the scanner, and need not be read twice.
  const { passages, isOcr } = await passagesOf(output, index, {
    ...options,
    ocr: plan.scanned?.isScan ? "never" : "auto",
  });
  for (const flow of chunkBy(passages, ({ flows }, before) => flows && before.at(-1)!.flows)) {
    const [match] = targets.find(flow.map(({ text }) => `\n${text}`), { isOcr, isRearranged: true });
    if (match) refuse(boxAround(flow.slice(match.first, match.last + 1)), match.target);
  }

  // The pixels of a page that did not change are those that were read already.
  if (!isChanged || !plan.scanned?.hasWords) return [];
  const { hits: [hit], doubts } = await scanner.search(index, plan.untrusted);
  if (hit) refuse(hit.boxes[0], hit.target);
  return doubts.filter(({ target }) => target !== undefined);
}

/** Fails if a target is left in any object or stream of the new file. */
export function checkObjects({ output: { document }, targets }: Examination): void {
  const refuse = (target: number, place: string): never => {
    const happened = `${
      capitalized(targets.nameOf(target))
    } could not be removed from ${place}, so no file was written`;
    throw new ToolError("invalid_input", happened, "Export the pages as png, make a PDF of those, and redact that");
  };
  const phrases = new Phrases(targets);
  const requireNoPhrase = (bytes: string, number: number): void => {
    const target = phrases.firstIn(bytes);
    if (target !== undefined) refuse(target, `object ${number} of the file`);
  };
  if (!phrases.isEmpty) {
    for (const { text, number } of sourcesOf(document)) requireNoPhrase(text, number);
    for (const { stream } of streamsOf(document)) requireNoPhrase(contentsOf(stream), stream.asIndirect());
  }
  const [inString] = blotStrings(document, targets);
  if (inString) refuse(inString.target, "the fields, notes or metadata");
  const [inAttachment] = cleanAttachments(document, targets).matches;
  if (inAttachment) refuse(inAttachment.target, "an attachment");
}

/** Searches a page that changed once more, and looks under its black boxes. */
function leftBehind(
  { output, targets }: Examination,
  index: number,
  plan: PagePlan,
): { box: Box; target?: number } | undefined {
  const drawn = drawnOn(output, index);
  const { hits, halves, showing } = searchPage(output, index, targets, drawn);
  const wasDue = (half: Hit): boolean => plan.inText.some((hit) => distinct([hit, half]).length === 1);
  const [hit] = [...hits, ...halves.filter(wasDue)];
  if (hit) return { box: hit.boxes[0], target: hit.target };
  if (showing.length > 0) return showing[0];

  const boxes = [...plan.regions, ...plan.inPixels.flatMap(({ areas }) => areas.map(boxOfQuad))];
  if (boxes.length === 0) return undefined;
  const hasMarks = (box: Box): boolean =>
    plan.regions.includes(box) && erasureOf(box, drawn.glyphs).spots.length > 0 ||
    drawn.outlines.some((outline) => fractionInside(outline.box, grow(box, -0.25)) > 0.999);
  const box = boxes.find(hasMarks) ?? firstInked(output, index, boxes);
  output.mupdf.emptyStore();
  return box && { box };
}

function capitalized(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
