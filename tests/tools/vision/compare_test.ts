import assert from "node:assert/strict";
import { Machine, runProgram } from "../../harness.ts";
import { canvas, drawing, magick, page } from "./pictures.ts";

Deno.test("compare_images finds what changed with no model, and marks it", drawing, async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const first = await magick(canvas(200, 100), machine.path("first.png"));
  const boxes = ["-fill", "#f8f8f8", "-draw", "rectangle 20,10 59,29", "-draw", "rectangle 150,70 159,79"];
  const second = await magick(canvas(200, 100), boxes, machine.path("second.png"));
  const data = await session.data("compare_images", { first, second, output: "marked.png" });
  assert.equal(data.changed_percent, 4.5);
  assert.deepEqual(data.regions, [{ x: 20, y: 10, width: 40, height: 20 }, { x: 150, y: 70, width: 10, height: 10 }]);
  assert.match(data.fallback, /ollama serve/);
  const format = "%[fx:p{30,20}.g<0.6] %[fx:p{100,50}.g==1]";
  assert.equal((await runProgram("convert", [data.output, "-format", format, "info:"])).stdout, "1 1");
  await session.fails("compare_images", { first, second, output: "marked.jpg" }, "invalid_input", /\.png/);
});

Deno.test("compare_images says how it compared different sizes, and ignores JPEG's noise", drawing, async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const first = await magick(page(), machine.path("first.png"));
  const against = async (name, ...options) =>
    await session.data("compare_images", { first, second: await magick(first, options, machine.path(name)) });
  assert.equal((await against("same.jpg", "-quality", "90")).changed_percent, 0);
  const doubled = await against("doubled.png", "-resize", "200%");
  assert.deepEqual([doubled.changed_percent, /scaled to 640x168/.test(doubled.method)], [0, true]);
  const longer = await against("longer.png", "-extent", "640x336");
  assert.deepEqual([longer.changed_percent, longer.regions], [50, [{ x: 0, y: 168, width: 640, height: 168 }]]);
  assert.match(longer.method, /top left/);
});
