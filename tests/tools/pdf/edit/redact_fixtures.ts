// Files that hide words from a plain search of their text. Positions are as in ../fixtures.ts.
import { Buffer } from "node:buffer";
import { loadMupdf } from "#engines/mupdf.ts";
import { A4, makePdf, text } from "../fixtures.ts";

const mupdf = await loadMupdf();

/** The top left of a drawing as grey pixels, at 216 dpi. */
export function pixelsOfDrawing(drawing: string, [width, height] = [200, 30]) {
  const pixmap = new mupdf.Pixmap(mupdf.ColorSpace.DeviceGray, [0, 0, 3 * width, 3 * height], false);
  pixmap.clear(255);
  const device = new mupdf.DrawDevice(mupdf.Matrix.scale(3, 3), pixmap);
  mupdf.Document.openDocument(makePdf([drawing])).loadPage(0).run(device, mupdf.Matrix.identity);
  device.close();
  return pixmap;
}

/** A picture of one line of words, 200 by 30 points. */
export function pictureOfWords(words: string) {
  return pixelsOfDrawing(text(words, 6, 20, { size: 14 }));
}

/** Draws the picture that `withPicture` adds. */
export function picture(x: number, y: number, [width, height] = [200, 30]) {
  return `q ${width} 0 0 ${height} ${x} ${A4.height - y - height} cm /Picture Do Q\n`;
}

/** A file whose pages can draw a picture, given as a pixmap or as a JPEG's bytes. */
export function withPicture(pages: string[], source) {
  return makePdf(pages, {
    edit: (document) =>
      document.findPage(0).get("Resources").put("XObject", { Picture: document.addImage(new mupdf.Image(source)) }),
  });
}

/** A JPEG with one more segment at its start. */
export function withSegment(jpeg: Uint8Array, marker: number, content: Uint8Array) {
  const length = content.length + 2;
  return Buffer.concat([
    jpeg.subarray(0, 2),
    Buffer.from([0xff, marker, length >> 8, length]),
    content,
    jpeg.subarray(2),
  ]);
}

/** Draws words as filled outlines, in one path, with no text. */
export function outlined(words: string, x: number, y: number, size = 16) {
  const buffer = new mupdf.Buffer();
  const writer = new mupdf.DocumentWriter(buffer, "svg", "text=path");
  const page = mupdf.Document.openDocument(makePdf([text(words, x, y, { size })])).loadPage(0);
  page.run(writer.beginPage(page.getBounds()), mupdf.Matrix.identity);
  writer.endPage();
  writer.close();
  const svg = buffer.asString();
  const shapes = new Map([...svg.matchAll(/<path id="(.+?)" d="(.*?)"/g)].map(([, id, steps]) => [id, steps]));
  const letters = [...svg.matchAll(/href="#(.+?)" transform="matrix\((.+?)\)"/g)].map(([, id, matrix]) =>
    pathOf(shapes.get(id) ?? "", matrix.split(",").map(Number))
  );
  return `0 g ${letters.join(" ")} f\n`;
}

/** An SVG path of absolute steps as PDF's operators. */
function pathOf(steps: string, [a, , , d, e, f]: number[]) {
  let pen = [0, 0];
  const point = (x, y) => (pen = [x, y], `${(a * x + e).toFixed(3)} ${(A4.height - d * y - f).toFixed(3)}`);
  return [...steps.matchAll(/([MLHVCZ])([^MLHVCZ]*)/g)].map(([, step, rest]) => {
    const numbers = (rest.match(/-?(\d+\.?\d*|\.\d+)/g) ?? []).map(Number);
    if (step === "Z") return "h";
    if (step === "H") return `${point(numbers[0], pen[1])} l`;
    if (step === "V") return `${point(pen[0], numbers[0])} l`;
    return numbers.flatMap((x, at) => {
      if (at % 2) return [];
      const operator = step === "C" ? (at % 6 === 4 ? "c" : "") : step === "M" && at === 0 ? "m" : "l";
      return `${point(x, numbers[at + 1])} ${operator}`;
    }).join(" ");
  }).join(" ");
}

/** Draws a scrawl that looks like a line of handwriting, and spells nothing. */
export function scrawl(x: number, y: number) {
  const loops = Array.from({ length: 24 }, (_, n) => {
    const [left, high] = [x + 7 * n + (n * n) % 4, [6, 15, 7, 5, -8, 6, 7, 14, 5, 6, 8][(n * n + n % 3) % 11]];
    return `${left + 9} ${A4.height - y + high * 1.3} ${left - 3} ${A4.height - y + high * 1.3} ${left + 6} ${
      A4.height - y
    } c`;
  });
  return `0 G 0.8 w ${x} ${A4.height - y} m ${loops.join(" ")} S\n`;
}

/** A file in whose regular font each character of `shown` copies as the one in its place in `claimed`. */
export function withWrongMap(pages: string[], shown: string, claimed: string) {
  const hex = (letter, digits) => letter.charCodeAt(0).toString(16).padStart(digits, "0");
  const pairs = [...shown].map((letter, at) => `<${hex(letter, 2)}> <${hex(claimed[at], 4)}>`);
  const map = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <ff> ` +
    `endcodespacerange ${pairs.length} beginbfchar ${pairs.join("\n")} endbfchar endcmap end end`;
  return makePdf(pages, {
    edit: (document) =>
      document.findPage(0).get("Resources", "Font", "regular").put("ToUnicode", document.addStream(map, {})),
  });
}

/** A tagged form with a number in three comb fields, and printed strokes between them. */
export function combForm(parts: string[], between = "-") {
  const labels = text("Number:", 72, 114) + text(between, 194, 114) + text(between, 234, 114);
  return makePdf([labels], {
    edit(document) {
      const [root, page] = [document.getTrailer().get("Root"), document.findPage(0)];
      const group = document.addObject({ T: document.newString("number") });
      const widgets = parts.map((part, n) =>
        document.addObject({
          Subtype: "Widget",
          FT: "Tx",
          F: 4,
          Ff: 1 << 24,
          MaxLen: part.length,
          Parent: group,
          T: document.newString(`part${n}`),
          V: document.newString(part),
          DA: document.newString("/Helv 11 Tf 0 g"),
          Rect: [[150, 202, 242][n], A4.height - 119, [190, 230, 298][n], A4.height - 101],
        })
      );
      group.put("Kids", widgets);
      page.put("Annots", widgets);
      root.put("AcroForm", { Fields: [group], NeedAppearances: true });
      const tags = widgets.map((Obj) => document.addObject({ S: "Form", Pg: page, K: { Type: "OBJR", Obj } }));
      root.put("StructTreeRoot", document.addObject({ Type: "StructTreeRoot", K: tags }));
    },
  });
}

/** A page with these attached files. */
export function withAttachments(page: string, files: Record<string, string | Uint8Array>) {
  return makePdf([page], {
    edit(document) {
      for (const [name, content] of Object.entries(files)) {
        document.insertEmbeddedFile(
          name,
          document.addEmbeddedFile(name, "text/plain", content, new Date(), new Date()),
        );
      }
    },
  });
}
