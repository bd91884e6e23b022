import assert from "node:assert/strict";
import { Machine } from "../../harness.ts";
import { diffused, DITHER_MAPS, ordered } from "../../pictures/dither.ts";
import { draw, ellipse, FONTS, INVOICE, page, placed, rotated, scaled, shaded, writing } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { seededRandom } from "../../stress/run.ts";
import { encryptedPdf, makePdf, scanOf, text } from "../pdf/fixtures.ts";

const TEXT = INVOICE.join("\n");

Deno.test("the embedded engine", async ({ step }) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const read = async (picture) =>
    (await session.data("ocr", { path: await savePicture(machine, "page.png", picture), engine: "embedded" })).text;

  await step("keeps the text inside pale frames that stand side by side", async () => {
    const frames = [30, 230, 430].map((x) => ellipse([x, 30, 170, 140], { stroke: "#aaa" }));
    const figures = ["61.00", "122.00", "7.50"];
    const written = figures.map((figure, at) => writing([figure], { x: 80 + 200 * at, y: 108 }));
    const text = await read(draw(640, 260, [...frames, ...written, writing([INVOICE[0]], { y: 230 })]));
    assert.deepEqual(text.trim().split(/\s+/).slice(0, 3), figures);
  });

  await step("turns and straightens a page", async () => {
    for (const degrees of [90, 180, 270, 4, -11]) {
      assert.equal(await read(rotated(page(), degrees)), TEXT, `${degrees}°`);
    }
  });

  await step("reads light text on dark, on transparency, and beside dark text on light", async () => {
    const dark = page(INVOICE, { paper: "#14161a", ink: "#d0d0d0" });
    assert.equal(await read(dark), TEXT);
    for (const ink of ["#fff", "#000"]) assert.equal(await read(page(INVOICE, { paper: "none", ink })), TEXT, ink);
    const both = draw(640, 336, [placed(dark), writing(INVOICE, { y: 218 })]);
    assert.equal(await read(both), `${TEXT}\n\n${TEXT}`);
  });

  await step("reads small text, and text in a shadow", async () => {
    assert.equal(await read(page(INVOICE, { size: 11 })), TEXT);
    assert.equal(await read(shaded(page(), (grey, x) => grey * (0.3 + 0.7 * x / 640))), TEXT);
  });

  await step("reads a dithered page of black and white, and a small one with specks", async () => {
    const faded = (ink, paper) => shaded(scaled(page(), 1.3), (grey) => ink + grey * (paper - ink));
    assert.equal(await read(diffused(faded(0.15, 0.85))), TEXT, "grey paper");
    assert.equal(await read(diffused(faded(0.45, 1))), TEXT, "grey print");
    for (const [name, map] of Object.entries(DITHER_MAPS)) {
      assert.equal(await read(ordered(faded(0.1, 0.8), map)), TEXT, name);
    }
    const random = seededRandom();
    const specked = shaded(page(INVOICE, { size: 16 }), (grey) => random(1000) < 6 ? random(2) : grey);
    assert.equal(await read(specked), TEXT, "specks");
  });

  await step("keeps the quotation marks that are printed", async () => {
    const lines = [`She said "come over here" and 'wait for me' twice`];
    for (const size of [14, 22]) assert.equal(await read(page(lines, { size })), lines[0]);
  });

  await step("reads the pages of a PDF, whether text or scanned, and asks for its password", async () => {
    const pdf = makePdf(INVOICE.map((line) => text(line, 72, 100, { size: 14 })));
    const typed = await session.data("ocr", { path: machine.write("typed.pdf", pdf), pages: "2" });
    assert.deepEqual([typed.text, typed.page_count], [INVOICE[1], 3]);
    const scanned = await session.data("ocr", { path: machine.write("scan.pdf", scanOf(pdf)), pages: "1,3" });
    assert.equal(scanned.text, `[Page 1]\n${INVOICE[0]}\n\n[Page 3]\n${INVOICE[2]}`);
    const path = machine.write("locked.pdf", encryptedPdf("sesame"));
    await session.fails("ocr", { path }, "invalid_input", /encrypted.*"password"/);
    assert.equal((await session.data("ocr", { path, password: "sesame" })).text, "This is page 1 of the sample.");
  });

  await step("keeps the indentation of code", async () => {
    const code = [
      "for order in orders:",
      "    if order is late:",
      "        print the name",
      "    count the order",
      "return total",
    ];
    assert.equal(await read(page(code, { font: FONTS.mono, size: 16 })), code.join("\n"));
  });

  await step("reads one column after the other", async () => {
    const column = (name) =>
      ["first", "second", "third", "fourth", "last"].map((nth) => `The ${nth} line of the ${name} column`);
    const columns = [writing(column("left"), { size: 20 }), writing(column("right"), { x: 460, size: 20 })];
    const text = await read(draw(900, 240, columns));
    assert.deepEqual(text.split(/\n+/), [...column("left"), ...column("right")]);
  });

  await step("finds no text on an empty picture", async () => {
    for (const side of [1, 300]) assert.equal(await read(draw(side, side)), "");
  });

  await step("reads the pages of a TIFF in order, and says which did not fit", async () => {
    const names = ["Apples", "Lemons", "Cherries"].map((fruit) => `${fruit} are sold here`);
    const path = await savePicture(machine, "pages.tif", ...names.map((name) => page([name])));
    const { text } = await session.data("ocr", { path });
    assert.equal(text, names.map((name, index) => `[Page ${index + 1}]\n${name}`).join("\n\n"));
    assert.equal((await session.data("ocr", { path, pages: "2" })).text, names[1]);
    await session.fails("ocr", { path, pages: "4" }, "invalid_input", /has 3 pages/);
    const narrow = await machine.serve(["--max-output-chars", "1000"]);
    assert.match((await narrow.call("ocr", { path })).text, /Apples[^]*pages="2-3"/);
  });
});
