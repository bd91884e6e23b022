// Searches with OCR what no search of the text can see.
import { createHash } from "node:crypto";
import type { PDFPage, Rect } from "mupdf";
import {
  area,
  type Box,
  boxOf,
  edgesOf,
  fractionInside,
  grow,
  height,
  holds,
  intersection,
  touches,
  width,
} from "#base/box.ts";
import { clamp, sum } from "#base/statistics.ts";
import { painted, pixelsOf } from "#engines/image/pixmap.ts";
import { borrow } from "#engines/mupdf.ts";
import type { EngineName } from "#engines/ocr/reading.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import { type OpenPdf, openPdfBytes } from "#engines/pdf/open.ts";
import { erase, EVERYWHERE, quadOf } from "../page/erase.ts";
import { type Raster, readRaster, type ScannedWord } from "../page/scanned_words.ts";
import type { Glyph, Run } from "../page/survey.ts";
import { appearancesOf } from "./annotations.ts";
import { clustered, type Patch, patchesOf, type Picture, surveyArtwork } from "./artwork.ts";
import type { Doubt } from "./doubts.ts";
import { distinct, type Found, hitsInBoth, hitsInScan, nearHitsInScan } from "./hits.ts";
import type { Untrusted } from "./fonts.ts";
import { drawImage, withImages } from "./images.ts";
import { showAllLayers } from "./pages.ts";
import type { Targets } from "./targets.ts";
import { doubtfulRows, likelyText, unreadRows, withheldRows } from "./unread.ts";

/** What OCR found on a page. It `isScan` when most of the page had to be read. */
export interface Scanned extends Found {
  doubts: Doubt[];
  isScan: boolean;
  hasWords: boolean;
  /** What read each part of the page that has words. */
  engines: EngineName[];
}

/** A part of a page, drawn in one way. */
interface View extends Patch {
  run: Run;
  /** The number of the annotation that it shows. */
  annotation?: number;
  /** It shows a picture without what covers it, and so may repeat what another view shows. */
  isExtra?: boolean;
  /** If it shows text, the only parts where OCR has to be able to read it. */
  garbled?: Box[];
}

interface Read {
  words: ScannedWord[];
  unread: Box[];
  engine?: EngineName;
}

// Pixels for each point. A picture that was shrunk to fit is read at its own resolution, while that takes few pixels.
const [USUAL_SCALE, FINEST_SCALE] = [300 / 72, 1200 / 72];
const [MOST_PIXELS, MOST_FINE_PIXELS] = [20_000_000, 4_000_000];
/** A picture of few pixels is only blurred by enlarging it more often than this. */
const MOST_ENLARGED = 4;
/** How many rows that OCR passed over are read again, each by itself. */
const MOST_RETRIES = 12;
const MOST_OBSCURED = 20;

/** Reads the pictures, outlines and untrusted text of a file. Hold it with `using`. */
export class Scanner implements Disposable {
  /** A copy of the file whose pages lose their text, which would take OCR time and is searched better without it. */
  #textless?: OpenPdf;
  /** By their pixels, so that a logo on every page is read once. */
  #known = new Map<string, Read>();

  constructor(private pdf: OpenPdf, private targets: Targets, private options: OcrOptions) {}

  /** Searches a page, counted from 0. */
  async search(index: number, untrusted: Untrusted[]): Promise<Scanned> {
    this.#textless ??= await openPdfBytes(this.pdf.bytes, this.pdf);
    showAllLayers(this.#textless);
    const page = this.pdf.document.loadPage(index);
    const bounds = boxOf(page.getBounds());
    const { views, bare, text } = this.#viewsOf(page, { index, untrusted });
    try {
      const reads: (View & Read)[] = [];
      for (const view of views) reads.push({ ...view, ...await this.#read(view) });
      const isScan = views.some(({ box }) => fractionInside(bounds, box) > 0.5);
      return {
        ...this.#findIn(reads, { index, bounds, text }),
        isScan,
        hasWords: reads.some(({ words }) => words.length > 0),
        engines: reads.flatMap(({ words, engine }) => words.length > 0 && engine ? [engine] : []),
      };
    } finally {
      for (const loaded of [bare, page]) loaded.destroy();
      this.pdf.mupdf.emptyStore();
    }
  }

  [Symbol.dispose](): void {
    this.#textless?.[Symbol.dispose]();
  }

  #viewsOf(
    page: PDFPage,
    { index, untrusted }: { index: number; untrusted: Untrusted[] },
  ): { views: View[]; bare: PDFPage; text: Glyph[] } {
    const { mupdf } = this.pdf;
    const bounds = boxOf(page.getBounds());
    const whole: Run = (device, matrix) => page.runPageContents(device, matrix);
    const artwork = surveyArtwork(mupdf, whole, bounds);
    const text = artwork.glyphs.filter(({ invisible }) => !invisible);
    if (text.length > 0) erase(this.#textless!.document, index, "text", [quadOf(EVERYWHERE)]);
    const bare = this.#textless!.document.loadPage(index);

    const obscured = artwork.pictures.filter(({ isObscured }) => isObscured)
      .sort((a, b) => area(b.box) - area(a.box)).slice(0, MOST_OBSCURED);
    const patches = patchesOf(artwork);
    const isAlone = (picture: Picture, { box, count }: Patch): boolean => count === 1 && holds(box, picture.box);
    const pictured = obscured.map((picture) => ({
      ...picture,
      run: this.#onlyPicture(whole, picture),
      isExtra: !patches.some((patch) => isAlone(picture, patch)),
    }));
    const drawn = patches.filter((patch) => !obscured.some((picture) => isAlone(picture, patch)))
      .map((patch) => ({ ...patch, run: bare.runPageContents.bind(bare) }));
    // The margin takes in the words around, and the line that a term may wrap into.
    const lines = untrusted.map(({ box }) => ({
      box: grow(box, width(bounds), 2 * height(box)),
      density: 0,
      count: 1,
    }));
    const garbled = untrusted.filter(({ isGarbled }) => isGarbled).map(({ box }) => box);
    const written = clustered(lines).map((patch) => ({
      ...patch,
      box: intersection(patch.box, bounds),
      run: whole,
      garbled,
    }));
    const annotated = appearancesOf(page).flatMap(({ object, run }) =>
      patchesOf(surveyArtwork(mupdf, run, bounds)).map((patch) => ({ ...patch, run, annotation: object.asIndirect() }))
    );
    return { views: [...drawn, ...pictured, ...written, ...annotated].filter(({ box }) => area(box) > 0), bare, text };
  }

  /** Draws one of a page's pictures, whole. */
  #onlyPicture(run: Run, { turn }: Picture): Run {
    const { mupdf } = this.pdf;
    return (device, matrix) => withImages(mupdf, { run, matrix }, (images) => drawImage(mupdf, device, images[turn]));
  }

  async #read(view: View): Promise<Read> {
    const raster = this.#draw(view);
    const { pixels: { data }, ...place } = raster;
    if (data.every((shade) => shade === data[0])) return { words: [], unread: [] };
    const key = createHash("sha1").update(data).update(JSON.stringify(place)).digest("base64");
    if (this.#known.has(key)) return this.#known.get(key)!;
    const scan = await readRaster(raster, this.options);
    let words = scan.lines.flat();
    // OCR fits itself to the usual size and shade of a picture's letters, and so may pass over a row of others.
    const isDue = (row: Box): boolean => view.garbled?.some((box) => touches(box, row)) ?? true;
    for (const row of unreadRows(raster, words).filter(isDue).slice(0, MOST_RETRIES)) {
      const thickness = Math.min(width(row), height(row));
      const again = await readRaster(this.#draw({ ...view, box: grow(row, thickness / 3) }), this.options);
      const [before, after] = [words.filter(({ box }) => holds(row, box)), again.lines.flat()];
      if (legibility(after) > legibility(before)) words = [...words.filter((word) => !before.includes(word)), ...after];
    }
    const withheld = withheldRows(scan).filter(isDue);
    const passedOver = unreadRows(raster, words).filter((row) =>
      isDue(row) && !withheld.some((box) => holds(box, row))
    );
    this.#known.set(key, { words, engine: scan.engine, unread: [...withheld, ...likelyText(passedOver, words)] });
    return this.#known.get(key)!;
  }

  #draw({ box, density, count, run }: View): Raster {
    const { mupdf } = this.pdf;
    const fitting = (pixels: number): number => Math.sqrt(pixels / area(box));
    const wanted = clamp(Math.min(density, fitting(MOST_FINE_PIXELS)), USUAL_SCALE, FINEST_SCALE);
    const isOnePicture = count === 1 && density > 0;
    const scale = Math.min(wanted, fitting(MOST_PIXELS), isOnePicture ? MOST_ENLARGED * density : Infinity);
    const bounds = edgesOf(box).map((edge, side) => Math[side < 2 ? "floor" : "ceil"](edge * scale)) as Rect;
    const canvas = { bounds, space: mupdf.ColorSpace.DeviceGray };
    const pixmap = painted(mupdf, canvas, (device) => run(device, mupdf.Matrix.scale(scale, scale)));
    return { pixels: borrow(pixmap, pixelsOf), left: bounds[0] / scale, top: bounds[1] / scale, scale };
  }

  #findIn(
    reads: (View & Read)[],
    { index, bounds, text }: { index: number; bounds: Box; text: Glyph[] },
  ): Found & { doubts: Doubt[] } {
    // The patches of a page are searched together, since a term may wrap from one into the next.
    const groups = Map.groupBy(reads, (read) => read.annotation ?? (read.isExtra ? read : "page"));
    const found = [...groups.values()].map((group) => {
      const words = group.flatMap(({ words }) => words);
      const { hits, halves } = hitsInScan(words, this.targets);
      const { annotation } = group[0];
      if (!annotation) return { words, hits: [...hits, ...hitsInBoth(text, words, this.targets)], halves };
      return { words, hits: hits.map((hit) => ({ ...hit, areas: [], spots: [], annotation })), halves: [] };
    });
    const hits = found.flatMap(({ hits }) => hits);
    const near = distinct(found.flatMap(({ words }) => nearHitsInScan(words, this.targets, hits)));
    const rows = reads.flatMap(({ isExtra, unread }) => isExtra ? [] : unread);
    // A row that is all the writing on its page is no logo.
    const isAllUnread = text.length === 0 && found.every(({ words }) => words.length === 0);
    const unread = isAllUnread ? rows : doubtfulRows(rows, bounds);
    return {
      hits,
      halves: found.flatMap(({ halves }) => halves),
      doubts: [
        ...near.flatMap(({ target, boxes }) => boxes.map((box) => ({ index, box, target }))),
        ...unread.map((box) => ({ index, box })),
      ],
    };
  }
}

/** How much was read, and how surely. */
function legibility(words: ScannedWord[]): number {
  return sum(words, ({ text, confidence }) => text.length * confidence ** 2);
}
