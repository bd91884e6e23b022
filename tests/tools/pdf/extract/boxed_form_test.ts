import assert from "node:assert/strict";
import { makePdf, rule, text } from "../fixtures.ts";
import { sharedReader } from "./reader.ts";

const reader = sharedReader();

/** Each row has its own boxes: where each starts, its caption, and what is written in it. */
const ROWS = [
  [[150, "Name of the boat", "Marigold"], [380, "Flag", "Irish"]],
  [[150, "Owner", "Ada Byron"], [260, "Skipper", "Tom Reed"], [440, "Crew", "four"]],
  [[150, "Street", "Quay Lane"], [330, "Town", "Cork"], [410, "County", ""]],
  [[150, "Last port", "Brest"], [300, "Next port", "Vigo"]],
];

Deno.test("a form of boxes reads row by row, each caption with its answer, after the note in its margin", async () => {
  const boxes = ROWS.flatMap((row, index) => {
    const top = 100 + 26 * index;
    return row.map(([x, caption, answer]) =>
      rule(x, top, x, top + 26) + text(caption, x + 3, top + 9, { size: 8 }) +
      text(answer, x + 3, top + 21, { size: 9 })
    ).concat(rule(index === 0 ? 72 : 150, top, 520, top));
  });
  const margin = ["Fill in every", "box before you", "leave the boat", "at her berth."]
    .map((line, index) => text(line, 72, 112 + 10 * index, { size: 8 }));
  const markdown = await reader.markdown(makePdf([[...boxes, ...margin, rule(72, 204, 520, 204)].join("")]));
  assert.deepEqual(markdown.split("\n\n"), [
    "Fill in every box before you leave the boat at her berth.",
    ...ROWS.map((row) => row.map(([, caption, answer]) => `${caption} ${answer}`.trim()).join(" | ")),
  ]);
});
