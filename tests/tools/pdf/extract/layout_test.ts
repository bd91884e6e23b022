import assert from "node:assert/strict";
import { fill, formPdf, lines, makePdf, rule, table, text } from "../fixtures.ts";
import { CARGO, CARGO_MARKDOWN, LEFT, RIGHT, sharedReader } from "./reader.ts";

const reader = sharedReader();
const page = (...drawings: string[]) => reader.markdown(makePdf([drawings.join("")]));
const bold = (size: number) => ({ size, font: "bold" });

Deno.test("headings get levels, and lists keep their numbers and nesting", async () => {
  const markdown = await page(
    text("Harbour report", 72, 150, bold(22)),
    lines(LEFT, 72, 180),
    text("Next steps", 72, 280, bold(14)),
    lines(["1. Mend the quay", "2. Buy a crane"], 72, 305),
    text("• Ask for three offers", 95, 333),
  );
  const list = "1. Mend the quay\n2. Buy a crane\n    - Ask for three offers";
  assert.equal(markdown, `# Harbour report\n\n${LEFT.join(" ")}\n\n## Next steps\n\n${list}`);
});

Deno.test("columns are read one after the other, whatever order they were painted in", async () => {
  const across = LEFT.map((line, n) =>
    text(RIGHT[n], 300, 200 + 13 * n, { size: 10 }) + text(line, 72, 200 + 13 * n, { size: 10 })
  );
  assert.equal(await page(...across), `${LEFT.join(" ")}\n\n${RIGHT.join(" ")}`);
});

Deno.test("numbered headings that follow each other stay headings", async () => {
  const numbered = (number, title, y) => text(number, 72, y, bold(12)) + text(title, 104, y, bold(12));
  const markdown = await page(
    numbered("B", "Shipping", 200),
    numbered("B.1", "Large ships", 222),
    lines(LEFT, 72, 242),
  );
  assert.match(markdown, /^#+ B Shipping\n\n#+ B\.1 Large ships\n\nThe harbour/);
});

Deno.test("a word split across lines is made whole, and a compound keeps its hyphen", async () => {
  const split = [
    "The council voted for the new har-",
    "bour wall, which is a very well-",
    "known and mass-pro-",
    "duced kind.",
  ];
  assert.equal(
    await page(lines(split, 72, 200)),
    "The council voted for the new harbour wall, which is a very well-known and mass-produced kind.",
  );
});

Deno.test("a table reads the same with a grid, with level rules only, and with none", async () => {
  const bare = table(CARGO, 72, 200, { ruled: false });
  assert.equal(await page(table(CARGO, 72, 200)), CARGO_MARKDOWN);
  assert.equal(await page(bare, ...[200, 222, 288].map((y) => rule(72, y, 402, y))), CARGO_MARKDOWN);
  assert.equal(await page(bare), CARGO_MARKDOWN);
});

Deno.test("two tables with shaded headers are parted by the text between them", async () => {
  const shaded = (y) => fill([72, y, 402, y + 22], [0.9, 0.9, 0.9]) + table(CARGO, 72, y, { ruled: false });
  const prose = [`${LEFT[0]} the first of the larger`, `${LEFT[2]} was ever forecast.`];
  const markdown = await page(shaded(150), lines(prose, 72, 262), shaded(295));
  assert.equal(markdown, [CARGO_MARKDOWN, prose.join(" "), CARGO_MARKDOWN].join("\n\n"));
});

Deno.test("a wrapped cell stays one cell, and a table with spans is HTML", async () => {
  const markdown = await page(
    ...[200, 222, 244, 280, 302].map((y) => rule(72, y, 402, y)),
    ...[72, 182, 402].map((x) => rule(x, 200, x, 302)),
    rule(292, 222, 292, 302),
    text("Tonnes landed", 255, 215),
    text("Port", 78, 237) + text("2023", 188, 237) + text("2024", 298, 237),
    lines(["North quay and", "outer basin"], 78, 258) + text("15", 188, 258) + text("18", 298, 258),
    text("R&D <dock>", 78, 295) + text("7", 188, 295) + text("9", 298, 295),
  );
  assert.match(markdown, /^<table>\n<tr><th><\/th><th colspan="2">Tonnes landed<\/th><\/tr>\n/);
  assert.match(markdown, /<tr><td>North quay and outer basin<\/td><td>15<\/td><td>18<\/td><\/tr>/);
  assert.match(markdown, /<td>R&amp;D &lt;dock&gt;<\/td>/);
});

Deno.test("a bar chart with grid lines is a figure, and no table", async () => {
  const grid = [0, 1, 2, 3, 4].map((n) =>
    rule(100, 200 + 40 * n, 400, 200 + 40 * n) + text(`${80 - 20 * n}`, 82, 204 + 40 * n)
  );
  const bars = [31, 74, 52].map((value, n) =>
    fill([130 + 90 * n, 360 - 2 * value, 170 + 90 * n, 360], [0.5, 0.7, 1]) + text(`${value}`, 143 + 90 * n, 350)
  );
  const [{ blocks }] = await reader.pages(makePdf([[...grid, ...bars].join("")]));
  assert.deepEqual(blocks.map(({ kind }) => kind), ["figure"]);
  assert.match(blocks[0].text, /31 74 52/);
});

Deno.test("running headers and page numbers leave the Markdown, and stay among the blocks", async () => {
  const pdf = makePdf(
    [1, 2, 3].map((n) =>
      text("Harbour Board minutes", 72, 40, { size: 9 }) + lines(LEFT, 72, 200) +
      text(`Page ${n}`, 280, 810, { size: 9 })
    ),
  );
  const [second] = await reader.pages(pdf, { pages: "2" });
  assert.equal(second.markdown, LEFT.join(" "));
  assert.deepEqual(second.blocks.map(({ kind }) => kind), ["header", "paragraph", "footer"]);
});

Deno.test("blocks give each kind and box, from the top left of the page", async () => {
  const pdf = makePdf([text("Cargo landed", 72, 150, bold(20)) + table(CARGO, 72, 180)]);
  const { text: shown, data } = await reader.extract(pdf, { blocks: true });
  assert.deepEqual(data.pages[0].blocks.map(({ kind }) => kind), ["heading", "table"]);
  assert.match(shown, /^table 72,180,402,268 /m);
});

Deno.test("a page that is stored on its side reads as an upright one", async () => {
  const pdf = makePdf([table(CARGO, 72, 200)], { edit: (document) => document.findPage(0).put("Rotate", 90) });
  assert.equal(await reader.markdown(pdf), CARGO_MARKDOWN);
});

Deno.test("a form's values stand beside their labels", async () => {
  const markdown = await reader.markdown(formPdf({ name: "Ama Mensah", subscribe: true, country: "Ghana" }));
  assert.equal(markdown, "Full name: Ama Mensah\n\nSubscribe: [x]\n\nCountry: Ghana");
});

Deno.test("text that looks like markup stays text", async () => {
  assert.equal(
    await page(text("<!-- page 9 --> ![x](y) <img src=z>", 72, 200)),
    "\\<!-- page 9 --> \\![x]\\(y) \\<img src=z>",
  );
});

Deno.test("a pile of words is given as bare lines, with a warning", async () => {
  const pile = [...Array(1000).keys()].map((n) => text(`Town${n}`, 100 + n * 7 % 23, 200 + n % 19));
  const [{ markdown, warning }] = await reader.pages(makePdf([pile.join("")]));
  assert.match(warning, /line by line/);
  assert.equal(new Set(markdown.match(/Town\d+/g)).size, 1000);
});
