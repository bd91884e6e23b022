import type { Document } from "../../model.ts";
import { checked, openCompoundFile } from "../parsing/compound_file.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { SheetBudget } from "../sheets/builder.ts";
import { readSheets, type SheetEntry, tablesOfSheet } from "../sheets/workbook.ts";
import { chartAt } from "./charts.ts";
import { Sheet } from "./sheet.ts";
import { Workbook } from "./workbook.ts";

/** Reads a binary workbook of Excel 5 to 2003, each sheet with its shapes and charts after its cells. */
export function readXls(source: Source, options: ReadOptions): Document {
  const { streams } = openCompoundFile(source);
  const stream = (streams.get("workbook") ?? streams.get("book"))!();
  return checked(source.name, () => {
    const workbook = new Workbook(stream, source.name);
    const budget = new SheetBudget(source.name, options);
    const opened: Sheet[] = [];
    const sheetAt = (index: number): Sheet | undefined => {
      const listed = workbook.sheets[index];
      return listed && (opened[index] ??= new Sheet(workbook, listed.name, listed.start));
    };
    const entries = workbook.sheets.map(({ name, isHidden, isChart, start }, index): SheetEntry => ({
      name,
      isHidden,
      read: () => isChart ? { blocks: [], hidden: [] } : tablesOfSheet(sheetAt(index)!, budget),
      drawings() {
        const sheet = sheetAt(index)!;
        const charts = isChart && !workbook.charset ? [start] : sheet.charts;
        return [...sheet.shapes(), ...charts.map((start) => chartAt(start, workbook, sheetAt))];
      },
    }));
    const document = readSheets(entries, budget);
    if (workbook.charset) document.warnings.push("Charts and text boxes of Excel 5 and 95 are not read.");
    if (options.forPrint) document.warnings.push("Only the values are printed, with no colours, fonts or pictures.");
    return document;
  });
}
