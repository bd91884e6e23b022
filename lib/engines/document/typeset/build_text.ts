// Builds the layout boxes of headings, paragraphs and list items.
import { chunkBy } from "#base/lists.ts";
import { safeLink } from "../links.ts";
import type { Heading, ListItem, Paragraph, Picture, Run } from "../model.ts";
import { type Align, type BlockStyle, LINK_COLOR, type PictureSize } from "../style.ts";
import { markedText } from "../text.ts";
import {
  type BoxFrame,
  type CellBox,
  type EmbeddedImage,
  type Inline,
  type LayoutBox,
  type ParagraphBox,
  plainParagraph,
  type TextStyle,
} from "./boxes.ts";
import { CODE_BACKGROUND, INSERTED_COLOR, LINE_HEIGHT, type Look, TIGHT_LINE_HEIGHT } from "./defaults.ts";

/** What a block inherits from its place in the document. */
export interface Setting {
  /** What errors call the document. */
  name: string;
  images: Map<Uint8Array, EmbeddedImage | undefined>;
  text: TextStyle;
  align?: Align;
  /** In a cell, a note or a box, where paragraphs have no space around them. */
  isTight?: boolean;
  /** Whether headings become bookmarks. */
  hasBookmarks?: boolean;
  /** Set in a header or footer. */
  counters?: { page: number; page_count: number };
}

const PLAIN_TAB = "    ";

/** The box of a block of text, which has the default `look` where it has no style. */
export function textBox(block: Heading | Paragraph | ListItem, look: Look, setting: Setting): LayoutBox {
  const { style = {}, anchors } = block;
  const inner = { ...setting, text: style.frame ? setting.text : { ...setting.text, ...look.text } };
  const frame: BoxFrame = { ...style.frame ?? look.frame, anchors };
  const inlines = block.runs.map((run) => inlineOf(run, inner));
  const lineHeight = style.lineHeight ?? look.lineHeight ?? (setting.isTight ? TIGHT_LINE_HEIGHT : LINE_HEIGHT);
  if ("marker" in block && block.marker) {
    const { bold, italic, isInline = block.kind === "heading" && !style.marker, ...marker } = style.marker ?? {};
    const markerStyle = textStyleOf({ text: block.marker, bold, italic, style: marker }, inner.text);
    if (isInline) inlines.unshift({ text: `${block.marker} `, style: markerStyle });
    else frame.marker = plainParagraph(block.marker, markerStyle, { lineHeight });
  }
  const title = block.kind === "heading" && setting.hasBookmarks && markedText(block).replace(/\s+/g, " ").trim();
  if (title) frame.bookmark = { level: block.level, title };
  const { align = setting.align, indent, direction } = style;
  return withTabs({ kind: "paragraph", frame, inlines, lineHeight, align, indent, direction }, style.tabStops);
}

/** A run as text or an embedded picture. A picture that could not be embedded leaves its alt text. */
export function inlineOf(run: Run, setting: Setting): Inline {
  const style = textStyleOf(run, setting.text);
  const counter = run.style?.counter && setting.counters?.[run.style.counter];
  if (!run.picture) return { text: counter ? String(counter) : run.text, style };
  const source = imageOf(run.picture, setting);
  if (!source) return { text: `[${run.picture.alt || "picture"}]`, style };
  return { text: "", style, picture: { source, ...boundedSize(run.style?.picture ?? {}, source) } };
}

/** The embedded form of a picture, if it has one. */
export function imageOf({ bytes }: Picture, { images }: Setting): EmbeddedImage | undefined {
  return bytes && images.get(bytes);
}

/** The anchor by which a footnote's mark leads to it. */
export function footnoteAnchor(id: string): string {
  return `note ${id}`;
}

function textStyleOf(run: Run, around: TextStyle): TextStyle {
  const { style, footnote } = run;
  // Marks get a look of their own only in a run whose reader has not described it.
  const marked: Partial<TextStyle> = style?.family ? {} : {
    ...run.code && { family: "mono", highlight: CODE_BACKGROUND },
    ...run.link && { color: LINK_COLOR, underline: true },
    ...run.inserted && { color: INSERTED_COLOR, underline: true },
  };
  return {
    family: style?.family ?? marked.family ?? around.family,
    size: style?.size ?? around.size,
    color: style?.color ?? marked.color ?? around.color,
    bold: run.bold || around.bold,
    italic: run.italic || around.italic,
    underline: style?.underline ?? marked.underline,
    strike: run.struck,
    highlight: style?.highlight ?? marked.highlight,
    shift: footnote ? "super" : run.script,
    link: footnote ? `#${footnoteAnchor(footnote)}` : run.link && safeLink(run.link),
  };
}

function boundedSize(asked: PictureSize, image: EmbeddedImage): Pick<PictureSize, "width" | "height"> {
  const { width, height, maxWidth = Infinity, maxHeight = Infinity } = asked;
  const ratio = image.width / image.height;
  const natural = typeof width === "number" ? width : (height ?? image.height) * ratio;
  const widest = Math.min(maxWidth, maxHeight * ratio);
  return natural > widest ? { width: widest } : { width, height };
}

/** A line with a stop for each of its tabs becomes a row of cells. Other tabs become spaces. */
function withTabs(paragraph: ParagraphBox, tabStops: BlockStyle["tabStops"] = []): LayoutBox {
  const { inlines, frame } = paragraph;
  const tabCount = inlines.filter(({ text }) => text === "\t").length;
  if (tabCount === 0 || tabCount > tabStops.length || inlines.some(({ text }) => text === "\n")) {
    for (const inline of inlines) inline.text = inline.text.replaceAll("\t", PLAIN_TAB);
    return paragraph;
  }
  const parts = chunkBy(inlines, ({ text }) => text !== "\t").map((part) => part.filter(({ text }) => text !== "\t"));
  if (inlines[0].text === "\t") parts.unshift([]);
  const stops = [{ position: frame?.margin?.[3] ?? 0, align: undefined }, ...tabStops.slice(0, tabCount)];
  const isCentred = stops.some(({ align }) => align === "center");
  const cells = parts.map((inlines, index): CellBox => {
    const [{ position, align }, next] = [stops[index], stops[index + 1]];
    const toNextStop = next && !align && !next.align ? Math.max(next.position - position, 0) : undefined;
    return {
      frame: { width: isCentred ? { share: 1 / parts.length } : toNextStop },
      children: [{ ...paragraph, frame: undefined, indent: 0, inlines, align }],
    };
  });
  return { kind: "table", frame: { ...frame, width: { share: 1 } }, rows: [cells], headerRows: 0 };
}
