import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { loadMupdf } from "#engines/mupdf.ts";
import { Machine } from "../harness.ts";
import { partsOf } from "../tools/pdf/convert/judges.ts";
import { check, JUDGED, textOf } from "../tools/pdf/edit/judges.ts";
import { makePdf, table, text } from "../tools/pdf/fixtures.ts";

const mupdf = await loadMupdf();

/** The top of an invoice, as a scanner's JPEG. */
function scannedInvoice(seller: string, rows: string[][]) {
  const drawing = text(seller, 40, 40, { size: 16, font: "bold" }) + table([["Item", "Amount"], ...rows], 40, 70);
  const page = new mupdf.PDFDocument(makePdf([drawing])).loadPage(0);
  page.setPageBox("CropBox", [0, 0, 300, 170]);
  const pixels = page.toPixmap(mupdf.Matrix.scale(300 / 72, 300 / 72), mupdf.ColorSpace.DeviceGray);
  pixels.setResolution(300, 300);
  return pixels.asJPEG(95);
}

Deno.test("a folder of scanned invoices becomes one sheet, and one small, searchable, locked PDF", JUDGED, async () => {
  await using machine = new Machine();
  machine.write("invoices/scan2.jpg", scannedInvoice("Northwind Paper", [["Paper", "54.00"], ["Toner", "179.80"]]));
  machine.write(
    "invoices/scan10.jpg",
    scannedInvoice("Harbour Coffee", [["Beans", "108.00"], ["Grinder", "1,250.00"]]),
  );
  const session = await machine.serve();
  const made = async (tool, path, more = {}) => (await session.data(tool, { path, ...more })).output;

  const scans = await made("create_pdf", "invoices");
  const searchable = await made("ocr_pdf", scans);
  assert.deepEqual(
    readFileSync(await made("export_pdf", searchable, { output: "all.csv", stack: true }), "utf8").split("\n"),
    [
      "Bookmark,Page,Item,Amount",
      "scan2,1,Paper,54.00",
      "scan2,1,Toner,179.80",
      "scan10,2,Beans,108.00",
      "scan10,2,Grinder,1250.00",
      "",
    ],
  );
  const workbook = partsOf(await made("export_pdf", searchable, { output: "all.xlsx", stack: true }));
  assert.equal(workbook["xl/workbook.xml"].match(/<sheet /g).length, 1);
  assert.match(workbook["xl/worksheets/sheet1.xml"], /<c r="D5"[^>]*><v>1250<\/v>/);
  assert.match(workbook["xl/styles.xml"], /<cellStyle name="Normal"/);

  const locked = await made("protect_pdf", await made("compress_pdf", searchable), { password: "tide" });
  assert.match(await check(locked, "tide"), /AESv3/);
  assert.match(await textOf(locked, "-upw", "tide"), /Northwind Paper.*179\.80.*Harbour Coffee.*1,250\.00/);
  assert.ok(statSync(locked).size < statSync(scans).size / 2);
});

Deno.test("one figure is found in a report of 300 pages, and looked at on its page", async () => {
  await using machine = new Machine();
  const figures = table([["Measure", "2024", "2025"], ["Warranty provision", "3,918", "4,271"]], 72, 400);
  const pages = Array.from(
    { length: 300 },
    (_, index) => text(`Sales rose in district ${index + 1}.`, 72, 200) + (index + 1 === 217 ? figures : ""),
  );
  const path = machine.write("report.pdf", makePdf(pages));
  const session = await machine.serve();

  const missed = await session.call("extract_pdf", { path, query: "warranty provisions 2025" });
  assert.match(missed.text, /Found nowhere: "provisions"\./);
  const { text: found } = await session.call("extract_pdf", { path, query: "warranty provision", blocks: true });
  assert.match(found, /matching: 217\.[^]*\| Warranty provision \| 3,918 \| 4,271 \|/);
  assert.ok(found.length < 500, found);

  const [, region] = /^table (\S+)/m.exec(found);
  const { images: [image] } = await session.call("view_page", { path, page: 217, region });
  const seen = machine.write("seen.png", Uint8Array.fromBase64(image.data));
  assert.match((await session.data("ocr", { path: seen, engine: "embedded" })).text, /provision\s+3,918\s+4,271/);
});
