import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { loadMupdf } from "#engines/mupdf.ts";
import { withoutHints } from "../../../../tools/pdf/edit/compress/hints.ts";
import { Machine, needingFiles } from "../../../harness.ts";
import { encryptedPdf, formPdf, makePdf, numberedPdf, scanOf, text } from "../fixtures.ts";
import { check, difference, imagesOf, JUDGED, render, structureOf, textOf, unpacked } from "./judges.ts";

const mupdf = await loadMupdf();
const FONT = "/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf";
const WITH_FONT = { ignore: JUDGED.ignore || needingFiles(FONT).ignore };

/** Two pages, each with its own copy of a grainy picture of 600 dpi whose lower half is clear, and a link. */
function brochure() {
  const side = 600;
  const samples = Uint8Array.from(
    { length: 3 * side * side },
    (_, at) => at / 3 % side / 3 + at ** 2 % 13 + at % 3 * 20,
  );
  const clear = Uint8Array.from({ length: side * side }, (_, at) => at < side * side / 2 ? 255 : 0);
  const page = `1 1 0 rg 0 0 595 842 re f q 72 0 0 72 100 600 cm /Photo Do Q ${text("Our products", 72, 100)}`;
  return makePdf([page, page], {
    edit(document) {
      const image = { Subtype: "Image", Width: side, Height: side, BitsPerComponent: 8 };
      for (const page of [document.findPage(0), document.findPage(1)]) {
        const SMask = document.addStream(clear, { ...image, ColorSpace: "DeviceGray" });
        const Photo = document.addStream(samples, { ...image, ColorSpace: "DeviceRGB", SMask });
        page.put("Resources", { Font: page.get("Resources", "Font"), XObject: { Photo } });
        const A = { S: "URI", URI: document.newString("https://example.com/") };
        page.put("Annots", [document.addObject({ Subtype: "Link", Rect: [0, 0, 9, 9], A })]);
      }
    },
  });
}

Deno.test("compress_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = machine.write("brochure.pdf", brochure());

  await test.step("each level has its resolution, and keeps text, links and transparency", async () => {
    let last = Infinity;
    for (const [level, width] of [["lossless", 600], ["balanced", 150], ["smallest", 96]]) {
      const { output, bytes, bytes_before } = await session.data("compress_pdf", { path, level });
      await check(output);
      assert.ok(bytes < Math.min(last, 0.6 * bytes_before));
      last = bytes;
      const [first, second] = (await imagesOf(output)).filter(({ type }) => type === "image");
      assert.deepEqual([first.width, first.object], [width, second.object]);
      assert.equal(await textOf(output), "Our products Our products");
      assert.match(await unpacked(output), /example\.com/);
      assert.ok(difference(await render(path), await render(output)) <= (level === "lossless" ? 0 : 0.05));
    }
  });

  await test.step("a grey scan with a colour profile looks the same", async () => {
    const scan = machine.write("scan.pdf", scanOf(makePdf([text("Minutes", 72, 200, { size: 90 })]), { dpi: 300 }));
    const { output } = await session.data("compress_pdf", { path: scan });
    assert.deepEqual((await imagesOf(output)).map(({ width, color }) => [width, color]), [[1240, "gray"]]);
    assert.ok(difference(await render(scan), await render(output)) < 0.5);
    const untouched = await session.data("compress_pdf", { path: scan, level: "lossless" });
    assert.equal(difference(await render(scan), await render(untouched.output)), 0);
  });

  await test.step("fields and passwords stay", async () => {
    const form = await session.data("compress_pdf", { path: machine.write("form.pdf", formPdf({ name: "Ada" })) });
    assert.equal((await structureOf(form.output)).acroform.fields[0].value, "u:Ada");
    const locked = await session.data("compress_pdf", {
      path: machine.write("l.pdf", encryptedPdf("p")),
      password: "p",
    });
    assert.match(await check(locked.output, "p"), /AESv3/);
  });

  await test.step("a file that cannot shrink does not grow, and is explained", async () => {
    const edit = (document) => {
      const file = document.addEmbeddedFile("a.zip", "application/zip", randomBytes(50_000), new Date(), new Date());
      document.insertEmbeddedFile("a.zip", file);
    };
    const once = await session.data("compress_pdf", { path: machine.write("a.pdf", makePdf([""], { edit })) });
    const { data, text } = await session.call("compress_pdf", { path: once.output });
    assert.ok(data.bytes <= once.bytes);
    assert.match(text, /The space goes to: attachments 48\.\d KB/);
  });

  await test.step("a page that only a link still holds is dropped", async () => {
    const edit = (document) => {
      document.findPage(0).put("Annots", [{
        Subtype: "Link",
        Rect: [0, 0, 9, 9],
        Dest: [document.findPage(1), "Fit"],
      }]);
      document.deletePage(1);
    };
    const cut = machine.write("cut.pdf", makePdf(["", "% the page that was cut out"], { edit }));
    assert.match(await unpacked(cut), /was cut out/);
    assert.doesNotMatch(await unpacked((await session.data("compress_pdf", { path: cut })).output), /was cut out/);
  });
});

Deno.test("a whole font shrinks to the letters in use, which look the same", WITH_FONT, async () => {
  await using machine = new Machine();
  const edit = (document) =>
    document.findPage(0).get("Resources", "Font")
      .put("regular", document.addSimpleFont(new mupdf.Font("Serif", readFileSync(FONT))));
  const path = machine.write("font.pdf", makePdf([text("Crème brûlée à côté", 72, 100, { size: 40 })], { edit }));
  const { output, bytes, bytes_before } = await machine.json(["compress-pdf", path]);
  assert.ok(bytes < bytes_before / 8, `${bytes} of ${bytes_before}`);
  assert.equal(difference(await render(path), await render(output)), 0);
});

Deno.test("a damaged font is stripped or left alone, and never throws", WITH_FONT, async () => {
  const font = readFileSync(FONT);
  const damage = fc.array(fc.tuple(fc.nat(600), fc.nat(255)), { maxLength: 8 });
  await fc.assert(
    fc.property(damage, (changes) => {
      const copy = Uint8Array.from(font);
      for (const [at, byte] of changes) copy[at] = byte;
      assert.ok((withoutHints(copy)?.length ?? 0) < 4 * font.length);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("a short timeout still leaves time for the images", async () => {
  await using machine = new Machine();
  const path = machine.write("scan.pdf", scanOf(numberedPdf(1), { dpi: 250 }));
  const { bytes, bytes_before, warnings } = await machine.json(["compress-pdf", path, "--timeout", "15"]);
  assert.deepEqual(warnings, []);
  assert.ok(bytes < bytes_before / 2, `${bytes} of ${bytes_before}`);
});
