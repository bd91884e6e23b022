// Small PDFs for tests. Positions are in points from the top left of an A4 page, and a text's y is its baseline.
import { loadMupdf } from "#engines/mupdf.ts";

const mupdf = await loadMupdf();

export const A4 = { width: 595, height: 842 };
const FONTS = { regular: "Helvetica", bold: "Helvetica-Bold", italic: "Helvetica-Oblique", mono: "Courier" };

/** Draws one line of Latin text. `color` is RGB from 0 to 1; `mode` 3 is invisible. */
export function text(words: string, x: number, y: number, { size = 11, font = "regular", ...paint } = {}) {
  const { color = [0, 0, 0], mode = 0 } = paint;
  const hex = [...words].map((letter) => (letter === "•" ? 0x95 : letter.charCodeAt(0)).toString(16).padStart(2, "0"));
  return `BT ${color.join(" ")} rg ${mode} Tr /${font} ${size} Tf ${x} ${A4.height - y} Td <${hex.join("")}> Tj ET\n`;
}

/** Draws lines of text, one under another. */
export function lines(all: string[], x: number, y: number, style = {}) {
  return all.map((line, index) => text(line, x, y + index * (style.size ?? 11) * 1.25, style)).join("");
}

/** Draws a thin black line. */
export function rule(x0: number, y0: number, x1: number, y1: number) {
  return `0 G 0.7 w ${x0} ${A4.height - y0} m ${x1} ${A4.height - y1} l S\n`;
}

/** Fills a box. */
export function fill([x0, y0, x1, y1]: number[], color = [0, 0, 0]) {
  return `${color.join(" ")} rg ${x0} ${A4.height - y1} ${x1 - x0} ${y1 - y0} re f\n`;
}

/** Draws a table with a bold first row. */
export function table(rows: string[][], x: number, y: number, { ruled = true, width = 110, height = 22 } = {}) {
  const cells = rows.flatMap((row, r) =>
    row.map((cell, c) => text(cell, x + c * width + 6, y + r * height + 15, { font: r ? "regular" : "bold" }))
  );
  const [right, bottom] = [x + rows[0].length * width, y + rows.length * height];
  const across = [...Array(rows.length + 1).keys()].map((r) => rule(x, y + r * height, right, y + r * height));
  const down = [...Array(rows[0].length + 1).keys()].map((c) => rule(x + c * width, y, x + c * width, bottom));
  return [...cells, ...ruled ? [...across, ...down] : []].join("");
}

/** A PDF with one page for each drawing. `edit` gets MuPDF's document before it is saved with `save`'s options. */
export function makePdf(pages: string[], { edit = (_document) => {}, save = "compress" } = {}) {
  const document = new mupdf.PDFDocument();
  const fonts = Object.entries(FONTS).map(([key, name]) => [key, document.addSimpleFont(new mupdf.Font(name))]);
  const resources = document.addObject({ Font: Object.fromEntries(fonts) });
  for (const page of pages) document.insertPage(-1, document.addPage([0, 0, A4.width, A4.height], 0, resources, page));
  edit(document);
  return saved(document, save);
}

/** A PDF whose page N says "This is page N of the sample." */
export function numberedPdf(count: number, options = {}) {
  return makePdf([...Array(count).keys()].map((n) => text(`This is page ${n + 1} of the sample.`, 72, 200)), options);
}

/** A one-page PDF that needs this password. */
export function encryptedPdf(password: string) {
  return numberedPdf(1, { save: `encrypt=aes-256,user-password=${password},owner-password=owner-${password}` });
}

/** The pages of a PDF as pictures with no text, turned clockwise by `degrees`. */
export function scanOf(pdf: Uint8Array, { dpi = 200, degrees = 0, color = false } = {}) {
  const source = mupdf.Document.openDocument(pdf);
  const scan = new mupdf.PDFDocument();
  const matrix = mupdf.Matrix.concat(mupdf.Matrix.scale(dpi / 72, dpi / 72), mupdf.Matrix.rotate(degrees));
  for (let index = 0; index < source.countPages(); index++) {
    const pixels = source.loadPage(index).toPixmap(matrix, mupdf.ColorSpace[color ? "DeviceRGB" : "DeviceGray"]);
    const [width, height] = [pixels.getWidth() * 72 / dpi, pixels.getHeight() * 72 / dpi];
    const resources = { XObject: { Scan: scan.addImage(new mupdf.Image(pixels.asJPEG(85))) } };
    scan.insertPage(-1, scan.addPage([0, 0, width, height], 0, resources, `${width} 0 0 ${height} 0 0 cm /Scan Do`));
    pixels.destroy();
  }
  source.destroy();
  return saved(scan, "compress");
}

/** A one-page form with a text field `name`, a check box `subscribe` and a choice `country`, each after its label. */
export function formPdf({ name = "", subscribe = false, country = "" } = {}) {
  const labels = text("Full name:", 72, 114) + text("Subscribe:", 72, 154) + text("Country:", 72, 194);
  return makePdf([labels], {
    edit(document) {
      const string = (value) => document.newString(value);
      const mark = (drawing) => document.addStream(drawing, { Subtype: "Form", BBox: [0, 0, 18, 18] });
      const state = subscribe ? "Yes" : "Off";
      const fields = [
        [100, 200, { FT: "Tx", T: string("name"), V: string(name) }],
        [140, 18, {
          FT: "Btn",
          T: string("subscribe"),
          V: state,
          AS: state,
          AP: { N: { Yes: mark("4 4 10 10 re f"), Off: mark("") } },
        }],
        [180, 200, {
          FT: "Ch",
          Ff: 1 << 17,
          T: string("country"),
          V: string(country),
          Opt: ["France", "Ghana", "Peru"].map(string),
        }],
      ].map(([top, width, field]) =>
        document.addObject({
          Type: "Annot",
          Subtype: "Widget",
          F: 4,
          DA: string("/Helv 11 Tf 0 g"),
          Rect: [150, A4.height - top - 18, 150 + width, A4.height - top],
          ...field,
        })
      );
      document.findPage(0).put("Annots", fields);
      document.getTrailer().get("Root").put("AcroForm", { Fields: fields });
    },
  });
}

function saved(document, options: string) {
  const buffer = document.saveToBuffer(options);
  const bytes = buffer.asUint8Array().slice();
  buffer.destroy();
  document.destroy();
  return bytes;
}
