import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Machine } from "../../harness.ts";
import { box, colorAt, decoded, draw, INVOICE, page, placed, writing } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";

Deno.test("compare_images finds what changed with no model, and marks it", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const first = await savePicture(machine, "first.png", draw(200, 100));
  const boxes = [[20, 10, 40, 20], [150, 70, 10, 10]].map((place) => box(place, { fill: "#f8f8f8" }));
  const second = await savePicture(machine, "second.png", draw(200, 100, boxes));
  const data = await session.data("compare_images", { first, second, output: "marked.png" });
  assert.equal(data.changed_percent, 4.5);
  assert.deepEqual(data.regions, [{ x: 20, y: 10, width: 40, height: 20 }, { x: 150, y: 70, width: 10, height: 10 }]);
  assert.match(data.fallback, /ollama serve/);
  const marked = decoded(readFileSync(data.output));
  assert.ok(colorAt(marked, 30, 20)[1] < 150, "a changed pixel is red");
  assert.deepEqual(colorAt(marked, 100, 50), [255, 255, 255]);
  await session.fails("compare_images", { first, second, output: "marked.jpg" }, "invalid_input", /\.png/);
});

Deno.test("compare_images says how it compared different sizes, and ignores JPEG's noise", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const first = await savePicture(machine, "first.png", page());
  const against = async (name, picture) =>
    await session.data("compare_images", { first, second: await savePicture(machine, name, picture) });
  assert.equal((await against("same.jpg", page())).changed_percent, 0);
  const doubled = await against("doubled.png", draw(1280, 336, [writing(INVOICE, { x: 60, y: 100, size: 48 })]));
  assert.deepEqual([doubled.changed_percent, /scaled to 640x168/.test(doubled.method)], [0, true]);
  const longer = await against("longer.png", draw(640, 336, [placed(page())]));
  assert.deepEqual([longer.changed_percent, longer.regions], [50, [{ x: 0, y: 168, width: 640, height: 168 }]]);
  assert.match(longer.method, /top left/);
});
