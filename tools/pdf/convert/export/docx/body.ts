import * as docx from "docx";
import type {
  Figure,
  ListItem,
  Run,
  Table,
  TextBlock,
} from "../../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { safeLink } from "../../../../../lib/engines/document/typeset/boxes.ts";
import { RIGHT_TO_LEFT } from "../../../../../lib/engines/document/typeset/shaping.ts";
import type { Placed } from "../flow.ts";
import type { Job } from "../job.ts";
import { type Counting, Lists } from "../lists.ts";
import { pictureOf } from "../pictures.ts";
import { isNumeric } from "../sheets/numbers.ts";

/** The part of the page that text may take, in points. */
interface Room {
  left: number;
  width: number;
  height: number;
}

/** Word's units in a point. */
export const TWIPS = 20;

const PIXELS = 96 / 72;
const LEVELS = 9;
const STYLES: Record<string, string> = { caption: "Caption", footnote: "Note", header: "Note", footer: "Note" };
const RULE = { style: "single", size: 4, color: "B4BEC9" } as const;

/** Turns blocks into Word's paragraphs and tables, and keeps the lists that they are in. */
export class Body {
  #lists = new Lists();
  #references = new Map<Counting, string>();

  /** `size` is that of the usual text. */
  constructor(private job: Job, private size: number) {}

  async elementsOf(block: Placed, room: Room): Promise<docx.FileChild[]> {
    switch (block.kind) {
      case "table":
        // Word joins tables that nothing stands between.
        return [tableOf(block, room), new docx.Paragraph({ style: "Cell" })];
      case "figure":
        return [await this.#figure(block, room)];
      case "heading": {
        const heading = `Heading${block.level}` as "Heading1";
        return [
          new docx.Paragraph({ heading, ...placing(block, room), children: block.runs.map((run) => runOf(run)) }),
        ];
      }
      case "code": {
        const children = block.text.split("\n").map((text, line) => new docx.TextRun({ text, break: line && 1 }));
        return [new docx.Paragraph({ style: "Code", children })];
      }
      case "list_item":
        return [new docx.Paragraph({ numbering: this.#numbered(block), children: this.#runs(block) })];
      default: {
        const style = STYLES[block.kind] ?? "Normal";
        const children = block.kind === "paragraph" ? this.#runs(block) : block.runs.map((run) => runOf(run));
        return [new docx.Paragraph({ style, ...placing(block, room), children })];
      }
    }
  }

  /** The definitions of the lists so far. */
  numbering(): docx.INumberingOptions["config"] {
    return [...this.#references].map(([{ system, pattern, start }, reference]) => ({
      reference,
      levels: Array.from({ length: LEVELS }, (_, level) => ({
        level,
        start,
        format: system,
        text: pattern.replace("%", `%${level + 1}`),
        style: { paragraph: { indent: { left: 400 * (level + 1) + 140, hanging: 400 } } },
      })),
    }));
  }

  #numbered(item: ListItem): { reference: string; level: number } {
    const list = this.#lists.of(item);
    if (!this.#references.has(list)) this.#references.set(list, `list${this.#references.size}`);
    return { reference: this.#references.get(list)!, level: Math.min(item.depth, LEVELS - 1) };
  }

  #runs({ runs, size }: TextBlock): docx.ParagraphChild[] {
    return runs.map((run) => runOf(run, Math.abs(size / this.size - 1) > 0.12 ? Math.round(2 * size) : undefined));
  }

  async #figure({ page, box, text }: Placed<Figure>, room: Room): Promise<docx.Paragraph> {
    const [width, height] = [box[2] - box[0], box[3] - box[1]];
    const scale = PIXELS * Math.min(room.width / width, 0.95 * room.height / height, 1);
    const image = new docx.ImageRun({
      ...await pictureOf(this.job, page, box),
      transformation: { width: scale * width, height: scale * height },
      altText: { name: `Figure on page ${page}`, description: text },
    });
    return new docx.Paragraph({ style: "Normal", alignment: alignmentOf(box, room), children: [image] });
  }
}

function placing({ box, text }: TextBlock, room: Room): docx.IParagraphOptions {
  return RIGHT_TO_LEFT.test(/\p{L}/u.exec(text)?.[0] ?? "")
    ? { bidirectional: true }
    : { alignment: alignmentOf(box, room) };
}

function alignmentOf([left, , right]: number[], room: Room): "center" | undefined {
  const [before, after] = [left - room.left, room.left + room.width - right];
  return before > 0.18 * room.width && Math.abs(before - after) < 10 ? "center" : undefined;
}

function runOf({ text, bold, italic, mono, superscript, color, link }: Run, size?: number): docx.ParagraphChild {
  const address = safeLink(link);
  // Pale text stood on a dark ground, which does not come along.
  const isPale = color && Uint8Array.fromHex(color.slice(1)).reduce((sum, part) => sum + part) > 600;
  const run = new docx.TextRun({
    text,
    size,
    bold: bold || undefined,
    italics: italic || undefined,
    superScript: superscript,
    font: mono ? "Courier New" : undefined,
    color: isPale ? undefined : color?.slice(1),
    style: address && "Hyperlink",
    rightToLeft: RIGHT_TO_LEFT.test(text) || undefined,
  });
  return address ? new docx.ExternalHyperlink({ link: address, children: [run] }) : run;
}

function tableOf({ rows, columns, headerRows, box }: Table, room: Room): docx.Table {
  // A column is as wide as its longest word, and the room that is left goes by the length of its text.
  const wants = Array.from({ length: columns }, () => ({ word: 1, text: 1 }));
  for (const { column, colspan, text } of rows.flat()) {
    if (colspan > 1) continue;
    const want = wants[column];
    want.word = Math.min(Math.max(want.word, ...text.split(" ").map(({ length }) => length)), 20);
    want.text = Math.min(Math.max(want.text, text.length), 80);
  }
  const shares = wants.map(({ word, text }) => 3 + word + Math.max(text - word, 0) / 4);
  const total = shares.reduce((sum, share) => sum + share);
  const width = Math.min(Math.max(box[2] - box[0], 5.5 * total), room.width);
  const columnWidths = shares.map((share) => Math.round(TWIPS * width * share / total));
  const twips = (from: number, count: number) => (
    { type: "dxa" as const, size: columnWidths.slice(from, from + count).reduce((sum, part) => sum + part, 0) }
  );
  const isRight = wants.map((_, column) => {
    const values = rows.slice(headerRows).flat().filter((cell) => cell.column === column && cell.text);
    return column > 0 && values.filter(({ text }) => isNumeric(text)).length > values.length / 2;
  });
  return new docx.Table({
    width: twips(0, columns),
    columnWidths,
    margins: { left: 80, right: 80 },
    borders: { top: RULE, right: RULE, bottom: RULE, left: RULE, insideHorizontal: RULE, insideVertical: RULE },
    rows: rows.map((cells, index) =>
      new docx.TableRow({
        tableHeader: index < headerRows || undefined,
        children: cells.map(({ text, bold, column, rowspan, colspan }) => {
          const alignment = colspan > 1 && index < headerRows ? "center" : isRight[column] ? "right" : undefined;
          const children = [runOf({ text, bold: bold || index < headerRows })];
          return new docx.TableCell({
            width: twips(column, colspan),
            rowSpan: rowspan > 1 ? rowspan : undefined,
            columnSpan: colspan > 1 ? colspan : undefined,
            shading: index < headerRows ? { type: "clear", fill: "E9EEF4" } : undefined,
            children: [new docx.Paragraph({ style: "Cell", alignment, children })],
          });
        }),
      })
    ),
  });
}
