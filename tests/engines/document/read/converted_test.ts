// LibreOffice writes these files, so that the readers are tested on what a real program saves.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as docx from "docx";
import * as fc from "fast-check";
import PptxGenJS from "pptxgenjs";
import { ToolError } from "#base/errors.ts";
import { readDocument } from "#engines/document/formats.ts";
import { toMarkdown } from "#engines/document/write/markdown.ts";
import { Machine, needing } from "../../../harness.ts";
import { png } from "../../../tools/pdf/convert/images.ts";
import { savedAs } from "../../../tools/pdf/convert/judges.ts";
import { assertHas } from "./office_files.ts";

const CHANGE = { author: "Ada", date: "2031-04-17T10:30:00Z" };

function contract() {
  const { Paragraph, TextRun, TableRow, TableCell } = docx;
  const cell = (text, options = {}) => new TableCell({ children: [new Paragraph(text)], ...options });
  const clause = (text, level) => new Paragraph({ text, numbering: { reference: "clauses", level } });
  const line = (...children) =>
    new Paragraph({ children: children.map((one) => typeof one === "string" ? new TextRun(one) : one) });
  const levels = [["decimal", "%1."], ["decimal", "%1.%2"], ["lowerLetter", "(%3)"]]
    .map(([format, text], level) => ({ level, format, text }));
  const children = [
    new Paragraph({ text: "Lease of Müller, Ковалёв and 山田 😀", heading: "Heading1" }),
    clause("Rent", 0),
    clause("Amount", 1),
    clause("Monthly", 2),
    new Paragraph("Between the clauses"),
    clause("Deposit", 1),
    clause("Term", 0),
    new Paragraph({ text: "Keys", bullet: { level: 0 } }),
    line(
      "Pay within ",
      new docx.DeletedTextRun({ text: "30", id: 1, ...CHANGE }),
      new docx.InsertedTextRun({ text: "45", id: 2, ...CHANGE }),
      " days",
      new docx.FootnoteReferenceRun(1),
    ),
    line(
      "The ",
      new docx.CommentRangeStart(0),
      "late fee",
      new docx.CommentRangeEnd(0),
      new TextRun({ children: [new docx.CommentReference(0)] }),
      " is ",
      new TextRun({ text: "high", bold: true }),
    ),
    line(new docx.ExternalHyperlink({ link: "https://example.org/terms", children: [new TextRun("Terms")] })),
    line(
      "Seen",
      new TextRun({ text: "marked", vanish: true }),
      " here",
      new TextRun({ text: "white", color: "FFFFFF" }),
    ),
    line(
      new docx.ImageRun({
        type: "png",
        data: png(),
        transformation: { width: 20, height: 20 },
        altText: { name: "plan", description: "Floor plan" },
      }),
    ),
    new docx.Table({
      columnWidths: [2000, 2000, 2000],
      rows: [
        new TableRow({ children: [cell("Costs", { columnSpan: 2 }), cell("Due")], tableHeader: true }),
        new TableRow({ children: [cell("Flat", { rowSpan: 2 }), cell("900"), cell("May")] }),
        new TableRow({ children: [cell("950"), cell("June")] }),
      ],
    }),
    new docx.Textbox({ style: { width: "100pt", height: "40pt" }, children: [new Paragraph("Boxed words")] }),
  ];
  return docx.Packer.toBuffer(
    new docx.Document({
      numbering: { config: [{ reference: "clauses", levels }] },
      footnotes: { 1: { children: [new Paragraph("Working days")] } },
      comments: {
        children: [{ id: 0, ...CHANGE, date: new Date(CHANGE.date), children: [new Paragraph("Too much?")] }],
      },
      sections: [{ headers: { default: new docx.Header({ children: [new Paragraph("Draft 7")] }) }, children }],
    }),
  );
}

function deck() {
  const file = new PptxGenJS();
  const box = (y) => ({ x: 1, y, w: 6, h: 1 });
  const objects = [{ placeholder: { options: { name: "title", type: "title", ...box(0) }, text: "" } }];
  file.defineSlideMaster({ title: "Titled", objects });
  const slide = file.addSlide({ masterName: "Titled" });
  slide.addText([{ text: "Hire", options: { bullet: true } }], box(1));
  slide.addText("Plan", { placeholder: "title" });
  slide.addTable([["Team", "Size"], ["Sales", "12"]], box(2));
  slide.addChart("bar", [{ name: "Orders", labels: ["May", "June"], values: [31, 42.5] }], box(3));
  slide.addText("Parked", box(40));
  slide.addNotes("Speak slowly");
  const hidden = file.addSlide({ masterName: "Titled" });
  hidden.addText("Backup", { placeholder: "title" }).hidden = true;
  return file.write({ outputType: "uint8array" });
}

/** A flat OpenDocument workbook. Its texts are many and long, so that an xls file has to cut some between records. */
function workbook() {
  const spaces = ["office", "table", "text", "style"].map((name) => [name, name]).concat([["number", "datastyle"]])
    .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`).join(" ");
  const text = (text, attributes = "", more = "") =>
    `<table:table-cell office:value-type="string" ${attributes}>${more}<text:p>${text}</text:p></table:table-cell>`;
  const number = (value, style = "Default") =>
    `<table:table-cell office:value-type="float" office:value="${value}" table:style-name="${style}"/>`;
  const row = (...cells) => `<table:table-row>${cells.join("")}</table:table-row>`;
  const note = `<office:annotation><text:p>Checked</text:p></office:annotation>`;
  const long = Array.from({ length: 200 }, (_, index) => row(text(longText(index)), number(index)));
  return `<?xml version="1.0"?><office:document ${spaces} xmlns:xlink="http://www.w3.org/1999/xlink"
    xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"
    office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:automatic-styles>
    <number:percentage-style style:name="P"><number:number number:decimal-places="1" number:min-integer-digits="1"/>
    <number:text>%</number:text></number:percentage-style>
    <number:date-style style:name="D"><number:year number:style="long"/><number:text>-</number:text>
    <number:month number:style="long"/><number:text>-</number:text><number:day number:style="long"/></number:date-style>
    <style:style style:name="share" style:family="table-cell" style:data-style-name="P"/>
    <style:style style:name="day" style:family="table-cell" style:data-style-name="D"/>
    <style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>
    </office:automatic-styles><office:body><office:spreadsheet>
    <table:table table:name="Sales"><table:table-column table:number-columns-repeated="3"/>
    <table:table-column table:visibility="collapse"/>
    ${row(text("Item"), text("Share"), text("Day"), text("margin"))}
    ${
    row(text(`<text:a xlink:href="https://example.org/tea">Tea</text:a>`), number(0.125, "share"), number(47955, "day"))
  }
    <table:table-row table:visibility="collapse">${text("withdrawn")}</table:table-row>
    ${row(text("Id", "", note), number(123456789012345), number(-7.25))}
    ${row(`<table:table-cell table:formula='of:="Su"&amp;"m"'/><table:table-cell table:formula="of:=1/0"/>`, number(3))}
    ${row("<table:table-cell/>").repeat(3)}
    ${row(text("Region", `table:number-columns-spanned="2"`), "<table:covered-table-cell/>", text("Code"))}
    ${row(text("North"), text("East"), number(5))}</table:table>
    <table:table table:name="Secret" table:style-name="off">${row(text("salary"))}</table:table>
    <table:table table:name="Long">${long.join("")}</table:table>
    </office:spreadsheet></office:body></office:document>`;
}

const longText = (index) => `${index % 2 ? "Größe" : "Размер"} ${index} `.repeat(12).trim();

Deno.test("files that LibreOffice saves", needing("soffice"), async (test) => {
  await using machine = new Machine();
  const sources = [];
  const readAs = async (path, format) => {
    const name = await savedAs(path, format);
    sources.push({ name, bytes: readFileSync(name) });
    const { sections } = await readDocument({ ...sources.at(-1), name: "no extension" });
    return sections.map((section) => ({ ...section, markdown: toMarkdown(section.blocks) }));
  };

  for (const format of ["odt", "rtf"]) {
    await test.step(`${format} keeps all that a contract says`, async () => {
      const [{ markdown, hidden }] = await readAs(machine.write("lease.docx", await contract()), format);
      assert.match(markdown, /1\. Rent\s+(- )?1\.1 Amount\s+(- )?\(a\) Monthly[^]*1\.2 Deposit\s+2\. Term\s+- Keys/);
      assertHas(markdown, [
        "Header: Draft 7",
        "# Lease of Müller, Ковалёв and 山田 😀",
        "Pay within ~~30~~<ins>45</ins> days[^1]",
        "[^1]: Working days",
        "is **high**",
        `[Comment by Ada (2031-04-17T10:30) on "late fee": Too much?]`,
        "[Terms](https://example.org/terms)",
        "Seen here\n",
        "[Image: Floor plan]",
        `colspan="2">Costs<`,
        `<td rowspan="2">Flat</td><td>900</td><td>May</td></tr>\n<tr><td>950</td><td>June</td>`,
      ]);
      // LibreOffice leaves this text box out of RTF.
      if (format === "odt") assertHas(markdown, ["Boxed words"]);
      assert.deepEqual(hidden.map(({ text }) => text), ["marked", "white"]);
    });
  }

  for (const format of ["ods", "xls"]) {
    await test.step(`${format} gives each table with its range, and values as they are shown`, async () => {
      const [sales, secret, long] = await readAs(machine.write("book.fods", workbook()), format);
      assert.deepEqual(sales.blocks.flatMap(({ range }) => range ?? []), ["A1:C5", "A9:C10"]);
      assertHas(sales.markdown, [
        "| [Tea](https://example.org/tea) | 12.5% | 2031-04-17 |\n| Id | 123456789012345 | -7.25 |",
        "| Sum | #DIV/0! | 3 |",
        `colspan="2">Region<`,
        `on "A4": Checked]`,
      ]);
      assert.deepEqual(sales.hidden.map(({ text }) => text), ["margin", "withdrawn"]);
      assert.deepEqual([secret.name, secret.isHidden, secret.blocks], ["Secret", true, []]);
      assertHas(long.markdown, Array.from({ length: 200 }, (_, index) => `| ${longText(index)} | ${index} |`));
    });
  }

  await test.step("odp gives the title first, then tables, the numbers of charts and notes", async () => {
    const [first, second] = await readAs(machine.write("deck.pptx", await deck()), "odp");
    assert.match(first.markdown, /^# Plan\n\n- Hire[^]*\| Sales \| 12 \|[^]*\| June \| 42.5 \|[^]*notes: Speak slowly/);
    assert.deepEqual(first.hidden, [{ reason: "off the slide", text: "Parked" }]);
    assert.deepEqual([second.name, second.isHidden], ["Backup", true]);
  });

  await test.step("create_pdf prints each of them with no LibreOffice", async () => {
    const session = await machine.serve(["--toolsets", "pdf"]);
    const expected = [/Pay within 45 days/, /Pay within 45 days/, /12\.5%/, /12\.5%/, /Plan[^]*Hire/];
    for (const [index, { name }] of sources.entries()) {
      const { output } = await session.data("create_pdf", { path: name, output: `${name}.pdf` });
      const { pages: [{ markdown }] } = await session.data("extract_pdf", { path: output, pages: "1", ocr: "never" });
      assert.match(markdown, expected[index]);
      assert.doesNotMatch(markdown, /Too much|Checked|Speak slowly|withdrawn/);
    }
  });

  await test.step("with damaged bytes, each is read or refused with a clear error", async () => {
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(fc.constantFrom(...sources), changes, async (source, changes) => {
      const bytes = Uint8Array.from(source.bytes);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      await readDocument({ name: "a", bytes }).catch((error) => assert.ok(error instanceof ToolError, error));
    });
    await fc.assert(property, { seed: 14, numRuns: 200, endOnFailure: true });
  });
});
