// Slides for a document that has no layout to copy: its blocks stand under each other, on as many slides as they need.
import type PptxModule from "pptxgenjs";
import { sum } from "#base/statistics.ts";
import { safeLink } from "../../links.ts";
import type { Block, Cell, Figure, Run, Table } from "../../model.ts";
import { gridOf, isMerged } from "../../table_grid.ts";
import { runsText } from "../../text.ts";
import { isBold } from "../flow.ts";
import { dataUrl, type Images } from "../images.ts";
import { commentLine, placeholderOf } from "../labels.ts";
import { markedRuns } from "../runs.ts";
import { plainCell, plainText } from "../text.ts";
import { type Deck, INCH, LINE_HEIGHT, type Slide } from "./deck.ts";

/** A wide slide, in points. */
export const SLIDE = { width: 960, height: 540 };

const MARGIN = 40;
const GAP = 8;
const INDENT = 24;
const ROOM = { width: SLIDE.width - 2 * MARGIN, height: SLIDE.height - 2 * MARGIN };
const FONT_SIZES = { title: 28, heading: 20, text: 16, cell: 12 };
/** The width of an average character, in ems. */
const CHARACTER_WIDTH = 0.52;

/** Fills slides from the top, and starts a new one when a block does not fit. */
export class SlideStack {
  #slide?: Slide;
  #top = MARGIN;

  constructor(private deck: Deck, private images: Images) {}

  /** What is added next starts a slide. */
  endSlide(): void {
    this.#slide = undefined;
  }

  add(block: Block): void {
    switch (block.kind) {
      case "heading": {
        const size = block.level === 1 ? FONT_SIZES.title : FONT_SIZES.heading;
        return this.#text(markedRuns(block).map((run) => ({ ...run, bold: true })), { size });
      }
      case "list_item":
        return this.#text(markedRuns(block), { indent: INDENT * (block.depth + 1) });
      case "paragraph":
      case "caption":
        return this.#text(block.runs);
      case "code":
        return this.#text([{ text: runsText(block.runs), code: true }]);
      case "formula":
        return this.#text([{ text: block.text, italic: true }]);
      case "comment":
        return this.#text([{ text: commentLine(block), italic: true }]);
      case "table":
        return this.#table(block);
      case "figure":
        return this.#figure(block);
      case "speaker_notes":
        return void (this.#slide ?? this.#newSlide()).addNotes(plainText(block.blocks));
      case "footnote":
        return this.#text([{ text: plainText([block]) }], { size: FONT_SIZES.cell });
      default:
        return block.blocks.forEach((inner) => this.add(inner));
    }
  }

  #text(runs: Run[], { size = FONT_SIZES.text, indent = 0 } = {}): void {
    const words = runs.filter(({ text, footnote }) => text || footnote);
    if (words.length > 0) {
      const width = ROOM.width - indent;
      const [slide, place] = this.#reserve(width, textHeight(runsText(words), size, width), indent);
      slide.addText(words.map(textProps), { ...place, fontSize: size, margin: 0, valign: "top", fit: "shrink" });
    }
    for (const { picture } of runs) if (picture) this.#figure({ kind: "figure", picture });
  }

  #figure({ picture, text = "", data }: Figure): void {
    const image = this.images.get(picture);
    if (image) {
      const scale = Math.min(ROOM.width / image.width, ROOM.height / image.height, 1);
      const [slide, place] = this.#reserve(scale * image.width, scale * image.height);
      slide.addImage({ ...place, data: dataUrl(image), altText: picture.alt ?? text });
    } else this.#text([{ text: `${placeholderOf(picture, data ? "Chart" : "Image")} ${text}`.trim() }]);
    if (data) this.#table(data);
  }

  /** A long table is cut between rows, but never through a merged cell. */
  #table(table: Table): void {
    const { rows, columns } = gridOf(table);
    if (columns === 0) return;
    const heightOf = (cell: Cell): number => textHeight(plainCell(cell), FONT_SIZES.cell, ROOM.width / columns) + GAP;
    const heights = rows.map((row) => Math.max(0, ...row.map(heightOf)));
    const merged = rows.flat().filter(isMerged);
    for (let first = 0, end = 1; end <= rows.length; end++) {
      const height = sum(heights.slice(first, end));
      const isInsideCell = merged.some(({ row, rowspan }) => row < end && end < row + rowspan);
      if (end < rows.length && (isInsideCell || height + heights[end] <= ROOM.height)) continue;
      const cells = rows.slice(first, end).map((row) =>
        row.map((cell) => ({
          text: plainCell(cell),
          options: { rowspan: cell.rowspan, colspan: cell.colspan, bold: cell.row < table.headerRows || isBold(cell) },
        }))
      );
      const [slide, place] = this.#reserve(ROOM.width, height);
      slide.addTable(cells, { ...place, fontSize: FONT_SIZES.cell, border: { pt: 0.5, color: "B4BEC9" } });
      first = end;
    }
  }

  /** The slide and the place, in inches, for something of this size in points. */
  #reserve(width: number, wanted: number, indent = 0): [Slide, { x: number; y: number; w: number; h: number }] {
    const height = Math.min(wanted, ROOM.height);
    const slide = this.#slide && this.#top + height <= MARGIN + ROOM.height ? this.#slide : this.#newSlide();
    const [x, y, w, h] = [MARGIN + indent, this.#top, width, height].map((points) => points / INCH);
    this.#top += height + GAP;
    return [slide, { x, y, w, h }];
  }

  #newSlide(): Slide {
    this.#top = MARGIN;
    return this.#slide = this.deck.addSlide();
  }
}

/** An estimate, since only the viewer knows the font. */
function textHeight(text: string, size: number, width: number): number {
  const lines = sum(text.split("\n"), ({ length }) => Math.ceil(length * size * CHARACTER_WIDTH / width) || 1);
  return lines * size * LINE_HEIGHT;
}

function textProps(
  { text, bold, italic, code, struck, inserted, script, link, footnote }: Run,
): PptxModule.default.TextProps {
  const url = safeLink(link);
  return {
    text: footnote ? `[${footnote}]` : text,
    options: {
      bold,
      italic,
      superscript: script === "super",
      subscript: script === "sub",
      ...code && { fontFace: "Courier New" },
      ...struck && { strike: "sngStrike" },
      ...inserted && { underline: { style: "sng" } },
      ...url && !url.startsWith("#") && { hyperlink: { url } },
    },
  };
}
