import type { Element } from "domhandler";
import { MAX_XML_LIST_BYTES } from "../../limits.ts";
import { isTrue, numberIn, type Part } from "../office/package.ts";
import { childOf, childrenOf, textOf } from "../parsing/markup.ts";
import { XmlList } from "../parsing/xml_list.ts";
import { damaged } from "../parsing/zip.ts";
import { DAYS_FROM_1900_TO_1904, formatNumber } from "../sheets/number_formats.ts";
import { columnOf, LAST_CELL } from "../sheets/ranges.ts";
import { type CellStyle, cellStyles } from "./styles.ts";

/** A cell as Excel shows it. Its column counts from 1. */
export interface ShownCell {
  column: number;
  text: string;
  isNumber: boolean;
  style: CellStyle;
  /** A value that its format hides. */
  hiddenText?: string;
}

/** A row of a sheet, numbered from 1. */
export interface ShownRow {
  number: number;
  isHidden: boolean;
  cells: ShownCell[];
}

const NO_RESULT = "Some formulas have no saved result, and are given as formulas. " +
  "Save the workbook in a spreadsheet program first.";

/** The items of a part that is one long list, or undefined if the file lacks the part. */
export function listIn(part: Part | undefined, list: string, item: string): XmlList | undefined {
  const bytes = part?.file.zip.read(part.path, MAX_XML_LIST_BYTES);
  return part && bytes && new XmlList(bytes, { name: part.file.name, path: part.path, list, item });
}

/** Formats the cells of one workbook. */
export class Cells {
  readonly styleOf: (index: number) => CellStyle;
  #sharedStrings?: XmlList;
  #strings = new Map<number, string>();
  #epoch: number;

  constructor(private workbook: Part) {
    this.styleOf = cellStyles(workbook);
    this.#epoch = isTrue(childOf(workbook.root, "workbookPr")?.attribs.date1904) ? DAYS_FROM_1900_TO_1904 : 0;
  }

  /** The rows of a sheet, each parsed when it is reached. A row or a cell that states no place follows the last. */
  *rowsOf(sheet: XmlList): Generator<ShownRow> {
    let number = 0;
    for (const row of sheet) {
      number = Math.max(Math.floor(numberIn(row, "r") ?? 0), number + 1);
      if (number > LAST_CELL.row) throw damaged(this.workbook.file.name, "a sheet has more rows than a sheet can have");
      let column = 0;
      const cells = childrenOf(row, "c").map((cell) => {
        column = Math.max(Math.min(columnOf(cell.attribs.r ?? ""), LAST_CELL.column), column + 1);
        return this.#show(cell, column);
      });
      yield { number, isHidden: isTrue(row.attribs.hidden), cells };
    }
  }

  #show(cell: Element, column: number): ShownCell {
    const style = this.styleOf(Number(cell.attribs.s ?? 0));
    const [value, type = "n"] = [textOf(childOf(cell, "v")), cell.attribs.t];
    const isNumber = type === "n" && value !== "" && Number.isFinite(Number(value));
    const plain = isNumber ? value : this.#textOf(cell, type, value);
    if (style.pattern === ";;;") return { column, text: "", isNumber, style, hiddenText: plain };
    const text = isNumber ? formatNumber(Number(value) + (style.isDate ? this.#epoch : 0), style.pattern) : plain;
    return { column, text, isNumber, style };
  }

  #textOf(cell: Element, type: string, value: string): string {
    if (type === "inlineStr") return richText(childOf(cell, "is"));
    if (value) {
      if (type === "s") return this.#sharedString(Number(value));
      if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
      return type === "d" ? value.replace(/T00:00:00(\.0+)?Z?$/, "").replace("T", " ") : unescaped(value);
    }
    const formula = childOf(cell, "f");
    if (!formula || type === "str") return "";
    this.workbook.file.warnings.add(NO_RESULT);
    return `=${textOf(formula)}`;
  }

  #sharedString(index: number): string {
    if (!this.#strings.has(index)) {
      this.#sharedStrings ??= listIn(this.workbook.related("sharedStrings"), "sst", "si");
      const item = this.#sharedStrings?.at(index);
      if (!item) this.workbook.file.warnings.add("The text of some cells is missing from the file. Get a new copy.");
      this.#strings.set(index, richText(item));
    }
    return this.#strings.get(index)!;
  }
}

/** The text of an element that holds one `t`, or runs that each do. */
export function richText(element: Element | undefined): string {
  return unescaped([element, ...childrenOf(element, "r")].map((run) => textOf(childOf(run, "t"))).join(""));
}

function unescaped(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(parseInt(code, 16))).replaceAll("\r", "");
}
