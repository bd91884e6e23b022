import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseQuery } from "#engines/search/query.ts";
import { proseTerms } from "#engines/search/terms.ts";
import { NOTES } from "../../../tools/recall/format.ts";
import { dateIn } from "../../../tools/recall/note/dates.ts";
import { parseNote } from "../../../tools/recall/note/parse.ts";
import { rolesOf } from "../../../tools/recall/note/roles.ts";

const SEED = { seed: 5, numRuns: 300 };
const PIECES = [
  "---",
  "\n",
  "\n\n",
  "# ",
  "[[",
  "]]",
  "[",
  "](",
  ")",
  "|",
  "`",
  "```",
  "~~",
  "<!--",
  "-->",
  ": ",
  "- ",
  " ",
  "%",
  '"',
  "Status",
  "Supersedes ",
  "ADR-1",
  "owner",
  "by ",
  "Ana",
  "é",
  "東",
  "*",
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));

Deno.test("any text is a note, whose lines the index keeps", async () => {
  await fc.assert(
    fc.property(markdown, (text) => {
      const lineCount = text.split("\n").length;
      const { body, facts } = NOTES.read("/n/adr/0001-a.md", text, ["/n"]);
      assert.equal(proseTerms(body).split("\n").length, lineCount);
      const lines = [
        ...facts.links.map(([, line]) => line),
        ...rolesOf(parseNote("/n/a.md", text, ["/n"])).map(({ line }) => line),
      ];
      assert.ok(lines.every((line) => line >= 1 && line <= lineCount));
    }),
    SEED,
  );
});

Deno.test("no query puts anything but letters and digits into a term", async () => {
  await fc.assert(
    fc.property(fc.oneof(markdown, fc.string({ unit: "binary" })), (text) => {
      for (const term of parseQuery(text, proseTerms).terms.keys()) assert.match(term, /^[\p{L}\p{N}\p{M}+#]+$/u);
    }),
    SEED,
  );
});

Deno.test("a date is read as Intl spells it", async () => {
  const days = fc.date({ min: new Date("1990-01-01"), max: new Date("2060-01-01"), noInvalidDate: true });
  const styles = fc.constantFrom(["en-US", "long"], ["en-US", "medium"], ["en-GB", "full"], ["de-DE", "medium"], [
    "ja-JP",
    "long",
  ], ["sv-SE", "short"]);
  await fc.assert(
    fc.property(days, styles, (day, [locale, dateStyle]) => {
      assert.deepEqual(dateIn(day.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" })), {
        date: day.toISOString().slice(0, 10),
      });
    }),
    SEED,
  );
  assert.deepEqual(dateIn("03/04/2021"), { ambiguous: "03/04/2021" });
});
