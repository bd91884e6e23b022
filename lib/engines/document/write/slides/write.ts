import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import PptxModule from "pptxgenjs";
import { clamp } from "#base/statistics.ts";
import type { Document, Section } from "../../model.ts";
import { flowOf } from "../flow.ts";
import { loadImages, type PictureOptions } from "../load_images.ts";
import { writable } from "../xml.ts";
import { type Deck, INCH } from "./deck.ts";
import { type Facsimile, fillSlide } from "./facsimile.ts";
import { SLIDE, SlideStack } from "./stacked.ts";

export interface PptxOptions extends PictureOptions {
  /** With this, each section becomes a slide that looks like it. */
  facsimileOf?(section: Section): Promise<Facsimile>;
}

// The package's types describe its CommonJS form, which has the class one level down.
const Pptx = PptxModule as unknown as typeof PptxModule.default;

/** PowerPoint allows slides from 1 to 56 inches a side. */
const [SHORTEST_SIDE, LONGEST_SIDE] = [INCH, 56 * INCH];

/** A document as a PowerPoint deck. Each section starts a slide. */
export async function writePptx(document: Document, options: PptxOptions = {}): Promise<Uint8Array> {
  const { title = "", sections } = writable(document);
  const deck = Object.assign(new Pptx(), { title, author: "", company: "", subject: "" });
  if (options.facsimileOf) await copyPages(deck, sections, options.facsimileOf);
  else await stackBlocks(deck, sections, options);
  return repaired(await deck.write({ outputType: "uint8array" }) as Uint8Array);
}

async function copyPages(
  deck: Deck,
  pages: Section[],
  facsimileOf: (page: Section) => Promise<Facsimile>,
): Promise<void> {
  const first = pages[0]?.style?.size ?? SLIDE;
  const [width, height] = [first.width, first.height].map((side) => clamp(side, SHORTEST_SIDE, LONGEST_SIDE));
  setSize(deck, { width, height });
  for (const page of pages) {
    const facsimile = await facsimileOf(page);
    const scale = Math.min(width / facsimile.background.width, height / facsimile.background.height);
    fillSlide(deck.addSlide(), page, { ...facsimile, scale });
  }
}

async function stackBlocks(deck: Deck, sections: Section[], options: PictureOptions): Promise<void> {
  setSize(deck, SLIDE);
  const flow = flowOf(sections);
  const stack = new SlideStack(deck, await loadImages(flow, options));
  for (const [index, block] of flow.entries()) {
    if (block.section !== flow[index - 1]?.section) stack.endSlide();
    stack.add(block);
  }
}

function setSize(deck: Deck, { width, height }: { width: number; height: number }): void {
  deck.defineLayout({ name: "page", width: width / INCH, height: height / INCH });
  deck.layout = "page";
}

/** The library repeats a paragraph's properties before each of its runs, which the format forbids. */
function repaired(file: Uint8Array): Uint8Array {
  const parts = Object.entries(unzipSync(file)).filter(([path]) => !path.endsWith("/")).map(([path, bytes]) => {
    if (!path.startsWith("ppt/slides/slide")) return [path, [bytes, { level: path.startsWith("ppt/media") ? 0 : 6 }]];
    return [path, strToU8(strFromU8(bytes).replace(/(?<=<\/a:r>)<a:pPr\b.*?<\/a:pPr>/g, ""))];
  });
  return zipSync(Object.fromEntries(parts));
}
