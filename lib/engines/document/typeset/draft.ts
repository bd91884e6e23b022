import type { PDFDocument } from "mupdf";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { Mupdf } from "#engines/mupdf.ts";
import type { Block, Document, Picture } from "../model.ts";
import { BODY_TEXT, type Size } from "../style.ts";
import { allBlocks } from "../text.ts";
import type { EmbeddedImage } from "./boxes.ts";
import { Fonts } from "./fonts.ts";
import type { Page } from "./marks.ts";
import { paginate } from "./pages.ts";
import { embedPictures } from "./pictures.ts";
import { flowOf } from "./sections.ts";
import { drawSlide, isPlacedSlide } from "./slides.ts";
import { writePdf } from "./writer.ts";

export interface DraftOptions {
  /** Where to look for the fonts of scripts that are not built in. */
  fontFolders: string[];
  /** The size of every page, which overrides the document's own. */
  paper?: Size;
  signal?: AbortSignal;
}

/** A PDF that is being made, and what could not be put into it. Hold it with `using`. */
export class Draft implements Disposable {
  readonly document: PDFDocument;
  readonly fonts: Fonts;
  readonly warnings = new Set<string>();
  #title?: string;

  constructor(readonly mupdf: Mupdf, readonly options: DraftOptions) {
    this.document = new mupdf.PDFDocument();
    this.fonts = new Fonts(mupdf, options.fontFolders);
  }

  /** Lays out the visible sections of a document as pages. `name` is what errors call it. */
  async typeset(source: Document, name: string): Promise<Page[]> {
    const sections = source.sections.filter(({ isHidden, kind, blocks }) =>
      !isHidden && (kind !== "sheet" || blocks.length > 0)
    );
    if (sections.length === 0) {
      throw new ToolError("invalid_input", `${name} has no visible slide, or cell with a value`, "Check the file");
    }
    this.#title = source.title;
    for (const warning of source.warnings) this.warnings.add(warning);
    const { fonts, options: { paper } } = this;
    const images = await this.#embed(sections.flatMap(({ blocks }) => allBlocks(blocks)).flatMap(picturesIn));
    const setting = { name, images, fonts, text: BODY_TEXT };
    if (sections.every(isPlacedSlide)) return sections.map((slide) => drawSlide(slide, setting, paper));
    return paginate(sections.map((section) => flowOf(section, setting, paper)), fonts);
  }

  /** The finished file. */
  write(pages: Page[]): Uint8Array<ArrayBuffer> {
    return writePdf(this.document, pages, this.#title);
  }

  /** Embeds each picture once. One that cannot be decoded gives a warning, and not an error. */
  async #embed(pictures: Picture[]): Promise<Map<Uint8Array, EmbeddedImage | undefined>> {
    const images = new Map<Uint8Array, EmbeddedImage | undefined>();
    for (const { bytes, name, alt } of pictures) {
      if (!bytes || images.has(bytes)) continue;
      this.options.signal?.throwIfAborted();
      images.set(bytes, undefined);
      try {
        for await (const firstPage of embedPictures({ name: "It", bytes }, this)) {
          images.set(bytes, firstPage);
          break;
        }
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        this.warnings.add(`The picture ${shorten(name ?? alt ?? "with no name", 80)} is left out. ${error.message}`);
      }
    }
    return images;
  }

  [Symbol.dispose](): void {
    this.document.destroy();
    this.mupdf.emptyStore();
  }
}

function picturesIn(block: Block): Picture[] {
  if (block.kind === "figure") return [block.picture];
  return "runs" in block ? block.runs.flatMap(({ picture }) => picture ?? []) : [];
}
