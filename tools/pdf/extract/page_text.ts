import type { Edges } from "#base/box.ts";
import { shorten } from "#base/format.ts";
import { hiddenNote } from "#engines/document/hidden_note.ts";
import type { Block } from "#engines/document/model.ts";

/** A page as `extract_pdf` returns it. */
export interface ExtractedPage {
  page: number;
  markdown: string;
  ocr: boolean;
  /** "tesseract", "pp-ocr" or "tesseract+pp-ocr". */
  ocr_engine?: string;
  width: number;
  height: number;
  /** Running headers and footers too, which the Markdown leaves out. */
  blocks: { kind: Block["kind"]; box: Edges; text: string; level?: number }[];
  hidden: { reason: string; text: string; box: Edges }[];
  warning?: string;
}

/** What the caller asked to see besides the Markdown. */
export interface Extras {
  blocks?: boolean;
  hidden?: boolean;
}

/** A page as the caller reads it: its number, what to beware of, and its Markdown. */
export function pageText(page: ExtractedPage, extras: Extras): string {
  const parts = [
    `<!-- page ${page.page}${page.ocr ? ", OCR" : ""} -->`,
    page.warning && `[${page.warning}]`,
    hiddenNote(page.hidden, extras.hidden),
    page.markdown || (page.warning ? "" : "[No text]"),
    extras.blocks && blockList(page),
  ];
  return parts.filter(Boolean).join("\n");
}

function blockList({ blocks, width, height }: ExtractedPage): string {
  const lines = blocks.map(({ kind, box, text }) =>
    `${kind} ${box.map(Math.round)} ${shorten(text.replaceAll("\n", " "), 40)}`
  );
  return [`\nBlocks, as left,top,right,bottom on ${Math.round(width)}x${Math.round(height)} points:`, ...lines]
    .join("\n");
}
