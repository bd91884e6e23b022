// Pictures whose content the tests choose, drawn by ImageMagick.
import assert from "node:assert/strict";
import { needing, runProgram } from "../../harness.ts";

/** Options for a test that draws. */
export const drawing = needing("convert");

/** Lines that hold letters of every height, and numbers. */
export const INVOICE = [
  "Invoice 20417 for the harbour office",
  "Please pay the total of 318.50 by Friday",
  "Questions go to the billing department",
];

/** Runs ImageMagick, and returns its last argument, which is the file that it wrote. */
export async function magick(...args: (string | string[])[]) {
  const { code, stderr } = await runProgram("convert", args.flat(), { env: { MAGICK_THREAD_LIMIT: "1" } });
  assert.equal(code, 0, stderr);
  return args.flat().at(-1)!.replace(/^[A-Z\d]+:/, "");
}

/** Arguments for an empty picture. */
export function canvas(width: number, height: number, colour = "white") {
  return ["-size", `${width}x${height}`, `xc:${colour}`, "-depth", "8"];
}

/** Arguments that write lines of text, the first with its baseline at `y`. `size` is the font's, in pixels. */
export function writing(lines: string[], { x = 30, y = 50, size = 24, font = "DejaVu-Sans", ink = "black" } = {}) {
  const written = lines.flatMap((line, index) => {
    // ImageMagick drops the spaces that start a text, and expands what follows % and \.
    const literal = line.replaceAll(" ", "\u00a0").replace(/[%\\]/g, "$&$&");
    return line ? ["-annotate", `+${x}+${Math.round(y + index * size * 1.5)}`, literal] : [];
  });
  return ["-font", font, "-pointsize", String(size), "-fill", ink, ...written];
}

/** Arguments for a small page with these lines. */
export function page(lines = INVOICE, { paper = "white", ...style } = {}) {
  return ["(", ...canvas(640, 60 + 36 * lines.length, paper), ...writing(lines, style), ")"];
}
