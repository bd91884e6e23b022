import type { PDFDocument, PDFObject } from "mupdf";
import { boxOf, edgesOf } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { parsePages } from "#sdk/pages.ts";
import type { EmbeddedImage } from "#engines/document/typeset/boxes.ts";
import { Fonts } from "#engines/document/typeset/fonts.ts";
import { embedPictures } from "#engines/document/typeset/pictures.ts";
import { writePdf } from "#engines/document/typeset/writer.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import { borrow } from "#engines/mupdf.ts";
import { takeBytes, withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { listSome } from "../../written.ts";
import { dropXfa } from "../form/fields.ts";
import { drawOver } from "../page/overlay.ts";
import { prepareRewrite } from "../save.ts";
import { type Place, type Placed, placeOf, placePicture, placeText } from "./placement.ts";

/** The arguments of `stamp_pdf`. */
export interface StampRequest {
  text?: string;
  image?: string;
  pages?: string;
  region?: string;
  opacity?: number;
  size?: number;
  start?: number;
}

/** What was stamped. `next_number` follows the last `{n}`. */
export interface Stamped {
  stamped_pages: number[];
  next_number?: number;
  warnings: string[];
}

const WATERMARK_OPACITY = 0.2;
const MAX_TEXT_LENGTH = 10_000;
const PLACEHOLDER = /\{(page|pages|n)(?::(\d{1,2}))?\}/gi;
const COUNTER = /\{n(:\d{1,2})?\}/i;

/** Draws text or a picture over pages. */
export async function stamp(pdf: OpenPdf, request: StampRequest, context: PdfContext): Promise<Stamped> {
  const { mupdf, document, pageCount } = pdf;
  const { image, size, start = 1 } = request;
  const text = textOf(request);
  const { pages, region } = targetOf(request, pdf);
  const warnings = [...dropXfa(pdf), ...prepareRewrite(pdf)];
  const fonts = new Fonts(mupdf, context.settings.fontFolders);
  const draft = new mupdf.PDFDocument();
  try {
    const picture = image === undefined ? undefined : await firstPicture(image, { mupdf, document: draft }, context);
    // Pages of one size that get the same text share one stamp.
    const stamps = new Map<string, Placed>();
    const uses = pages.map((page, index) => {
      const place = placeOf(region, withPage(document, page - 1, (loaded) => boxOf(loaded.getBounds())));
      const shown = withNumbers(text, { page, pages: pageCount, n: start + index });
      const key = `${edgesOf(place.box)} ${shown}`;
      if (!stamps.has(key)) {
        stamps.set(key, picture ? placePicture(picture, place) : placeText(shown, place, { fonts, size }));
      }
      return { page, kind: place.kind, placed: stamps.get(key)! };
    });
    if (fonts.missing.size > 0) {
      throw new ToolError("invalid_input", `No font has ${listSome([...fonts.missing])}`, "Install one that does");
    }
    const forms = asForms(pdf, [...stamps.values()], draft);
    const opacity = request.opacity ?? (uses[0].kind === "watermark" ? WATERMARK_OPACITY : 1);
    const state = document.addObject({ Type: "ExtGState", ca: opacity, CA: opacity });
    for (const { page, kind, placed } of uses) draw(pdf, page, { placed, kind, form: forms.get(placed)!, state });
  } finally {
    draft.destroy();
  }
  return { stamped_pages: pages, ...COUNTER.test(text) && { next_number: start + pages.length }, warnings };
}

function textOf({ text = "", image, start }: StampRequest): string {
  if (Boolean(text.trim()) === (image !== undefined)) {
    throw new ToolError("invalid_input", `A stamp needs either "text" or "image"`, "Give one; for both, call twice");
  }
  if (text.length > MAX_TEXT_LENGTH) {
    throw new ToolError("too_large", `"text" is past the limit of ${MAX_TEXT_LENGTH} characters`, "Shorten it");
  }
  if (start !== undefined && !COUNTER.test(text)) {
    throw new ToolError("invalid_input", `"start" is given, but "text" has no {n}`, `Write it like "ACME-{n:6}"`);
  }
  return text.trim().replace(/\r\n?/g, "\n").replaceAll("\t", " ");
}

/** A region may name its pages, as those of redact_pdf do. */
function targetOf(request: StampRequest, { pageCount, path }: OpenPdf): { pages: number[]; region?: string } {
  const [, ownPages, region] = /^(?:([^:]*):)?(.*)$/s.exec(request.region ?? "")!;
  if (ownPages && request.pages) {
    throw new ToolError("invalid_input", `Both "pages" and "region" name pages`, `Leave them out of "region"`);
  }
  return { pages: parsePages(ownPages || request.pages, pageCount, path), region };
}

function withNumbers(text: string, numbers: Record<string, number>): string {
  return text.replace(
    PLACEHOLDER,
    (_, name, digits = 0) => String(numbers[name.toLowerCase()]).padStart(Number(digits), "0"),
  );
}

async function firstPicture(
  path: string,
  draft: Pick<OpenPdf, "mupdf" | "document">,
  context: PdfContext,
): Promise<EmbeddedImage> {
  const bytes = await context.read(path, { maxBytes: MAX_IMAGE_BYTES });
  for await (const picture of embedPictures({ name: path, bytes }, draft)) return picture;
  throw new ToolError("invalid_input", `${path} holds no picture`, "Give a PNG or JPEG file");
}

/** Sets each stamp as a small page with its fonts embedded, and copies that in as a form XObject. */
function asForms({ mupdf, document }: OpenPdf, stamps: Placed[], draft: PDFDocument): Map<Placed, PDFObject> {
  const file = writePdf(draft, stamps.map(({ width, height, marks }) => ({ width, height, layers: [marks] })));
  return borrow(
    new mupdf.PDFDocument(file),
    (drawn) =>
      borrow(document.newGraftMap(), (map) =>
        new Map(stamps.map((placed, index) => {
          const page = drawn.findPage(index);
          // Accents and descenders may reach past a tight frame.
          const BBox = [-placed.height, -placed.height, placed.width + placed.height, 2 * placed.height];
          const form = { Type: "XObject", Subtype: "Form", BBox, Resources: map.graftObject(page.get("Resources")) };
          return [placed, document.addStream(takeBytes(page.get("Contents").readStream()), form)];
        }))),
  );
}

function draw(
  pdf: OpenPdf,
  page: number,
  { placed, kind, form, state }: { placed: Placed; kind: Place["kind"]; form: PDFObject; state: PDFObject },
): void {
  // Objects are renumbered on saving, so an earlier stamp may have any name.
  const resources = pdf.document.findPage(page - 1).getInheritable("Resources");
  let count = 1;
  while (["XObject", "ExtGState"].some((type) => !resources.get(type, `Stamp${count}`).isNull())) count++;
  const name = `Stamp${count}`;
  const matrix = pdf.mupdf.Matrix.concat([1, 0, 0, -1, 0, placed.height], placed.matrix);
  const shown = `${matrix.map((value) => value.toFixed(4)).join(" ")} cm /${name} gs /${name} Do`;
  // A screen reader skips watermarks and page numbers, but must not skip an answer.
  const drawing = kind === "box" ? shown : `/Artifact BMC ${shown} EMC`;
  drawOver(pdf, page - 1, { drawing, resources: { XObject: { [name]: form }, ExtGState: { [name]: state } } });
}
