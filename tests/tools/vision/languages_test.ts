import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { Machine, needingFiles } from "../../harness.ts";
import { rotated } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import {
  BUILT_IN_LETTERS,
  letter,
  MODEL_LETTERS,
  RUSSIAN_DATA,
  RUSSIAN_LETTER,
  scannedLetter,
} from "../../pictures/languages.ts";

const { eng, deu } = BUILT_IN_LETTERS;

Deno.test("a page's language is found unasked", async ({ step }) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const read = async (lines, more = {}) =>
    await session.data("ocr", {
      path: await savePicture(machine, "page.png", letter(lines)),
      engine: "embedded",
      ...more,
    });

  await step("in each language that is built in", async () => {
    for (const [name, lines] of Object.entries(BUILT_IN_LETTERS)) {
      const { text, languages, embedded_engine } = await read(lines);
      assert.deepEqual([text, languages, embedded_engine], [lines.join("\n"), [name], "tesseract"]);
    }
  });

  await step("in a few words, and in one line of an English page", async () => {
    assert.equal((await read(["Gebühr für März"])).text, "Gebühr für März");
    const lines = [...eng, "Ask for Jürgen Möller.", ...eng];
    const { text, languages } = await read(lines);
    assert.deepEqual([text, languages[0]], [lines.join("\n"), "eng"]);
  });

  await step("unless one is named, and a missing one says how to get it", async () => {
    assert.deepEqual((await read(eng, { language: "German" })).languages, ["deu"]);
    const path = machine.path("page.png");
    await session.fails("ocr", { path, language: "ru" }, "not_found", /tessdata_fast/);
    await session.fails("ocr", { path, language: "ja" }, "not_found", /models get ocr/);
  });

  await step("by extract_pdf, ocr_pdf and redact_pdf too", async () => {
    const path = machine.write("german.pdf", scannedLetter(deu));
    const [page] = (await session.data("extract_pdf", { path })).pages;
    assert.match(page.markdown, /Die Gebühr für das Grundstück/);
    assert.equal(page.ocr_engine, "tesseract");
    const { output } = await session.data("ocr_pdf", { path });
    assert.match((await session.data("extract_pdf", { path: output, ocr: "never" })).pages[0].markdown, /Büro in Köln/);
    const redacted = await session.data("redact_pdf", { path, terms: ["Büro in Köln"] });
    assert.equal(redacted.ocr_engine, "tesseract");
    assert.doesNotMatch((await session.data("ocr", { path: redacted.output, engine: "embedded" })).text, /Köln/);
  });
});

Deno.test("a script that nothing can read", async ({ step }) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const call = async (lines) =>
    await session.call("ocr", { path: await savePicture(machine, "page.png", letter(lines)), engine: "embedded" });

  await step("is reported as unread, and never as noise or as no text", async () => {
    for (const lines of [RUSSIAN_LETTER, MODEL_LETTERS.chi_sim]) {
      const { data, text } = await call(lines);
      assert.deepEqual([data.text, data.unread_pages], ["", [1]]);
      assert.match(text, /could not be read.*models get ocr.*ocr\.tessdata/);
      assert.doesNotMatch(text, /No text/);
    }
  });

  await step("gets a warning from read_document", async () => {
    const { text } = await session.call("read_document", { path: machine.path("page.png") });
    assert.match(text, /could not be read/);
    assert.doesNotMatch(text, /No text/);
  });

  await step("leaves the rest of its page to be read", async () => {
    const { data } = await call([...eng, ...eng, ...RUSSIAN_LETTER]);
    assert.deepEqual([data.text, data.unread_pages], [[...eng, ...eng].join("\n"), [1]]);
  });

  await step("is found in a single line, or in a name inside a line", async () => {
    for (const line of ["Юлия Дюжева", "СЧЁТ НА ОПЛАТУ ТОВАРОВ И УСЛУГ", "Ευχαριστούμε για την προτίμηση"]) {
      const { data } = await call([...eng, line, eng[0]]);
      assert.deepEqual([data.text.split(/\n+/), data.unread_pages], [[...eng, eng[0]], [1]], line);
    }
    const { data } = await call([...eng, "The parcel goes to Людмила Жданова at the harbour office."]);
    assert.match(data.text, /\nThe parcel goes to +at the harbour office\.$/);
    assert.deepEqual(data.unread_pages, [1]);
  });

  await step("is not seen in an address, a code or a rare name", async () => {
    const { data } = await call([...eng, "https://example.org/orders?limit=50", "iPhone macOS getUserName", "Nkemelu"]);
    assert.equal(data.unread_pages, undefined);
  });

  await step("fails a redaction, even as a name in a line or at the head of the page", async () => {
    const pages = [[eng[0], "Signed by Иван Петров at the office.", eng[1]], [
      "Иван Петрович Сидоров",
      ...eng,
      ...eng,
      ...eng,
    ]];
    for (const lines of pages) {
      const path = machine.write("mixed.pdf", scannedLetter(lines));
      await session.fails("redact_pdf", { path, terms: ["harbour"] }, "invalid_input", /cannot be read/);
    }
  });

  await step("gets a warning from extract_pdf and no text layer, and fails a redaction", async () => {
    const path = machine.write("russian.pdf", scannedLetter(RUSSIAN_LETTER));
    const [page] = (await session.data("extract_pdf", { path })).pages;
    assert.doesNotMatch(page.markdown, /\p{L}{2} \p{L}{2}.* \p{L}{2}/u);
    assert.match(page.warning, /could not be read/);
    const { output, ocr_pages, empty_pages, unread_pages } = await session.data("ocr_pdf", { path });
    assert.deepEqual([ocr_pages, empty_pages, unread_pages], [[], [], [1]]);
    assert.deepEqual(readFileSync(output), readFileSync(path));
    const request = { path, terms: ["офис"], allow_missing: true, output: machine.path("redacted.pdf") };
    await session.fails("redact_pdf", request, "invalid_input", /cannot be read/);
    assert.ok(!existsSync(request.output));
  });
});

Deno.test(
  "a language in ocr.tessdata is found unasked, and a damaged file is named",
  needingFiles(RUSSIAN_DATA),
  async () => {
    await using machine = new Machine();
    machine.write("tessdata/rus.traineddata", readFileSync(RUSSIAN_DATA));
    machine.config(`[ocr]\ntessdata = "${machine.path("tessdata")}"`);
    const session = await machine.serve();
    const read = async (picture) =>
      await session.data("ocr", { path: await savePicture(machine, "page.png", picture), engine: "embedded" });
    const { text, languages } = await read(rotated(letter(RUSSIAN_LETTER), 180));
    assert.deepEqual([text, languages], [RUSSIAN_LETTER.join("\n"), ["rus"]]);
    const both = [...eng, ...eng, ...RUSSIAN_LETTER];
    assert.equal((await read(letter(both))).text, both.join("\n"));
    const oneLine = [...eng, "СЧЁТ НА ОПЛАТУ ТОВАРОВ И УСЛУГ", ...eng];
    assert.equal((await read(letter(oneLine))).text, oneLine.join("\n"));
    machine.write("tessdata/swe.traineddata", "not a language");
    await session.fails("ocr", { path: machine.path("page.png"), language: "swe" }, "unavailable", /swe.*damaged/);
    assert.equal((await read(letter(deu))).text, deu.join("\n"));
  },
);
