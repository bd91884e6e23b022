import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { Machine } from "../../../harness.ts";
import { encryptedPdf, makePdf, numberedPdf, text } from "../fixtures.ts";
import { edits } from "./edits.ts";
import { JUDGED } from "./judges.ts";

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
