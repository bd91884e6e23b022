import assert from "node:assert/strict";
import { loadMupdf } from "#engines/mupdf.ts";
import { Machine } from "../../../harness.ts";
import { fill, makePdf, numberedPdf } from "../fixtures.ts";
import { check, darkShare, JUDGED, render, textOf, wordsOf } from "./judges.ts";

/** A picture twice as wide as high: black on the left, and transparent on the right. */
async function halfBlackPng() {
  const mupdf = await loadMupdf();
  const page = mupdf.Document.openDocument(makePdf([fill([0, 0, 298, 842])]), "application/pdf").loadPage(0);
  return page.toPixmap(mupdf.Matrix.scale(200 / 595, 100 / 842), mupdf.ColorSpace.DeviceRGB, true).asPNG().slice();
}

/** A page as a viewer shows it, which is its crop box. */
async function shown(path: string, page: number) {
  const args = ["-cropbox", "-r", "72", "-f", `${page}`, "-l", `${page}`, path];
  const { stdout } = await new Deno.Command("pdftoppm", { args }).output();
  const [header, width] = /^P6\s(\d+) \d+\s255\s/.exec(new TextDecoder().decode(stdout.subarray(0, 30)))!;
  return { width: +width, data: stdout.subarray(header.length) };
}

Deno.test("stamp_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = machine.write("three.pdf", numberedPdf(3));
  const image = machine.write("mark.png", await halfBlackPng());

  await test.step("an answer lies in its box, on its page alone, and a second stamp keeps the first", async () => {
    const first = await session.data("stamp_pdf", { path, text: "Łukasz", pages: "2", region: "100,300,250,318" });
    const { output, page_count } = await session.data("stamp_pdf", {
      path: first.output,
      text: 42,
      region: "2:100,400,250,418",
    });
    await check(output);
    assert.equal(page_count, 3);
    assert.equal(await textOf(output, "-f", "2", "-l", "2"), "This is page 2 of the sample. Łukasz 42");
    const answers = (await wordsOf(output)).filter(({ text }) => text === "Łukasz");
    assert.equal(answers.length, 1);
    const [left, top, right, bottom] = answers[0].box;
    assert.ok(left >= 100 && top >= 299 && right <= 250 && bottom <= 319, `${answers[0].box}`);
  });

  await test.step("page and Bates numbers count, and say where the next file starts", async () => {
    const text = "ACME-{n:6} {page}/{pages}";
    const { output, next_number } = await session.data("stamp_pdf", {
      ...{ path, text, start: 99, pages: "2-", region: "bottom-right" },
      output: machine.path("bates.pdf"),
    });
    assert.deepEqual((await textOf(output)).match(/ACME\S+ \S+/g), ["ACME-000099 2/3", "ACME-000100 3/3"]);
    assert.equal(next_number, 101);
    const { box } = (await wordsOf(output)).find(({ text }) => text === "3/3");
    assert.ok(box[2] > 560 && box[2] < 595 && box[1] > 795 && box[3] < 842, `${box}`);
  });

  await test.step("a watermark is pale, and crosses the middle", async () => {
    const { output } = await session.data("stamp_pdf", { path, text: "DRAFT", output: machine.path("draft.pdf") });
    const { data, width } = await render(output);
    const middle = data.subarray(3 * width * 350, 3 * width * 500);
    assert.ok(middle.filter((shade) => shade < 230).length > 5_000);
    assert.ok(middle.every((shade) => shade > 180));
  });

  await test.step("a picture is upright and in its box on rotated and cropped pages", async () => {
    const turned = makePdf(["2 0 0 2 0 0 cm q", "", "", ""], {
      edit(document) {
        for (const index of [0, 1, 2, 3]) {
          document.findPage(index).put("Rotate", 90 * index);
          document.findPage(index).put("CropBox", [50, 80, 500, 700]);
        }
      },
    });
    const { output } = await session.data("stamp_pdf", {
      path: machine.write("turned.pdf", turned),
      image,
      region: "40,60,240,160",
    });
    for (const number of [1, 2, 3, 4]) {
      const page = await shown(output, number);
      const shares = [[42, 62, 138, 158], [143, 62, 238, 158], [0, 0, 240, 58]].map((box) => darkShare(page, box));
      assert.deepEqual(shares, [1, 0, 0], `page ${number}`);
    }
  });

  await test.step("what cannot be stamped is refused", async () => {
    const cases = [
      [{}, /either "text" or "image"/],
      [{ text: "a", image }, /either "text" or "image"/],
      [{ text: "a", region: "900,900,950,950" }, /off the page/],
      [{ text: "word ".repeat(200), region: "10,10,60,20" }, /does not fit/],
      [{ text: "a", start: 5 }, /no \{n\}/],
    ];
    for (const [args, message] of cases) {
      await session.fails("stamp_pdf", { path, output: machine.path("no.pdf"), ...args }, "invalid_input", message);
    }
  });
});
