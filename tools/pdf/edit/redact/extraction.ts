// All that redaction takes from the reading of PDFs.
import type { Box } from "#base/box.ts";
import type { Block } from "#engines/document/model.ts";
import { readPage } from "#engines/document/read/pdf/page.ts";
import { blockText, cellText } from "#engines/document/text.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";

export { parseRegion } from "../../extract/region.ts";

/** A paragraph, a cell or a piece of hidden text. One that `flows` may go on in the next that does. */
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
  const { blocks, hidden, ocr = false, style } = await readPage(pdf, index + 1, options);
  const page = { left: 0, top: 0, right: style.size.width, bottom: style.size.height };
  const passagesIn = (block: Block): Passage[] =>
    block.kind === "table"
      ? block.rows.flat().map((cell) => ({ text: cellText(cell), box: cell.box ?? block.box ?? page, flows: false }))
      : [{ text: blockText(block), box: block.box ?? page, flows: block.kind === "paragraph" }];
  const unseen = hidden.map(({ text, box = page }) => ({ text, box, flows: false }));
  return { passages: [...blocks.flatMap(passagesIn), ...unseen], isOcr: ocr };
}
