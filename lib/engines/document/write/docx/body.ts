import * as docx from "docx";
import type { Box } from "#base/box.ts";
import type { Block, Figure, Footnote, Heading, ListItem, Paragraph, Run } from "../../model.ts";
import { allBlocks, blockText } from "../../text.ts";
import { RIGHT_TO_LEFT } from "../../direction.ts";
import type { Images } from "../images.ts";
import { commentLine, LABELS, placeholderOf } from "../labels.ts";
import { type Counting, Lists } from "../lists.ts";
import { markedRuns } from "../runs.ts";
import { imageRun, type Room, runsOf } from "./runs.ts";
import { type CellLook, type Element, tableOf } from "./table.ts";

/** Where blocks are set, and the style that their paragraphs take there. */
interface Setting extends Partial<CellLook> {
  room: Room;
  style?: "Note" | "Cell" | "Quote";
}

const LEVELS = 9;
/** Text keeps its own size when that differs from the usual by more than this fraction. */
const SIZE_TOLERANCE = 0.12;

/** Turns blocks into Word's paragraphs and tables, and keeps their lists and footnotes. */
export class Body {
  /** The content of each footnote so far, by Word's number for it. */
  readonly footnotes: Record<number, { children: docx.Paragraph[] }> = {};
  #footnoteNumbers = new Map<string, number>();
  #lists = new Lists();
  #references = new Map<Counting, string>();

  /** `flow` is all that will be written, and `size` is that of the usual text. */
  constructor(flow: Block[], private images: Images, private size: number) {
    const blocks = allBlocks(flow);
    const marked = new Set(blocks.flatMap((block) => "runs" in block ? block.runs.map((run) => run.footnote) : []));
    for (const block of blocks) {
      // Word shows only the footnotes that the text refers to, and these may hold only paragraphs. Others stay in the
      // text.
      if (block.kind !== "footnote" || !block.id || !marked.has(block.id)) continue;
      if (allBlocks(block.blocks).some(({ kind }) => kind === "table")) continue;
      if (!this.#footnoteNumbers.has(block.id)) this.#footnoteNumbers.set(block.id, this.#footnoteNumbers.size + 1);
    }
  }

  elementsOf(blocks: Block[], setting: Setting): Element[] {
    return blocks.flatMap((block) => this.#elements(block, setting));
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

  #elements(block: Block, setting: Setting): Element[] {
    const { room } = setting;
    switch (block.kind) {
      case "table":
        if (block.rows.flat().length === 0) return [];
        // Word merges two tables that have nothing between them.
        return [
          tableOf(block, room, (blocks, look) => this.#cell(blocks, look)),
          new docx.Paragraph({ style: "Cell" }),
        ];
      case "figure":
        return [this.#figure(block, room), ...block.data ? this.#elements(block.data, setting) : []];
      case "heading": {
        const children = this.#content({ ...block, runs: markedRuns(block) }, setting);
        return [
          new docx.Paragraph({ heading: `Heading${block.level}` as "Heading1", ...placing(block, setting), children }),
        ];
      }
      case "code":
        return [new docx.Paragraph({ style: "Code", children: this.#runs([{ text: blockText(block) }], room) })];
      case "list_item":
        return [new docx.Paragraph({ numbering: this.#numbered(block), children: this.#content(block, setting) })];
      case "paragraph":
      case "caption": {
        const style = block.kind === "caption" ? "Caption" : setting.style ?? "Normal";
        return [new docx.Paragraph({ style, ...placing(block, setting), children: this.#content(block, setting) })];
      }
      case "formula":
        return [new docx.Paragraph({ children: [new docx.Math({ children: [new docx.MathRun(block.text)] })] })];
      case "comment":
        return [new docx.Paragraph({ style: "Note", text: commentLine(block) })];
      case "footnote":
        return this.#footnote(block, room);
      case "speaker_notes":
        return [
          new docx.Paragraph({ style: "Note", text: LABELS.speaker_notes }),
          ...this.elementsOf(block.blocks, { room, style: "Note" }),
        ];
      case "header":
      case "footer":
        return this.elementsOf(block.blocks, { room, style: "Note" });
      case "quote":
        return this.elementsOf(block.blocks, { ...setting, style: "Quote" });
      default:
        return this.elementsOf(block.blocks, setting);
    }
  }

  #cell(blocks: Block[], look: CellLook): Element[] {
    const content: Block[] = blocks.length > 0 ? blocks : [{ kind: "paragraph", runs: [{ text: "" }] }];
    return this.elementsOf(content, { ...look, style: "Cell" });
  }

  #footnote({ id, blocks }: Footnote, room: Room): Element[] {
    const elements = this.elementsOf(blocks, { room, style: "Note" });
    const number = id && this.#footnoteNumbers.get(id);
    if (!number) return elements;
    this.footnotes[number] = { children: elements.filter((element) => element instanceof docx.Paragraph) };
    return [];
  }

  #numbered(item: ListItem): { reference: string; level: number } {
    const list = this.#lists.of(item);
    if (!this.#references.has(list)) this.#references.set(list, `list${this.#references.size}`);
    return { reference: this.#references.get(list)!, level: Math.min(item.depth, LEVELS - 1) };
  }

  #content(block: Heading | Paragraph | ListItem, { room, style, bold }: Setting): docx.ParagraphChild[] {
    const size = block.style?.fontSize ?? this.size;
    const isBodyText = !style && (block.kind === "paragraph" || block.kind === "list_item");
    const ownSize = isBodyText && Math.abs(size / this.size - 1) > SIZE_TOLERANCE ? Math.round(2 * size) : undefined;
    const bookmarks = (block.anchors ?? []).map((id) => new docx.Bookmark({ id, children: [] }));
    return [
      ...bookmarks,
      ...this.#runs(bold ? block.runs.map((run) => ({ ...run, bold })) : block.runs, room, ownSize),
    ];
  }

  #runs(runs: Run[], room: Room, size?: number): docx.ParagraphChild[] {
    return runsOf(runs, { room, size, images: this.images, footnotes: this.#footnoteNumbers });
  }

  #figure({ picture, box, text = "", data }: Figure, room: Room): docx.Paragraph {
    const image = this.images.get(picture);
    const shown = image
      ? imageRun(image, picture.alt ?? text, room)
      : new docx.TextRun(`${placeholderOf(picture, data ? "Chart" : "Image")} ${text}`.trim());
    return new docx.Paragraph({ style: "Normal", alignment: alignmentOf(box, room), children: [shown] });
  }
}

function placing(block: Block, { room, style, alignment }: Setting): docx.IParagraphOptions {
  if (style === "Cell") return { alignment };
  return RIGHT_TO_LEFT.test(/\p{L}/u.exec(blockText(block))?.[0] ?? "")
    ? { bidirectional: true }
    : { alignment: alignmentOf(block.box, room) };
}

function alignmentOf(box: Box | undefined, room: Room): "center" | undefined {
  if (!box) return undefined;
  const [before, after] = [box.left - room.left, room.left + room.width - box.right];
  return before > 0.18 * room.width && Math.abs(before - after) < 10 ? "center" : undefined;
}
