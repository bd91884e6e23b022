import { type Check, checkThat } from "#sdk";
import { readInk } from "#engines/document/read/pdf/ink/read.ts";
import { renderPage } from "#engines/image/pixmap.ts";
import { withSamplePage } from "#engines/image/sample.ts";
import { installedLanguages } from "#engines/ocr/languages.ts";
import { recognize } from "#engines/ocr/recognize.ts";
import type { PdfContext, PdfSettings } from "./settings.ts";

const SAMPLE = "Read this short line again";

/** Makes a small PDF and reads it back, from its text and from its pixels. */
export async function checkPdf({ settings }: PdfContext): Promise<Check[]> {
  const engine = await checkThat("PDF engine", async () => {
    const { words } = await withSamplePage(SAMPLE, (page, mupdf) => readInk(mupdf, page).marks);
    requireSample(words.map(({ text }) => text).join(" "));
    return "MuPDF made a page and read it back";
  });
  const ocr = await checkThat("OCR of scans", async () => {
    const pixels = await withSamplePage(SAMPLE, (page) => renderPage(page));
    const { text, engine } = await recognize(pixels, settings.ocr);
    requireSample(text);
    return `${engine === "pp-ocr" ? "PP-OCRv6" : "Tesseract"} read a page; languages: ${
      installedLanguages(settings.ocr).join(", ")
    }`;
  });
  return [engine, ocr, fontsCheck(settings), ...libreofficeCheck(settings)];
}

function requireSample(text: string): void {
  if (text.trim() === SAMPLE) return;
  throw new Error(`It read ${JSON.stringify(text)} for "${SAMPLE}". Build or download toolbox again.`);
}

function fontsCheck({ fontFolders }: PdfSettings): Check {
  if (fontFolders.length > 0) return { name: "Fonts", status: "ok", detail: fontFolders.join(", ") };
  const detail = "No font folder was found, so create_pdf has Latin, Greek, Cyrillic and CJK only. " +
    "For other scripts, install fonts, such as Debian's fonts-noto-core.";
  return { name: "Fonts", status: "warning", detail };
}

function libreofficeCheck({ libreoffice }: PdfSettings): Check[] {
  if (!libreoffice) return [];
  const { name, program } = libreoffice;
  const missing = `${name} was not found. Install LibreOffice, or give its full path as "libreoffice" under [pdf].`;
  return [{ name: "LibreOffice", status: program ? "ok" : "failed", detail: program?.path ?? missing }];
}
