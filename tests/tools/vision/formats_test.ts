import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { Machine } from "../../harness.ts";
import { INVOICE, page, rotated } from "../../pictures/draw.ts";
import { deepPng, encode, FORMATS, jpeg, savePicture } from "../../pictures/formats.ts";

Deno.test("ocr reads the same text from every format, whatever the file is called", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const files = { "16-bit png": deepPng(page()), "CMYK jpg": jpeg(page(), { cmyk: true }) };
  for (const format of FORMATS) files[format] = await encode(format, page());
  for (const [format, bytes] of Object.entries(files)) {
    const path = machine.write("scan é.png", bytes);
    assert.equal((await session.data("ocr", { path })).text, INVOICE.join("\n"), format);
  }
});

Deno.test("a photo is turned as its EXIF says before anything looks at it", async () => {
  await using machine = new Machine();
  const first = await savePicture(machine, "upright.png", page());
  const second = machine.write("photo.jpg", jpeg(rotated(page(), 270), { quality: 95, orientation: 6 }));
  assert.equal((await machine.json(["compare_images", first, second])).changed_percent, 0);
});

Deno.test("a file that cannot be read is named, with what to try, and the next call works", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = await savePicture(machine, "good.png", page());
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
  const whole = jpeg(page());
  const cut = machine.write("cut.jpg", whole.subarray(0, whole.length / 2));
  await session.fails("ocr", { path: cut }, "invalid_input", /cut short/);
  assert.equal((await session.data("ocr", { path })).text, INVOICE.join("\n"));
});
