import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { editsBetween } from "../../../tools/documents/compare/edits.ts";
import { tokensOf } from "../../../tools/documents/compare/tokens.ts";
import { wordFile } from "../../engines/document/read/office_files.ts";
import { Machine } from "../../harness.ts";
import { lines, makePdf, text } from "../pdf/fixtures.ts";

const FILLER = "The parties shall act in good faith, and shall tell each other of any delay as soon as they know of it";
const clauses = (section, count) =>
  Array.from({ length: count }, (_, index) => `${section}.${index + 1} ${FILLER}, in matter ${section}${index}.`);
const CONTRACT = [
  "# 1. Payment",
  "1.1 The buyer shall pay $1,250.00 within 30 days of the supplier’s invoice.",
  "1.2 The supplier is not liable for third-party losses.",
  "1.3 Either party may end this agreement by giving notice in writing.",
  "# 2. Conduct",
  ...clauses(2, 40),
  "| Item | Price |\n|---|---|\n| Rope | 12.50 |\n| Sail | 300.00 |",
].join("\n\n");

Deno.test("compare_documents", async (t) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const compare = (first, second, args = {}) => session.data("compare_documents", { first, second, ...args });
  const changesOf = async (first, second) =>
    (await compare(first, second)).changes.map(({ kind, before, after }) => [kind, before, after]);
  const print = async (content, output, page_size) =>
    (await session.data("create_pdf", { content, output, page_size })).output;
  const original = machine.write("v1.md", CONTRACT);

  await t.step("another format, other line ends and other page breaks are no change", async () => {
    const [wide, narrow] = [await print(CONTRACT, "wide.pdf", "A4"), await print(CONTRACT, "narrow.pdf", "A6")];
    await session.data("export_pdf", { path: wide, output: "v1.docx" });
    for (const pair of [[wide, narrow], [original, narrow], ["v1.docx", narrow]]) {
      assert.deepEqual(await changesOf(...pair), [], pair.join());
    }
    assert.match(
      (await session.call("compare_documents", { first: wide, second: narrow })).text,
      /^No change in the text\./,
    );
  });

  await t.step("running headers and a hyphen at a line's end are no change", async () => {
    const pages = [
      [
        "The supplier shall deliver the goods under this agree-",
        "ment to the buyer, and shall bear all third-",
        "party costs.",
      ],
      ["The buyer shall inspect the goods when they arrive."],
      ["Both shall keep records for a year."],
    ];
    const drawn = pages.map((body, index) =>
      text("Supply terms, draft 7", 72, 30, { size: 9 }) + lines(body, 72, 200) +
      text(`Page ${index + 1} of 3`, 280, 815)
    );
    const typed = [
      "The supplier shall deliver the goods under this agreement to the buyer, and shall bear all third-party costs.",
      ...pages[1],
      ...pages[2],
    ];
    const word = wordFile(typed.map((line) => `<w:p><w:r><w:t>${line}</w:t></w:r></w:p>`).join(""));
    assert.deepEqual(
      await changesOf(machine.write("terms.pdf", makePdf(drawn)), machine.write("terms.docx", word)),
      [],
    );
  });

  const revised = CONTRACT.replace("1,250.00", "1,260.00").replace("is not liable", "is liable")
    .replace("in matter 238.", "in matter 238. Fees are extra.").replace("300.00", "30.000");

  await t.step("one digit, or a dropped word, is a change, and has its clause and page", async () => {
    const { text, data } = await session.call("compare_documents", {
      first: original,
      second: await print(revised, "v2.pdf", "A5"),
    });
    assert.deepEqual(data.changes.map(({ kind, before, after }) => [kind, before, after]), [
      ["changed", "1,250.00", "1,260.00"],
      ["removed", "not", ""],
      ["added", "", "Fees are extra."],
      ["changed", "300.00", "30.000"],
    ]);
    assert.match(text, /^clause 1\.1 under "1\. Payment", page 1: .*pay \$\[-1,250\.00-\]\{\+1,260\.00\+\} within 30/m);
    assert.match(data.changes[1].place, /^clause 1\.2 /);
    assert.match(data.changes[2].place, /^clause 2\.39 .*page [3-9]$/);
    assert.match(data.changes[3].place, /table row 3/);
  });

  await t.step("a sign, a power, a decimal mark or a hyphen that was typed is a change", async () => {
    const pairs = [["5 m", "-5 m"], ["10<sup>2</sup> m", "102 m"], ["1.000", "1,000"], ["re-sign", "resign"], [
      "May",
      "may",
    ]];
    for (const versions of pairs) {
      const [first, second] = versions.map((one, index) => machine.write(`${index}.html`, `<p>It is ${one} now.</p>`));
      assert.equal((await compare(first, second)).total, 1, versions.join(" / "));
    }
  });

  await t.step("a sentence that moves is one change, and tracked changes count as accepted", async () => {
    const notice = "Either party may end this agreement by giving notice in writing.";
    const moved = machine.write(
      "moved.md",
      CONTRACT.replace(notice, "Deleted.").replace("matter 25.", `matter 25. ${notice}`),
    );
    const { changes } = await compare(original, moved);
    assert.deepEqual(changes.map(({ kind, after }) => [kind, after]), [["added", "Deleted."], ["moved", notice]]);
    assert.match(`${changes[1].moved_from} to ${changes[1].place}`, /^clause 1\.3 .* to clause 2\.6 /);
    const tracked = wordFile(
      `<w:p><w:r><w:t xml:space="preserve">Pay in </w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del>` +
        `<w:ins><w:r><w:t>45</w:t></w:r></w:ins></w:p>`,
    );
    const found = await changesOf(machine.write("a.txt", "Pay in 30"), machine.write("b.docx", tracked));
    assert.deepEqual(found, [["changed", "30", "45"]]);
  });

  await t.step("a redline is written as HTML or PDF, and text in it stays text", async () => {
    const second = machine.write("v2.md", `${revised.replace(/1\.3 .*\n\n/, "")}\n\n\\<script>alert(1)\\</script>`);
    const html = readFileSync((await compare(original, second, { output: "redline.html" })).output, "utf8");
    assert.match(html.replace(/<\/?span[^>]*>/g, ""), /<del>1,250\.00 ?<\/del><ins>1,260\.00 ?<\/ins>/);
    assert.match(html, /<del>.*Either party may end this agreement/);
    assert.doesNotMatch(html, /<script/);
    const { output } = await compare(original, second, { output: "redline.pdf" });
    assert.match((await session.call("extract_pdf", { path: output, pages: "1" })).text, /1,250\.00\W*1,260\.00/);
    await session.fails(
      "compare_documents",
      { first: original, second, output: "r.docx" },
      "invalid_input",
      /\.html or \.pdf/,
    );
    assert.ok(!existsSync(machine.path("r.docx")));
  });
});

Deno.test("the words that no edit covers are the same in both versions", async () => {
  const sentences = ["a b c d e f.", "g h i j k l.", "a b x d e f.", "1.", "not", "m n;", "g h i j k l. a b c d e f."];
  const version = fc.array(fc.constantFrom(...sentences), { maxLength: 12 })
    .map((parts) => ({ words: tokensOf(parts.join(" ")), isTypeset: false }));
  const untouched = ({ words }, spans) =>
    words.filter((_, at) => !spans.some(({ start, end }) => at >= start && at < end)).map(({ key }) => key);
  const holds = (first, second) => {
    const edits = editsBetween(first, second);
    assert.deepEqual(
      untouched(first, edits.map(({ before }) => before)),
      untouched(second, edits.map(({ after }) => after)),
    );
    assert.deepEqual(editsBetween(first, first), []);
  };
  await fc.assert(fc.property(version, version, holds), { seed: 1, numRuns: 1_000 });
});
