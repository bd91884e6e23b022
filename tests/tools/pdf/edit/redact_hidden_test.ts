// Terms that a reader sees, and that a plain search of the text does not.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { loadMupdf } from "#engines/mupdf.ts";
import { Machine, runProgram } from "../../../harness.ts";
import { fill, lines, makePdf, scanOf, text } from "../fixtures.ts";
import { check, darkShare, JUDGED, render, structureOf, textOf, unpacked } from "./judges.ts";
import {
  combForm,
  outlined,
  picture,
  pictureOfWords,
  pixelsOfDrawing,
  scrawl,
  withAttachments,
  withPicture,
  withSegment,
  withWrongMap,
} from "./redact_fixtures.ts";

const NAME = "Harriet Quill";
const GREETING = text(`Dear ${NAME}, hello.`, 72, 200, { font: "bold" });

Deno.test("redact_pdf finds what a reader sees", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  let files = 0;
  const request = (bytes, more) => ({ path: machine.write(`${files++}.pdf`, bytes), terms: [NAME], ...more });
  const redact = (bytes, more = {}) => session.data("redact_pdf", request(bytes, more));

  /** The share of a box that is dark in the first picture of a file, which was 200 by 30 points. */
  async function inkInPicture(path, box) {
    await runProgram("pdfimages", ["-png", path, `${path}-image`]);
    const { ColorSpace, Image } = await loadMupdf();
    const pixels = new Image(Deno.readFileSync(`${path}-image-000.png`)).toPixmap().convertToColorSpace(
      ColorSpace.DeviceRGB,
    );
    return darkShare({ width: pixels.getWidth(), data: pixels.getPixels() }, box.map((edge) => 3 * edge));
  }

  await test.step("wrapped in a cell, with the rows drawn line by line", async () => {
    const rows = [["Clerk", "Ms Harriet", "91,000"], ["of works", "Quill, BA", "a year"], ["Cook", "Harriet", "5"]];
    const page = rows.map((row, r) => row.map((cell, c) => text(cell, 72 + 70 * c, 100 + 13 * r)).join("")).join("");
    const { output, redactions } = await redact(makePdf([page]));
    assert.equal(redactions, 1);
    assert.equal(await textOf(output, "-raw"), "Clerk Ms 91,000 of works , BA a year Cook Harriet 5");
  });

  await test.step("wrapped past the numbers of lines, also at a page's end", async () => {
    const numbered = (all) => lines(all.map((line, n) => `${n + 1} ${line}`), 72, 100, { font: "mono" });
    const pages = [numbered(["It was paid by Harriet", "Quill in May, said Harriet"]), numbered(["Quill herself."])];
    const { output, redactions } = await redact(makePdf(pages));
    assert.equal(redactions, 2);
    assert.equal(await textOf(output, "-raw"), "1 It was paid by 2 in May, said 1 herself.");
  });

  await test.step("wrapped from the foot of a column to the head of the next", async () => {
    const rows = [["The left column starts here", "Quill, as had been agreed."], [
      "and all was paid to Harriet",
      "So it ends.",
    ]];
    const page = rows.map(([left, right], r) => text(left, 72, 100 + 14 * r) + text(right, 320, 100 + 14 * r)).join("");
    assert.doesNotMatch(await textOf((await redact(makePdf([page]))).output), /Harriet|Quill/);
  });

  await test.step("spread over comb fields, before and after they are flattened", async () => {
    const form = machine.write("comb.pdf", combForm(["987", "65", "4329"]));
    const flat = (await session.data("fill_pdf", { path: form, fields: {}, flatten: true })).output;
    await check(flat);
    assert.doesNotMatch(await unpacked(flat), /\(4329\)|\/Widget|\/FT |\/OBJR/);
    for (const path of [form, flat]) {
      for (const asked of [{ terms: ["987-65-4329"] }, { patterns: ["ssn"] }]) {
        const { output, redactions } = await session.data("redact_pdf", { path, ...asked });
        assert.equal(redactions, 1);
        assert.doesNotMatch(await textOf(output), /\d/);
        assert.doesNotMatch(await unpacked(output), /\((987|65|4329)\)/);
      }
    }
    const { output } = await redact(combForm(["12", "03", "1985"], "/"), { terms: ["12/03/1985"] });
    assert.deepEqual((await structureOf(output)).acroform.fields.map(({ value }) => value), ["u:██", "u:██", "u:████"]);
  });

  await test.step("in a font with a wrong map, whose other text then copies as it reads", async () => {
    const letters = "abcdefghijklmnopqrstuvwxyzHQST";
    const body = [`The patient ${NAME} was seen on the ward.`, "She should stay at home and drink water."];
    const file = withWrongMap([lines(body, 72, 100)], letters, letters.slice(7) + letters.slice(0, 7));
    assert.doesNotMatch(await textOf(machine.write("wrong.pdf", file)), /patient/);
    const { output, redactions } = await redact(file);
    assert.equal(redactions, 1);
    assert.equal(
      await textOf(output, "-raw"),
      "The patient was seen on the ward. She should stay at home and drink water.",
    );
  });

  await test.step("in a font where only the digits are mapped wrongly", async () => {
    const file = withWrongMap(
      [text("Please pay into the account 7702 4413 by Friday.", 72, 100)],
      "01234567",
      "76543210",
    );
    const { output } = await redact(file, { terms: ["7702 4413"] });
    assert.equal(await textOf(output, "-raw"), "Please pay into the account by Friday.");
  });

  await test.step("drawn as outlines beside real text", async () => {
    const { output, redactions } = await redact(makePdf([GREETING + outlined(`By ${NAME} today`, 72, 400)]));
    assert.equal(redactions, 2);
    const drawing = await unpacked(output);
    const starts = [...drawing.matchAll(/([\d.]+) (4[345]\d[\d.]*) m\b/g)].map(([, x]) => Number(x));
    // The name lies between 95 and 180 points from the left.
    assert.ok(starts.some((x) => x < 92) && starts.some((x) => x > 185));
    assert.ok(starts.filter((x) => x > 97 && x < 176).length === 0, starts.join());
  });

  await test.step("half as text and half as outlines", async () => {
    const { output } = await redact(
      makePdf([text("Paid to Harriet", 72, 400, { size: 16 }) + outlined("Quill", 180, 400)]),
    );
    assert.equal(await textOf(output), "Paid to");
    assert.ok(darkShare(await render(output), [182, 390, 208, 400]) > 0.99);
  });

  await test.step("in the picture of a stamp", async () => {
    const { Image } = await loadMupdf();
    const edit = (document) => {
      const Resources = { XObject: { I: document.addImage(new Image(pictureOfWords(NAME))) } };
      const N = document.addStream("200 0 0 30 0 0 cm /I Do", { Subtype: "Form", BBox: [0, 0, 200, 30], Resources });
      document.findPage(0).put("Annots", [
        document.addObject({ Subtype: "Stamp", Rect: [72, 400, 272, 430], AP: { N } }),
      ]);
    };
    const { output, redactions } = await redact(makePdf([GREETING], { edit }));
    assert.equal(redactions, 2);
    assert.doesNotMatch(await unpacked(output), /\/Subtype \/Image/);
  });

  await test.step("in a small picture, also one that is covered or on many pages", async () => {
    const signature = pictureOfWords(`Signed: ${NAME}`);
    const shown = await redact(withPicture([GREETING + picture(72, 400), picture(72, 400)], signature));
    assert.deepEqual([shown.redactions, shown.terms[0].pages], [3, [1, 2]]);
    const covered = await redact(withPicture([GREETING + picture(72, 400) + fill([120, 400, 272, 430])], signature));
    for (const { output } of [shown, covered]) {
      assert.equal(await inkInPicture(output, [60, 11, 130, 19]) % 1, 0);
      assert.ok(await inkInPicture(output, [6, 11, 50, 19]) % 1 > 0.1);
    }
  });

  await test.step("a picture loses its metadata, and keeps its pixels", async () => {
    const plain = pixelsOfDrawing(fill([20, 5, 90, 25], [0.4, 0.4, 0.4])).asJPEG(80);
    const exif = Buffer.concat([Buffer.from("Exif\0\0 Camera 9000 "), Buffer.from(NAME, "utf16le")]);
    const jpeg = withSegment(withSegment(plain, 0xe1, exif), 0xfe, Buffer.from("Taken at home"));
    const { output, terms } = await redact(withPicture([GREETING + picture(72, 400)], jpeg));
    assert.equal(terms[0].elsewhere, 1);
    assert.doesNotMatch((await unpacked(output)).replaceAll("\0", ""), /Quill|Camera|at home/);
    assert.ok(darkShare(await render(output), [95, 408, 160, 422]) > 0.99);
  });

  await test.step("an attachment is searched in any encoding, or else removed and named", async () => {
    const name = "Søren Müller";
    const { output, removed_attachments, terms } = await redact(
      withAttachments(text(name, 72, 100), {
        "windows.csv": Buffer.from(`name;town\r\n${name};Köln\r\n`, "latin1"),
        "wide.txt": Buffer.from(`\ufeff${name}`, "utf16le"),
        "escaped.json": String.raw`{"name": "S\u00f8ren M\u00fcller"}`,
        "entities.html": "<b>S&oslash;ren</b> M&#252;ller",
        "packed.zip": Buffer.from("PK\x03\x04\0\0\x08\0packed"),
        "other.txt": "Nothing to see",
      }),
      { terms: [name] },
    );
    await check(output);
    assert.deepEqual([removed_attachments, terms[0].elsewhere], [["packed.zip"], 4]);
    assert.doesNotMatch((await unpacked(output)).replaceAll("\0", ""), /ller|packed/);
    assert.match(await unpacked(output), /Nothing to see/);
  });

  await test.step("a comment, an unknown stream or a name holds no term either", async () => {
    const edit = (document) => {
      document.getTrailer().get("Root").put("Vendor", document.addStream(`owner=${NAME}`, {}));
      document.setMetaData(`info:For ${NAME}`, "yes");
    };
    const pages = [GREETING, `% for ${NAME}\n/Note <</Who (${NAME})>> DP ${text("100% sure", 72, 100)}`];
    const { output } = await redact(makePdf(pages, { edit }));
    assert.doesNotMatch(await unpacked(output), /Quill/);
    assert.equal(await textOf(output), "Dear , hello. 100% sure");
  });

  await test.step("a font that is named after a term is renamed, and still draws", async () => {
    const edit = (document) => {
      const fonts = document.findPage(0).get("Resources", "Font");
      fonts.put(NAME, fonts.get("mono"));
    };
    const { output } = await redact(makePdf([GREETING + text("Kept", 72, 400, { font: "Harriet#20Quill" })], { edit }));
    assert.doesNotMatch(await unpacked(output), /Quill/);
    assert.equal(await textOf(output, "-raw"), "Dear , hello. Kept");
  });

  await test.step("a term in a place that is not cleaned is caught in the new file", async () => {
    const edit = (document) => document.getTrailer().get("Root").put("Lang", document.newString(NAME));
    const file = makePdf([GREETING], { edit });
    await session.fails("redact_pdf", request(file), "invalid_input", /Term 1 could not be removed from object \d+/);
  });

  await test.step("a near match or a scrawl writes nothing, until regions or accept_unread settles it", async () => {
    const doubtful = [
      [pictureOfWords("Signed: Harriot Quill"), /near match of term 1 on page 1/],
      [pixelsOfDrawing(scrawl(10, 21)), /text that cannot be read on page 1/],
    ];
    for (const [pixels, complaint] of doubtful) {
      const file = withPicture([GREETING + picture(72, 400)], pixels);
      const output = machine.path(`doubt-${files}.pdf`);
      const refused = await session.call("redact_pdf", request(file, { output }));
      assert.match(refused.text, complaint);
      assert.throws(() => Deno.statSync(output));
      const settled = await redact(file, { regions: refused.text.match(/1:[\d,]+/g) });
      assert.equal(await inkInPicture(settled.output, [65, 14, 125, 19]) % 1, 0);
      assert.match((await redact(file, { accept_unread: true })).warnings.join(), complaint);
    }
  });

  await test.step("a logo is no doubt", async () => {
    const { redactions } = await redact(withPicture([GREETING + picture(72, 30)], pixelsOfDrawing(scrawl(10, 21))));
    assert.equal(redactions, 1);
  });

  await test.step("a term that is found nowhere writes nothing, and the error does not repeat it", async () => {
    const output = machine.path("missing.pdf");
    const { text } = await session.call(
      "redact_pdf",
      request(makePdf([GREETING]), { terms: [NAME, "Nobody"], output }),
    );
    assert.match(text, /Term 2 was not found anywhere.*allow_missing/);
    assert.doesNotMatch(text, /Nobody/);
    assert.throws(() => Deno.statSync(output));
  });

  await test.step("patterns take their kinds, in text and in scans, and spare other numbers", async () => {
    const secret = [
      "078-05-1120",
      "4111 1111 1111 1111",
      "(202) 555-0134",
      "hq@example.org",
      "GB82 WEST 1234 5698 7654 32",
    ];
    const plain = ["2024-03-14", "order 123456789", "1,234,567.89"];
    const file = makePdf([
      lines([...secret, "CASE-0042", ...plain].map((line) => `See ${line} now`), 72, 100, { size: 14 }),
    ]);
    const patterns = ["ssn", "card", "phone", "email", "iban", String.raw`CASE-\d+`, String.raw`\d{30}`];
    for (const bytes of [file, scanOf(file)]) {
      const result = await redact(bytes, { terms: undefined, patterns });
      assert.deepEqual(result.patterns.map(({ count }) => count), [1, 1, 1, 1, 1, 1, 0]);
      if (bytes === file) {
        assert.equal((await textOf(result.output, "-raw")).replace(/See | ?now ?/g, ""), plain.join(""));
      }
    }
    await session.fails(
      "redact_pdf",
      request(file, { patterns: ["phoen"] }),
      "invalid_input",
      /Pattern 1 is not known/,
    );
    await session.fails("redact_pdf", request(file, { patterns: ["(a"] }), "invalid_input", /no regular expression/);
    assert.doesNotMatch(JSON.stringify(await machine.json(["audit"])), /CASE-/);
  });

  await test.step("a label whose number is gone does not condemn the next number", async () => {
    const file = makePdf([lines(["Phone: 555-0134", "Invoice 20240314"], 72, 100)]);
    const { output } = await redact(file, { terms: undefined, patterns: ["phone"] });
    assert.equal(await textOf(output, "-raw"), "Phone: Invoice 20240314");
  });

  await test.step("a region takes the text and the fields in it, and nothing else", async () => {
    const page = lines(["First line", "Second line", "Third line"], 72, 100);
    const { output } = await redact(makePdf([page, page]), { terms: undefined, regions: ["2:60,104,300,117"] });
    assert.equal(await textOf(output), "First line Second line Third line First line Third line");
    assert.ok(darkShare(await render(output, { page: 2 }), [61, 105, 299, 116]) > 0.99);
    const form = await redact(combForm(["987", "65", "4329"]), { terms: undefined, regions: ["200,100,300,120"] });
    assert.deepEqual((await unpacked(form.output)).match(/\/V \(\d+\)/g), ["/V (987)"]);
    const unplaced = request(makePdf([page, page]), { regions: ["60,104,300,117"] });
    await session.fails("redact_pdf", unplaced, "invalid_input", /names no page/);
    await session.fails("redact_pdf", { path: unplaced.path }, "invalid_input", /nothing to redact/);
  });
});
