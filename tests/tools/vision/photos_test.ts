import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Machine, needingFiles } from "../../harness.ts";
import { addOcrModel, needingOcrModel } from "../../models.ts";
import { draw, FONTS, INVOICE, page, placed, rotated, writing } from "../../pictures/draw.ts";
import { jpeg, savePicture } from "../../pictures/formats.ts";
import {
  BUILT_IN_LETTERS,
  letter,
  MODEL_LETTERS,
  RUSSIAN_DATA,
  RUSSIAN_LETTER,
  scannedLetter,
  wrongCharacters,
} from "../../pictures/languages.ts";
import { photographed } from "../../pictures/photo.ts";

const SLIP = ["HARBOUR CHANDLERY", "ROPE TEN METRES    14.20", "BRASS SHACKLE       6.75", "TOTAL              20.95"];
const slip = () => draw(480, 420, [writing(SLIP, { x: 40, y: 70, size: 26, font: FONTS.mono })]);
const rowsOf = (text) => text.split(/\n+/).map((line) => line.trim().replace(/ +/g, " "));

Deno.test("a photo is cropped to its paper", async ({ step }) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const read = async (picture) =>
    (await session.data("ocr", { path: machine.write("photo.jpg", jpeg(picture)), engine: "embedded" })).text;

  await step("so that the desk gives no lines, and a tilted page keeps its rows", async () => {
    for (const view of [{ degrees: 8 }, { tilt: 0.5, degrees: -14 }, { tilt: 0.3, degrees: 100 }]) {
      assert.deepEqual(rowsOf(await read(photographed(slip(), view))), rowsOf(SLIP.join("\n")), JSON.stringify(view));
    }
  });

  await step("on a white desk too", async () => {
    const photo = photographed(slip(), { tilt: 0.6, degrees: -14, desk: "white" });
    assert.deepEqual(rowsOf(await read(photo)), rowsOf(SLIP.join("\n")));
  });

  await step("but not when there is text around it", async () => {
    const caption = writing(["Receipt from Tuesday"], { x: 40, y: 60, size: 32, ink: "#fff" });
    const text = await read(draw(900, 800, [placed(rotated(slip(), 0), [1, 0, 0, 1, 200, 200]), caption], "#333"));
    assert.match(text, /Receipt from Tuesday[^]*TOTAL/);
  });

  await step("also inside a PDF", async () => {
    const photo = machine.write("slip.jpg", jpeg(photographed(slip(), { tilt: 0.4, degrees: 10 })));
    const { output } = await session.data("create_pdf", { path: photo });
    const [{ markdown }] = (await session.data("extract_pdf", { path: output })).pages;
    assert.match(markdown, /SHACKLE[ |]+6\.75[^]*TOTAL[ |]+20\.95/);
  });
});

Deno.test("with the OCR model", needingOcrModel(), async ({ step }) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const read = async (picture, more = {}) =>
    await session.data("ocr", { path: await savePicture(machine, "page.png", picture), engine: "embedded", ...more });

  await step("a running server takes to it once it is there", async () => {
    assert.equal((await read(page())).embedded_engine, "tesseract");
    addOcrModel(machine);
    const { text, embedded_engine } = await read(page());
    assert.deepEqual([text, embedded_engine], [INVOICE.join("\n"), "pp-ocr"]);
  });

  await step("a photo is read in rows, whichever way up it is", async () => {
    const { text } = await read(photographed(slip(), { tilt: 0.4, degrees: 190 }));
    assert.deepEqual(rowsOf(text), rowsOf(SLIP.join("\n")));
    assert.equal((await read(rotated(page([INVOICE[0]]), 90))).text, INVOICE[0]);
  });

  await step("evenly spaced prose is not taken for type of fixed width, and indented", async () => {
    assert.equal((await read(letter(BUILT_IN_LETTERS.pol))).text, BUILT_IN_LETTERS.pol.join("\n"));
  });

  await step("Chinese and Japanese are read, named or not", async () => {
    const { chi_sim, jpn } = MODEL_LETTERS;
    assert.ok(wrongCharacters((await read(letter(chi_sim))).text, chi_sim) <= 0.02);
    assert.ok(wrongCharacters((await read(letter(jpn), { language: "ja" })).text, jpn) <= 0.02);
  });

  await step(
    "Cyrillic and Greek are still unread, even two words of them, and a blank picture has no text",
    async () => {
      const { text, unread_pages } = await read(letter(RUSSIAN_LETTER.slice(0, 1)));
      assert.deepEqual([text, unread_pages], ["", [1]]);
      assert.deepEqual(
        (await read(letter(["The parcel goes to Людмила Жданова at the harbour office."]))).unread_pages,
        [
          1,
        ],
      );
      assert.deepEqual((await read(letter(["Μαρία Κωνσταντίνου"]))).unread_pages, [1]);
      const blank = await read(draw(300, 40));
      assert.deepEqual([blank.text, blank.unread_pages], ["", undefined]);
    },
  );

  await step({
    name: "a line in a script of ocr.tessdata is read by Tesseract",
    ...needingFiles(RUSSIAN_DATA),
    async fn() {
      machine.write("tessdata/rus.traineddata", readFileSync(RUSSIAN_DATA));
      const config = machine.write("russian.toml", `[ocr]\ntessdata = "${machine.path("tessdata")}"`);
      const lines = [INVOICE[0], INVOICE[2], "Иван Петрович Сидоров"];
      const request = { path: await savePicture(machine, "mixed.png", page(lines)), engine: "embedded" };
      assert.equal((await (await machine.serve(["--config", config])).data("ocr", request)).text, lines.join("\n"));
    },
  });

  await step("clean, dense print stays with Tesseract", async () => {
    const lines = Array(8).fill(BUILT_IN_LETTERS.eng).flat();
    const { text, embedded_engine } = await read(letter(lines));
    assert.deepEqual([text, embedded_engine], [lines.join("\n"), "tesseract"]);
  });

  await step("a redaction erases the words that it read, and no others", async () => {
    const path = machine.write("scan.pdf", scannedLetter(BUILT_IN_LETTERS.pol.slice(1, 2)));
    const { output } = await session.data("redact_pdf", { path, terms: ["formularz"] });
    const { text } = await session.data("ocr", { path: output, engine: "embedded" });
    assert.match(text, /^Proszę wysłać podpisany.{1,4}do naszego biura w Łodzi\.$/u);
  });
});
