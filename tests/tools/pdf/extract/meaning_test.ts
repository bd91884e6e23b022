// Text that says something else when only its characters are read.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { inLogicalOrder } from "#engines/document/read/pdf/text/bidi.ts";
import { A4, fill, lines, makePdf, rule, table, text } from "../fixtures.ts";
import { CARGO, CARGO_MARKDOWN, LEFT, sharedReader } from "./reader.ts";
import { annotatedPdf, scripted, spanOf, unicode, unicodePdf, unicodeWidth, widthOf } from "./typed.ts";

const reader = sharedReader();
const page = (...drawings: string[]) => reader.markdown(makePdf([drawings.join("")]));

async function exported(pdf: Uint8Array, extension: string) {
  const path = reader.save(pdf);
  const { output, warnings } = await reader.session.data("export_pdf", { path, output: `${path}.${extension}` });
  const bytes = readFileSync(output);
  return { warnings, text: strFromU8(bytes), part: (name: string) => strFromU8(unzipSync(bytes)[name]) };
}

const CLAUSE = "Rent of $1850 is due within 1428 days, and is not refunded.";
const lineThrough = (part: string, rise: number) => {
  const [left, right] = spanOf(CLAUSE, part);
  return rule(left, 200 - rise, right, 200 - rise);
};
const boxOver = (part: string) => [spanOf(CLAUSE, part)[0], 190, spanOf(CLAUSE, part)[1], 203];
const REDLINE = text(CLAUSE, 72, 200) + lineThrough("14", 3.2) + lineThrough("28", -1.5) + lineThrough("1", 3.2);

Deno.test("a line through part of a word strikes that part, and an underline strikes nothing", async () => {
  const pdf = makePdf([REDLINE]);
  assert.equal(await reader.markdown(pdf), "Rent of $~~1~~850 is due within ~~14~~28 days, and is not refunded.");
  assert.equal((await reader.pages(pdf, { query: '"28 days"' })).length, 1);
  assert.equal((await reader.pages(pdf, { query: "1428" })).length, 0);
});

Deno.test("a minus sign is struck by its own line, but not by a rule that meets it", async () => {
  const line = "It fell to -5 degrees.";
  const [left, right] = spanOf(line, "-");
  assert.equal(await page(text(line, 72, 200), rule(left, 196.8, right, 196.8)), "It fell to ~~-~~5 degrees.");
  assert.equal(await page(text("-", 100, 200), rule(94, 196.8, 110, 196.8)), "-");
});

Deno.test("struck text is marked in every export", async () => {
  const pdf = makePdf([REDLINE]);
  assert.match((await exported(pdf, "md")).text, /~~14~~28/);
  assert.match((await exported(pdf, "txt")).text, /\[-14-\]28/);
  assert.match((await exported(pdf, "html")).text, /<del>14<\/del>28/);
  assert.match((await exported(pdf, "docx")).part("word/document.xml"), /<w:strike\/>(<[^>]*>)*14</);
  assert.match((await exported(pdf, "pptx")).part("ppt/slides/slide1.xml"), /strike="sngStrike"[^>]*>(\s*<[^>]*>)*14</);
});

Deno.test("a table's cell keeps its strike, its power and its link", async () => {
  const drawing = table(CARGO, 72, 200) + rule(188, 234, 188 + widthOf("1,200"), 234) +
    text("3", 188 + widthOf("780"), 277.2, { size: 7 });
  const pdf = annotatedPdf(drawing, [{ type: "Link", box: [76, 248, 110, 262], uri: "https://example.org/grain" }]);
  const expected = CARGO_MARKDOWN.replace("1,200", "~~1,200~~").replace("780", "780³")
    .replace("Grain", "[Grain](https://example.org/grain)");
  assert.equal(await reader.markdown(pdf), expected);
  assert.match((await exported(pdf, "csv")).text, /Timber,"\[-1,200-\]",84.50\n.*\nSalt,780³,/);
});

Deno.test("a rule that runs on past a label, or behind a frame's title, is no strike", async () => {
  assert.equal(await page(text("Target", 200, 200), rule(72, 197, 500, 197)), "Target");
  const patch = fill([78, 190, 84 + widthOf("Your details"), 204], [1, 1, 1]);
  assert.equal(await page(rule(72, 197, 150, 197), patch, text("Your details", 81, 200)), "Your details");
});

Deno.test("annotations strike text, and comments follow the words that they are on", async () => {
  const pdf = annotatedPdf(text(CLAUSE, 72, 200) + lines(LEFT, 72, 260), [
    { type: "StrikeOut", box: boxOver("not") },
    { type: "Highlight", box: boxOver("is due"), note: "Since when?", author: "Ama" },
    { type: "Text", box: [500, 600, 520, 620], note: "Since May.", author: "Kofi", answers: 1 },
    { type: "Highlight", box: boxOver("Rent") },
    { type: "Text", box: [30, 246, 50, 266], note: "Give the year." },
    { type: "Text", box: [30, 400, 50, 420], note: "Not shown by any viewer.", F: 2 },
  ]);
  assert.deepEqual((await reader.markdown(pdf)).split("\n\n"), [
    CLAUSE.replace("not", "~~not~~"),
    '[Comment by Ama on "is due": Since when?]',
    '[Comment by Kofi on "is due": Since May.]',
    '[Highlight on "Rent"]',
    LEFT.join(" "),
    `[Comment on "${LEFT[0]}": Give the year.]`,
  ]);
  assert.equal((await reader.session.data("pdf_status", { path: reader.save(pdf) })).comments, 5);
});

Deno.test("Xs or slashes that are typed over text strike it", async () => {
  const mono = (words, column) => text(words, 72 + 6 * column, 200, { size: 10, font: "mono" });
  const clause = mono("Pay in 30 45 days, and never late, to XX Ltd", 0);
  assert.equal(
    await page(clause, mono("XX", 7), mono("/////", 23)),
    "Pay in ~~30~~ 45 days, and ~~never~~ late, to XX Ltd",
  );
});

Deno.test("the icon of a note neither hides the word under it nor reads as a check box", async () => {
  const [left] = spanOf(CLAUSE, "is due");
  const pdf = annotatedPdf(text(CLAUSE, 72, 200), [{
    type: "Text",
    box: [left - 4, 188, left + 12, 204],
    note: "Why?",
  }]);
  const [{ markdown, hidden }] = await reader.pages(pdf);
  assert.deepEqual([markdown.split("\n")[0], hidden], [CLAUSE, []]);
});

Deno.test("shaded words leave their paragraph whole", async () => {
  const shades = ["in the spring, and", LEFT[1], "was out", "Trade", "dared to"].map((part) => {
    const row = LEFT.findIndex((line) => line.includes(part));
    const [left, right] = spanOf(LEFT[row], part);
    return fill([left, 189.5 + 13.75 * row, right, 203.25 + 13.75 * row], [1, 1, 0]);
  });
  assert.equal(await page(...shades, lines(LEFT, 72, 200)), LEFT.join(" "));
});

const FRAMED = ["dredged in", "larger ships", "Trade grew"].map((part, row) => {
  const [left, right] = spanOf(LEFT[row], part);
  return [left - 1, 190 + 13.75 * row, right + 1, 202 + 13.75 * row];
});

Deno.test("rectangle annotations leave their paragraph whole, and a note on one quotes its words", async () => {
  const pdf = annotatedPdf(lines(LEFT, 72, 200), [
    { type: "Square", box: FRAMED[0] },
    { type: "Square", box: FRAMED[2], note: "By how much?" },
    { type: "Square", box: [150, 231, 210, 262] },
  ]);
  assert.equal(await reader.markdown(pdf), `${LEFT.join(" ")}\n\n[Comment on "Trade grew": By how much?]`);
});

Deno.test("frames that are drawn around words leave their paragraph whole", async () => {
  const frames = [FRAMED[0], FRAMED[2]].flatMap(([left, top, right, bottom]) => [
    ...[top, bottom].map((y) => rule(left, y, right, y)),
    ...[left, right].map((x) => rule(x, top, x, bottom)),
  ]);
  assert.equal(await page(lines(LEFT, 72, 200), ...frames), LEFT.join(" "));
});

Deno.test("powers of ten are figures in a table with no rules", async () => {
  const rows = [["Ion", "Level", "Unit"], ["Na^{+}", "3e-4", "g/cm^{3}"], ["CO_{2}", "2×10^{-5}", "kg"], [
    "Tin",
    "120",
    "mg",
  ]];
  const cells = rows.flatMap((row, n) => row.map((cell, column) => scripted(cell, 200 + 13 * n, 72 + 140 * column)));
  assert.equal(
    await page(...cells),
    "| Ion | Level | Unit |\n|---|---|---|\n| Na⁺ | 3e-4 | g/cm³ |\n| CO₂ | 2×10⁻⁵ | kg |\n| Tin | 120 | mg |",
  );
});

Deno.test("raised and lowered text keeps its meaning, and ordinals and note marks stay plain", async () => {
  const printed =
    "Add 10^{-7} g of H_{2}O to n^{2} or 2^{k} cells, x_{i} and e^{a+b} on the 4^{th} day.^{12} Net^{(a)}";
  assert.equal(
    await page(scripted(printed, 200)),
    "Add 10⁻⁷ g of H₂O to n² or 2^k cells, x_i and e^(a+b) on the 4th day.¹² Net(a)",
  );
});

Deno.test("a plain fraction is put on one line", async () => {
  const formula = text("Yield =", 200, 300) + rule(240, 297, 294, 297) + text("rent - costs", 240, 292) +
    text("price", 255, 309);
  assert.equal(await page(lines(LEFT, 72, 200), formula), `${LEFT.join(" ")}\n\nYield = (rent - costs)/(price)`);
});

/** Two lines that are centred on a bar, which is `depth` points under the first. */
function stacked(upper: string, lower: string, depth = 4.5) {
  const half = Math.max(unicodeWidth(upper), unicodeWidth(lower)) / 2 + 1;
  return unicode(upper, 200 - unicodeWidth(upper) / 2, 300 - depth) + rule(200 - half, 300, 200 + half, 300) +
    unicode(lower, 200 - unicodeWidth(lower) / 2, 312);
}
const displayed = async (drawing: string) =>
  (await reader.markdown(unicodePdf(lines(LEFT, 72, 200) + drawing))).replace(`${LEFT.join(" ")}\n\n`, "");

Deno.test("a fraction with no sign beside it is put on one line, or marked as a formula", async () => {
  assert.equal(await displayed(stacked("a + b", "2")), "(a + b)/2");
  assert.equal(await displayed(stacked("net income", "assets")), "(net income)/(assets)");
  assert.match(await displayed(stacked("1 + √5", "2")), /^\[Formula: [^\]]*\]$/);
});

Deno.test("a fraction inside a lone fraction is marked as a formula", async () => {
  const inner = unicode("1", 207, 312) + rule(206, 315.5, 215, 315.5) + unicode("x", 207, 326);
  const drawing = unicode("1", 196.5, 295.5) + rule(184, 300, 216, 300) + unicode("1 +", 185, 319) + inner;
  assert.match(await displayed(drawing), /^\[Formula: [^\]]*\]$/);
});

Deno.test("an underlined title, a labelled total and a column of figures are no fractions", async () => {
  assert.doesNotMatch(await displayed(stacked("Harbour dues", "2029", 1.5)), /\/|Formula/);
  assert.doesNotMatch(await displayed(stacked("120", "450") + unicode("Total", 72, 312)), /\/|Formula/);
  assert.doesNotMatch(await displayed(stacked("120", "450") + unicode("330", 189.5, 282)), /\/|Formula/);
});

Deno.test("a fraction at full size stays in its sentence", async () => {
  const fraction = text("3", 97, 193) + rule(96, 196.5, 104, 196.5) + text("4", 97, 207);
  assert.equal(await page(text("Add", 72, 200), fraction, text("cup of sugar.", 108, 200)), "Add 3/4 cup of sugar.");
});

Deno.test("a root in a sentence has brackets around what its bar covers", async () => {
  const left = 72 + unicodeWidth("The side of the plot is √");
  const right = left + unicodeWidth("a + b");
  const drawing = unicode("The side of the plot is √", 72, 200) + unicode("a + b", left, 200.5, 10.4) +
    rule(left, 191, right, 191) + unicode("metres long.", right + 4, 200);
  assert.equal(await reader.markdown(unicodePdf(drawing)), "The side of the plot is √(a + b) metres long.");
});

Deno.test("a matrix in tall brackets is marked as a formula", async () => {
  const brackets = text("(", 220, 305, { size: 28 }) + text(")", 254, 305, { size: 28 });
  const entries = text("1", 230, 293) + text("2", 246, 293) + text("3", 230, 307) + text("4", 246, 307);
  const markdown = await page(lines(LEFT, 72, 200), text("A =", 200, 300), brackets, entries);
  assert.match(markdown, /work\.\n\n\[Formula: [^\]]*\]$/);
});

Deno.test("a formula with limits is marked with a box that holds it, and is a picture in an export", async () => {
  const sum = unicode("s =", 200, 300) + unicode("∑", 222, 303, 18) + unicode("n", 225, 286, 7) +
    unicode("i=1", 221, 314, 7) + unicode("x + 1", 238, 300);
  const pdf = unicodePdf(lines(LEFT, 72, 200) + sum + lines(LEFT, 72, 345));
  const [before, formula, after] = (await reader.markdown(pdf)).split("\n\n");
  assert.deepEqual([before, after], [LEFT.join(" "), LEFT.join(" ")]);
  const [left, top, right, bottom] = /^\[Formula: view_page region (.*)\]$/.exec(formula)[1].split(",").map(Number);
  assert.ok(left <= 200 && right >= 266 && top <= 281 && top > 260 && bottom >= 315 && bottom < 335, formula);
  assert.match((await exported(pdf, "html")).text, /<img alt="Formula"/);
});

const numbers = (values: number[], x: number, pitch: number) =>
  values.map((value, index) => text(`${value}`, x - widthOf(`${value}`), 100 + index * pitch)).join("");
const upTo = (count: number, first = 1) => [...Array(count).keys()].map((n) => n + first);

Deno.test("line numbers stay out of the text, in either margin and on every fifth line", async () => {
  assert.equal(await page(numbers(upTo(5, 98), 60, 13.75), lines(LEFT, 72, 100)), LEFT.join(" "));
  assert.equal(await page(numbers(upTo(5), 330, 13.75), lines(LEFT, 72, 100)), LEFT.join(" "));
  const long = upTo(15).map(() => "the tide came in and the boats went out again");
  assert.equal(await page(numbers([5, 10, 15], 60, 68.75), lines(long, 72, 45)), long.join(" "));
});

Deno.test("line numbers stay out of three lines, every third line, and two columns", async () => {
  const short = LEFT.slice(0, 3);
  assert.equal(await page(numbers(upTo(3), 60, 13.75), lines(short, 72, 100)), short.join(" "));
  const long = upTo(9).map(() => "the tide came in and the boats went out again");
  assert.equal(await page(numbers([3, 6, 9], 60, 41.25), lines(long, 72, 72.5)), long.join(" "));
  const left = numbers(upTo(9), 60, 13.75) + lines(long, 72, 100);
  const right = numbers(upTo(5, 10), 320, 13.75) + lines(LEFT, 332, 100);
  assert.doesNotMatch(await page(left, right), /\d/);
});

Deno.test("a transcript of short answers loses its line numbers", async () => {
  const said = upTo(25).map((n) => n % 2 ? "Q. How many?" : "A. Seven.");
  const markdown = await page(numbers(upTo(25), 60, 26), ...said.map((line, n) => text(line, 90, 100 + 26 * n)));
  assert.doesNotMatch(markdown, /\d/);
  assert.equal(markdown.match(/Seven/g).length, 12);
});

Deno.test("years, ranks and the numbers of items are no line numbers", async () => {
  assert.match(await page(numbers(upTo(5, 2019), 60, 13.75), lines(LEFT, 72, 100)), /2019[^]*2021[^]*2023/);
  const ranked = upTo(24).map((n) => [`${n}`, `Berth ${n * 7}`, `${n * 13}`]);
  assert.match(
    await page(table([["Rank", "Place", "Calls"], ...ranked], 72, 90, { ruled: false })),
    /\b17\W+Berth 119/,
  );
  const steps = upTo(5).map(() => "Open the valve and wait for the gauge to settle");
  assert.match(await page(numbers(upTo(5), 60, 13.75), lines(steps, 72, 100)), /1\W+Open[^]*5\W+Open/);
});

for (
  const [end, start, whole] of [
    ["jo-", "ann@example.org", "jo-ann@example.org"],
    ["files.example.org/year-", "end", "files.example.org/year-end"],
    ["KX-", "TRV", "KX-TRV"],
    ["v2-", "beta", "v2-beta"],
    ["cost-", "effective", "cost-effective"],
    ["third-", "party", "third-party"],
    ["mother-", "in-law", "mother-in-law"],
    ["re-", "sign", "re-sign"],
    ["scikit-", "learn", "scikit-learn"],
    ["quan-", "tile", "quantile"],
    ["cyto-", "plasm", "cytoplasm"],
    ["thermo-", "couple", "thermocouple"],
    ["1990-", "1995", "1990-1995"],
    ["pre-", "and", "pre- and"],
    ["in-", "formation", "information"],
    ["under-", "stand", "understand"],
    ["car-", "pet", "carpet"],
    ["AGREE-", "MENT", "AGREEMENT"],
  ]
) {
  Deno.test(`"${end}" and "${start}" on two lines read as "${whole}"`, async () => {
    const markdown = await page(lines([`See the note of the board on ${end}`, `${start} before you go.`], 72, 200));
    assert.equal(markdown, `See the note of the board on ${whole} before you go.`);
  });
}

Deno.test("a page that splits no word keeps the hyphen of an unknown compound", async () => {
  const printed = [...LEFT, ...LEFT, ...LEFT, "Then the clerk of the harbour installed react-", "dom for the office."];
  assert.match(await page(lines(printed, 72, 200)), /installed react-dom for/);
});

Deno.test("a code that is cut at the end of a short line stays in one paragraph", async () => {
  assert.match(
    await page(lines([...LEFT, "Quote AB-", "1234 in each letter."], 72, 200).replace("work.", "work")),
    /AB-1234 in/,
  );
});

const mirrored = (word: string) => [...word].reverse().join("");

Deno.test("numbers, dates and Latin words keep their order on a right-to-left line", async () => {
  const shown = `.12.5% ${mirrored("ועוד")} (Blue Line 7) ${mirrored("עבור")} ,2029/11/03 ${mirrored("שולם ביום")}`;
  assert.equal(
    await reader.markdown(unicodePdf(unicode(shown, 150, 200))),
    "שולם ביום 2029/11/03, עבור (Blue Line 7) ועוד 12.5%.",
  );
});

Deno.test("the short last line of a right-to-left paragraph stays in it", async () => {
  const printed = ["הסכום ישולם לקבלן בעד העבודה", "כולה לרבות החומרים וגם ההובלה", "אל האתר."];
  const drawn = printed.map((line, n) => unicode(mirrored(line), 500 - unicodeWidth(line), 200 + 14 * n));
  assert.equal(await reader.markdown(unicodePdf(drawn.join(""))), printed.join(" "));
});

Deno.test("a date whose parts are painted from the right keeps its order", async () => {
  let x = 400;
  const parts = [mirrored("שולם ביום "), "03", ".", "11", ".", "2029"].map((part) =>
    unicode(part, x -= unicodeWidth(part), 200)
  );
  assert.equal(await reader.markdown(unicodePdf(parts.join(""))), "שולם ביום 2029.11.03");
});

Deno.test("putting a line in reading order keeps every piece once", async () => {
  const piece = fc.constantFrom(..."אבسa1 .-/%$(").map((text) => ({ text }));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.boolean(), (pieces, rightToLeft) => {
      const ordered = inLogicalOrder(pieces, rightToLeft);
      return ordered.length === pieces.length && pieces.every((each) => ordered.includes(each));
    }),
    { seed: 5, numRuns: 300 },
  );
});

Deno.test("a link keeps its address, unless its words spell it", async () => {
  const line = "Read the tide table at www.example.org today.";
  const link = (part, uri) => ({ type: "Link", box: [spanOf(line, part)[0], 190, spanOf(line, part)[1], 203], uri });
  const links = [link("tide table", "https://example.org/tides"), link("www.example.org", "https://www.example.org/")];
  assert.equal(
    await reader.markdown(annotatedPdf(text(line, 72, 200), links)),
    "Read the [tide table](https://example.org/tides) at www.example.org today.",
  );
});

function xfaPdf(data: string, fields = "", form = "") {
  const template = `<template><subform name="claim"><field name="f1"><caption><value><text>Boat's name:</text></value>
    </caption></field>${fields}</subform></template>`;
  return makePdf([text("Please wait...", 72, 200)], {
    edit(document) {
      const packets = [
        "<xdp:xdp>",
        template,
        `<xfa:datasets><xfa:data>${data}</xfa:data></xfa:datasets>`,
        `<form><subform name="claim">${form}</subform></form>`,
        "</xdp:xdp>",
      ];
      const XFA = packets.flatMap((xml, n) => [document.newString(`part${n}`), document.addStream(xml, {})]);
      document.getTrailer().get("Root").put("AcroForm", { Fields: [], XFA });
      document.getTrailer().get("Root").put("NeedsRendering", true);
    },
  });
}

Deno.test("an XFA form gives its values, or an error that names XFA", async () => {
  const [form] = await reader.pages(xfaPdf("<claim><f1>Grey Gull</f1><owner><town>Tema</town><zip/></owner></claim>"));
  assert.equal(form.markdown, "- Boat's name: Grey Gull\n- owner > town: Tema");
  assert.match(form.warning, /XFA/);
  assert.match((await reader.extract(xfaPdf(""))).text, /^ERROR: .* is an XFA form/);
});

Deno.test("an XFA form gives the values in attributes, and those of fields that are bound to no data", async () => {
  const data =
    `<claim xmlns:my="urn:my" id="7"><f1>Grey Gull</f1><cost unit="GHS" xfa:dataNode="dataValue">80</cost></claim>`;
  const field = (name, value) => `<field name="${name}"><value override="1"><text>${value}</text></value></field>`;
  const markdown = await reader.markdown(xfaPdf(data, "", field("f1", "Grey Gull") + field("remark", "Urgent")));
  assert.equal(markdown, "- id: 7\n- Boat's name: Grey Gull\n- cost: 80\n- cost > unit: GHS\n- remark: Urgent");
});

Deno.test("an XFA form gives the choices that its codes stand for, and numbers its rows", async () => {
  const caption = (words) => `<caption><value><text>${words}</text></value></caption>`;
  const items = (...texts) => texts.map((each) => `<text>${each}</text>`).join("");
  const fields = `<field name="f2">${caption("Hull")}<bind ref="$.hull"/><items>${items("Wood", "Steel")}</items>
      <items save="1">${items(2, 1)}</items></field>
    <field name="f3"><ui><checkButton/></ui>${caption("Insured")}<items>${items(2, 1)}</items></field>
    <exclGroup name="use"><field>${caption("Work")}<items>${items(1)}</items></field>
      <field>${caption("Sport")}<items>${items(2)}</items></field></exclGroup>`;
  const data = `<claim><hull>1</hull><f3>1</f3><use>2</use><loss><what>Net</what><cost/></loss>
    <loss><what/><cost>80</cost></loss><note><body><p>Berth 1</p><p>2 days</p></body></note></claim>`;
  assert.deepEqual((await reader.markdown(xfaPdf(data, fields))).split("\n"), [
    "- Hull: Steel",
    "- Insured: [ ]",
    "- use: Sport",
    "- loss 1 > what: Net",
    "- loss 2 > cost: 80",
    "- note: Berth 1 2 days",
  ]);
});

const picture = (left: number, top: number, wide: number, tall: number) =>
  `q ${wide} 0 0 ${tall} ${left} ${A4.height - top - tall} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n`;

Deno.test("a picture leaves a placeholder in a sentence, in a cell, and when it is low or in strips", async () => {
  assert.equal(
    await page(text("Press", 72, 200), picture(103, 191, 10, 10), text("to stop.", 116, 200)),
    "Press [Image] to stop.",
  );
  const rows = CARGO.map((row) => row.map((cell) => cell === "780" ? "" : cell));
  assert.equal(await page(table(rows, 72, 200), picture(190, 271, 12, 12)), CARGO_MARKDOWN.replace("780", "[Image]"));
  const strips = [0, 1, 2, 3].map((n) => picture(72, 300 + 10 * n, 100, 10));
  for (const drawing of [picture(72, 300, 120, 18), strips.join("")]) {
    assert.equal(await page(lines(LEFT, 72, 200), drawing), `${LEFT.join(" ")}\n\n[Image]`);
  }
});

for (
  const [clue, prose, other, expected] of [
    ["another cell", "", "2,5", "1200"],
    ["a number in the text", "Total: 12.5 kg", "850", "1.200"],
    ["a number in the text, before the language", "The price of the lot is 1.234,50 EUR and no more", "850", "1200"],
    ["millions in the text", "1.250.000 pcs", "850", "1200"],
    ["the currency", "Rp 50", "850", "1200"],
    ["the language", "Die Ware ist mit der Bahn gekommen, siehe 3.1", "850", "1200"],
  ]
) {
  Deno.test(`${clue} decides what 1.200 means in an export`, async () => {
    const rows = [["Pos", "Art", "Zahl"], ["1.1", "M4", "1.200"], ["1.2", "M5", other]];
    const pdf = makePdf([text(prose, 72, 150) + table(rows, 72, 200)]);
    const { text: csv, warnings } = await exported(pdf, "csv");
    assert.deepEqual([csv.split("\n")[1], warnings], [`1.1,M4,${expected}`, []]);
  });
}

Deno.test("dates and versions do not decide what 1.200 means", async () => {
  const rows = [["Art", "Am", "Version", "Zahl"], ["M4", "17.04", "2.1", "1.200"], ["M5", "18.04", "3.0", "850"], [
    "M6",
    "2.11",
    "3.4",
    "900",
  ]];
  const pdf = makePdf([text("Die Ware ist mit der Bahn gekommen.", 72, 150) + table(rows, 72, 200)]);
  assert.equal((await exported(pdf, "csv")).text.split("\n")[1], "M4,17.04,2.1,1200");
});

Deno.test("where nothing decides, 1.200 stays text and the other numbers are numbers", async () => {
  const { part, warnings } = await exported(
    makePdf([table([["Art", "Zahl"], ["M4", "1.200"], ["M5", "850"]], 72, 200)]),
    "xlsx",
  );
  const sheet = part("xl/worksheets/sheet1.xml");
  assert.match(sheet, /<v>850<\/v>/);
  assert.doesNotMatch(sheet, /<v>1\.?20*<\/v>/);
  assert.match(warnings.join(), /"1\.200" on page 1 stay text/);
});

Deno.test("a chapter's number joins its title, and the date on a cover is no heading", async () => {
  const large = { size: 22, font: "bold" };
  const chapter = await page(text("7", 72, 150, large), text("The new quay", 72, 200, large), lines(LEFT, 72, 240));
  assert.equal(chapter, `# 7 The new quay\n\n${LEFT.join(" ")}`);
  assert.match(await page(text("March 2029", 72, 300, { size: 15 }), lines(LEFT, 72, 600)), /^March 2029\n/);
});
