import type { PDFDocument } from "mupdf";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { Picture, Size } from "#engines/document/typeset/boxes.ts";
import { Fonts } from "#engines/document/typeset/fonts.ts";
import { embedPictures } from "#engines/document/typeset/pictures.ts";
import type { Mupdf } from "#engines/mupdf.ts";
import type { PdfContext } from "../../settings.ts";

/** A file to convert. `name` is its path, or what errors call it. */
export interface Source {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** A text to convert. Its links start at `folder`, or else at the working folder. */
export interface TextSource {
  name: string;
  text: string;
  folder?: string;
}

/** The PDF that is being made, and what could not be put into it. Hold it with `using`. */
export class Draft implements Disposable {
  readonly document: PDFDocument;
  readonly fonts: Fonts;
  readonly warnings = new Set<string>();
  title?: string;

  /** `paper` is the size that the caller asked for, which beats the source's own. */
  constructor(readonly mupdf: Mupdf, readonly context: PdfContext, readonly paper?: Size) {
    this.document = new mupdf.PDFDocument();
    this.fonts = new Fonts(mupdf, context.settings.fontFolders);
  }

  /** Embeds a picture that a document shows. One that cannot be had is a warning, and no failure. */
  picture(name: string, read: () => Uint8Array | Promise<Uint8Array>): Promise<Picture | undefined> {
    return this.optional(`The picture ${shorten(name, 80)}`, async () => {
      for await (const picture of embedPictures({ name: "It", bytes: await read() }, this)) return picture;
    });
  }

  /** The result of work that the PDF can do without, or a warning that says why `what` is left out. */
  async optional<Result>(what: string, work: () => Promise<Result>): Promise<Result | undefined> {
    this.context.signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      this.warnings.add(`${what} is left out. ${error.message}`);
      return undefined;
    }
  }

  [Symbol.dispose](): void {
    this.document.destroy();
    this.mupdf.emptyStore();
  }
}
