import * as docx from "docx";
import { chunkBy, commonest } from "#base/lists.ts";
import { clamp } from "#base/statistics.ts";
import type { Block, Document, Section } from "../../model.ts";
import { blockText } from "../../text.ts";
import { flowOf, isRunning } from "../flow.ts";
import { loadImages, type PictureOptions } from "../load_images.ts";
import { writable } from "../xml.ts";
import { Body } from "./body.ts";
import { TWIPS } from "./runs.ts";

const USUAL_SIZE = 11;
const A4 = { width: 595, height: 842 };
const [LEAST_MARGIN, USUAL_MARGIN] = [36, 72];
/** Word allows no longer side, and a shorter side would leave no room for text. */
const [SHORTEST_SIDE, LONGEST_SIDE] = [216, 1584];

/** A Word document that flows, with the source's paper, margins and sizes of type in its styles. */
export async function writeDocx(source: Document, options: PictureOptions = {}): Promise<Uint8Array> {
  const { title, sections: pages } = writable(source);
  const flow = flowOf(pages).filter((block) => !isRunning(block));
  const size = usualSize(flow.filter(({ kind }) => kind === "paragraph")) ?? USUAL_SIZE;
  const body = new Body(flow, await loadImages(flow, options), size);
  const sections: docx.ISectionOptions[] = [];
  const blocksOn = Map.groupBy(flow, ({ section }) => section);
  for (const group of bySize(pages)) {
    const paper = paperOf(group[0]);
    const [width, height] = [paper.width, paper.height].map((side) => clamp(side, SHORTEST_SIDE, LONGEST_SIDE));
    const blocks = group.flatMap(({ number }) => blocksOn.get(number) ?? []);
    const left = blocks.reduce((least, { box }) => Math.min(least, box?.left ?? least), USUAL_MARGIN);
    const margin = Math.max(left, LEAST_MARGIN);
    const room = { left: margin, width: width - 2 * margin, height: height - 2 * margin };
    const children = body.elementsOf(blocks, { room });
    const [side, short, long] = [margin, Math.min(width, height), Math.max(width, height)].map((n) =>
      Math.round(TWIPS * n)
    );
    const page = {
      size: { width: short, height: long, orientation: width > height ? "landscape" as const : "portrait" as const },
      margin: { top: side, right: side, bottom: side, left: side, header: side >> 1, footer: side >> 1 },
    };
    const headers = { default: new docx.Header({ children: running(group, "header") }) };
    const footers = { default: new docx.Footer({ children: running(group, "footer") }) };
    sections.push({ properties: { page }, headers, footers, children });
  }
  const document = new docx.Document({
    title,
    creator: "",
    lastModifiedBy: "",
    styles: stylesOf(flow, size),
    numbering: { config: body.numbering() },
    footnotes: body.footnotes,
    sections,
  });
  return new Uint8Array(await docx.Packer.toArrayBuffer(document));
}

function paperOf({ style }: Section): { width: number; height: number } {
  return style?.size ?? A4;
}

/** Runs of pages of one size. */
function bySize(pages: Section[]): Section[][] {
  return chunkBy(
    pages,
    (page, [first]) => {
      const [a, b] = [paperOf(first), paperOf(page)];
      return Math.abs(a.width - b.width) + Math.abs(a.height - b.height) < 30;
    },
  );
}

/** The header or footer of a page from the middle of the document. Its changing number becomes a page number field. */
function running(pages: Section[], kind: "header" | "footer"): docx.Paragraph[] {
  const texts = pages.map(({ blocks }) =>
    blocks.filter(isRunning).filter((block) => block.kind === kind).map(blockText).join("  ·  ")
  ).filter(Boolean);
  const pieces = (texts[texts.length >> 1] ?? "").split(/(\d+)/);
  const counter = pieces.findLastIndex((piece, index) =>
    index % 2 === 1 && (pieces.join("") === piece || texts.some((text) => text.split(/(\d+)/)[index] !== piece))
  );
  const children = pieces.map((piece, index) =>
    new docx.TextRun(index === counter ? { children: [docx.PageNumber.CURRENT] } : piece)
  );
  return [new docx.Paragraph({ style: "Note", alignment: "center", children })];
}

/** The size that most of the text has, to the half point. */
function usualSize(blocks: Block[]): number | undefined {
  const sized = blocks.flatMap((block) =>
    block.style?.fontSize ? { text: blockText(block), size: block.style.fontSize } : []
  );
  return commonest(sized, ({ size }) => Math.round(2 * size) / 2);
}

function stylesOf(flow: Block[], size: number): docx.IStylesOptions {
  const headings = [1, 2, 3, 4, 5, 6].map((level) => {
    const own = flow.filter((block) => block.kind === "heading").filter((block) => block.level === level);
    const run = { bold: true, size: 2 * (usualSize(own) ?? size + Math.max(8 - 2 * level, 0)) };
    const paragraph = { keepNext: true, outlineLevel: level - 1, spacing: { before: 260, after: 100 } };
    return [`heading${level}`, { run, paragraph }];
  });
  const small = Math.round(1.8 * size);
  const style = (id: string, run: docx.IRunStylePropertiesOptions, spacing: docx.ISpacingProperties) => (
    { id, name: id, basedOn: "Normal", quickFormat: true, run, paragraph: { spacing } }
  );
  return {
    default: {
      document: { run: { font: "Arial", size: 2 * size } },
      listParagraph: { paragraph: { spacing: { after: 60 } } },
      ...Object.fromEntries(headings),
    },
    paragraphStyles: [
      { id: "Normal", name: "Normal", quickFormat: true, paragraph: { spacing: { after: 130 } } },
      style("Caption", { size: small }, { after: 130 }),
      style("Note", { size: small }, { after: 60 }),
      style("Cell", { size: small }, { before: 30, after: 30 }),
      { ...style("Quote", {}, {}), paragraph: { indent: { left: 540 } } },
      style("Code", { size: small, font: "Courier New" }, { after: 130 }),
    ],
  };
}
