// Gives each section its paper, margins, header and footer.
import type { HeaderOrFooter, Section } from "../model.ts";
import { A4, landscape, PAGE_MARGIN } from "../paper.ts";
import { allSides, BODY_TEXT, type Size } from "../style.ts";
import { blocksText } from "../text.ts";
import { measureBlocks } from "./blocks.ts";
import { type LayoutBox, type PageFlow, plainParagraph, type TextStyle } from "./boxes.ts";
import { boxesOf } from "./build.ts";
import type { Setting } from "./build_text.ts";
import { SHEET_MARGIN, SHEET_NAME } from "./defaults.ts";
import type { Fonts } from "./fonts.ts";

/** A sheet is printed in landscape if its table needs this many times the page's width, and has enough columns. */
const WIDE_TABLE = { width: 1.25, columns: 4 };
const MONO_ADVANCE = 0.6;
const PLAIN_TEXT_SIZE = { smallest: 7, usual: 10 };

/** A section as boxes that flow over pages. `paper` overrides the section's own size. */
export function flowOf(section: Section, setting: Setting & { fonts: Fonts }, paper?: Size): PageFlow {
  const { kind, name, style = {} } = section;
  const upright = paper ?? style.size ?? (kind === "slide" ? landscape(A4) : A4);
  const running = section.blocks.filter((block): block is HeaderOrFooter => /^(header|footer)$/.test(block.kind));
  const body = section.blocks.filter(({ kind }) => kind !== "header" && kind !== "footer");
  const text = style.isPlainText ? plainTextStyle(section, upright) : setting.text;
  const blocks = boxesOf(body, { ...setting, text, hasBookmarks: true });
  const isTurned = kind === "sheet" && !paper && blocks.some((box) => isWide(box, upright, setting.fonts));
  const runningBoxes = (kind: HeaderOrFooter["kind"]) => (page: number, page_count: number): LayoutBox[] => {
    const all = running.filter((block) => block.kind === kind);
    const { first = [], rest = [] } = Object.groupBy(all, ({ style }) => style?.firstPageOnly ? "first" : "rest");
    return boxesOf(page === 1 && first.length > 0 ? first : rest, { ...setting, counters: { page, page_count } });
  };
  return {
    size: isTurned ? landscape(upright) : upright,
    margin: style.margin ?? allSides(kind === "sheet" ? SHEET_MARGIN : PAGE_MARGIN),
    background: style.background,
    blocks: kind === "sheet" && name ? [sheetName(name), ...blocks] : blocks,
    ...running.length > 0 && { header: runningBoxes("header"), footer: runningBoxes("footer") },
  };
}

function sheetName(title: string): LayoutBox {
  const frame = { ...SHEET_NAME.frame, bookmark: { level: 1, title } };
  return plainParagraph(title, { ...BODY_TEXT, ...SHEET_NAME.text }, { frame });
}

function isWide(box: LayoutBox, paper: Size, fonts: Fonts): boolean {
  return box.kind === "table" && box.rows.some((row) => row.length > WIDE_TABLE.columns) &&
    measureBlocks([box], fonts).most > WIDE_TABLE.width * (paper.width - 2 * SHEET_MARGIN);
}

function plainTextStyle({ blocks }: Section, paper: Size): TextStyle {
  const longest = blocksText(blocks).split("\n").reduce((most, line) => Math.max(most, line.length), 1);
  const fitting = (paper.width - 2 * PAGE_MARGIN) / longest / MONO_ADVANCE;
  const { smallest, usual } = PLAIN_TEXT_SIZE;
  return { ...BODY_TEXT, family: "mono", size: fitting < smallest ? usual : Math.min(fitting, usual) };
}
