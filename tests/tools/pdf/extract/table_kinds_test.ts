// Tables beyond the plain statement: with commentary, with marked amounts, and of words alone.
import assert from "node:assert/strict";
import { fill, makePdf, rule, table } from "../fixtures.ts";
import { sharedReader } from "./reader.ts";
import { at, centred, flushRight, pipes, PITCH, rows } from "./statements.ts";

const reader = sharedReader();
const page = (...drawings: string[]) => reader.markdown(makePdf([drawings.join("")]));
const BOLD = { font: "bold" };

const ENDS = [220, 290];
const HEADINGS = ["", "Budget", "Actual"];
const VARIANCES = [
  [["Dredging", "$ 12,400", "$ 19,980"], [
    "Silt from the spring floods closed the inner basin, and",
    "a second dredger had to be hired from the next port",
    "until the end of June.",
  ]],
  [["Wages", "20,115", "19,300"], []],
  [["Storm damage", "1,000", "6,450"], [
    "The north mole lost forty metres of its parapet in the",
    "January gale, of which the insurers paid half.",
  ]],
];
const WITH_COMMENTS = pipes([[...HEADINGS, "Reason"], ...VARIANCES.map(([row, lines]) => [...row, lines.join(" ")])]);
const comment = (lines, y) => lines.map((line, index) => at(line, 300, y + 10.5 * index)).join("");

Deno.test("each comment is whole in its own row, whether it starts level with it or is centred on it", async () => {
  for (const rise of [0, 5.25]) {
    const body = VARIANCES.map(([row, lines], index) => {
      const y = [200, 275, 305][index];
      return rows([row], y, ENDS) + comment(lines, y - rise * (lines.length - 1));
    });
    assert.equal(await page(rows([HEADINGS], 175, ENDS), at("Reason", 300, 175), ...body), WITH_COMMENTS);
  }
});

Deno.test("prose beside a statement, with no heading over it, is no column of it", async () => {
  const records = VARIANCES.map(([row]) => row);
  const prose = VARIANCES.flatMap(([, lines]) => lines).map((line, index) => at(line, 330, 174 + index * PITCH));
  const markdown = await page(rows([HEADINGS, ...records], 187, ENDS), ...prose);
  assert.ok(markdown.includes(pipes([HEADINGS, ...records])), markdown);
});

const WIDE = [440, 520];
const YEARS = ["", "2041", "2040"];

Deno.test("an amount keeps its currency sign when a note's mark or CR follows it", async () => {
  const all = [YEARS, ["Berthing", "$ 41,200 CR", "$ 38,750"], ["Pilotage", "9,310", "8,020"], [
    "Total",
    "$ 50,510 (a)",
    "$ 46,770",
  ]];
  assert.equal(await page(rows(all, 200, WIDE)), pipes(all));
});

Deno.test("a note centred over the amounts is a row, and centred dashes do not cut the table", async () => {
  const markdown = await page(
    rows([YEARS, ["Berthing", "$ 932", "$ 750"], ["Fines", "", "9"], ["Salvage", "8,580", "19,716"]], 200, WIDE),
    centred("-", 500, 200 + 6 * PITCH),
    centred("(in tonnes)", 450, 200 + 4 * PITCH),
    centred("-", 420, 200 + 2 * PITCH),
    rows([["Timber", "1,200", "1,150"], ["Salt", "780"]], 200 + 5 * PITCH, WIDE),
  );
  const expected = [["Berthing", "$ 932", "$ 750"], ["Fines", "-", "9"], ["Salvage", "8,580", "19,716"], [
    "(in tonnes)",
  ]];
  assert.equal(markdown, pipes([YEARS, ...expected, ["Timber", "1,200", "1,150"], ["Salt", "780", "-"]]));
});

Deno.test("a label that ends a space before its first amount does not take it", async () => {
  const body = [["Berthing", "$ 41,200", "$ 38,750"], ["Pilotage", "9,310", "8,020"], ["Salvage", "1,580", "1,716"]];
  const label = "Dues on timber and grain";
  const markdown = await page(
    rows([YEARS, body[0], ["", ...body[1].slice(1)], body[2]], 200, [205, 285]),
    flushRight(label, 179, 226),
  );
  assert.equal(markdown, pipes([YEARS, body[0], [label, "9,310", "8,020"], body[2]]));
});

Deno.test("a date that wraps after its day heads its column", async () => {
  const body = [["Berthing", "$ 41,200", "$ 38,750"], ["Pilotage", "9,310", "8,020"]];
  const markdown = await page(rows([["", "January", "January"], ["", "28,", "29,"], YEARS, ...body], 200, WIDE));
  assert.equal(markdown, pipes([["", "January 28, 2041", "January 29, 2040"], ...body]));
});

Deno.test("the headings of narrow columns stay apart, though only a space parts them", async () => {
  const all = [["", "Arrived", "Berthed", "Cleared"], ["Tankers", "1,120", "1,080", "975"], [
    "Ferries",
    "3,400",
    "3,390",
    "3,388",
  ]];
  assert.equal(await page(rows(all, 200, [300, 335, 369.5])), pipes(all));
});

Deno.test("amounts of one row at slightly different heights are one row", async () => {
  const body = [["Berthing", "$ 41,200", "$ 38,750"], ["Pilotage", "9,310"], ["Salvage", "1,580", "1,716"]];
  const drawn = body.map((row, index) => rows([row], 220 + 22 * index, WIDE));
  const markdown = await page(rows([YEARS], 200, WIDE), ...drawn, flushRight("8,020", 520, 247));
  assert.equal(markdown, pipes([YEARS, body[0], ["Pilotage", "9,310", "8,020"], body[2]]));
});

const typed = (all, style = {}) =>
  all.flatMap((row, r) => row.map((cell, c) => at(cell, 72 + 130 * c, 200 + r * PITCH, r === 0 ? style : {}))).join("");
const CREW = [["Ada Byron", "Mate", "Dover"], ["Tom Reed", "Cook", "Leith"], ["Ines Vaz", "Pilot", "Porto"], [
  "Li Wen",
  "Purser",
  "Hull",
]];
const ORDERS = [["AB-12", "Rope", "Leith"], ["C-345", "Tar", "Hull"], ["DE-6", "Canvas", "Dover"], [
  "F-78",
  "Oars",
  "Porto",
]];

Deno.test("a typed table of words has a header only if its first row shows that it is one", async () => {
  const none = ["", "", ""];
  for (const body of [CREW, ORDERS]) assert.equal(await page(typed(body)), pipes([none, ...body]));
  const headed = [[["Name", "Rank", "Home"], CREW], [["Lot", "Goods", "Harbour"], ORDERS], [
    ["WHO", "RANK", "HOME"],
    CREW,
  ]];
  for (const [header, body] of headed) assert.equal(await page(typed([header, ...body])), pipes([header, ...body]));
  const bold = [["Who", "Rank", "Home"], ...CREW];
  assert.equal(await page(typed(bold, BOLD)), pipes(bold));
});

Deno.test("a grid whose first row is like the others has no header", async () => {
  const drawn = table(ORDERS, 72, 200).replaceAll("/bold", "/regular");
  assert.equal(await page(drawn), pipes([["", "", ""], ...ORDERS]));
});

Deno.test("two columns of words under bold headings are a table", async () => {
  const all = [["Who", "Rank"], ...CREW.map((row) => row.slice(0, 2))];
  assert.equal(await page(typed(all, BOLD)), pipes(all));
});

const GROUP_ENDS = [220, 300, 380, 460];
const FLEET = [
  ["", "Cost", "Value", "Cost", "Value"],
  ["Tugs", "$ 4,100", "$ 3,900", "$ 4,000", "$ 3,950"],
  ...["Ferries", "Barges", "Launches", "Cranes", "Dredgers"].map((name, n) => [name, `1,20${n}`, "980", "1,100", "75"]),
];

Deno.test("stripes, a rule between two groups of columns and a page's background make no grid", async () => {
  const edges = FLEET.map((_, row) => 190.5 + PITCH * row);
  const markdown = await page(
    fill([20, 10, 575, 832], [0.98, 0.98, 0.98]),
    at("The fleet was valued at the end of each year, as the table shows.", 60, 120),
    ...edges.filter((_, row) => row % 2).map((y) => fill([20, y, 575, y + PITCH], [0.8, 0.9, 1])),
    rule(310, 190, 310, edges.at(-1) + PITCH),
    rows(FLEET, 200, GROUP_ENDS),
  );
  assert.equal(markdown, `The fleet was valued at the end of each year, as the table shows.\n\n${pipes(FLEET)}`);
});

Deno.test("a label's note mark that wraps to a line of its own does not cut a statement", async () => {
  const markdown = await page(
    rows(FLEET.slice(0, 4), 200, GROUP_ENDS),
    at("Leased craft", 60, 200 + 4 * PITCH) + at("(a)", 60, 195 + 5 * PITCH, { size: 5.5 }),
    rows(FLEET.slice(4), 200 + 6 * PITCH, GROUP_ENDS),
  );
  assert.equal(markdown.match(/^\|---/gm).length, 1, markdown);
  assert.match(markdown, /^\| Cranes \| 1,203 \| 980 \|/m);
});

Deno.test("rows of words above the first figures stay out of the header", async () => {
  const all = [["Model", "Basic", "Pro"], ["Colour", "red", "blue"], ["Frame", "steel", "alloy"], [
    "Weight",
    "12",
    "9",
  ]];
  all.push(["Gears", "7", "21"], ["Height", "54", "56"]);
  assert.equal(await page(table(all, 72, 200, { ruled: false, height: 16 })), pipes(all));
  assert.equal(await page(rows(all, 200, ENDS)), pipes(all));
});

Deno.test("a table with bold headings and plain units does not take the header of the page before", async () => {
  const bikes = [["Model", "Basic", "Pro"], ["Weight", "12", "9"], ["Gears", "7", "21"], ["Height", "54", "56"]];
  const fish = [["Catch", "Mass", "Length"], ["", "(kg)", "(m)"], ["Cod", "heavy", "long"], ["Eel", "1.2", "0.9"]];
  fish.push(["Ray", "2.2", "0.5"], ["Dab", "0.4", "0.2"]);
  const pdf = makePdf([bikes, fish].map((all) => table(all, 72, 200, { ruled: false, height: 16 })));
  assert.match((await reader.pages(pdf))[1].markdown, /^\| Catch \| Mass \(kg\) \| Length \(m\) \|\n.*\n\| Cod \|/);
});
