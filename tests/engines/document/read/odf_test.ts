// What other programs than LibreOffice write, and what no program should. converted_test.ts has real files.
import assert from "node:assert/strict";
import { assertHas, read, zipOf } from "./office_files.ts";

function openDocument(kind, body, { styles = "", parts = {} } = {}) {
  return zipOf({
    "mimetype": `application/vnd.oasis.opendocument.${kind}`,
    "content.xml": `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles>` +
      `<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
    ...parts,
  });
}

const sheet = (rows) => openDocument("spreadsheet", `<table:table table:name="A">${rows}</table:table>`);

Deno.test("an equation is given as LaTeX", async () => {
  const math = `<math><semantics><mrow><msup><mrow><mo fence="true">(</mo><mi>α</mi><mo fence="true">)</mo></mrow>
    <mi>n</mi></msup><mo>≤</mo><mfrac><msqrt><mi>x</mi></msqrt><mn>2</mn></mfrac></mrow><annotation>x</annotation>
    </semantics></math>`;
  const frame = `<draw:frame><draw:object xlink:href="./Object 1"/><draw:image xlink:href="a"/></draw:frame>`;
  const file = openDocument("text", `<text:p>${frame}</text:p>`, { parts: { "Object 1/content.xml": math } });
  assertHas((await read("a", file)).markdown, [String.raw`\left(\alpha\right)^{n}\leq\frac{\sqrt{x}}{2}`]);
});

Deno.test("lists go on, start again and show their upper levels as the standard says", async () => {
  const styles = `<text:list-style style:name="L">
    <text:list-level-style-number text:level="1" style:num-format="I" style:num-prefix="Art. " text:start-value="3"/>
    <text:list-level-style-number text:level="2" style:num-format="a" style:num-suffix=")" text:display-levels="2"/>
    </text:list-style>`;
  const item = (content) => `<text:list-item>${content}</text:list-item>`;
  const list = (attributes, content) => `<text:list ${attributes}>${item(content)}</text:list>`;
  const text = "<text:p>a</text:p>";
  const body = list(`xml:id="one" text:style-name="L"`, text) + list(`text:style-name="L"`, text) +
    list(`text:style-name="L" text:continue-list="one"`, list("", text)) +
    list(`text:style-name="L" text:continue-numbering="true"`, text);
  const { sections } = await read("a", openDocument("text", body, { styles }));
  assert.deepEqual(sections[0].blocks.map(({ marker }) => marker), ["Art. III", "Art. III", "III.a)", "Art. IV"]);
});

Deno.test("repeated cells and rows keep their places, and a value with no text is still given", async () => {
  const { markdown, sections } = await read(
    "a",
    sheet(
      `<table:table-row table:number-rows-repeated="4"><table:table-cell/></table:table-row>
    <table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="2"/>
    <table:table-cell office:value-type="float" office:value="7" table:number-columns-repeated="2"/></table:table-row>
    <table:table-row table:number-rows-repeated="1048570"><table:table-cell table:number-columns-repeated="16384"/>
    </table:table-row>`,
    ),
  );
  assert.equal(sections[0].blocks[0].range, "C5:D6");
  assertHas(markdown, ["| 7 | 7 |"]);
});

Deno.test("an encrypted file, a broken one, and one that repeats or nests without end are refused", async () => {
  const repeated = `<table:table-row table:number-rows-repeated="1000000">
    <table:table-cell table:number-columns-repeated="9000"><text:p>a</text:p></table:table-cell></table:table-row>`;
  const manifest = { "META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>" };
  const cases = [
    [openDocument("text", "", { parts: manifest }), /encrypted with a password/],
    [openDocument("spreadsheet", "", { parts: { "content.xml": "<office:document-content><a" } }), /damaged/],
    [sheet(repeated), /repeats its cells/],
    [openDocument("text", `<table:table>${repeated}</table:table>`), /past the limit/],
    [openDocument("text", "<text:section>".repeat(300)), /nested more than 200 deep/],
  ];
  for (const [bytes, reason] of cases) await assert.rejects(read("a", bytes), reason);
});
