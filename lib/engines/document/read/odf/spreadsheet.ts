// One part holds all the sheets, and may be too large to parse whole. It is cut into sheets and rows by their tags.
import { Buffer } from "node:buffer";
import type { Element } from "domhandler";
import { ToolError } from "#base/errors.ts";
import { MAX_SHEET_CELLS, MAX_XML_BYTES } from "../../limits.ts";
import { safeLink } from "../../links.ts";
import type { Block, Document } from "../../model.ts";
import { childOf, childrenOf, findAll, parseMarkup } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { XmlList } from "../parsing/xml_list.ts";
import { damaged } from "../parsing/zip.ts";
import { SheetBudget } from "../sheets/builder.ts";
import { cellName, LAST_CELL } from "../sheets/ranges.ts";
import {
  noteText,
  readSheets,
  type SheetEntry,
  tablesOfSheet,
  type ValueCell,
  type ValueRow,
} from "../sheets/workbook.ts";
import { blocksIn } from "./blocks.ts";
import { isDrawing } from "./drawings.ts";
import { countIn, OpenDocumentFile } from "./package.ts";
import { commentOf, plainText } from "./runs.ts";
import { newStory, type Story } from "./story.ts";
import { Styles } from "./styles.ts";

const TABLE_PREFIX = /xmlns:([\w.-]+)=["']urn:oasis:names:tc:opendocument:xmlns:table:/;
const MOST_HIDDEN_EMPTY_ROWS = 10_000;
const NAMESPACES_BYTES = 16 * 1024;
const NUMBER_TYPE = /^(float|percentage|currency|date|time)$/;
/** How the general format shows a long number. A scientific format that a user chose has fewer digits. */
const SHORTENED_NUMBER = /^-?\d[.,]\d{4,}E\+\d+$/;

/** Reads the sheets of a Calc workbook, each with its comments, pictures and charts after its cells. */
export function readOds(source: Source, options: ReadOptions): Document {
  const file = new OpenDocumentFile(source, options);
  const content = file.zip.read("content.xml")!;
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (!/document-content\s*>\s*$/.test(bytes.toString("latin1", Math.max(bytes.length - 200, 0)))) {
    throw damaged(file.name, "content.xml is broken");
  }
  const prefix = TABLE_PREFIX.exec(bytes.toString("latin1", 0, NAMESPACES_BYTES))?.[1] ?? "table";
  const starts = startsOf(bytes, `${prefix}:table`);
  const styles = new Styles(file.parse("styles.xml"), opening(bytes, starts[0], file.name));
  const story = newStory({ file, styles, blocksIn });
  const budget = new SheetBudget(file.name, options);
  const sheets = starts.map((start, index) =>
    new Sheet(bytes.subarray(start, starts[index + 1]), prefix, story, budget)
  );
  // The copy that a link to another file keeps is a table with no name.
  return file.complete(readSheets(sheets.filter(({ name }) => name), budget));
}

/** Where the first `most` tags of a name start. A search for each ending is faster than a look at every cell's tag. */
function startsOf(bytes: Buffer, tag: string, most = Infinity): number[] {
  return [..." >\n\r\t"].flatMap((end) => {
    const starts: number[] = [];
    for (let at = -1; starts.length < most && (at = bytes.indexOf(`<${tag}${end}`, at + 1)) >= 0;) starts.push(at);
    return starts;
  }).sort((a, b) => a - b).slice(0, most);
}

/** The top element of some XML, with only what comes before `end` in it. */
function opening(bytes: Buffer, end: number | undefined, name: string): Element {
  const text = bytes.toString("utf8", 0, Math.min(end ?? bytes.length, MAX_XML_BYTES));
  return childrenOf(parseMarkup(text, name, { xmlMode: true }))[0];
}

class Sheet implements SheetEntry {
  readonly name: string;
  readonly isHidden: boolean;
  /** The `table` element, with its shapes and columns and no rows. */
  #head: Element;
  #comments: Block[] = [];
  #cellsWithDrawings: Element[] = [];

  constructor(private bytes: Buffer, private prefix: string, private story: Story, private budget: SheetBudget) {
    this.#head = opening(bytes, startsOf(bytes, `${prefix}:table-row`, 1)[0], story.file.name);
    const { name, "style-name": style } = this.#head.attribs;
    this.name = name;
    this.isHidden = story.styles.properties("table", style).display === "false";
  }

  read(): ReturnType<SheetEntry["read"]> {
    return tablesOfSheet({ name: this.name, rows: this.#rows(), hiddenColumns: this.#hiddenColumns() }, this.budget);
  }

  drawings(): Block[] {
    const anchored = this.#cellsWithDrawings.flatMap((cell) => {
      cell.children = childrenOf(cell).filter(isDrawing);
      return blocksIn(cell, this.story);
    });
    const comments = this.budget.options.forPrint ? [] : this.#comments;
    return [...comments, ...blocksIn(childOf(this.#head, "shapes"), this.story), ...anchored];
  }

  #hiddenColumns(): Set<number> {
    const hidden = new Set<number>();
    let column = 1;
    for (const element of findAll(this.#head, "table-column")) {
      const end = Math.min(column + countIn(element, "number-columns-repeated"), LAST_CELL.column + 1);
      for (; column < end; column++) if (isHiddenLine(element)) hidden.add(column);
    }
    return hidden;
  }

  *#rows(): Generator<ValueRow> {
    const { name } = this.story.file;
    const end = this.bytes.indexOf(`</${this.prefix}:table>`);
    if (end < 0) return;
    const whole = this.bytes.subarray(0, end + `</${this.prefix}:table>`.length);
    let number = 1;
    for (const row of new XmlList(whole, { name, path: "content.xml", list: "table", item: "table-row" })) {
      const [isHidden, repeats] = [isHiddenLine(row), countIn(row, "number-rows-repeated")];
      const cells = this.#cellsOf(row, number);
      const last = Math.min(number + repeats - 1, LAST_CELL.row);
      // Rows that are hidden down to the end of the sheet cannot connect two tables, so they are skipped.
      const matters = cells.length > 0 || (isHidden && repeats < MOST_HIDDEN_EMPTY_ROWS);
      if (matters) this.#countRepeats((last - number) * Math.max(cells.length, 1));
      for (let at = number; matters && at <= last; at++) yield { number: at, isHidden, cells };
      number += repeats;
    }
  }

  #cellsOf(element: Element, row: number): ValueCell[] {
    const cells: ValueCell[] = [];
    let column = 1;
    for (const cell of childrenOf(element)) {
      const repeats = Math.min(countIn(cell, "number-columns-repeated"), LAST_CELL.column + 1 - column);
      const annotation = childOf(cell, "annotation");
      if (annotation) {
        const comment = commentOf(annotation);
        this.#comments.push({ ...comment, text: noteText(comment.text, comment.author), quote: cellName(row, column) });
      }
      if (childrenOf(cell).some(isDrawing)) this.#cellsWithDrawings.push(cell);
      const value = cell.name === "table-cell" ? valueOf(cell) : undefined;
      if (value) {
        const [rows, columns] = ["rows", "columns"].map((lines) => countIn(cell, `number-${lines}-spanned`));
        const merge = rows * columns > 1 ? { bottom: row + rows - 1, right: column + columns - 1 } : undefined;
        this.#countRepeats(repeats - 1);
        for (let count = 0; count < repeats; count++) cells.push({ ...value, column: column + count, merge });
      }
      column += repeats;
    }
    return cells;
  }

  /** One attribute can repeat a cell a billion times. */
  #countRepeats(count: number): void {
    if ((this.budget.repeatedCells += Math.max(count, 0)) <= MAX_SHEET_CELLS) return;
    const happened = `${this.story.file.name} repeats its cells more than ${MAX_SHEET_CELLS} times`;
    throw new ToolError("too_large", happened, "Keep only the rows and columns that you need");
  }
}

function isHiddenLine({ attribs: { visibility } }: Element): boolean {
  return visibility === "collapse" || visibility === "filter";
}

/** What a cell shows. Calc saves that beside the value, and libraries often save the value alone. */
function valueOf(cell: Element): Omit<ValueCell, "column"> | undefined {
  const { attribs } = cell;
  const value = attribs.value ?? attribs["date-value"] ?? attribs["time-value"] ?? attribs["boolean-value"] ??
    attribs["string-value"];
  const isNumber = NUMBER_TYPE.test(attribs["value-type"]);
  if (!childOf(cell, "p")) {
    const text = value ?? attribs.formula?.replace(/^\w+:/, "");
    return text ? { text, isNumber } : undefined;
  }
  const shown = plainText(cell);
  if (!shown) return value ? { text: "", hiddenText: value } : undefined;
  const text = SHORTENED_NUMBER.test(shown) && Number.isSafeInteger(Number(value)) ? String(Number(value)) : shown;
  return { text, isNumber, link: safeLink(findAll(cell, "a")[0]?.attribs.href) };
}
