import assert from "node:assert/strict";
import { makePdf, rule, scanOf, text } from "../fixtures.ts";
import { sharedReader } from "./reader.ts";
import { scripted, spanOf } from "./typed.ts";

const reader = sharedReader();

/** A line of text with a rule across a part of it, `rise` points above the baseline. */
function ruled(line, part, y, rise) {
  const [left, right] = spanOf(line, part);
  return text(line, 72, y) + rule(left, y - rise, right, y - rise);
}

Deno.test("a crooked scan keeps its struck-out words and its powers, and invents none", async () => {
  const page = ruled("The fee is due at once and cannot be refunded in any case.", "and cannot be refunded", 100, 3.2) +
    ruled("Notice must be given within 3045 days by letter.", "30", 120, 3.2) +
    ruled("The seller is liable for any loss of cargo.", "liable for any loss", 140, -1.2) +
    scripted("The risk is below 10^{-7} for a basin of 400 m^{2} or more.", 160) +
    text("The owners' pilot takes 20-25 ships a year.", 72, 180);
  const markdown = await reader.markdown(scanOf(makePdf([page]), { degrees: 1.5, dpi: 300 }));
  assert.deepEqual(markdown.split("\n\n"), [
    "The fee is due at once ~~and cannot be refunded~~ in any case.",
    "Notice must be given within ~~30~~45 days by letter.",
    "The seller is liable for any loss of cargo.",
    "The risk is below 10⁻⁷ for a basin of 400 m² or more.",
    "The owners' pilot takes 20-25 ships a year.",
  ]);
});
