import type { Element } from "domhandler";
import { format } from "numfmt";
import { childOf, childrenOf, textOf } from "../parsing/markup.ts";
import { isTrue, numberIn, type Part } from "../office/package.ts";
import { type CellStyle, cellStyles } from "./styles.ts";

/** A cell as Excel shows it. */
export interface ShownCell {
  text: string;
  isNumber: boolean;
  style: CellStyle;
}

/** The first and last row and column of some cells, from 1. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const DAYS_FROM_1900_TO_1904 = 1_462;

/** The range that a reference such as "B2", "$A$1:$C$9" or "1:2" names. */
export function rangeOf(reference = ""): Range {
  const [first, last = first] = reference.replaceAll("$", "").split(":").map((corner) => {
    const [, letters, digits] = /^([A-Z]*)(\d*)/.exec(corner)!;
    return {
      row: Number(digits),
      column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    };
  });
  return { top: first.row, left: first.column, bottom: last.row || Infinity, right: last.column || Infinity };
}

/** Shows the cells of one workbook. */
export class Cells {
  readonly styleOf: (index: number) => CellStyle;
  #strings: string[];
  #epoch: number;

  constructor(private workbook: Part) {
    this.styleOf = cellStyles(workbook);
    this.#strings = childrenOf(workbook.related("sharedStrings")?.root, "si").map(richText);
    this.#epoch = isTrue(childOf(workbook.root, "workbookPr")?.attribs.date1904) ? DAYS_FROM_1900_TO_1904 : 0;
  }

  show(cell: Element): ShownCell {
    const style = this.styleOf(numberIn(cell, "s") ?? 0);
    const [value, type = "n"] = [textOf(childOf(cell, "v")), cell.attribs.t];
    const formula = childOf(cell, "f");
    if (formula && !value && type !== "str") {
      this.workbook.file.draft.warnings.add(
        "Some formulas have no saved result, and are printed as formulas. Save the workbook in a spreadsheet program first.",
      );
      return { text: `=${textOf(formula)}`, isNumber: false, style };
    }
    if (type === "n" && value && Number.isFinite(Number(value))) {
      const number = Number(value) + (style.isDate ? this.#epoch : 0);
      const text = format(style.pattern, number, { throws: false, invalid: value, overflow: value }).trim();
      return { text, isNumber: true, style };
    }
    const texts: Record<string, string | undefined> = {
      s: this.#strings[Number(value)],
      inlineStr: richText(childOf(cell, "is")),
      b: isTrue(value) ? "TRUE" : "FALSE",
    };
    return { text: Object.hasOwn(texts, type) ? texts[type] ?? "" : value, isNumber: false, style };
  }
}

function richText(element: Element | undefined): string {
  return [element, ...childrenOf(element, "r")].map((run) => textOf(childOf(run, "t"))).join("")
    .replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(parseInt(code, 16))).replaceAll("\r", "");
}
