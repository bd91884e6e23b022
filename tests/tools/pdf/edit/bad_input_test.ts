import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA, Machine, runProgram } from "../../../harness.ts";
import { IS_FULL } from "../../../stress/run.ts";
import { encryptedPdf, makePdf, numberedPdf, text } from "../fixtures.ts";
import { check, difference, JUDGED, render, textOf } from "./judges.ts";

const SAMPLES = DATA && join(DATA, "pdf-samples");
const LONG = 20;

async function firstPages(path: string) {
  await runProgram("qpdf", [path, "--pages", ".", `1-${LONG}`, "--", `${path}.start.pdf`]);
  return `${path}.start.pdf`;
}

/** A call of each tool that makes a PDF from one. */
function edits(path: string, output: string, password?: string) {
  return Object.entries({
    compress_pdf: {},
    linearize_pdf: {},
    merge_pdf: { path: undefined, paths: [path] },
    split_pdf: { pages: "1-" },
    protect_pdf: { password: "new", current_password: password },
    fill_pdf: { fields: {}, flatten: true },
    ocr_pdf: { pages: "1" },
    redact_pdf: { terms: ["the"], whole_words: true },
  }).map(([tool, more]) => [tool, { path, output, password, overwrite: true, ...more }]);
}

Deno.test("every tool names what is wrong with a file, and writes nothing", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const output = machine.path("out.pdf");

  await test.step("a file that is empty, no PDF, past repair or locked", async () => {
    const cases = [
      ["", /is empty/],
      ["<html>404</html>", /an HTML page/],
      [numberedPdf(2).subarray(0, 40), /damaged past repair/],
      [encryptedPdf("right"), /password/],
    ];
    for (const [content, message] of cases) {
      const path = machine.write("bad.pdf", content);
      for (const [tool, args] of [...edits(path, output, "wrong"), ["export_pdf", { path, output: "out.docx" }]]) {
        await session.fails(tool, args, "invalid_input", message);
      }
    }
    assert.deepEqual(readdirSync(machine.project), ["bad.pdf"]);
  });

  await test.step("a form that is XFA alone", async () => {
    const edit = (document) =>
      document.getTrailer().get("Root").put("AcroForm", { XFA: document.addStream("<xdp/>", {}), Fields: [] });
    const path = machine.write("xfa.pdf", makePdf([text("Please wait", 72, 72)], { edit }));
    for (const [tool, args] of edits(path, output).filter(([tool]) => /merge|split|fill|ocr|redact/.test(tool))) {
      await session.fails(tool, args, "invalid_input", /XFA form/);
    }
    await session.fails("export_pdf", { path, output: "out.docx" }, "invalid_input", /XFA form/);
  });

  await test.step("a signed file loses its signature with a warning, and is itself left as it was", async () => {
    const edit = (document) => {
      const V = { Type: "Sig", ByteRange: [0, 1, 2, 3], Contents: document.newString("0".repeat(4000)) };
      const field = document.addObject({
        Subtype: "Widget",
        FT: "Sig",
        T: document.newString("s"),
        Rect: [0, 0, 0, 0],
        V,
      });
      document.findPage(0).put("Annots", [field]);
      document.getTrailer().get("Root").put("AcroForm", { Fields: [field], SigFlags: 3 });
    };
    const signed = numberedPdf(1, { edit });
    const path = machine.write("signed.pdf", signed);
    for (const [tool, args] of edits(path, output).filter(([tool]) => tool !== "ocr_pdf")) {
      assert.match((await session.call(tool, args)).text, /Warning: .*signature is lost/, tool);
    }
    await session.fails("compress_pdf", { path, output: path }, "invalid_input", /already exists/);
    assert.deepEqual(new Uint8Array(readFileSync(path)), signed);
  });
});

Deno.test("every tool gives a sound file for each sample", {
  ignore: JUDGED.ignore || !SAMPLES || !existsSync(SAMPLES),
}, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve(["--timeout", "600"]);
  const output = machine.path("out.pdf");
  const samples = JSON.parse(readFileSync(join(SAMPLES, "samples.json"), "utf8"));
  // All of them take minutes, so only `deno task stress` has more than the forms, the locked and the damaged.
  for (
    const { file, pages, password } of samples.filter(({ file, password }) =>
      IS_FULL || password || /form|damaged/.test(file)
    )
  ) {
    await test.step(file, async () => {
      const path = machine.write(file, readFileSync(join(SAMPLES, file)));
      if (file === "damaged-xref.pdf") {
        // Poppler finds no pages in it either.
        for (const [tool, args] of edits(path, output)) await session.fails(tool, args, "invalid_input", /past repair/);
        return;
      }
      const words = await textOf(path, "-upw", password ?? "");
      const look = password ? undefined : await render(path, { dpi: 30 });
      for (const [tool, args] of edits(path, output, password)) {
        // A book's pages with pictures are read by OCR, which takes longer than all its other edits together.
        if (tool === "redact_pdf" && pages > LONG) args.path = await firstPages(path);
        const result = await session.call(tool, args);
        if (tool === "fill_pdf" && /has no form fields/.test(result.text)) continue;
        assert.ok(!result.isError, `${tool}: ${result.text}`);
        const key = args.password ?? "";
        // A file that needed no change is a copy, faults and all.
        if (tool !== "redact_pdf" && readFileSync(output).equals(readFileSync(path))) continue;
        await check(output, key);
        const after = await textOf(output, "-upw", key);
        if (tool === "redact_pdf") assert.doesNotMatch(after, /(^| )the /i);
        else if (!/fill|ocr/.test(tool)) assert.equal(after, words, tool);
        if (look && /compress|ocr|merge/.test(tool)) {
          // Poppler and MuPDF turn CMYK into slightly different colours.
          assert.ok(difference(look, await render(output, { dpi: 30 })) < (/cmyk/.test(file) ? 6 : 3), tool);
        }
      }
      for (const format of ["docx", "xlsx", "pptx", "csv", "md", "txt", "html", "png", "jpg"]) {
        const args = { path, password, pages: "1", dpi: 50, output: `out.${format}`, overwrite: true };
        const { isError, text } = await session.call("export_pdf", args);
        assert.ok(!isError || /xlsx|csv/.test(format) && /No table/.test(text), `${format}: ${text}`);
      }
    });
  }
});
