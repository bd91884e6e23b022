import { strToU8, zipSync } from "fflate";
import { numeral } from "../../numerals.ts";
import { escapeXml } from "../xml.ts";
import type { Sheet } from "./sheet.ts";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TEXT_FORMAT = "@";
const PLAIN_LOOK = `<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>`;
const FIRST_OWN_FORMAT = 164;
const [NARROWEST, WIDEST] = [8, 60];
const MOST_CHARACTERS = 32_767;

/** Sheets as a workbook. */
export function writeXlsx(sheets: Sheet[]): Uint8Array {
  const styles = new Styles();
  const parts = [
    ...sheets.map((sheet, index) => (
      { type: "worksheet", path: `worksheets/sheet${index + 1}.xml`, xml: worksheet(sheet, styles) }
    )),
    { type: "styles", path: "styles.xml", xml: styles.toXml() },
  ];
  const names = sheets.map(({ name }, index) =>
    `<sheet name="${name}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`
  );
  const overrides = [{ type: "sheet.main", path: "workbook.xml" }, ...parts].map(({ type, path }) =>
    `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`
  );
  const files = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
      `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
      `${overrides.join("")}</Types>`,
    "_rels/.rels": relations([{ type: "officeDocument", path: "xl/workbook.xml" }]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${names.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(parts),
    ...Object.fromEntries(parts.map(({ path, xml }) => [`xl/${path}`, xml])),
  };
  const entries = Object.entries(files).map((
    [path, xml],
  ) => [path, strToU8(`<?xml version="1.0" encoding="UTF-8"?>${xml}`)]);
  return zipSync(Object.fromEntries(entries));
}

function relations(targets: { type: string; path: string }[]): string {
  const each = targets.map(({ type, path }, index) =>
    `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join("")}</Relationships>`;
}

function worksheet({ rows, columns, headerRows }: Sheet, styles: Styles): string {
  const address = (row: number, column: number): string => `${numeral(column + 1, "upperLetter")}${row + 1}`;
  const widths = Array<number>(columns).fill(NARROWEST);
  const merges: string[] = [];
  const data = rows.map((cells, row) => {
    const xml = cells.map(({ column, text, amount, bold, rowspan, colspan }) => {
      if (colspan === 1) widths[column] = Math.min(Math.max(widths[column], 1.15 * text.length + 2), WIDEST);
      if (rowspan * colspan > 1) {
        merges.push(`<mergeCell ref="${address(row, column)}:${address(row + rowspan - 1, column + colspan - 1)}"/>`);
      }
      const style = styles.indexOf({
        format: amount?.format ?? (text && TEXT_FORMAT),
        isHeader: row < headerRows,
        bold,
      });
      const start = `<c r="${address(row, column)}" s="${style}"`;
      if (amount) return `${start}><v>${Number(`${amount.digits}e${amount.isPercent ? -2 : 0}`)}</v></c>`;
      // Excel reads _x0041_ as an escaped character.
      const string = escapeXml(text.slice(0, MOST_CHARACTERS)).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
      return text ? `${start} t="inlineStr"><is><t>${string}</t></is></c>` : `${start}/>`;
    });
    return `<row r="${row + 1}">${xml.join("")}</row>`;
  });
  const pane = `<pane ySplit="${headerRows}" topLeftCell="A${headerRows + 1}" activePane="bottomLeft" state="frozen"/>`;
  const sizes = widths.map((width, n) =>
    `<col min="${n + 1}" max="${n + 1}" width="${Math.ceil(width)}" customWidth="1"/>`
  );
  return `<worksheet ${MAIN}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>` +
    `<sheetViews><sheetView workbookViewId="0">${headerRows > 0 ? pane : ""}</sheetView></sheetViews>` +
    `<cols>${sizes.join("")}</cols><sheetData>${data.join("")}</sheetData>` +
    `${merges.length > 0 ? `<mergeCells>${merges.join("")}</mergeCells>` : ""}<pageSetup fitToHeight="0"/></worksheet>`;
}

/** The looks that a workbook's cells have. */
class Styles {
  #formats = new Map<string, number>();
  #looks = new Map([[PLAIN_LOOK, 0]]);

  indexOf({ format, isHeader, bold }: { format: string; isHeader: boolean; bold?: boolean }): number {
    if (format && !this.#formats.has(format)) this.#formats.set(format, FIRST_OWN_FORMAT + this.#formats.size);
    const [font, fill] = [isHeader || bold ? 1 : 0, isHeader ? 2 : 0];
    const look = `<xf numFmtId="${this.#formats.get(format) ?? 0}" fontId="${font}" fillId="${fill}" borderId="0" ` +
      `applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">` +
      `<alignment vertical="top" wrapText="1"/></xf>`;
    if (!this.#looks.has(look)) this.#looks.set(look, this.#looks.size);
    return this.#looks.get(look)!;
  }

  toXml(): string {
    const list = (name: string, items: string[]): string =>
      `<${name} count="${items.length}">${items.join("")}</${name}>`;
    const formats = [...this.#formats].map(([code, id]) =>
      `<numFmt numFmtId="${id}" formatCode="${escapeXml(code)}"/>`
    );
    const fonts = ["", "<b/>"].map((weight) => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`);
    // Excel keeps the first two fills for itself.
    const fills = ["none", "gray125", "solid"].map((pattern) =>
      `<fill><patternFill patternType="${pattern}"><fgColor rgb="FFE9EEF4"/></patternFill></fill>`
    );
    const lists = [
      list("numFmts", formats),
      list("fonts", fonts),
      list("fills", fills),
      list("borders", ["<border/>"]),
      list("cellStyleXfs", [PLAIN_LOOK]),
      list("cellXfs", [...this.#looks.keys()]),
      // openpyxl, and so pandas, warns of a workbook that has no named style.
      list("cellStyles", [`<cellStyle name="Normal" xfId="0" builtinId="0"/>`]),
    ];
    return `<styleSheet ${MAIN}>${lists.join("")}</styleSheet>`;
  }
}
