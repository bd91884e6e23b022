import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { loadMupdf } from "#engines/mupdf.ts";
import { Machine } from "../../../harness.ts";
import { lines, makePdf, scanOf } from "../fixtures.ts";
import { check, difference, JUDGED, render, textOf, wordsOf } from "./judges.ts";

const mupdf = await loadMupdf();
const LINES = ["The harbour office opens at nine.", "Invoice 4821 is due in March."];
const original = makePdf([lines(LINES, 72, 120, { size: 16 })]);

function assertPlaced(words, expected) {
  assert.deepEqual(words.map(({ text }) => text), expected.map(({ text }) => text));
  for (const [index, { box }] of words.entries()) {
    assert.ok(
      box.every((edge, side) => Math.abs(edge - expected[index].box[side]) < 4),
      `${box} ${expected[index].box}`,
    );
  }
}

Deno.test("ocr_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const born = machine.write("born.pdf", original);
  const path = machine.write("scan.pdf", scanOf(original, { color: true }));
  const { output, ocr_pages, bytes } = await session.data("ocr_pdf", { path });

  await test.step("words lie where they are seen, over the same pixels, in a file that hardly grows", async () => {
    await check(output);
    assert.deepEqual(ocr_pages, [1]);
    assertPlaced(await wordsOf(output), await wordsOf(born));
    assert.equal(difference(await render(path), await render(output)), 0);
    assert.ok(bytes < 1.1 * readFileSync(path).length);
  });

  await test.step("a page with text is skipped, and force replaces a layer without doubling it", async () => {
    for (const path of [output, born]) {
      assert.deepEqual((await session.data("ocr_pdf", { path })).skipped_pages, [1]);
      const forced = await session.data("ocr_pdf", { path, force: true });
      assert.equal(await textOf(forced.output), LINES.join(" "));
    }
  });

  await test.step("a page that is stored turned, off the origin and with its state left open is placed right", async () => {
    const document = new mupdf.PDFDocument(scanOf(original, { degrees: 270 }));
    const page = document.findPage(0);
    page.put("Rotate", 90);
    page.put("MediaBox", [50, 20, 892, 615]);
    page.get("Contents").writeStream("1 0 0 1 50 20 cm q 842 0 0 595 0 0 cm /Scan Do");
    const turned = machine.write("turned.pdf", document.saveToBuffer("").asUint8Array());
    assertPlaced(await wordsOf((await session.data("ocr_pdf", { path: turned })).output), await wordsOf(born));
  });

  await test.step("the words of a crooked scan stay whole", async () => {
    const long = "Several remarkable expeditions throughout southern territories encountered difficulties";
    const crooked = machine.write(
      "crooked.pdf",
      scanOf(makePdf([lines([long, long], 40, 120, { size: 13 })]), { degrees: 2 }),
    );
    const words = await wordsOf((await session.data("ocr_pdf", { path: crooked })).output);
    assert.deepEqual(words.map(({ text }) => text).sort(), `${long} ${long}`.split(" ").sort());
  });

  await test.step("a language that is not installed is refused", async () => {
    assert.match((await session.call("ocr_pdf", { path, language: "tlh" })).text, /^ERROR.*tlh/);
  });
});
