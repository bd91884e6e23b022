import assert from "node:assert/strict";
import { Machine } from "../../../harness.ts";
import { makePdf, table, text } from "../fixtures.ts";

Deno.test("a heading and a table come back as Markdown", async () => {
  await using machine = new Machine();
  const rows = [["Item", "Price"], ["Tea", "3.50"], ["Coffee", "4.00"]];
  machine.write("menu.pdf", makePdf([text("Our menu", 72, 150, { size: 20, font: "bold" }) + table(rows, 72, 180)]));
  const { pages } = await machine.json(["extract-pdf", "menu.pdf"]);
  assert.equal(pages[0].markdown, "# Our menu\n\n| Item | Price |\n|---|---|\n| Tea | 3.50 |\n| Coffee | 4.00 |");
});
