import assert from "node:assert/strict";
import { blocksText } from "#engines/document/text.ts";
import { read, wordFile } from "./office_files.ts";

const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (content, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
const item = (text, list, depth = 0) =>
  paragraph(run(text), `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`);
const level = (depth, format, text, more = "") =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/>${more}</w:lvl>`;
const list = (id, definition, more = "") =>
  `<w:num w:numId="${id}"><w:abstractNumId w:val="${definition}"/>${more}</w:num>`;
const readWord = (...args) => read("a.docx", wordFile(...args));
const markdownOf = async (...args) => (await readWord(...args)).markdown;

Deno.test("clauses have the numbers that Word shows", async () => {
  const numbering = `<w:abstractNum w:abstractNumId="0"><w:styleLink w:val="Clauses"/>` +
    level(0, "upperRoman", "Article %1") + level(1, "decimal", "%1.%2", "<w:isLgl/>") +
    level(2, "lowerLetter", "(%3)", `<w:lvlRestart w:val="1"/>`) + `</w:abstractNum>` +
    `<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Clauses"/></w:abstractNum>` +
    list(1, 0) + list(2, 1) + list(3, 0, `<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>`);
  const items = [[1, 0], [1, 1], [1, 2], [1, 1], [1, 2], [2, 0], [2, 2], [2, 1], [3, 0], [3, 0]];
  const { sections } = await readWord(items.map((place) => item("Text", ...place)).join(""), { numbering });
  assert.deepEqual(
    sections[0].blocks.map(({ marker }) => marker),
    ["Article I", "1.1", "(a)", "1.2", "(b)", "Article II", "(a)", "2.2", "Article IX", "Article X"],
  );
});

Deno.test("letters double after z, and a heading takes its number through its style", async () => {
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, "lowerLetter", "%1)")}` +
    `${level(1, "ordinal", "%2", `<w:pStyle w:val="H2"/>`)}</w:abstractNum>${list(1, 0)}`;
  const styles = `<w:style w:type="paragraph" w:styleId="H2"><w:name w:val="heading 2"/>` +
    `<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>`;
  const body = item("Text", 1).repeat(28) + paragraph(run("Scope"), `<w:pStyle w:val="H2"/>`);
  assert.match(await markdownOf(body, { numbering, styles }), /z\) Text\naa\) Text\nbb\) Text\n\n## 1st Scope$/);
});

Deno.test("tracked changes are struck and inserted text, and are accepted in print", async () => {
  const body = paragraph(
    `${run("Pay in ")}<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>${run("45")}</w:ins>${run(" days")}`,
  );
  assert.equal(await markdownOf(body), "Pay in ~~30~~<ins>45</ins> days");
  const printed = await read("a.docx", wordFile(body), { forPrint: true });
  assert.equal(blocksText(printed.sections[0].blocks), "Pay in 45 days");
});

Deno.test("a comment follows its paragraph and quotes its words", async () => {
  const body = paragraph(
    `${run("The fee is ")}<w:commentRangeStart w:id="7"/>${run("nine ")}${run("euros")}<w:commentRangeEnd w:id="7"/>` +
      `<w:r><w:commentReference w:id="7"/></w:r>${run(" a day")}`,
  ) + paragraph(run("Next"));
  const comments = `<w:comment w:id="7" w:author="Ama" w:date="2031-04-17T09:30:00Z">${
    paragraph(run("Too low"))
  }</w:comment>`;
  const { sections: [{ blocks }] } = await readWord(body, { comments });
  assert.deepEqual(blocks[1], {
    kind: "comment",
    text: "Too low",
    author: "Ama",
    date: "2031-04-17T09:30",
    quote: "nine euros",
  });
  assert.equal(blocks.length, 3);
});

Deno.test("a text box is read once, and a picture leaves its alt text", async () => {
  const box = `<w:txbxContent>${paragraph(run("Sidebar"))}</w:txbxContent>`;
  const body = paragraph(
    `<w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>` +
      `<w:drawing><wp:docPr descr="A harbour"/><a:blip r:embed="none"/></w:drawing></w:r>`,
  );
  assert.equal(await markdownOf(body), "[Image: A harbour]\n\nSidebar");
});

Deno.test("headers, footnotes, links, check boxes and symbols are kept", async () => {
  const body = paragraph(
    `<w:hyperlink r:id="site">${run("Terms")}</w:hyperlink><w:r><w:footnoteReference w:id="5"/></w:r>${run(" ")}` +
      `<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>` +
      `<w:r><w:fldChar w:fldCharType="end"/></w:r>${run(" 5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${
        run("g")
      }`,
  ) + `<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>`;
  const parts = {
    header: paragraph(run("Draft")),
    footnotes: `<w:footnote w:id="5">${paragraph(run("As of May"))}</w:footnote>`,
  };
  assert.equal(
    await markdownOf(body, parts, [["site", "hyperlink", "https://example.org/terms"]]),
    "Header: Draft\n\n[Terms](https://example.org/terms)[^1] [x] 5 μg\n\n[^1]: As of May",
  );
});

Deno.test("merged cells keep their spans", async () => {
  const cell = (text, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(run(text))}</w:tc>`;
  const rows = [
    cell("Wide", `<w:gridSpan w:val="2"/>`),
    cell("Tall", `<w:vMerge w:val="restart"/>`) + cell("a"),
    cell("", "<w:vMerge/>") + cell("b"),
  ];
  const { sections } = await readWord(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`);
  assert.deepEqual(
    sections[0].blocks[0].rows.map((row) => row.map(({ colspan, rowspan }) => `${colspan}x${rowspan}`)),
    [["2x1"], ["1x2", "1x1"], ["1x1"]],
  );
});

Deno.test("text that is marked hidden, white on white or tiny is left out and counted", async () => {
  const white = `<w:color w:val="FFFFFF"/>`;
  const body =
    paragraph(run("Seen") + run("one", "<w:vanish/>") + run("two", white) + run("three", `<w:sz w:val="2"/>`)) +
    paragraph(run("On blue", white), `<w:shd w:val="clear" w:fill="003366"/>`);
  const { markdown, hidden } = await readWord(body);
  assert.deepEqual([markdown, hidden], ["Seen\n\nOn blue", ["one", "two", "three"]]);
});

Deno.test("equations become LaTeX", async () => {
  const math = (name, ...content) => `<m:${name}>${content.join("")}</m:${name}>`;
  const text = (letters) => math("r", math("t", letters));
  const part = (name, letters) => math(name, text(letters));
  const cases = [
    [text("P") + math("sSup", math("e", math("d", part("e", "1+r"))), part("sup", "n")), "P\\left(1+r\\right)^{n}"],
    [math("f", part("num", "πr"), math("den", math("rad", math("deg"), part("e", "2")))), "\\frac{\\pi r}{\\sqrt{2}}"],
    [
      math("nary", math("naryPr", `<m:chr m:val="∑"/>`), part("sub", "i=1"), part("sup", "n"), part("e", "i")),
      "\\sum_{i=1}^{n} i",
    ],
    [
      math("func", math("fName", math("limLow", part("e", "lim"), part("lim", "x→0"))), part("e", "x")),
      "\\lim_{x\\to0} x",
    ],
    [
      math("m", math("mr", part("e", "1"), part("e", "0")), math("mr", part("e", "0"), part("e", "5%"))),
      "\\begin{matrix} 1 & 0 \\\\ 0 & 5\\% \\end{matrix}",
    ],
  ];
  for (const [xml, latex] of cases) assert.equal(await markdownOf(paragraph(math("oMath", xml))), `$$${latex}$$`);
  const { markdown, sections } = await readWord(paragraph(run("So ") + math("oMath", cases[0][0])));
  assert.deepEqual([markdown, blocksText(sections[0].blocks)], [`So $${cases[0][1]}$`, "So P(1+r)^n"]);
});
