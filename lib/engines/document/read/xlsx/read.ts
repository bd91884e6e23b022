import type { Element } from "domhandler";
import { MAX_CELLS } from "../../limits.ts";
import type { Block, Document } from "../../model.ts";
import type { RangeReader } from "../office/charts.ts";
import { graphicsIn } from "../office/graphics.ts";
import { altTextOf, EMU, numberIn, OfficeFile, paragraphTexts, type Part } from "../office/package.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { textParagraph } from "../parsing/text.ts";
import { damaged } from "../parsing/zip.ts";
import { SheetBudget } from "../sheets/builder.ts";
import { rangeOf } from "../sheets/ranges.ts";
import { readSheets, type SheetEntry } from "../sheets/workbook.ts";
import { Cells, listIn } from "./cells.ts";
import { printedSheet } from "./printed.ts";
import { type Sheet, sheetContent } from "./sheet.ts";

/** Reads the sheets of a workbook, each with its pictures and charts after its cells. A hidden one is only named. */
export function readXlsx(source: Source, options: ReadOptions): Document {
  const file = new OfficeFile(source, options);
  const cells = new Cells(file.main);
  const budget = new SheetBudget(file.name, options);
  const entries = childrenOf(childOf(file.main.root, "sheets"));
  const open = (entry: Element): Sheet => {
    const { name = "" } = entry.attribs;
    const part = file.main.follow(entry);
    const list = listIn(part, "sheetData", "row");
    if (!part || !list) throw damaged(file.name, `the sheet ${name} is missing`);
    return { name, part, shell: list.shell, rows: { [Symbol.iterator]: () => cells.rowsOf(list) } };
  };
  const readRange = rangeReader(entries, open);
  const sheets = entries.map((entry, index): SheetEntry => ({
    name: entry.attribs.name,
    isHidden: /hidden/i.test(entry.attribs.state),
    read: () =>
      options.forPrint ? printedSheet(open(entry), index, cells.styleOf(0)) : sheetContent(open(entry), budget),
    drawings: () => drawingsOf(file.main.follow(entry)!, readRange),
  }));
  const { sections, warnings, sectionCount, hasMore } = readSheets(sheets, budget);
  for (const warning of warnings) file.warnings.add(warning);
  return { ...file.documentOf(sections), sectionCount, hasMore };
}

/** Libraries save a chart with no copy of its numbers, so those are read from the cells that it names. */
function rangeReader(entries: Element[], open: (entry: Element) => Sheet): RangeReader {
  let last: Sheet | undefined;
  return (formula) => {
    const [, quoted, bare, reference] = /^(?:'(.*)'|([^!]*))!([$\w:]+)$/.exec(formula) ?? [];
    const name = quoted?.replaceAll("''", "'") ?? bare;
    const entry = entries.find(({ attribs }) => attribs.name === name);
    const { top, left, bottom, right } = rangeOf(reference);
    const width = right - left + 1;
    if (!entry || !(width * (bottom - top + 1) <= MAX_CELLS)) return [];
    if (last?.name !== name) last = open(entry);
    const values: string[] = [];
    for (const { number, cells } of last.rows) {
      if (number > bottom) break;
      for (const { column, text } of number < top ? [] : cells) {
        if (column >= left && column <= right) values[(number - top) * width + column - left] = text;
      }
    }
    return Array.from(values, (value) => value ?? "");
  };
}

function drawingsOf(sheet: Part, readRange: RangeReader): Block[] {
  const drawing = sheet.related("drawing");
  if (!drawing) return [];
  return childrenOf(drawing.root).flatMap((element) => {
    const anchor = childOf(element, "Choice") ?? element;
    const width = findAll(anchor, "ext").map((extent) => (numberIn(extent, "cx") ?? 0) / EMU).find((one) => one > 0);
    const pictures = findAll(anchor, "blip").map((blip): Block => {
      const picture = drawing.picture(blip, altTextOf(anchor));
      return { kind: "paragraph", runs: [{ text: "", picture, style: { picture: { width } } }] };
    });
    const texts = paragraphTexts(anchor).map(textParagraph);
    const boxes: Block[] = texts.length > 0 ? [{ kind: "text_box", blocks: texts }] : [];
    return [...pictures, ...boxes, ...graphicsIn(anchor, drawing, readRange)];
  });
}
