import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import PptxModule from "pptxgenjs";
import { erase, EVERYWHERE, quadOf } from "../../../edit/page/erase.ts";
import { survey } from "../../../edit/page/survey.ts";
import type { PageContent } from "../../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { clamp } from "../../../geometry.ts";
import { withPage } from "../../../../../lib/engines/pdf/objects.ts";
import type { Job, Written } from "../job.ts";
import { pictureOf } from "../pictures.ts";
import { scannedBoxes, type TextBox, textBoxes } from "./boxes.ts";

// The package's types describe its CommonJS form, which has the class one level down.
const Pptx = PptxModule as unknown as typeof PptxModule.default;
type Slide = ReturnType<InstanceType<typeof Pptx>["addSlide"]>;

const INCH = 72;
/** PowerPoint allows slides from 1 to 56 inches a side. */
const [SHORTEST_SIDE, LONGEST_SIDE] = [INCH, 56 * INCH];
const LINE_HEIGHT = 1.2;
/** The share of a line's height that lies above its baseline. */
const ABOVE_BASELINE = 0.8;

/** Writes a slide for each page: its text in boxes that can be edited, over a picture of all the rest. */
export async function writePptx(job: Job): Promise<Written> {
  const pages = await job.read();
  const [width, height] = [pages[0].width, pages[0].height]
    .map((side) => clamp(side, SHORTEST_SIDE, LONGEST_SIDE));
  const deck = Object.assign(new Pptx(), { title: job.title, author: "", company: "", subject: "" });
  deck.defineLayout({ name: "page", width: width / INCH, height: height / INCH });
  deck.layout = "page";
  await job.pdf.guard(() => job.pdf.document.bake());
  for (const [index, page] of pages.entries()) {
    job.context.signal.throwIfAborted();
    job.context.progress(index, pages.length, "Drawing slides");
    await fillSlide(deck.addSlide(), page, { job, scale: Math.min(width / page.width, height / page.height) });
  }
  return job.publish(mended(await deck.write({ outputType: "uint8array" }) as Uint8Array));
}

/** The library repeats a paragraph's properties before each of its runs, which the format forbids. */
function mended(file: Uint8Array): Uint8Array {
  const parts = Object.entries(unzipSync(file)).filter(([path]) => !path.endsWith("/")).map(([path, bytes]) => {
    if (!path.startsWith("ppt/slides/slide")) return [path, [bytes, { level: path.startsWith("ppt/media") ? 0 : 6 }]];
    return [path, strToU8(strFromU8(bytes).replace(/(?<=<\/a:r>)<a:pPr\b.*?<\/a:pPr>/g, ""))];
  });
  return zipSync(Object.fromEntries(parts));
}

async function fillSlide(slide: Slide, page: PageContent, { job, scale }: { job: Job; scale: number }): Promise<void> {
  const { mupdf, document, guard } = job.pdf;
  const inches = (points: number): number => points * scale / INCH;
  const own = await guard(() => {
    const boxes = withPage(document, page.page - 1, (loaded) => {
      const { glyphs } = survey(mupdf, loaded.runPageContents.bind(loaded));
      const isScan = page.ocr || glyphs.filter(({ invisible }) => invisible).length > glyphs.length / 2;
      return isScan ? undefined : textBoxes(loaded, page);
    });
    if (boxes) erase(document, page.page - 1, "text", [quadOf(EVERYWHERE)]);
    return boxes;
  });
  const { type, data } = await pictureOf(job, page.page, [0, 0, page.width, page.height]);
  slide.addImage({
    data: `image/${type === "jpg" ? "jpeg" : type};base64,${data.toBase64()}`,
    altText: `Page ${page.page} without its text`,
    x: 0,
    y: 0,
    w: inches(page.width),
    h: inches(page.height),
  });
  const scanned = own ? [] : scannedBoxes(page);
  for (const { area: [left, top, right, bottom], isCell } of scanned) {
    const [x, y, w, h] = [left - 1, top - 1, right - left + 2, bottom - top + 2].map(inches);
    slide.addShape("rect", {
      x,
      y,
      w,
      h,
      fill: { color: "FFFFFF" },
      ...isCell && { line: { color: "999999", width: 0.5 } },
    });
  }
  for (const box of own ?? scanned) if (box.lines[0][0].text) addText(slide, box, scale);
}

function addText(slide: Slide, { x, y, width, angle, leading, wraps = false, lines }: TextBox, scale: number): void {
  const step = leading ?? LINE_HEIGHT * lines[0].reduce((most, { size }) => Math.max(most, size), 0);
  const height = step * lines.length;
  // A box is turned about its middle.
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => ratio(angle * Math.PI / 180));
  const [across, down] = [width / 2, height / 2 - ABOVE_BASELINE * step];
  const corner = [x + across * cos - down * sin - width / 2, y + across * sin + down * cos - height / 2];
  const [left, top, w, h] = [...corner, width, height].map((points) => points * scale / INCH);
  const runs = lines.flatMap((spans, line) =>
    spans.map(({ text, font, size, ...look }, index) => ({
      text,
      options: {
        ...look,
        fontFace: font,
        fontSize: clamp(size * scale, 1, 4000),
        breakLine: index + 1 === spans.length && line + 1 < lines.length,
      },
    }))
  );
  const place = { x: left, y: top, w, h, rotate: angle, margin: 0, valign: "top", align: "left" } as const;
  slide.addText(runs, { ...place, wrap: wraps, lineSpacing: step * scale });
}
