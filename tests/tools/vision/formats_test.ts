import assert from "node:assert/strict";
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
