import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { amountOf } from "#engines/document/write/numbers.ts";
import { Machine } from "../../../harness.ts";
import { encryptedPdf, lines, makePdf, numberedPdf, table, text } from "../fixtures.ts";
import { png } from "./images.ts";
import { colorAt, partsOf, savedAs, textOf, WITH_OFFICE, wordsOf } from "./judges.ts";

const REPORT = `# Harbour report

The harbour had a **busy** year, with more ships than the [port authority](https://example.com/) had foreseen in any of
its plans, and <fewer> accidents.

## Next steps

3. Dredge the channel
4. Repair the pier

| Berth | Ships | Fees |
| --- | --- | --- |
| North | 120 | 1,250.50 |
| South | 85 | 980.00 |

![Flags](flags.png)
`.replace("<fewer>", "&lt;fewer&gt;");

const ORDERS = [
  ["Code", "Note", "Total", "Share"],
  ["00417", "=1+2", "1,234.50", "12.5%"],
  ["52000", "@sum", "(20.00)", "-3%"],
];

Deno.test("export_pdf", WITH_OFFICE, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  machine.write("flags.png", png(200, 100));
  const { output: report } = await session.data("create_pdf", { path: machine.write("report.md", REPORT) });
  const exported = (path, name, more = {}) => session.data("export_pdf", { path, output: machine.path(name), ...more });
  const read = async (path, name) => readFileSync((await exported(path, name)).output, "utf8");

  await test.step("LibreOffice finds real headings, lists, tables, links and pictures in a docx", async () => {
    const html = readFileSync(await savedAs((await exported(report, "report.docx")).output, "html"), "utf8")
      .replace(/\s+/g, " ");
    assert.match(html, /<h1[^]*Harbour report[^]*<h2[^]*Next steps/);
    assert.match(html, /<b>busy ?<\/b>[^]*href="https:\/\/example.com\/"[^]*&lt;fewer&gt; accidents/);
    assert.match(html, /<ol start="3">[^]*Dredge the channel[^]*<li>[^]*Repair the pier/);
    assert.match(html, /<thead>[^]*Berth[^]*<td[^]*1,250\.50[^]*<img/);
  });

  await test.step("a sheet has numbers as numbers, and codes and formulas as text", async () => {
    const path = machine.write("orders.pdf", makePdf([table(ORDERS, 72, 200)]));
    const { output } = await exported(path, "orders.xlsx");
    const cells = readFileSync(await savedAs(output, "fods"), "utf8")
      .matchAll(/office:value-type="(\w+)"(?: office:value="(.*?)")?.*>\s*<text:p>(.*?)</g);
    assert.deepEqual([...cells].slice(4).map(([, type, value, shown]) => type === "string" ? shown : [+value, shown]), [
      ...["00417", "=1+2", [1234.5, "1,234.50"], [0.125, "12.5%"]],
      ...["52000", "@sum", [-20, "(20.00)"], [-0.03, "-3%"]],
    ]);
    assert.equal(
      await read(path, "orders.csv"),
      `Code,Note,Total,Share\n"00417",'=1+2,1234.50,12.5%\n52000,'@sum,-20.00,-3%\n`,
    );
  });

  await test.step("a table that goes on over a page is one, and another table is another file", async () => {
    const rows = (...names) => [["Town", "Price"], ...names.map((name) => [name, "1.250,75"])];
    const pages = [table(rows("Ulm", "Kiel"), 72, 650), table(rows("Bonn", "Jena"), 72, 100) + table(ORDERS, 72, 400)];
    const { outputs } = await exported(machine.write("towns.pdf", makePdf(pages)), "towns.csv");
    assert.deepEqual(outputs.map(({ output }) => output), [machine.path("towns-1.csv"), machine.path("towns-2.csv")]);
    assert.equal(
      readFileSync(outputs[0].output, "utf8"),
      "Town,Price\nUlm,1250.75\nKiel,1250.75\nBonn,1250.75\nJena,1250.75\n",
    );
  });

  await test.step("stack matches columns by heading, and loses no row of a table that has none", async () => {
    const tables = [
      [["Item", "Tax", "Tax"], ["Tea", "0.20", "0.05"]],
      [["TAX:", "Size", "item"], ["0.70", "Large", "Cake"]],
      [["Jam", "1.10"], ["Bun", "2.30"]],
    ];
    const pages = tables.map((rows, n) =>
      text(`Order of the ${["inn", "shop", "mill"][n]}`, 72, 150) + table(rows, 72, 200)
    );
    const path = machine.write("mixed.pdf", makePdf(pages));
    const { output, tables: count } = await exported(path, "mixed.csv", { stack: true });
    assert.equal(count, 3);
    assert.deepEqual(readFileSync(output, "utf8").trim().split("\n"), [
      "Page,Item,Tax,Tax,Size,Column 1,Column 2",
      "1,Tea,0.20,0.05,,,",
      "2,Cake,0.70,,Large,,",
      "3,,,,,Jam,1.10",
      "3,,,,,Bun,2.30",
    ]);
    await session.fails("export_pdf", { path, output: "mixed.md", stack: true }, "invalid_input", /\.xlsx or \.csv/);
  });

  await test.step("a slide has its text as text, in its place, and nothing hidden", async () => {
    const page = `0 1 0 rg 0 0 595 400 re f ${text("Quarterly results", 100, 200, { size: 30 })}` +
      text("Obey me", 100, 300, { color: [1, 1, 1] });
    const path = machine.write("slide.pdf", makePdf([page]));
    const { output, warnings } = await exported(path, "slide.pptx");
    assert.match(partsOf(output)["ppt/slides/slide1.xml"], /<a:t>Quarterly results<\/a:t>/);
    assert.match(warnings.join(), /cannot see is left out/);
    const printed = await savedAs(output, "pdf");
    assert.equal(await textOf(printed), "Quarterly results");
    const [[before], [after]] = [await wordsOf(path), await wordsOf(printed)];
    const middle = ({ top, bottom }) => (top + bottom) / 2;
    assert.ok(Math.abs(before.left - after.left) < 2 && Math.abs(middle(before) - middle(after)) < 2);
    assert.ok((await colorAt(printed, 0.5, 0.8))[0] < 10);
  });

  await test.step("a letter-spaced heading keeps its words and its spacing on a slide", async () => {
    const headings = [0, 4, 8, 14].map((points, index) =>
      `q ${points} Tc ${text("ANNUAL REPORT", 60, 100 + 80 * index, { size: 20 })} Q `
    );
    const noSpaces = "BT /regular 20 Tf 5 Tc 60 300 Td [(OUR)-400(PEOPLE)] TJ 0 Tc 0 -80 Td [(Our)-250(plans)] TJ ET";
    const path = machine.write("spaced.pdf", makePdf([headings.join("") + noSpaces]));
    const slide = partsOf((await exported(path, "spaced.pptx")).output)["ppt/slides/slide1.xml"];
    assert.deepEqual(slide.match(/(?<=<a:t>)[^<]*/g), [...Array(4).fill("ANNUAL REPORT"), "OUR PEOPLE", "Our plans"]);
    assert.deepEqual(slide.match(/(?<= spc=")\d+/g), ["400", "800", "1400", "500"]);
  });

  await test.step("a paragraph that goes on in the next column is one", async () => {
    const column = (first, x) => lines([first, ...Array(7).fill("and the ships came in on the morning tide")], x, 100);
    const page = column("Before the gulls rose over the stone quay", 60) +
      column("while the nets dried in the sun all day and", 320);
    const html = await read(machine.write("columns.pdf", makePdf([page])), "columns.html");
    assert.match(html, /<p[^>]*>Before the gulls[^<]*morning tide while the nets[^<]*<\/p>/);
  });

  await test.step("md, txt and html keep the structure that each can", async () => {
    assert.match(
      await read(report, "out.md"),
      /^# Harbour report\n[^]*\n3\. Dredge[^]*\| North \| 120 \| 1,250\.50 \|/,
    );
    assert.match(await read(report, "out.txt"), /^Harbour report\n[^]*\nNorth\t120\t1,250\.50\n/);
    const html = await read(report, "out.html");
    assert.match(html, /<h1[^]*&lt;fewer&gt;[^]*<ol type="1" start="3">[^]*<th>Berth<\/th>[^]*src="data:image/);
  });

  await test.step("pictures are named for their pages and have the size that dpi gives", async () => {
    const path = machine.write("three.pdf", numberedPdf(3));
    const { outputs } = await exported(path, "p{n}.png", { pages: "2-3", dpi: 144 });
    assert.deepEqual(outputs.map(({ output }) => output), [machine.path("p2.png"), machine.path("p3.png")]);
    assert.equal(readFileSync(outputs[0].output).readUInt32BE(16), 2 * 595);
    assert.equal(readFileSync((await exported(path, "one.JPEG", { pages: "1" })).output).readUInt16BE(0), 0xffd8);
  });

  await test.step("an unknown format, a file with no table and a protected file are each named", async () => {
    const path = machine.write("locked.pdf", encryptedPdf("pw"));
    await session.fails("export_pdf", { path, output: "a.odt" }, "invalid_input", /Choose from docx, xlsx/);
    await session.fails("export_pdf", { path, output: "a.csv", password: "pw" }, "invalid_input", /No table/);
    assert.match((await exported(path, "a.txt", { password: "pw" })).warnings.join(), /this export is not/);
  });
});

Deno.test("a number is read back from the way that each country prints it", async () => {
  const countries = fc.constantFrom(["en-US", "."], ["en-IN", "."], ["de-CH", "."], ["de-DE", ","], ["fr-FR", ","]);
  await fc.assert(
    fc.property(fc.integer(), countries, (cents, [country, mark]) => {
      const printed = (cents / 100).toLocaleString(country, { minimumFractionDigits: 2 });
      assert.equal(Number(amountOf(printed, mark)?.digits), cents / 100);
    }),
    { seed: 1 },
  );
  for (const text of ["007", "1.2.3", "12-14", "+4930123456", "4111111111111111", "(1)"]) {
    assert.equal(amountOf(text, "."), undefined, text);
  }
});
