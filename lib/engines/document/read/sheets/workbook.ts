// The part of reading a workbook that is the same in every format: which sheets are read, and what of them is hidden.
import type { Block, Document, HiddenText, Section } from "../../model.ts";
import { type SheetBudget, SheetBuilder, type SheetCell, type SheetFacts } from "./builder.ts";

/** A sheet that has not been read yet. */
export interface SheetEntry {
  name: string;
  isHidden: boolean;
  read(): Pick<Section, "blocks"> & Partial<Section>;
  /** Its pictures, charts and text boxes, which follow its cells. */
  drawings(): Block[];
}

/** A cell as the spreadsheet shows it. `hiddenText` is a value that its format hides. */
export type ValueCell = SheetCell & { hiddenText?: string };

/** A row of a sheet, numbered from 1. */
export interface ValueRow {
  number: number;
  isHidden: boolean;
  cells: ValueCell[];
}

/** The cells of a sheet. Its rows come in order, and are taken only as far as they are needed. */
export interface SheetValues extends Pick<SheetFacts, "merges" | "comments"> {
  name: string;
  rows: Iterable<ValueRow>;
  hiddenColumns: Set<number>;
  linkAt?(row: number, column: number): string | undefined;
}

/** What Excel puts before a thread of comments when it saves one as a note. */
const THREAD_NOTICE = /^\[Threaded comment\][^]*?linkid=870924\s*(Comment:)?/;

/** A note's text, without the author's name and the notice that Excel starts it with. */
export function noteText(text: string, author?: string): string {
  return (text.startsWith(`${author}:`) ? text.slice(author!.length + 1) : text).trim().replace(THREAD_NOTICE, "")
    .trim();
}

/** Reads the sheets that are wanted, until there is enough. A hidden one is only named. */
export function readSheets(entries: SheetEntry[], budget: SheetBudget): Document {
  const sections: Section[] = [];
  for (const [index, entry] of entries.entries()) {
    const { name, isHidden } = entry;
    const empty: Section = { kind: "sheet", number: index + 1, name, blocks: [], hidden: [] };
    if (budget.options.wantsSection?.({ number: index + 1, name, count: entries.length }) === false) continue;
    if (budget.stopsAt(`the sheet ${name}`)) break;
    if (isHidden) {
      sections.push({ ...empty, isHidden });
      continue;
    }
    const content = entry.read();
    sections.push({ ...empty, ...content, blocks: content.blocks.concat(budget.hasMore ? [] : entry.drawings()) });
  }
  const { warning, hasMore } = budget;
  return { sections, warnings: warning ? [warning] : [], sectionCount: entries.length, hasMore };
}

/** A sheet's separate tables, its comments, and the text of its hidden rows and columns. */
export function tablesOfSheet(sheet: SheetValues, budget: SheetBudget): { blocks: Block[]; hidden: HiddenText[] } {
  const hidden = { rows: new Set<number>(), columns: sheet.hiddenColumns };
  const comments = budget.options.forPrint ? [] : sheet.comments;
  const builder = new SheetBuilder(sheet.name, budget, { merges: sheet.merges, comments, hidden });
  const hiddenTexts = new Map<string, string[]>();
  const whyHidden = ({ isHidden }: ValueRow, { column, hiddenText }: ValueCell): string | undefined => {
    if (isHidden) return "in hidden rows";
    if (hidden.columns.has(column)) return "in hidden columns";
    return hiddenText && "hidden by its number format";
  };
  for (const row of sheet.rows) {
    if (row.isHidden) hidden.rows.add(row.number);
    const shown: SheetCell[] = [];
    for (const cell of row.cells) {
      const text = (cell.hiddenText ?? cell.text).trim();
      if (!text) continue;
      const { column, isNumber, merge, link = sheet.linkAt?.(row.number, column) } = cell;
      const reason = whyHidden(row, cell);
      if (!reason) shown.push({ column, text, isNumber, link, merge });
      else if (hiddenTexts.has(reason)) hiddenTexts.get(reason)!.push(text);
      else hiddenTexts.set(reason, [text]);
    }
    if (!builder.add(row.number, shown)) break;
  }
  const left = [...hiddenTexts].map(([reason, texts]) => ({ reason, text: texts.join(" ") }));
  return { blocks: builder.finish(), hidden: left };
}
