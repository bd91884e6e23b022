import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { needing, runProgram } from "../harness.ts";
import { sharedReader } from "../tools/pdf/extract/reader.ts";
import { dataSet } from "./folder.ts";

const reader = sharedReader();
const TOOLS = ["pdf_status", "extract_pdf", "view_page"];

Deno.test("every real sample is read, with the words that poppler finds", needing("pdftotext"), async () => {
  const folder = dataSet("pdf-samples");
  const wordsOf = (text) => text.normalize("NFKC").toLowerCase().match(/[a-zäöü]{4,}/g) ?? [];
  for (const { file, pages, password } of JSON.parse(readFileSync(join(folder, "samples.json"), "utf8"))) {
    const args = { path: reader.save(readFileSync(join(folder, file))), password };
    if (file === "damaged-xref.pdf") {
      // Its page tree is gone, and poppler and qpdf find no pages in it either.
      for (const tool of TOOLS) await reader.session.fails(tool, args, "invalid_input", /damaged past repair/);
      continue;
    }
    assert.equal((await reader.session.data("pdf_status", args)).page_count, pages, file);
    await reader.session.data("view_page", args);
    const { pages: [{ blocks, hidden }] } = await reader.session.data("extract_pdf", { ...args, pages: "1" });
    const ours = [...blocks, ...hidden].map(({ text }) => wordsOf(text)).flat().join(" ");
    const theirs = wordsOf((await runProgram("pdftotext", ["-l", "1", "-upw", password ?? "", args.path, "-"])).stdout);
    const missing = theirs.filter((word) => !ours.includes(word));
    assert.ok(missing.length <= 0.02 * theirs.length, `${file}: ${missing}`);
  }
});
