import type { PDFPage } from "mupdf";
import type { Box } from "#base/box.ts";
import type { Section } from "#engines/document/model.ts";
import { readInk } from "#engines/document/read/pdf/ink/read.ts";
import type { Facsimile } from "#engines/document/write/slides/facsimile.ts";
import { writePptx } from "#engines/document/write/slides/write.ts";
import type { Mupdf } from "#engines/mupdf.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { withPage } from "#engines/pdf/objects.ts";
import { erase, EVERYWHERE, quadOf } from "../../edit/page/erase.ts";
import { survey } from "../../edit/page/survey.ts";
import type { Job, Written } from "./job.ts";
import { pictureOf } from "./pictures.ts";
import { textBoxes } from "./text_boxes.ts";

/** Writes a slide for each page: its text in boxes that can be edited, over a picture of all the rest. */
export async function exportSlides(job: Job): Promise<Written> {
  const document = await job.read();
  await job.pdf.guard(() => job.pdf.document.bake());
  let drawn = 0;
  const facsimileOf = (page: Section): Promise<Facsimile> => {
    job.context.signal.throwIfAborted();
    job.context.progress(drawn++, document.sections.length, "Drawing slides");
    return takeApart(job, page);
  };
  return job.publish(await writePptx(document, { facsimileOf }));
}

/** Takes the text off a page of the open PDF, and draws what is left. */
async function takeApart(job: Job, page: Section): Promise<Facsimile> {
  const { mupdf, document, guard } = job.pdf;
  const own = await guard(() => {
    const boxes = withPage(document, page.number - 1, (loaded) => {
      const { glyphs } = survey(mupdf, loaded.runPageContents.bind(loaded));
      const isScan = page.ocr || glyphs.filter(({ invisible }) => invisible).length > glyphs.length / 2;
      return isScan ? undefined : textBoxes(loaded, page, struckBoxes(mupdf, loaded));
    });
    if (boxes) erase(document, page.number - 1, "text", [quadOf(EVERYWHERE)]);
    return boxes;
  });
  const size = page.style!.size!;
  const picture = await pictureOf(job, page.number, { left: 0, top: 0, right: size.width, bottom: size.height });
  return { background: { ...picture, ...size }, textBoxes: own };
}

function struckBoxes(mupdf: Mupdf, page: PDFPage): Box[] {
  const { words, toPage } = readInk(mupdf, page).marks;
  return words.filter(({ struck }) => struck).map(({ box }) => transform(box, toPage));
}
