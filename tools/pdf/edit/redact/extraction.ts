// All that redaction takes from the reading of PDFs.
import { type Box, boxOf, edgesOf } from "#base/box.ts";
import { readPage } from "#engines/document/read/pdf/page.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { parseRegion } from "../../extract/region.ts";

/** A paragraph, a cell or a piece of hidden text. `flows` says that the next one goes on from it. */
export interface Passage {
  text: string;
  box: Box;
  flows: boolean;
}

/** A page, counted from 0, as `extract_pdf` reads it. */
export async function passagesOf(
  pdf: OpenPdf,
  index: number,
  options: OcrOptions & { ocr: "auto" | "never" },
): Promise<{ passages: Passage[]; isOcr: boolean }> {
  const { blocks, hidden, ocr } = await readPage(pdf, index + 1, options);
  const shown = blocks.flatMap((block) =>
    block.kind === "table"
      ? block.rows.flat().map(({ text, box }) => ({ text, box: boxOf(box), flows: false }))
      : [{ text: block.text, box: boxOf(block.box), flows: block.kind === "paragraph" }]
  );
  const unseen = hidden.map(({ text, box }) => ({ text, box: boxOf(box), flows: false }));
  return { passages: [...shown, ...unseen], isOcr: ocr };
}

/** The part of a page that a text names, as `view_page` takes it. */
export function boxNamed(text: string, page: Box): Box {
  return boxOf(parseRegion(text, edgesOf(page)));
}
