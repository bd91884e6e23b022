// Pages that have some real text, and more writing that is no text.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { outlined } from "../edit/redact_fixtures.ts";
import { fill, lines, makePdf, text } from "../fixtures.ts";
import { LEFT, RIGHT, sharedReader } from "./reader.ts";
import { pastedPdf } from "./typed.ts";

const reader = sharedReader();
const scannedPages = async (pdf: Uint8Array) =>
  (await reader.session.data("pdf_status", { path: reader.save(pdf) })).scanned_pages;

const CLOSING = "The board took note of this letter.";
const AROUND = lines(LEFT, 72, 120) + text(CLOSING, 72, 450);
const PASTED = pastedPdf(AROUND, lines(RIGHT, 72, 60), 200);
const OUTLINES = RIGHT.slice(0, 3).map((line, n) => outlined(line, 72, 200 + 14 * n, 11)).join("");
const STAMPED = makePdf([OUTLINES + text("HB-000417", 450, 820, { size: 8 })]);

Deno.test("a scan that is pasted between paragraphs is read in its place", async () => {
  const [{ markdown, ocr }] = await reader.pages(PASTED);
  assert.deepEqual([markdown, ocr], [[LEFT.join(" "), RIGHT.join(" "), CLOSING].join("\n\n"), true]);
  assert.deepEqual(await scannedPages(PASTED), [1]);
  assert.match((await reader.extract(PASTED, { ocr: "never" })).text, /Part of this page's text is in a picture/);
});

Deno.test("outlined text beside a stamp is read, and the stamp is given once", async () => {
  assert.equal(await reader.markdown(STAMPED), `${RIGHT.slice(0, 3).join(" ")}\n\nHB-000417`);
});

Deno.test("a few outlined words are read when the page's only text is a stamp", async () => {
  const pdf = makePdf([outlined("Rent is waived.", 72, 200, 11) + text("HB-000418", 450, 820, { size: 8 })]);
  assert.equal(await reader.markdown(pdf), "Rent is waived.\n\nHB-000418");
});

Deno.test("ocr_pdf gives such pages a layer, which is then no hidden text", async () => {
  for (const pdf of [PASTED, STAMPED]) {
    const { output, ocr_pages } = await reader.session.data("ocr_pdf", { path: reader.save(pdf) });
    assert.deepEqual(ocr_pages, [1]);
    const [{ markdown, hidden }] = await reader.pages(readFileSync(output));
    assert.deepEqual([markdown.match(/shoals/g).length, hidden], [1, []]);
  }
});

Deno.test("a picture of a chart takes no OCR, and leaves a placeholder", async () => {
  const bars = [60, 120, 90].map((tall, n) =>
    fill([100 + 120 * n, 170 - tall, 170 + 120 * n, 170], [0.4, 0.4, 0.4]) +
    text(`Quarter ${n + 1}`, 110 + 120 * n, 185)
  );
  const pdf = pastedPdf(AROUND, bars.join(""), 200);
  assert.equal(await reader.markdown(pdf), [LEFT.join(" "), "[Image]", CLOSING].join("\n\n"));
  assert.deepEqual(await scannedPages(pdf), []);
});
