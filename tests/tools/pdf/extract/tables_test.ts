import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { boxOf } from "#base/box.ts";
import { layOut } from "#engines/document/read/pdf/layout/page.ts";
import { textBox } from "#engines/document/read/pdf/text/marks.ts";
import { blockText } from "#engines/document/text.ts";
import { A4, fill, lines, makePdf, rule, table, text } from "../fixtures.ts";
import { CARGO, CARGO_MARKDOWN, LEFT, sharedReader } from "./reader.ts";
import { at, centred, flushRight, pipes, PITCH, rows, SIZE } from "./statements.ts";
import { widthOf } from "./typed.ts";

const reader = sharedReader();
const page = (...drawings: string[]) => reader.markdown(makePdf([drawings.join("")]));
const BOLD = { font: "bold" };

const ENDS = [440, 520];
const RESULTS = [
  ["Berthing fees", "$ 41,200", "$ 38,750"],
  ["Pilotage", "9,310", "8,020"],
  ["  Total income", "50,510", "46,770"],
  [],
  ["Running costs:"],
  ["  Dredging", "(12,400)", "(9,980)"],
  ["  Wages and pensions", "(20,115)", "(19,300)"],
  ["  Storm damage", "", "(4)"],
  [],
  [],
  ["Surplus", "$ 17,995", "$ 17,486"],
];
const YEARS = ["", "2041", "2040"];
const years = (y) => rows([YEARS], y, ENDS);
const underAmounts = (y) => ENDS.map((end) => rule(end - 64, y, end + 4, y)).join("");
const stripes = (y, count) =>
  [...Array(count).keys()].filter((n) => n % 2 === 0)
    .map((n) => fill([58, y - 10 + n * PITCH, 526, y + 3 + n * PITCH], [0.8, 0.9, 1])).join("");

/** Text that lies over or beside a table may be read before or after it. */
function assertBlocks(markdown, expected) {
  assert.deepEqual(markdown.replace(/^#+ /gm, "").split("\n\n").sort(), expected.toSorted());
}

async function exportedCsv(pdf) {
  const path = reader.save(pdf);
  return readFileSync((await reader.session.data("export_pdf", { path, output: `${path}.csv` })).output, "utf8");
}

Deno.test("a statement is one table with its labels, whatever is drawn under its amounts", async () => {
  const rules = [189, 216, 229, 294, 333].map(underAmounts).join("");
  for (const drawn of ["", rules, stripes(200, 11), stripes(200, 11) + rules]) {
    assert.equal(await page(drawn, years(185), rows(RESULTS, 200, ENDS)), pipes([YEARS, ...RESULTS]));
  }
});

Deno.test("headings of several lines above the first stripe head the columns, and centred titles are rows", async () => {
  const dates = ENDS.map((end, n) =>
    centred("February 28,", end - 30, 150, BOLD) + centred(YEARS[n + 1], end - 30, 160, BOLD)
  );
  const [owned, owed] = [RESULTS.slice(0, 3), RESULTS.slice(5, 7)];
  const markdown = await page(
    stripes(200, 8),
    centred("HARBOUR BOARD (in thousands)", 290, 115),
    ...dates,
    underAmounts(164),
    centred("COMING IN:", 290, 187, BOLD),
    rows(owned, 200, ENDS),
    centred("GOING OUT:", 290, 252, BOLD),
    rows(owed, 265, ENDS),
  );
  const expected = [["", "February 28, 2041", "February 28, 2040"], ["COMING IN:"], ...owned, ["GOING OUT:"], ...owed];
  assert.equal(markdown, `HARBOUR BOARD (in thousands)\n\n${pipes(expected)}`);
});

Deno.test("a group's heading goes to each of its columns, and the units to the labels", async () => {
  const ends = [290, 360, 450, 520];
  const body = [["North quay", "$ 1,200", "40 %", "$ 1,100", "44 %"], ["South quay", "1,800", "60", "1,400", "56"]];
  const header = centred("2041", 297, 160) + centred("2040", 457, 160) +
    rows([["", "Fees", "Share", "Fees", "Share"]], 174, ends) + centred("(in thousands)", 385, 187);
  const expected = pipes([["(in thousands)", "2041 Fees", "2041 Share", "2040 Fees", "2040 Share"], ...body]);
  assert.equal(await page(header, rule(226, 163, 368, 163), rule(386, 163, 528, 163), rows(body, 202, ends)), expected);
});

Deno.test("the start of a date goes to each year below it", async () => {
  const markdown = await page(flushRight("Year ended June 30,", 520, 172), years(185), rows(RESULTS, 200, ENDS));
  assert.equal(markdown, pipes([["", "Year ended June 30, 2041", "Year ended June 30, 2040"], ...RESULTS]));
});

Deno.test("a label that wraps before or after its amounts is one cell", async () => {
  const printed = [
    ["Fees for berths, moorings and", "", ""],
    ["  the use of cranes", "1,200", "1,100"],
    ["Grants for the repair of the sea wall", "3,400", "2,900"],
    ["  that were paid in advance"],
    ["Rents", "5,600", "5,100"],
  ];
  const expected = [
    ["Fees for berths, moorings and the use of cranes", "1,200", "1,100"],
    ["Grants for the repair of the sea wall that were paid in advance", "3,400", "2,900"],
    printed[4],
  ];
  assert.equal(await page(years(185), rows(printed, 200, ENDS)), pipes([YEARS, ...expected]));
});

Deno.test("a sentence, or new headings, end a statement", async () => {
  const [first, second] = [RESULTS.slice(0, 3), RESULTS.slice(5, 7)];
  const sentence =
    "The costs of the two years, which the board has approved and the auditors have seen, were as follows:";
  const both = (between) => page(years(185), rows(first, 200, ENDS), between, years(262), rows(second, 277, ENDS));
  const tables = [pipes([YEARS, ...first]), pipes([YEARS, ...second])];
  assert.equal(await both(""), tables.join("\n\n"));
  assert.equal(await both(at(sentence, 60, 246)), tables.join(`\n\n${sentence}\n\n`));
});

Deno.test("a row of data never becomes the header, but numbers that name the columns do", async () => {
  const body = RESULTS.slice(0, 3);
  assert.equal(await page(rows(body, 200, ENDS)), pipes([["", "", ""], ...body]));
  assert.equal(
    await page(table(CARGO.slice(1).concat([["Coal", "2,100", "7.25"]]), 72, 200, { ruled: false })),
    pipes([["", "", ""], ...CARGO.slice(1), ["Coal", "2,100", "7.25"]]),
  );
  const overdue = [["Days overdue", "1-30", "31-60"], ...body];
  assert.equal(await page(rows(overdue, 200, ENDS)), pipes(overdue));
});

Deno.test("a bank statement keeps its dates, its descriptions, and its debits apart from its credits", async () => {
  const entries = [
    ["Date", "Details", "Debit", "Credit", "Balance"],
    ["02/03/2041", "Chandlery", "120.00", "", "1,880.00"],
    ["05/03/2041", "Mooring fees received", "", "950.50", "2,830.50"],
    ["09/03/2041", "Diesel", "75.25", "", "2,755.25"],
  ];
  const details = entries.map(([, words], n) => at(words, 130, 200 + n * PITCH));
  const others = rows(entries.map(([date, , ...amounts]) => [date, ...amounts]), 200, [400, 450, 520]);
  assert.equal(await page(...details, others), pipes(entries));
});

Deno.test("columns between two rules stay apart, with their empty cells", async () => {
  const trials = [
    ["hull", "beam", "draft", "keel", "speed"],
    ["first", "12", "3.5", "2", "9.1"],
    ["wide", "15", "", "", "8.4"],
    ["deep", "", "4.2", "", "8.8"],
    ["twin", "", "", "4", "9.6"],
    ["flat", "", "2.1", "", "7.7"],
    ["slim", "9", "", "", "9.9"],
  ];
  const cells = trials.flatMap((row, r) => row.map((cell, c) => centred(cell, 100 + 60 * c, 200 + 15 * r)));
  const rules = [189, 204, 249, 295].map((y) => rule(70, y, 370, y)).concat(
    [130, 310].map((x) => rule(x, 189, x, 295)),
  );
  assert.equal(await page(...cells, ...rules), pipes(trials));
});

Deno.test("a watermark stays out of the cells that it lies over", async () => {
  const slanted = (x, y) => `BT 0.85 g /bold 48 Tf 0.9 0.42 -0.42 0.9 ${x} ${A4.height - y} Tm (PROOF) Tj ET\n`;
  const upright = text("PROOF", 330, 290, { size: 48, color: [0.85, 0.85, 0.85] });
  const [statement, expected] = [years(185) + rows(RESULTS, 200, ENDS), pipes([YEARS, ...RESULTS])];
  assertBlocks(await page(slanted(150, 290), table(CARGO, 72, 200)), [CARGO_MARKDOWN, "PROOF"]);
  assertBlocks(await page(slanted(340, 310), statement), [expected, "PROOF"]);
  assertBlocks(await page(upright, statement), [expected, "PROOF"]);
});

/** Dots at fixed places across the page, from the end of a label up to `end`. */
function leader(label, y, { pitch, end, left = 60 }) {
  const start = Math.ceil((left + widthOf(label, SIZE) + 3) / pitch);
  return [...Array(Math.floor(end / pitch) - start).keys()].map((n) => at(".", (start + n) * pitch, y)).join("");
}

Deno.test("dot leaders, close or spaced, go from between a label and its amounts", async () => {
  const body = RESULTS.slice(0, 2).concat([["Total income", "50,510", "46,770"]]);
  for (const pitch of [2.5, 4.5, 12]) {
    const dots = body.map(([label], n) => leader(label, 200 + n * PITCH, { pitch, end: 370 }));
    assert.equal(await page(years(185), rows(body, 200, ENDS), ...dots), pipes([YEARS, ...body]));
  }
});

Deno.test("each numbered line of a form is a row, also where two share a line or a label wraps", async () => {
  const entry = ([mark, label, number, amount], y, left, box) =>
    at(mark, left, y, BOLD) + at(label, left + 20, y) + leader(label, y, { pitch: 12, end: box, left: left + 20 }) +
    centred(number, box + 11, y, BOLD) + flushRight(amount, box + 78, y) +
    [0, 22, 82].map((x) => rule(box + x, y - 10, box + x, y + 3)).join("") + rule(box, y + 3, box + 82, y + 3);
  const entries = [
    ["1", "Catch sold at the quay", "1", "7120"],
    ["2a", "Nets bought", "2a", "340"],
    ["b", "Nets sold", "2b", "55"],
    ["3", "Fuel", "3", ""],
    ["", "the line above from the first", "4", "6835"],
  ];
  const markdown = await page(
    lines(["Attach", "your", "logbook."], 40, 205, { size: 7 }),
    entry(entries[0], 200, 90, 460),
    entry(entries[1], 213, 90, 220),
    entry(entries[2], 213, 315, 460),
    entry(entries[3], 226, 90, 460),
    at("4", 90, 239, BOLD) + at("Net takings. Subtract", 110, 239),
    entry(entries[4], 252, 90, 460),
  );
  const expected = entries.slice(0, 4).map(([mark, label, ...rest]) => [`${mark} ${label}`, ...rest]);
  const last = ["4 Net takings. Subtract the line above from the first", "4", "6835"];
  assertBlocks(markdown, ["Attach your logbook.", pipes([["", "", ""], ...expected, last])]);
});

Deno.test("a grid whose quantities equal its row numbers is no form", async () => {
  const order = [["No", "Item", "Qty", "Price"], ["1", "Rope", "1", "8.00"], ["2", "Tar", "2", "3.50"], [
    "3",
    "Oar",
    "3",
    "9.75",
  ]];
  const xs = [60, 80, 200, 225, 290];
  const cells = order.flatMap((row, r) => row.map((cell, c) => at(cell, xs[c] + 4, 200 + 15 * r)));
  const rules = [189, 204, 219, 234, 249].map((y) => rule(60, y, 290, y)).concat(xs.map((x) => rule(x, 189, x, 249)));
  assert.equal(await page(...cells, ...rules), pipes(order));
});

Deno.test("justified prose with numbers in it is no table", async () => {
  const prose = [
    "In that year the harbour took in more timber,",
    "landings rose 12% from 41,200",
    "tonnes while 8% or 38,750",
    "went abroad, 4% over 36,100",
    "in the year before, as the board had foreseen.",
  ];
  const width = 190;
  const justified = (line, n) => {
    const words = line.split(" ");
    const space = (width - widthOf(words.join(""), SIZE)) / (words.length - 1);
    return words.map((word, k) => at(word, 60 + widthOf(words.slice(0, k).join(""), SIZE) + k * space, 200 + 11 * n));
  };
  assert.equal(await page(...prose.flatMap(justified)), prose.join(" "));
});

Deno.test("a table that runs on has its headings on each page, and is one table in an export", async () => {
  const parts = [RESULTS.slice(0, 3), RESULTS.slice(4, 8), RESULTS.slice(0, 2).concat([RESULTS.at(-1)])];
  const pdf = makePdf(parts.map((part, n) => (n ? "" : years(685)) + rows(part, n ? 130 : 700, ENDS)));
  const [last] = await reader.pages(pdf, { pages: "3" });
  assert.equal(last.markdown, pipes([YEARS, ...parts[2]]));
  const pages = await reader.pages(pdf);
  assert.deepEqual(pages.map(({ markdown }) => markdown), parts.map((part) => pipes([YEARS, ...part])));
  const csv = (await exportedCsv(pdf)).trim().split("\n");
  assert.deepEqual(csv.map((line) => line.split(",")[0]), ["", ...parts.flat().map(([label]) => label.trim())]);
});

Deno.test("a table after other text, or with other columns, takes no headings from the page before", async () => {
  const body = RESULTS.slice(0, 3);
  const first = years(685) + rows(body, 700, ENDS);
  for (const second of [lines(LEFT, 60, 130) + rows(body, 220, ENDS), rows(body, 130, [250, 330])]) {
    const [{ markdown }] = await reader.pages(makePdf([first, second]), { pages: "2" });
    assert.ok(markdown.endsWith(pipes([["", "", ""], ...body])), markdown);
  }
});

Deno.test("an exported statement has one row of headings, and its bracketed amounts are negative", async () => {
  const body = [["Fees", "$ 1,200.5", "4.0 %"], ["Dredging", "$ (3,400.0)", "(6.3) %"], ["Storm damage", "(4)", ""]];
  const header = centred("Change", 455, 170) + rule(380, 173, 535, 173) + rows([["", "Amount", "Rate"]], 185, ENDS);
  assert.equal(
    await exportedCsv(makePdf([header + rows(body, 200, ENDS)])),
    ",Change Amount,Change Rate\nFees,1200.5,4.0%\nDredging,-3400.0,-6.3%\nStorm damage,-4,\n",
  );
});

Deno.test("a struck-out amount stays struck out in its cell", async () => {
  const markdown = await page(years(185), rows(RESULTS, 200, ENDS), rule(440 - widthOf("9,310", SIZE), 210, 440, 210));
  assert.match(markdown, /^\| Pilotage \| ~~9,310~~ \| 8,020 \|$/m);
});

Deno.test("every label and amount is kept once, however ragged the statement", async () => {
  const cell = fc.constantFrom("amount", "amount", "amount", "amount", "word", "wide", "", "");
  const line = fc.tuple(fc.nat(6), fc.constantFrom(5, 11, 11, 11, 13, 30), fc.array(cell, { maxLength: 5 }), fc.nat(3));
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: "max" }), (printed) => {
      const [words, across] = [[], []];
      let baseline = 120;
      const put = (text, left, right) => {
        const style = { font: "", size: SIZE, bold: false, italic: false, mono: false, color: 0 };
        words.push({ ...style, text, baseline, box: textBox([left, right], baseline, SIZE) });
      };
      for (const [labelWidth, pitch, cells, ruled] of printed) {
        baseline += pitch;
        if (labelWidth) put(`Word${100 + words.length}x`, 40, 40 + 30 * labelWidth);
        cells.forEach((kind, column) => {
          const [end, id] = [300 + 65 * column, 100 + words.length];
          if (kind) put(kind === "amount" ? `9,${id}` : `Word${id}x`, end - (kind === "wide" ? 55 : 25), end);
        });
        if (!ruled) across.push({ box: boxOf([245, baseline + 3, 245 + 65 * cells.length, baseline + 3]) });
      }
      const marks = { box: boxOf([0, 0, 595, 1200]), words, across, down: [], shapes: [], scanned: false };
      const found = layOut({ ...marks, toPage: [1, 0, 0, 1, 0, 0] }).map(blockText).join(" ");
      assert.deepEqual((found.match(/Word\d+x|9,\d{3}/g) ?? []).sort(), words.map(({ text }) => text).sort());
    }),
    { seed: 5, numRuns: 200 },
  );
});
