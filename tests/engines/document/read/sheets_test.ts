import assert from "node:assert/strict";
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { gridOf } from "#engines/document/table_grid.ts";
import { blockText, cellText } from "#engines/document/text.ts";
import { read, sheetData, workbookFile } from "./office_files.ts";

const _ = null;
const readSheet = (xml, rest) => read("a.xlsx", workbookFile({ Data: xml }, rest));
const outline = ({ sections }) => sections[0].blocks.map((block) => block.range ?? blockText(block));
const valuesOf = ({ sections }) => sections[0].blocks.at(-1).rows.map((row) => row.map(cellText));

Deno.test("the separate tables of a sheet each have their range", async () => {
  const rows = [
    ["Stock report"],
    ["Item", "Count", _, "Town", "Staff"],
    ["Rope", 4, _, "Oslo", 2],
    [],
    [],
    [_, "Month", "Sales"],
    [_, "May", 31],
  ];
  assert.deepEqual(outline(await readSheet(sheetData(rows))), ["Stock report", "A2:B3", "D2:E3", "B6:C7"]);
});

Deno.test("an empty column or row that only spaces a table does not part numbers from their labels", async () => {
  const rows = [["Line", _, "Amount"], ["Rent", _, 900], ["Power", _, 80], [], ["Total", _, 980]];
  assert.deepEqual(outline(await readSheet(sheetData(rows))), ["A1:C5"]);
});

Deno.test("values are as shown, and long ids stay whole", async () => {
  const formats = [0, 14, 10, 164].map((id) => `<xf numFmtId="${id}"/>`).join("");
  const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>` +
    `<cellXfs>${formats}</cellXfs></styleSheet>`;
  const row = [[45730, `s="1"`], [0.125, `s="2"`], [417, `s="3"`], 4006381333931, 0.1 + 0.2];
  const xml = sheetData([row]).replace("</row>", `<c t="s"><v>1</v></c><c t="b"><v>1</v></c></row>`);
  const strings = `<x:sst><x:si/><x:si><x:r><x:t>R&amp;</x:t></x:r><x:r><x:t>D</x:t></x:r></x:si></x:sst>`;
  const document = await readSheet(xml, {
    parts: { "xl/styles.xml": styles, "xl/strings.xml": strings },
    related: [["a", "styles", "styles.xml"], ["b", "sharedStrings", "strings.xml"]],
  });
  assert.deepEqual(valuesOf(document), [["2025-03-14", "12.50%", "00417", "4006381333931", "0.3", "R&D", "TRUE"]]);
});

Deno.test("a hidden sheet is only named, and hidden rows and columns are counted and leave no gap", async () => {
  const data = sheetData([["Item", "Cost", "Price"], ["Old", 1, 2], ["Rope", 3, 5]]).replace(
    `r="2"`,
    `r="2" hidden="1"`,
  );
  const sheets = { Data: `<cols><col min="2" max="2" hidden="1"/></cols>${data}`, Secret: sheetData([["Salaries"]]) };
  const document = await read("a.xlsx", workbookFile(sheets));
  assert.deepEqual(valuesOf(document), [["Item", "Price"], ["Rope", "5"]]);
  assert.deepEqual(document.hidden, ["Cost 3", "Old 1 2"]);
  const { name, isHidden, blocks } = document.sections[1];
  assert.deepEqual([name, isHidden, blocks], ["Secret", true, []]);
});

Deno.test("merged cells, comments and the numbers of a chart that saved none are kept", async () => {
  const xml = sheetData([["Month", "Sales"], ["May", 31], ["June", 42], ["Estimates"]]) +
    `<mergeCells><mergeCell ref="A4:B4"/></mergeCells>`;
  const reference = (name, cells) => `<c:${name}><c:numRef><c:f>'Data'!${cells}</c:f></c:numRef></c:${name}>`;
  const series = reference("tx", "B1") + reference("cat", "$A$2:$A$3") + reference("val", "$B$2:$B$3");
  const { sections: [{ blocks: [table, comment, chart] }] } = await readSheet(xml, {
    parts: {
      "xl/notes.xml": `<comments><authors><author>Li</author></authors><commentList><comment ref="B3" authorId="0">` +
        `<text><r><t>Li:</t></r><r><t> Checked</t></r></text></comment></commentList></comments>`,
      "xl/drawing.xml": `<wsDr><oneCellAnchor><c:chart r:id="c"/></oneCellAnchor></wsDr>`,
      "xl/chart.xml": `<c:chartSpace><c:chart><c:plotArea><c:barChart><c:ser>${series}</c:ser></c:barChart>` +
        `</c:plotArea></c:chart></c:chartSpace>`,
    },
    links: {
      "xl/Data.xml": [["n", "comments", "notes.xml"], ["d", "drawing", "drawing.xml"]],
      "xl/drawing.xml": [["c", "chart", "chart.xml"]],
    },
  });
  assert.equal(table.rows[3][0].colspan, 2);
  assert.deepEqual(comment, { kind: "comment", text: "Checked", author: "Li", quote: "B3" });
  assert.deepEqual([chart.picture.alt, blockText(chart)], ["bar", "\tSales\nMay\t31\nJune\t42"]);
});

Deno.test("a long sheet is read only as far as is asked, in parts that each have the header", async () => {
  const rows = [
    ["Id", "Name", "Size", "Town"],
    ...Array.from({ length: 11_000 }, (_, n) => [n, `Name ${n}`, 7, "Oslo"]),
  ];
  const files = { "a.xlsx": workbookFile({ Data: sheetData(rows) }), "a.csv": stringify(rows) };
  for (const [name, content] of Object.entries(files)) {
    const [start, whole] = [
      await read(name, content, { maxCharacters: 100 }),
      await read(name, content, { maxCharacters: 1e9 }),
    ];
    assert.deepEqual([start.hasMore, outline(start)], [true, ["A1:D5000"]]);
    assert.deepEqual([whole.hasMore, outline(whole)], [undefined, ["A1:D5000", "A5001:D9999", "A10000:D11001"]]);
    assert.ok(whole.markdown.startsWith(start.markdown));
    assert.deepEqual(valuesOf(whole).slice(0, 2), [rows[0], ["9998", "Name 9998", "7", "Oslo"]]);
  }
});

Deno.test("a sheet that is not asked for is not parsed", async () => {
  const bytes = workbookFile({ Deep: "<a>".repeat(300), Data: sheetData([["Here"]]) });
  const { sections, sectionCount } = await read("a.xlsx", bytes, { wantsSection: ({ name }) => name === "Data" });
  assert.deepEqual([sections.map(({ number }) => number), sectionCount], [[2], 2]);
  await assert.rejects(read("a.xlsx", bytes), /nested more than 200 deep/);
});

Deno.test("whatever the layout of a sheet, each value is read once, at the place that its table's range gives", async () => {
  const layouts = fc.array(fc.array(fc.constantFrom("empty", "text", "number"), { maxLength: 8 }), { maxLength: 10 });
  const property = fc.asyncProperty(layouts, async (layout) => {
    const valueAt = (kind, id) => ({ empty: null, text: `t${id}`, number: id })[kind];
    const rows = layout.map((row, down) => row.map((kind, across) => valueAt(kind, 100 + 10 * down + across)));
    const { sections: [{ blocks }] } = await readSheet(sheetData(rows));
    const found = blocks.flatMap((block) => blockText(block).split(/\s+/)).filter(Boolean);
    assert.deepEqual(found.sort(), rows.flat().filter(Boolean).map(String).sort());
    for (const table of blocks.filter(({ range }) => range)) {
      const [, letter, number] = /^(\w)(\d+)/.exec(table.range);
      for (const cell of gridOf(table).rows.flat().filter(cellText)) {
        assert.equal(cellText(cell), String(rows[number - 1 + cell.row][letter.charCodeAt(0) - 65 + cell.column]));
      }
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 200 });
});

Deno.test("CSV gives the same table with any delimiter, line end, empty rows or title", async () => {
  const rows = [["Item", "Price", "Note"], ["Tea", "1,50", "Green; loose"], ["Käse", "7,25", `Says "aged"`]];
  for (const delimiter of [",", ";", "\t", "|"]) {
    const text = stringify(rows, { delimiter });
    const forms = [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, text.replaceAll("\n", "\n\n"), `Prices\n${text}`];
    for (const form of forms) assert.deepEqual(valuesOf(await read("a.csv", form)), rows, form);
  }
});

Deno.test("one column stays whole when its values hold commas", async () => {
  for (
    const lines of [["Remark", "Good, thanks", "None", "No, never"], ["Name", "Berg, Jo", "Wei, Li"], [
      "Sum",
      "1,5",
      "2,75",
    ]]
  ) {
    assert.deepEqual(valuesOf(await read("a.csv", lines.join("\n"))), lines.map((line) => [line]));
  }
});

Deno.test("CSV with a quote left open is refused, and a stray NUL is dropped", async () => {
  await assert.rejects(read("a.csv", `a,b\n"1,2\n3,4\n`), /not valid CSV/);
  assert.deepEqual(valuesOf(await read("a.csv", "Name,Town\nLi\0,Oslo\n", { encoding: "utf-8" }))[1], ["Li", "Oslo"]);
});
