// The parts that check, cut up and join the model's work.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loopIn } from "#clients/ollama/loops.ts";
import { blank } from "#engines/image/pixels.ts";
import { tilesOf } from "#engines/image/tiles.ts";
import { verify } from "../../../tools/vision/data/verify.ts";
import { isBetterSupported } from "../../../tools/vision/text/support.ts";
import { joinOverlapping } from "../../../tools/vision/text/transcribe.ts";

const SEEDED = { seed: 1, numRuns: 50 };

Deno.test("a value is verified in its usual spellings, but not inside a larger number", () => {
  const text = "HARBOUR BOOKS & STATIONERY SDN BHD\nDate: 14/03/25\nTotal 1.204,50 €\nDiscount -3.00\nQty 12";
  const found = {
    shop: "Harbour Books & Stationery Sdn Bhd",
    date: "2025-03-14",
    total: 1204.5,
    off: -3,
    sum: "1,204.50",
  };
  assert.deepEqual(verify(found, text).unverified, []);
  const invented = { date: "2025-03-15", items: [{ price: 4.5, code: "204,50" }], qty: -12, shop: "Harbour Cafe" };
  assert.deepEqual(verify(invented, text).unverified, ["date", "items[0].price", "items[0].code", "qty", "shop"]);
});

Deno.test("text is verified only if it equals the page, letter case and white space aside", () => {
  const text = "ABC HO TRADING\nHerr Müller, O’Neill Road\nj.smith@example.com\nPaid 3.00\n港口的办公室 2025年3月14日";
  const equal = ["Abc Ho  Trading", "TRADING Herr Müller", "O'Neill", "j.smith@example.com", "办公室", "2025-03-14"];
  assert.deepEqual(verify(equal, text).unverified, []);
  const near = [
    "ABC HOT TRADING",
    "ABC HOT RADING",
    "ABC HO TRADIN",
    "Muller",
    "j-smith@example.com",
    "-3.00",
    "3.00%",
  ];
  for (const value of near) assert.deepEqual(verify({ value }, text).unverified, ["value"], value);
});

Deno.test("the model's reading wins only by respelling doubted words, or by filling in unread lines", () => {
  const words = ["HARBOUR", "CAFE", "T0tal", "4.50"].map((text) => ({ text, confidence: text === "T0tal" ? 40 : 95 }));
  const read = { lines: [{ words }], unread: [] };
  assert.ok(isBetterSupported("HARBOUR CAFE\nTotal 4.50", read));
  const worse = [
    "",
    "Total 4.50",
    "HARBOUR CAFE 4.50",
    "HARBOUR CAFE Total 4.80",
    "HARBOUR CAFE Change 4.50",
    "Total 4.50 HARBOUR CAFE",
    "HARBOUR CAFE Total 4.50 Thank you",
    "HARBOUR CAFE Total 4.50 Спасибо",
  ];
  for (const text of worse) assert.ok(!isBetterSupported(text, read), text);
  const partly = { ...read, unread: [{ left: 0, top: 0, right: 200, bottom: 20 }] };
  assert.ok(isBetterSupported("HARBOUR CAFE Спасибо за покупку Total 4.50", partly));
  for (const added of ["A line of Russian", "Да", "Спасибо за покупку ".repeat(5)]) {
    assert.ok(!isBetterSupported(`HARBOUR CAFE ${added} Total 4.50`, partly), added);
  }
});

Deno.test("an amount is found however a locale prints it", async () => {
  const locales = fc.constantFrom("en-US", "de-DE", "de-CH", "en-IN", "fr-FR");
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 9_999_999 }), locales, (cents, locale) => {
      const printed = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }).replace(/\s/g, " ");
      assert.deepEqual(verify({ right: cents / 100, wrong: (cents + 1) / 100 }, `Total ${printed}`).unverified, [
        "wrong",
      ]);
    }),
    SEEDED,
  );
});

Deno.test("tiles end between lines of text, and lose no row", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 12, max: 60 }), fc.integer({ min: 1, max: 3_000 }), (pitch, height) => {
      const page = blank({ width: 8, height }, 1);
      for (let y = 0; y < height; y++) if (y % pitch > 4) page.data[y * 8 + 4] = 0;
      let end = 0;
      for (const { pixels } of tilesOf(page, 400)) assert.ok((end += pixels.height) === height || end % pitch <= 4);
      assert.equal(end, height);
    }),
    SEEDED,
  );
});

Deno.test("overlapping tiles are joined without repeats, and rows that only look alike are kept", () => {
  assert.deepEqual(joinOverlapping(["one", "two", "thnee.."], ["two", "three", "four"]), [
    "one",
    "two",
    "three",
    "four",
  ]);
  assert.equal(joinOverlapping(["Coffee, large 4.50"], ["Coffee, large 4.80"]).length, 2);
});

Deno.test("a loop is told from a table with some equal rows", () => {
  assert.ok(loopIn("Start. " + "The same sentence. ".repeat(60)));
  assert.ok(!loopIn("1 x Coffee 4.50\n".repeat(12)));
  assert.ok(!loopIn(Array.from({ length: 200 }, (_, row) => `Row ${row} 0.00`).join("\n")));
});
