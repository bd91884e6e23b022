import { basename, extname, join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { sum } from "#base/statistics.ts";
import type { Source } from "#engines/document/formats.ts";
import { A4, isPageSize, landscape } from "#engines/document/paper.ts";
import type { Size } from "#engines/document/style.ts";
import type { EmbeddedImage } from "#engines/document/typeset/boxes.ts";
import type { Draft } from "#engines/document/typeset/draft.ts";
import type { Page } from "#engines/document/typeset/marks.ts";
import { embedPictures, SCREEN_DPI } from "#engines/document/typeset/pictures.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import { catalogOf, pageObjects } from "#engines/pdf/objects.ts";
import { MAX_PDF_BYTES, openPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";

/** The names of image files, with those of formats that are refused with a way to convert them. */
export const IMAGE_NAME = /\.(png|jpe?g|jfif|tiff?|webp|gif|bmp|hei[cf]|avif|jxl|jp2)$/i;

// Cameras and screenshots state 72 or 96, which says nothing of their size on paper.
const LEAST_SCAN_DPI = 100;

/** One page for each page of an image. */
export async function readImage(source: Source, draft: Draft): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const picture of embedPictures(source, draft)) {
    draft.options.signal?.throwIfAborted();
    pages.push(pageOf(picture, draft.options.paper));
  }
  return pages;
}

/** The images and PDFs directly in a folder, in the order of their names, each under a bookmark. */
export async function readFolder(
  { folder, output }: { folder: string; output?: string },
  draft: Draft,
  context: PdfContext,
): Promise<Page[]> {
  const files = (await context.list(folder))
    .filter(({ kind, name }) => kind === "file" && !name.startsWith(".") && join(folder, name) !== output)
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const isScan = ({ name }: { name: string }): boolean => IMAGE_NAME.test(name) || /\.pdf$/i.test(name);
  const scans = files.filter(isScan);
  if (scans.length === 0) {
    throw new ToolError("invalid_input", `${folder} holds no image or PDF`, "Give a folder of scans, or one file");
  }
  if (sum(scans, ({ bytes }) => bytes) > MAX_PDF_BYTES) {
    const happened = `The scans in ${folder} are past the limit of ${MAX_PDF_BYTES / 2 ** 20} MB in all`;
    throw new ToolError("too_large", happened, "Split them among several folders");
  }
  const others = files.filter((file) => !isScan(file)).map(({ name }) => name);
  if (others.length > 0) draft.warnings.add(`Left out, as no image or PDF: ${shorten(others.join(", "), 200)}`);
  const pages: Page[] = [];
  for (const [index, { name }] of scans.entries()) {
    const path = join(folder, name);
    const own = IMAGE_NAME.test(name)
      ? await readImage({ name: path, bytes: await context.read(path, { maxBytes: MAX_IMAGE_BYTES }) }, draft)
      : await copyPages(path, draft, context);
    const title = basename(name, extname(name));
    own[0].layers.push([{ kind: "bookmark", x: 0, y: 0, width: 0, height: 0, level: 1, title }]);
    pages.push(...own);
    context.progress(index + 1, scans.length, name);
  }
  return pages;
}

/** A scan keeps its true size, and any other picture its shape, at about the size of A4. */
function pageOf(source: EmbeddedImage & { dpi: number }, paper?: Size): Page {
  const scaled = (factor: number): Size => ({ width: source.width * factor, height: source.height * factor });
  const scanned = scaled(SCREEN_DPI / source.dpi);
  const turned = (size: Size): Size => source.width > source.height ? landscape(size) : size;
  const fitted = ({ width, height }: Size): Size => scaled(Math.min(width / source.width, height / source.height));
  const drawn = paper
    ? fitted(turned(paper))
    : source.dpi >= LEAST_SCAN_DPI && isPageSize(scanned)
    ? scanned
    : fitted(turned(A4));
  const size = paper ? turned(paper) : { width: Math.max(drawn.width, 3), height: Math.max(drawn.height, 3) };
  const corner = { x: (size.width - drawn.width) / 2, y: (size.height - drawn.height) / 2 };
  return { ...size, layers: [[{ kind: "picture", ...corner, ...drawn, source }]] };
}

/** The pages of a PDF as they look, with their text, and with fields and notes flattened. */
async function copyPages(path: string, draft: Draft, context: PdfContext): Promise<Page[]> {
  using pdf = await openPdf({ path }, context);
  if (pdf.encrypted) draft.warnings.add(`${path} is protected, and its copy in the new PDF is not.`);
  const root = catalogOf(pdf.document);
  return await pdf.guard(() => {
    const objects = pageObjects(pdf.document);
    if (root.get("AcroForm", "Fields").length > 0 || objects.some((page) => page.get("Annots").length > 0)) {
      draft.warnings.add(
        `The links, fields and signatures of ${path} no longer work. merge_pdf keeps links and fields.`,
      );
    }
    pdf.document.bake();
    const map = draft.document.newGraftMap();
    try {
      return objects.map((_, index) => {
        map.graftPage(-1, pdf.document, index);
        const copy = draft.document.findPage(draft.document.countPages() - 1);
        const box = copy.get("MediaBox");
        return { width: box.get(2).asNumber(), height: box.get(3).asNumber(), layers: [], copy };
      });
    } finally {
      map.destroy();
    }
  });
}
