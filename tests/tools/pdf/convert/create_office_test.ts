import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as docx from "docx";
import { strToU8, unzipSync, zipSync } from "fflate";
import Pptx from "pptxgenjs";
import { compoundFile, sheetData, workbookFile } from "../../../engines/document/read/office_files.ts";
import { Machine } from "../../../harness.ts";
import { png } from "./images.ts";
import { bookmarksOf, colorAt, linksOf, listed, pagesOf, savedAs, sizesOf, textOf, WITH_OFFICE } from "./judges.ts";

function report() {
  const { Paragraph, TextRun, TableRow, TableCell } = docx;
  const cell = (text, options = {}) => new TableCell({ children: [new Paragraph(text)], ...options });
  const step = (text, level) => new Paragraph({ text, numbering: { reference: "steps", level } });
  const levels = [["decimal", "%1."], ["lowerLetter", "%2)"]].map(([format, text], level) => (
    { level, format, text, style: { paragraph: { indent: { left: 720 * (level + 1), hanging: 360 } } } }
  ));
  const children = [
    new Paragraph({ text: "Annual report", heading: "Heading1" }),
    new Paragraph({
      children: [
        new TextRun("Sales "),
        new docx.DeletedTextRun({ text: "fell", id: 1, author: "Editor", date: "2025-01-01T00:00:00Z" }),
        new TextRun({ text: "rose", bold: true }),
        new TextRun({ text: " secretly", vanish: true }),
        new docx.FootnoteReferenceRun(1),
        new docx.ExternalHyperlink({ link: "https://example.com/", children: [new TextRun(" online")] }),
      ],
    }),
    ...[step("Plan", 0), step("Budget", 1), step("Build", 0)],
    new Paragraph({ text: "Regions", heading: "Heading2", pageBreakBefore: true }),
    new docx.Table({
      columnWidths: [3000, 3000],
      rows: [[cell("Both regions", { columnSpan: 2 })], [cell("North"), cell("1,200")]]
        .map((children) => new TableRow({ children })),
    }),
    new Paragraph({
      children: [new docx.ImageRun({ type: "png", data: png(), transformation: { width: 200, height: 100 } })],
    }),
  ];
  const footer = new Paragraph({ children: [new TextRun({ children: ["Page ", docx.PageNumber.CURRENT] })] });
  return docx.Packer.toBuffer(
    new docx.Document({
      numbering: { config: [{ reference: "steps", levels }] },
      footnotes: { 1: { children: [new Paragraph("Before tax")] } },
      sections: [{ children, footers: { default: new docx.Footer({ children: [footer] }) } }],
    }),
  );
}

function deck() {
  const pptx = new Pptx();
  const first = pptx.addSlide();
  first.background = { color: "00FF00" };
  first.addText([{ text: "Hire", options: { bullet: true } }], { x: 1, y: 0.5, w: 4, h: 1 });
  first.addImage({ data: `image/png;base64,${png().toBase64()}`, x: 5, y: 2.8, w: 5, h: 2.8 });
  Object.assign(pptx.addSlide().addText("Backstage", { x: 1, y: 1 }), { hidden: true });
  const last = pptx.addSlide().addTable([["Team", "Size"], ["Sales", "12"]], { x: 1, y: 0.5, w: 6 });
  last.addChart("bar", [{ name: "Income", labels: ["May", "June"], values: [31, 42] }], { x: 1, y: 2, w: 6, h: 3 });
  return pptx.write({ outputType: "uint8array" });
}

Deno.test("create_pdf from Office files", WITH_OFFICE, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = machine.write("report.docx", await report());

  await test.step("a document keeps its headings, lists, table, picture, link, note and footer", async () => {
    for (const source of [path, await savedAs(path, "docx")]) {
      const { output } = await session.data("create_pdf", { path: source });
      const [first, second] = await pagesOf(output);
      assert.match(first, /^Annual report\nSales rose ?1 online\n1\. Plan\na\) Budget\n2\. Build\nPage 1$/);
      assert.match(second, /^Regions\nBoth regions\nNorth 1,200\n1\. Before tax\nPage 2$/);
      assert.deepEqual(await bookmarksOf(output), ["Annual report 1", ">Regions 2"]);
      assert.ok((await linksOf(output)).includes("https://example.com/"));
      assert.equal((await listed("pdfimages", "-list", output)).length, 1);
    }
  });

  await test.step("a style that says that it is not the default is not taken for it", async () => {
    const styles = `<w:styles><w:style w:type="paragraph" w:default="0" w:styleId="Loud"><w:rPr><w:caps/></w:rPr>` +
      `</w:style><w:style w:type="paragraph" w:default="1" w:styleId="Normal"/></w:styles>`;
    const styled = zipSync({ ...unzipSync(readFileSync(path)), "word/styles.xml": strToU8(styles) });
    const { output } = await session.data("create_pdf", { path: machine.write("styled.docx", styled) });
    assert.match(await textOf(output), /Sales rose/);
  });

  await test.step("a sheet shows its values as they are formatted, formulas' too", async () => {
    const csv = machine.write("orders.csv", "Item,Day,Share,Total\nTea,2025-03-14,12.5%,=6*7\n");
    const { output } = await session.data("create_pdf", { path: await savedAs(csv, "xlsx") });
    assert.match(await textOf(output), /^orders\nItem Day Share Total\nTea 2025-03-14 12\.50?% 42/);
  });

  await test.step("a long id in a narrow column is not cut", async () => {
    const id = "KD55".repeat(11);
    const book = workbookFile({ Stock: sheetData([["Code", "Count"], [id, 4]]) });
    const { output } = await session.data("create_pdf", { path: machine.write("stock.xlsx", book) });
    assert.match(await textOf(output), new RegExp(`${id} 4`));
  });

  await test.step("each visible slide is a page, and a chart is given as its numbers", async () => {
    const { output, warnings } = await session.data("create_pdf", { path: machine.write("deck.pptx", await deck()) });
    const [first, last] = await pagesOf(output);
    assert.deepEqual(await sizesOf(output), ["720x405", "720x405"]);
    assert.match(first, /• ?Hire/);
    assert.match(last, /Team Size\nSales 12\n[^]*May 31\nJune 42/);
    assert.deepEqual([await colorAt(output, 0.1, 0.9), await colorAt(output, 0.6, 0.8)], [[0, 255, 0], [255, 0, 0]]);
    assert.match(warnings.join(), /chart/);
  });

  await test.step("a file that is cut short, locked or in an old format says so", async () => {
    const parts = unzipSync(readFileSync(path));
    const cut = zipSync({ ...parts, "word/document.xml": parts["word/document.xml"].slice(0, -300) });
    const cases = [
      ["half.docx", readFileSync(path).subarray(0, 3000), "invalid_input", /damaged/],
      ["cut.docx", cut, "invalid_input", /document.xml is broken/],
      ["other.xlsx", zipSync({ "a.txt": strToU8("a") }), "invalid_input", /holds no document/],
      ["locked.docx", compoundFile({ EncryptedPackage: "a" }), "invalid_input", /encrypted with a password/],
      ["old.doc", compoundFile({ WordDocument: "a" }), "unavailable", /needs LibreOffice/],
    ];
    for (const [name, bytes, code, message] of cases) {
      await session.fails("create_pdf", { path: machine.write(name, bytes) }, code, message);
    }
  });

  await test.step("LibreOffice lays the file out when it is configured", async () => {
    machine.config(`[pdf]\nlibreoffice = "soffice"`);
    assert.match((await machine.json(["create-pdf", path])).warnings.join(), /LibreOffice was not found/);
    const { output } = await machine.json(["create-pdf", path], { env: { PATH: Deno.env.get("PATH") } });
    // Only LibreOffice puts a note at the foot of its own page.
    assert.match((await pagesOf(output))[0], /Annual report[^]*Before tax/);
  });
});
