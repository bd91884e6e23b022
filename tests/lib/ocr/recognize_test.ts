import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openPicture } from "#engines/image/picture.ts";
import { blank } from "#engines/image/pixels.ts";
import { recognize } from "#engines/ocr/recognize.ts";
import { box, decoded, draw, inkBox, rotated, scaled, writing } from "../../pictures/draw.ts";
import { jpeg, png } from "../../pictures/formats.ts";

Deno.test("a word's box is where it lies in the picture, however that was turned and scaled", async () => {
  for (const [size, degrees] of [[13, 180], [90, 90], [24, 5]]) {
    const turned = (...lines: string[]) =>
      rotated(draw(20 * size, 6 * size, [writing(lines, { x: size, y: 2 * size, size })]), degrees);
    const whole = turned("Harbour dues for the season", "Please return the signed form");
    using picture = await openPicture({ bytes: png(whole), name: "whole.png" });
    const { text, box } = (await recognize(await picture.page(1))).lines[0].words[0];
    assert.equal(text, "Harbour");
    const { x, y, width, height } = inkBox(turned("Harbour"));
    for (const [side, expected] of Object.entries({ left: x, top: y, right: x + width, bottom: y + height })) {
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
  // No component of the example has a letter's shape.
  const examples = [[200, 100, [[20, 20, 80, 4, 0], [120, 60, 3, 3, 0]]], [200, 100, [[20, 20, 2, 40, 0], [
    90,
    60,
    3,
    3,
    0,
  ]]]];
  await fc.assert(property, { seed: 9, numRuns: 40, examples });
});

Deno.test("text in a low, shaded row of a scanned table is read", async () => {
  const grey = { fill: "#d1d1d1", stroke: "#4d4d4d", lineWidth: 2 };
  const cells = [0, 1, 2, 3].map((at) => box([100 + 290 * at, 300, 290, 42], grey));
  const row = (words, y) =>
    words.map((word, at) => writing([word], { x: 180 + 290 * at, y, size: 28, ink: "#212121" }));
  const rows = [...row(["Senate", "24", "8.3", "16.7"], 280), ...row(["Cabinet", "20", "15.0", "5.0"], 331)];
  const scan = decoded(jpeg(draw(1400, 1400, [...cells, ...rows]), { quality: 70 }));
  // As a PDF of a 200 dpi scan is drawn.
  using picture = await openPicture({ bytes: png(scaled(scan, 1.5)), name: "table.png" });
  assert.match((await recognize(await picture.page(1))).text, /Cabinet +20 +15\.0 +5\.0/);
});
