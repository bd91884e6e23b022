import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { blank } from "../../../lib/image/pixels.ts";
import { openPicture } from "../../../lib/image/picture.ts";
import { recognize } from "../../../lib/ocr/recognize.ts";
import { Machine, runProgram } from "../../harness.ts";
import { canvas, drawing, magick, writing } from "../../tools/vision/pictures.ts";

Deno.test("a word's box is where it lies in the picture, however that was turned and scaled", drawing, async () => {
  await using machine = new Machine();
  for (const [size, degrees] of [[13, "180"], [90, "90"], [24, "5"]]) {
    const draw = (name: string, ...lines: string[][]) => {
      const written = lines.flatMap((line) => writing(line, { x: size, y: 2 * size, size }));
      return magick(canvas(20 * size, 6 * size), written, "-rotate", degrees, "+repage", machine.path(name));
    };
    const whole = await draw("whole.png", ["Harbour dues for the season"], ["", "Please return the signed form"]);
    const alone = await runProgram("convert", [await draw("alone.png", ["Harbour"]), "-format", "%@", "info:"]);
    const [width, height, x, y] = alone.stdout.split(/[x+]/).map(Number);
    using picture = await openPicture({ bytes: readFileSync(whole), name: whole });
    const { text, box } = (await recognize(await picture.page(1))).lines[0].words[0];
    assert.equal(text, "Harbour");
    for (const [side, expected] of Object.entries({ x, y, width, height })) {
      assert.ok(
        Math.abs(box[side] - expected) <= 2 + size / 8,
        `${side} is ${box[side]} and not ${expected} at ${degrees}°`,
      );
    }
  }
});

Deno.test("a picture of bars and specks, of any shape, is read to its end", async () => {
  const side = fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 300 }));
  const bars = fc.array(fc.tuple(fc.nat(300), fc.nat(300), side, side, fc.nat(255)), { maxLength: 30 });
  const property = fc.asyncProperty(side, side, bars, async (width, height, bars) => {
    const pixels = blank({ width, height }, 1);
    for (const [x, y, across, down, shade] of bars) {
      for (let row = y % height; row < Math.min(y % height + down, height); row++) {
        pixels.data.fill(shade, row * width + x % width, row * width + Math.min(x % width + across, width));
      }
    }
    const { lines, confidence } = await recognize(pixels);
    assert.ok([confidence, ...lines.flatMap(({ box }) => Object.values(box))].every(Number.isFinite));
  });
  // No blot of the example has a letter's shape.
  const examples = [[200, 100, [[20, 20, 80, 4, 0], [120, 60, 3, 3, 0]]], [200, 100, [[20, 20, 2, 40, 0], [
    90,
    60,
    3,
    3,
    0,
  ]]]];
  await fc.assert(property, { seed: 9, numRuns: 40, examples });
});

Deno.test("text in a low, shaded row of a scanned table is read", drawing, async () => {
  await using machine = new Machine();
  const cells = [0, 1, 2, 3].flatMap((at) => ["-draw", `rectangle ${100 + 290 * at},300 ${390 + 290 * at},342`]);
  const row = (words, y) =>
    words.flatMap((word, at) => writing([word], { x: 180 + 290 * at, y, size: 28, ink: "gray13" }));
  const grey = ["-fill", "gray82", "-stroke", "gray30", "-strokewidth", "2", ...cells, "+stroke"];
  const rows = [...row(["Senate", "24", "8.3", "16.7"], 280), ...row(["Cabinet", "20", "15.0", "5.0"], 331)];
  const scan = await magick(canvas(1400, 1400), grey, rows, "-quality", "70", machine.path("table.jpg"));
  // As a PDF of a 200 dpi scan is drawn.
  const path = await magick(scan, "-resize", "150%", machine.path("table.png"));
  using picture = await openPicture({ bytes: readFileSync(path), name: path });
  assert.match((await recognize(await picture.page(1))).text, /Cabinet +20 +15\.0 +5\.0/);
});
