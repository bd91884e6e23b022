import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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
