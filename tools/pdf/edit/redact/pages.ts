import type { Device, Image, Matrix, PDFObject, Quad, Rect } from "mupdf";
import { drawOn, painted, pixelsOf } from "#engines/image/pixmap.ts";
import { borrow } from "#engines/mupdf.ts";
import { binaryBytes, entriesOf, itemsOf, oneOrMany, streamText, walk, withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { recodeImage } from "../compress/images.ts";
import { filtersOf } from "../compress/streams.ts";
import { erase } from "../page/erase.ts";
import { picturedShare, readable, survey } from "../page/survey.ts";
import { boxOf, type Found, type Hit, hitsInCopiedText, hitsInGlyphs } from "./hits.ts";
import type { Terms } from "./terms.ts";

/** Pictures that cover less of a page, such as a logo, are not worth the seconds that OCR takes. */
const WORTH_READING = 0.03;
const FULL_SIZE = { dpi: Infinity, jpeg: 80, shown: { width: 1, height: 1 } };
/** Text that stands in for glyphs or describes them, and what follows up to the next such mark. */
const STAND_IN = /\/(?:ActualText|Alt|E)\s*(<[\da-f\s]*>|\((?:\\[^]|[^\\()]|\((?:\\[^]|[^\\()])*\))*\))/gi;

/** The terms in a page's text, and whether it may show more of them as pixels or outlines. */
export function searchPage(
  { mupdf, document }: OpenPdf,
  index: number,
  terms: Terms,
): Found & { pixels: "none" | "few" | "many" } {
  return withPage(document, index, (page) => {
    const found = survey(mupdf, page.runPageContents.bind(page));
    const isPictured = readable(found.glyphs).length === 0 || picturedShare(found, page.getBounds()) >= WORTH_READING;
    const { hits, halves } = hitsInGlyphs(found.glyphs, terms);
    return {
      halves,
      hits: [...hits, ...hitsInCopiedText(page, terms)],
      pixels: isPictured ? "many" : found.pictures.length > 0 ? "few" : "none",
    };
  });
}

/** Takes the glyphs, pixels, drawings and links of each hit out of a page, and leaves a black box. */
export function erasePage(pdf: OpenPdf, index: number, { all, shown }: { all: Hit[]; shown: Quad[] }): void {
  const { mupdf, document } = pdf;
  const page = document.findPage(index);
  const hadJpeg = drawnBy(page).some((stream) => filtersOf(stream).some((name) => /DCT|JPX/.test(name)));
  const firstNew = document.countObjects();
  erase(document, index, "text", all.flatMap(({ spots }) => spots));
  erase(document, index, "pixels and drawings", shown);
  // MuPDF stores an image that it has changed without loss, which makes a scan many times larger.
  for (const stream of drawnBy(page)) {
    if (hadJpeg && stream.asIndirect() >= firstNew && stream.get("Subtype").asName() === "Image") {
      recodeImage(pdf, stream, FULL_SIZE);
    }
  }
  // Where a link leads would tell what it said.
  const toPage = withPage(document, index, (loaded) => loaded.getTransform());
  const boxes = shown.map(boxOf);
  const isUnderBox = (link: PDFObject): boolean => {
    const corners = [0, 1, 2, 3].map((at) => link.get("Rect", at).asNumber()) as Rect;
    const [left, top, right, bottom] = mupdf.Rect.transform(corners, toPage);
    return boxes.some(([x0, y0, x1, y1]) => x0 < right && x1 > left && (y0 + y1) / 2 > top && (y0 + y1) / 2 < bottom);
  };
  for (const annotation of itemsOf(page.get("Annots"))) {
    if (annotation.get("A", "S").asName() === "URI" && isUnderBox(annotation)) annotation.delete("A");
  }
}

/** Drops the stand-in texts in a page's content that hold a term, or whose glyphs are gone. */
export function dropStandIns({ document }: OpenPdf, index: number, terms: Terms): void {
  const page = document.findPage(index);
  const forms = drawnBy(page).filter((stream) => stream.get("Subtype").asName() === "Form");
  for (const stream of [...oneOrMany(page.get("Contents")), ...forms]) {
    const content = streamText(stream);
    const cleaned = content.replace(STAND_IN, (whole, string: string, at: number) => {
      const after = content.slice(at + whole.length, at + whole.length + 400);
      if (!/^[^()]*?>>\s*(BDC|DP)/.test(after)) return whole;
      const isEmpty = /^[^()]*?BDC((?![()<]|Do\b)[^])*?EMC/.test(after) && whole.startsWith("/ActualText");
      const text = document.newByteString(binaryBytes(unescaped(string))).asString();
      return isEmpty || terms.find([text]).length > 0 ? "" : whole;
    });
    if (cleaned !== content) stream.writeStream(binaryBytes(cleaned));
  }
}

/** Whether a page's images are blank in these areas, under whatever covers them. */
export function isBlank({ mupdf, document }: OpenPdf, index: number, areas: Quad[]): boolean {
  const { ColorSpace, Matrix } = mupdf;
  const scale = Matrix.scale(2, 2);
  return withPage(document, index, (page) => {
    const images: [Image, Matrix][] = [];
    const keep = (image: Image, matrix: Matrix): void => void images.push([image, matrix]);
    drawOn(new mupdf.Device({ fillImage: keep, fillImageMask: keep }), (device) => page.runPageContents(device, scale));
    const drawImages = (device: Device): void => {
      for (const [image, matrix] of images) {
        if (image.getImageMask()) device.fillImageMask(image, matrix, ColorSpace.DeviceGray, [0], 1);
        else device.fillImage(image, matrix, 1);
      }
    };
    const results = areas.map((area) => {
      const [left, top, right, bottom] = mupdf.Rect.transform(boxOf(area), scale).map(Math.round);
      // JPEG rings at the edges.
      const inset = Math.ceil(Math.min(right - left, bottom - top) / 4);
      const middle: Rect = [left + inset, top + inset, right - inset, bottom - inset];
      if (mupdf.Rect.isEmpty(middle)) return true;
      const { data } = borrow(painted(mupdf, { bounds: middle, space: ColorSpace.DeviceGray }, drawImages), pixelsOf);
      return data.every((shade) => Math.abs(shade - data[0]) < 48);
    });
    for (const [image] of images) image.destroy();
    return results.every(Boolean);
  });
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

function unescaped(string: string): string {
  const inner = string.slice(1, -1);
  if (string.startsWith("<")) {
    return inner.replace(/\s/g, "").replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16)));
  }
  return inner.replace(
    /\\(?:([0-7]{1,3})|([nrt])|\r?\n|([^]))/g,
    (_, octal, space, other = "") => octal ? String.fromCharCode(parseInt(octal, 8)) : space ? " " : other,
  );
}
