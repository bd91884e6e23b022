import assert from "node:assert/strict";
import * as fc from "fast-check";
import { boxOf } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { Query } from "#engines/document/query.ts";
import { layOut } from "#engines/document/read/pdf/layout/page.ts";
import { textBox } from "#engines/document/read/pdf/text/marks.ts";
import { blockText } from "#engines/document/text.ts";
import { parseRegion } from "../../../../tools/pdf/extract/region.ts";

const PAGE = boxOf([0, 0, 595, 842]);
const SEEDED = { seed: 3, numRuns: 200 };

Deno.test("a region lies on the page, or is refused", async () => {
  const part = fc.oneof(fc.integer({ min: -50, max: 900 }), fc.constantFrom("50%", ".5", "top", "bottom", "left", "x"));
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 5 }), (parts) => {
      try {
        const { left, top, right, bottom } = parseRegion(parts.join(), PAGE);
        return left >= 0 && top >= 0 && left < right && top < bottom && right <= 595 && bottom <= 842;
      } catch (error) {
        return error instanceof ToolError;
      }
    }),
    SEEDED,
  );
});

Deno.test("any text with a word in it matches itself as a query", async () => {
  await fc.assert(fc.property(fc.string(), (text) => new Query(`tide ${text}`).matches(`The TIDE ${text}`)), SEEDED);
});

Deno.test("layout keeps every word once, wherever the words and rules lie", async () => {
  const place = fc.tuple(fc.nat(11), fc.nat(25), fc.constantFrom(8, 10, 10, 16), fc.boolean());
  const span = fc.tuple(fc.nat(12), fc.nat(12), fc.nat(12));
  const rules = fc.array(span, { maxLength: 10 });
  await fc.assert(
    fc.property(
      fc.array(place, { maxLength: 120, size: "max" }),
      rules,
      rules,
      fc.boolean(),
      (places, level, plumb, scanned) => {
        const words = places.map(([column, row, size, bold], n) => {
          const [x, baseline] = [40 + 42 * column, 60 + 14 * row];
          const style = { font: "", size, bold, italic: false, mono: false, color: 0 };
          return { ...style, text: `Word${n}x`, baseline, box: textBox([x, x + 3.7 * size], baseline, size) };
        });
        const [x, y] = [(step) => 38 + 42 * step, (step) => 50 + 28 * step];
        const across = level.map(([at, from, more]) => ({ box: boxOf([x(from), y(at), x(from + more + 1), y(at)]) }));
        const down = plumb.map(([at, from, more]) => ({ box: boxOf([x(at), y(from), x(at), y(from + more + 1)]) }));
        const blocks = layOut({
          box: PAGE,
          words,
          across,
          down,
          shapes: [],
          scanned,
          toPage: [1, 0, 0, 1, 0, 0],
        });
        const found = blocks.map(blockText).join(" ");
        assert.deepEqual((found.match(/Word\d+x/g) ?? []).sort(), words.map(({ text }) => text).sort());
      },
    ),
    SEEDED,
  );
});
