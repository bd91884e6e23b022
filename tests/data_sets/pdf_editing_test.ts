import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine, runProgram } from "../harness.ts";
import { IS_FULL } from "../stress/run.ts";
import { edits } from "../tools/pdf/edit/edits.ts";
import { check, difference, JUDGED, render, textOf } from "../tools/pdf/edit/judges.ts";
import { dataSet } from "./folder.ts";

const LONG = 20;

const sortedWords = (text: string) => text.trim().split(/\s+/).sort();

async function firstPages(path: string) {
  await runProgram("qpdf", [path, "--pages", ".", `1-${LONG}`, "--", `${path}.start.pdf`]);
  return `${path}.start.pdf`;
}

Deno.test("every tool gives a sound file for each sample", JUDGED, async (test) => {
  const folder = dataSet("pdf-samples");
  await using machine = new Machine();
  const session = await machine.serve(["--timeout", "600"]);
  const output = machine.path("out.pdf");
  const samples = JSON.parse(readFileSync(join(folder, "samples.json"), "utf8"));
  // All of them take minutes, so only `deno task stress` has more than the forms, the locked and the damaged.
  for (
    const { file, pages, password } of samples.filter(({ file, password }) =>
      IS_FULL || password || /form|damaged/.test(file)
    )
  ) {
    await test.step(file, async () => {
      const path = machine.write(file, readFileSync(join(folder, file)));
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
        else if (tool === "stamp_pdf") {
          // Poppler may read a page in another order once it has a number.
          const numbers = Array.from({ length: pages }, (_, at) => at + 1);
          assert.deepEqual(sortedWords(after), sortedWords(`${words} ${numbers.join(" ")}`), tool);
        } else if (!/fill|ocr/.test(tool)) assert.equal(after, words, tool);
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
