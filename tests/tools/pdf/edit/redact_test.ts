import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { loadMupdf } from "#engines/mupdf.ts";
import { Targets } from "../../../../tools/pdf/edit/redact/targets.ts";
import { Machine, runProgram } from "../../../harness.ts";
import { encryptedPdf, formPdf, lines, makePdf, scanOf, text } from "../fixtures.ts";
import { check, darkShare, JUDGED, render, structureOf, textOf, unpacked, wordsOf } from "./judges.ts";

const mupdf = await loadMupdf();

/** A page that shows nothing of Quill, in a file that holds the name in every other place. */
function riddled() {
  const page = text("Public", 72, 100) + text("Quill", 72, 200, { mode: 3 }) + text("Quill", 700, 200) +
    `/OC /Layer BDC ${text("Quill", 72, 300)} EMC /Figure <</Alt (Photo of Quill)>> BDC EMC /Inner Do ` +
    `/Span <</ActualText (Quill)>> BDC ${text("xxxxx", 72, 500)} EMC`;
  return makePdf([page], {
    edit(document) {
      const [root, page] = [document.getTrailer().get("Root"), document.findPage(0)];
      const string = (value) => document.newString(value);
      const form = (drawing) =>
        document.addStream(drawing, {
          Subtype: "Form",
          BBox: [0, 0, 595, 842],
          Resources: { Font: page.get("Resources", "Font") },
        });
      const Layer = document.addObject({ Type: "OCG", Name: string("Draft") });
      root.put("OCProperties", { OCGs: [Layer], D: { OFF: [Layer] } });
      page.get("Resources").put("Properties", { Layer });
      page.get("Resources").put("XObject", { Inner: form(text("Quill", 72, 400)) });
      document.setMetaData("info:Author", "Ms Quill");
      root.put("Metadata", document.addStream("<x><dc:creator>Q&#117;ill</dc:creator></x>", { Type: "Metadata" }));
      root.put("Dests", document.addObject({ "about-quill": [page, "Fit"] }));
      document.outlineIterator().insert({ title: "About Quill", uri: "#page=1", open: true });
      const file = document.addEmbeddedFile("a.txt", "text/plain", "Dear Quill", new Date(), new Date());
      document.insertEmbeddedFile("a.txt", file);
      page.put(
        "Annots",
        [
          { Subtype: "Text", Contents: string("Ask Quill"), RC: string("<p>Ask <b>Qu</b>ill</p>") },
          { Subtype: "Link", A: { S: "URI", URI: string("mailto:%71uill@example.com") } },
          { Subtype: "Link", Dest: "about-quill" },
          { Subtype: "Stamp", F: 2, AP: { N: form(text("Quill", 72, 400)) } },
        ].map((annotation) => document.addObject({ ...annotation, Rect: [300, 300, 400, 400] })),
      );
    },
  });
}

Deno.test("redact_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const redact = (name, bytes, terms, more = {}) =>
    session.data("redact_pdf", { path: machine.write(name, bytes), terms, ...more });

  await test.step("a term goes in any case and across lines, and its neighbours stay", async () => {
    const page = lines(
      ["We met JOHN", "Smith and Henrietta Mül-", "ler at noon, card 4111 2222.", "An new annual."],
      72,
      100,
    );
    const terms = ["John Smith", "Müller", "41112222", "Nobody"];
    const { output, redactions, not_found } = await redact("letter.pdf", makePdf([page]), terms, {
      allow_missing: true,
    });
    await check(output);
    assert.deepEqual([redactions, not_found], [3, ["Nobody"]]);
    assert.equal(await textOf(output, "-layout"), "We met and Henrietta at noon, card . An new annual.");
    const { box } = (await wordsOf(machine.path("letter.pdf"))).find(({ text }) => text === "JOHN");
    assert.ok(darkShare(await render(output), box) > 0.9);
  });

  await test.step("a term that a page's end cuts goes from both pages, past a footer and a header", async () => {
    const bodies = [["Ask John about it", "We met John"], ["Smith and Henrietta Mül-"], ["ler at noon with John"], [
      "Brown",
    ]];
    const pages = bodies.map((body, index) =>
      text("Minutes", 72, 40) + lines(body, 72, 400) + text(`Page ${index + 1}`, 280, 800)
    );
    const { output, terms } = await redact("cut.pdf", makePdf(pages), ["John Smith", "Müller"]);
    assert.deepEqual(terms.map(({ count, pages }) => [count, pages]), [[1, [1, 2]], [1, [2, 3]]]);
    assert.equal(
      (await textOf(output)).replace(/Minutes | Page \d/g, ""),
      "Ask John about it We met and Henrietta - at noon with John Brown",
    );
    const scan = await redact("cut-scan.pdf", scanOf(makePdf(pages.slice(0, 2))), ["John Smith"]);
    assert.deepEqual(scan.terms.map(({ count, pages }) => [count, pages]), [[1, [1, 2]]]);
    const { box } = (await wordsOf(machine.path("cut.pdf"))).find(({ text }) => text === "Smith");
    assert.ok(darkShare(await render(scan.output, { page: 2 }), box) > 0.7);
  });

  await test.step("a match inside a longer word is reported, and whole_words spares it", async () => {
    const file = makePdf([text("Ann has an new annual plan", 72, 100)]);
    const all = await redact("a.pdf", file, ["Ann"]);
    assert.equal(await textOf(all.output), "has an new ual plan");
    assert.match(all.warnings.join(), /1 match was inside a longer word/);
    assert.equal(
      await textOf((await redact("a.pdf", file, ["Ann"], { whole_words: true })).output),
      "has an new annual plan",
    );
  });

  await test.step("nothing of a term is left in hidden text, notes, links, bookmarks, metadata or attachments", async () => {
    const { output } = await redact("riddled.pdf", riddled(), ["Quill"]);
    await check(output);
    assert.doesNotMatch((await unpacked(output)).replaceAll("\0", ""), /uill|;ill|>ill|7569.?6c6c|00750069006c/i);
    assert.equal(await textOf(output), "Public");
    assert.equal((await structureOf(output)).outlines[0].title, "About ███");
  });

  await test.step("a field keeps the rest of its value", async () => {
    const path = machine.write("form.pdf", formPdf());
    const filled = await session.data("fill_pdf", { path, fields: { name: "Ada Quill" } });
    const { output } = await session.data("redact_pdf", { path: filled.output, terms: ["quill"] });
    assert.equal((await structureOf(output)).acroform.fields[0].value, "u:Ada ███");
    assert.match(await textOf(output, "-layout"), /Full name: Ada ███ /);
  });

  await test.step("a scan loses the pixels themselves, and stays about its size", async () => {
    const born = makePdf([
      lines(["The witness is Harriet Quill of Leeds.", "She saw nothing."], 72, 120, { size: 16 }),
    ]);
    const words = await wordsOf(machine.write("born.pdf", born));
    const { output, redactions, bytes } = await redact("scan.pdf", scanOf(born), ["Harriet Quill"]);
    assert.equal(redactions, 1);
    assert.ok(bytes < 1.5 * scanOf(born).length);
    await runProgram("pdfimages", ["-png", output, machine.path("image")]);
    const image = new mupdf.Image(readFileSync(machine.path("image-000.png"))).toPixmap()
      .convertToColorSpace(mupdf.ColorSpace.DeviceRGB);
    const pixels = { width: image.getWidth(), data: image.getPixels() };
    const inked = words.filter(({ box }) => darkShare(pixels, box.map((edge) => edge * 200 / 72)) % 1 > 0);
    assert.equal(inked.map(({ text }) => text).join(" "), "The witness is of Leeds. She saw nothing.");
  });

  await test.step("text that cannot be removed gives an error and no file", async () => {
    const edit = (document) => {
      const Resources = document.findPage(0).get("Resources");
      const tiling = { PatternType: 1, PaintType: 1, TilingType: 1, BBox: [0, 0, 595, 842], XStep: 595, YStep: 842 };
      Resources.put("Pattern", {
        P: document.addStream(text("Quill", 72, 100), { ...tiling, Resources: { Font: Resources.get("Font") } }),
      });
    };
    const path = machine.write("pattern.pdf", makePdf(["/Pattern cs /P scn 0 0 595 842 re f"], { edit }));
    await session.fails("redact_pdf", { path, terms: ["Quill"] }, "invalid_input", /could not be removed from page 1/);
    await session.fails("redact_pdf", { path, terms: [" "] }, "invalid_input", /nothing to look for/);
  });

  await test.step("a protected file stays so, and the audit trail keeps no term", async () => {
    const { output } = await redact("locked.pdf", encryptedPdf("pw"), ["sample"], { password: "pw" });
    assert.match(await check(output, "pw"), /AESv3/);
    assert.equal(await textOf(output, "-upw", "pw"), "This is page 1 of the .");
    assert.doesNotMatch(JSON.stringify(await machine.json(["audit"])), /Harriet/);
  });
});

Deno.test("a term is found wherever a line breaks it", async () => {
  const word = fc.stringMatching(/^[a-zéß]{2,8}$/);
  await fc.assert(
    fc.property(word, word, fc.constantFrom("\n", "-\n", " ", "\u00a0", "\r\n"), (first, second, gap) => {
      const { text } = new Targets({ terms: [`${first} ${second}`] }).blot(`1 ${first.toUpperCase()}${gap}${second} 2`);
      assert.equal(text, "1 ███ 2");
    }),
    { seed: 1 },
  );
});
