import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { Machine } from "../../harness.ts";
import { drawing, INVOICE, magick, page } from "./pictures.ts";

Deno.test("ocr reads the same text from every format, whatever the file is called", drawing, async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const formats = [["PNG"], ["JPEG"], ["WEBP"], ["GIF"], ["BMP"], ["TIFF"], ["PNG48"], ["JPEG", "-colorspace", "CMYK"]];
  for (const [format, ...options] of formats) {
    const path = await magick(page(), options, `${format}:${machine.path("scan é.png")}`);
    assert.equal((await session.data("ocr", { path })).text, INVOICE.join("\n"), format);
  }
});

Deno.test("a photo is turned as its EXIF says before anything looks at it", drawing, async () => {
  await using machine = new Machine();
  const first = await magick(page(), machine.path("upright.png"));
  const jpeg = readFileSync(await magick(first, "-rotate", "270", "-quality", "95", machine.path("side.jpg")));
  // An APP1 segment whose one tag, 0x0112, has the value 6: turn clockwise.
  const exif = Buffer.from(
    "ffe10022457869660000" + "4d4d002a000000080001" + "011200030000000100060000" + "00000000",
    "hex",
  );
  const second = machine.write("photo.jpg", Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]));
  assert.equal((await machine.json(["compare_images", first, second])).changed_percent, 0);
});

Deno.test("a file that cannot be read is named, with what to try, and the next call works", drawing, async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = await magick(page(), machine.path("good.png"));
  const png = readFileSync(path);
  const huge = Buffer.from(png);
  for (const at of [16, 20]) huge.writeUint32BE(20_000, at);
  const files = [
    ["empty.png", "", "invalid_input", /empty\.png is empty/],
    ["photo.jpg", "\0\0\0\x18ftypheic\0\0\0\0mif1heic", "invalid_input", /HEIC.*heif-convert/],
    ["notes.png", "Just some words", "invalid_input", /not an image/],
    ["cut.png", png.subarray(0, png.length / 2), "invalid_input", /cut\.png .*damaged/],
    ["huge.png", huge, "too_large", /20000x20000 pixels/],
  ];
  for (const [name, content, code, message] of files) {
    await session.fails("ocr", { path: machine.write(name, content) }, code, message);
  }
  const jpeg = readFileSync(await magick(page(), machine.path("whole.jpg")));
  await session.fails(
    "ocr",
    { path: machine.write("cut.jpg", jpeg.subarray(0, jpeg.length / 2)) },
    "invalid_input",
    /cut short/,
  );
  assert.equal((await session.data("ocr", { path })).text, INVOICE.join("\n"));
});
