// Draws text piece by piece, for fixtures in which the place of each piece matters.
import { readFileSync } from "node:fs";
import { loadMupdf } from "#engines/mupdf.ts";
import { A4, makePdf, text } from "../fixtures.ts";

const mupdf = await loadMupdf();
const HELVETICA = new mupdf.Font("Helvetica");
const DEJAVU = new mupdf.Font("DejaVuSans", readFileSync("node_modules/dejavu-fonts-ttf/ttf/DejaVuSans.ttf"));

/** The width of a text in Helvetica, or in the font of `unicode`. */
export function widthOf(words: string, size = 11, font = HELVETICA) {
  return [...words].reduce((sum, letter) => sum + size * font.advanceGlyph(font.encodeCharacter(letter)), 0);
}

/** The left and right edges of `part` in a line that starts at x = 72. */
export function spanOf(line: string, part: string) {
  const left = 72 + widthOf(line.slice(0, line.indexOf(part)));
  return [left, left + widthOf(part)];
}

/** A line that starts at x = 72, in which `^{…}` is raised and `_{…}` is lowered. */
export function scripted(line: string, y: number, left = 72) {
  let x = left;
  return line.split(/([\^_]\{.*?\})/).map((part) => {
    const [, sign, inner] = /^([\^_])\{(.*)\}$/.exec(part) ?? [];
    const [words, size] = sign ? [inner, 7.3] : [part, 11];
    x += widthOf(words, size);
    return text(words, x - widthOf(words, size), y + ({ "^": -3.8, "_": 1.6 }[sign] ?? 0), { size });
  }).join("");
}

/** Draws any letters from left to right as given. The page must come from `unicodePdf`. */
export function unicode(words: string, x: number, y: number, size = 11) {
  const hex = [...words].map((letter) => DEJAVU.encodeCharacter(letter).toString(16).padStart(4, "0")).join("");
  return `BT 0 g /Unicode ${size} Tf ${x} ${A4.height - y} Td <${hex}> Tj ET\n`;
}

export const unicodeWidth = (words: string) => widthOf(words, 11, DEJAVU);

export function unicodePdf(drawing: string) {
  return makePdf([drawing], {
    edit: (document) => document.findPage(0).get("Resources", "Font").put("Unicode", document.addFont(DEJAVU)),
  });
}

/** A page with annotations. Each `box` is left, top, right and bottom, and the other keys go into its dictionary. */
export function annotatedPdf(drawing: string, annotations: object[]) {
  return makePdf([drawing], {
    edit(document) {
      const added = [];
      for (const { type, box: [left, top, right, bottom], note, author, uri, answers, ...more } of annotations) {
        const [high, low] = [A4.height - top, A4.height - bottom];
        added.push(document.addObject({
          Type: "Annot",
          Subtype: type,
          Rect: [left, low, right, high],
          C: [1, 0.9, 0],
          ...["Highlight", "StrikeOut"].includes(type) &&
            { QuadPoints: [left, high, right, high, left, low, right, low] },
          ...note && { Contents: document.newString(note) },
          ...author && { T: document.newString(author) },
          ...uri && { A: { S: "URI", URI: document.newString(uri) }, Border: [0, 0, 0] },
          ...answers !== undefined && { IRT: added[answers] },
          ...more,
        }));
      }
      document.findPage(0).put("Annots", added);
    },
  });
}

/** A drawing, with a picture of the top 200 points of another drawing pasted across the page at `top`. */
export function pastedPdf(drawing: string, pictured: string, top: number) {
  const page = mupdf.Document.openDocument(makePdf([pictured])).loadPage(0);
  const pixels = new mupdf.Pixmap(mupdf.ColorSpace.DeviceGray, [0, 0, 3 * A4.width, 600], false);
  pixels.clear(255);
  const device = new mupdf.DrawDevice([3, 0, 0, 3, 0, 0], pixels);
  page.run(device, mupdf.Matrix.identity);
  device.close();
  return makePdf([`q ${A4.width} 0 0 200 0 ${A4.height - top - 200} cm /Pasted Do Q ${drawing}`], {
    edit: (document) =>
      document.findPage(0).get("Resources").put("XObject", { Pasted: document.addImage(new mupdf.Image(pixels)) }),
  });
}
