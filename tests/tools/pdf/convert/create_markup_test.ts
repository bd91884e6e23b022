import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Machine, needingFiles, runProgram } from "../../../harness.ts";
import { png } from "./images.ts";
import { bookmarksOf, colorAt, JUDGED, linksOf, listed, pagesOf, sizesOf, textOf, wordsOf } from "./judges.ts";

const NOTO_SCRIPTS = ["", "Arabic", "Hebrew", "Devanagari", "Thai"];

const REPORT = `---
title: Annual report
---
# Review

See [the totals](#résumé), [the site](https://example.org/a?b=1) and [this](javascript:alert(1)). Dear <name>[^1].

1. First
2. Second
   - Inner

\`\`\`js
if (a < b) run();
\`\`\`

![Chart](pictures/my%20chart.png)

## Orders

| Item | Price |
|---|--:|
${Array.from({ length: 80 }, (_, n) => `| Part ${n} | ${n * 37}.50 |`).join("\n")}

## Résumé

The end.

[^1]: Footnote.
`;

Deno.test("create_pdf sets Markdown and HTML", JUDGED, async (t) => {
  await using machine = new Machine();
  const session = await machine.serve(["--no-default-roots", "--root", machine.project]);
  const made = (content, rest = {}) =>
    session.data("create_pdf", { content, output: "out.pdf", overwrite: true, ...rest });
  machine.write("pictures/my chart.png", png());
  const { output, page_count, warnings } = await session.data("create_pdf", {
    path: machine.write("report.md", REPORT),
  });
  const pages = await pagesOf(output);

  await t.step("spaces at the ends of lines, tabs in a cell and a terminal's colours print nothing odd", async () => {
    const printed = async (name, content) =>
      await textOf((await session.data("create_pdf", { path: machine.write(name, content) })).output);
    assert.equal(await printed("spaces.md", "---  \ntitle: Notes  \n---  \nBody  \n"), "Body");
    assert.match(await printed("tab.csv", 'Name,Town\n"Ama\tOwusu",Accra\n'), /Ama Owusu/);
    assert.equal(await printed("build.log", "\x1b[32mPassed\x1b[0m today\n"), "Passed today");
  });

  await t.step("a report keeps its lists, code, picture and footnote, and is named after its source", async () => {
    assert.deepEqual([output, page_count, warnings], [machine.path("report.pdf"), pages.length, []]);
    assert.match(pages[0], /^Review\n.*Dear <name> ?1 ?\.\n1\. First\n2\. Second\n– Inner\nif \(a < b\) run\(\);/);
    assert.match(pages.at(-1), /1\. Footnote\./);
    assert.equal((await listed("pdfimages", "-list", output)).length, 1);
    assert.match((await runProgram("pdfinfo", [output])).stdout, /Title: +Annual report/);
  });

  await t.step("a long table loses no row, and repeats its header above a numbered page", () => {
    assert.equal(pages.join("\n").match(/^Part \d+ \d+\.50$/gm).length, 80);
    assert.match(pages[1], new RegExp(`^Item Price\n[^]*\n2 ?/ ?${page_count}$`));
  });

  await t.step("headings are bookmarks, and links work unless they would run a script", async () => {
    assert.deepEqual(await bookmarksOf(output), ["Review 1", ">Orders 1", `>Résumé ${page_count}`]);
    assert.deepEqual(await linksOf(output), [page_count, "https://example.org/a?b=1", page_count]);
  });

  await t.step("Windows line ends and a byte order mark change nothing", async () => {
    const path = machine.write("windows.MD", `\ufeff${REPORT.replaceAll("\n", "\r\n")}`);
    assert.deepEqual(await pagesOf((await session.data("create_pdf", { path })).output), pages);
  });

  await t.step("Greek, Cyrillic and CJK can be copied, from fonts that are subset", async () => {
    const line = "Ελληνικά Русский 中文文本 ひらがな 한국어";
    const { output, bytes, missing_characters } = await made(line);
    assert.deepEqual([await textOf(output), missing_characters], [line, []]);
    for (const [name] of await listed("pdffonts", output)) assert.match(name, /^[A-Z]{6}\+/);
    assert.ok(bytes < 100_000, `${bytes} bytes`);
  });

  await t.step({
    name: "other scripts use the machine's fonts",
    ...needingFiles(...NOTO_SCRIPTS.map((script) => `/usr/share/fonts/truetype/noto/NotoSans${script}-Regular.ttf`)),
    async fn() {
      const words = ["مرحبا", "שלום", "दुनिया", "สวัสดี", "Việt"];
      const { output, missing_characters } = await made(words.join("\n\n"));
      assert.deepEqual([(await textOf(output)).split("\n"), missing_characters], [words, []]);
    },
  });

  await t.step("a character with no font is reported, and leaves a box", async () => {
    const { text, data } = await session.call("create_pdf", { content: "a\u{10fffd}b", output: "box.pdf" });
    assert.match(text, /No font has 1 character.*U\+10FFFD/);
    assert.equal(await textOf(data.output), "a□b");
  });

  await t.step("wide tables, long words and deep lists stay on the page", async () => {
    const row = (cell) => `|${Array.from({ length: 30 }, cell).join("|")}|\n`;
    const table = row((_, n) => `Heading${n}`) + row(() => "-") + row((_, n) => `value${n}`);
    const list = Array.from({ length: 40 }, (_, n) => `${"  ".repeat(n)}- level${n}`).join("\n");
    const words = await wordsOf((await made(`${table}\n${"x".repeat(500)}\n\n${list}`)).output);
    assert.ok(words.every(({ left, right }) => left > 40 && right < 545));
    for (const last of ["value29", "level39"]) assert.ok(words.some(({ text }) => text === last), last);
    assert.equal(words.map(({ text }) => text).join("").match(/x/g).length, 500);
  });

  await t.step("a style sheet sets the page, colours, columns and breaks", async () => {
    machine.write(
      "site.css",
      ":root { --brand: #00f } body { background: var(--brand) } @media screen { p { display: none } }",
    );
    const { output } = await made(`<!doctype html><link rel=stylesheet href=site.css>
      <style>@page { size: A5 landscape } .row { display: flex; justify-content: space-between } #gone { display: none }
      h2 { page-break-before: always; text-transform: uppercase }</style>
      <div class=row><span>West</span><span>East</span></div><p id=gone>Hidden<p>Shown &amp; told<h2>Next</h2>
      <table><tr><td rowspan=2>Tall<td>Upper<tr><td>Lower</table>`);
    assert.deepEqual(await sizesOf(output), ["595x420", "595x420"]);
    assert.deepEqual(await colorAt(output, 0.5, 0.6), [0, 0, 255]);
    const at = Object.fromEntries((await wordsOf(output)).map((word) => [word.text, word]));
    assert.deepEqual([at.Hidden, at.Shown.page, at.NEXT.page], [undefined, 1, 2]);
    assert.ok(at.West.top === at.East.top && at.East.right > 530);
    assert.equal(at.Upper.left, at.Lower.left);
  });

  await t.step("page_size beats the page's own, and a wrong one lists the sizes", async () => {
    const page = "<html><style>@page { size: A5 }</style>Text";
    assert.deepEqual(await sizesOf((await made(page, { page_size: "Letter" })).output), ["612x792"]);
    assert.deepEqual(await sizesOf((await made(page, { page_size: "4 x 6 in" })).output), ["288x432"]);
    await session.fails(
      "create_pdf",
      { content: page, output: "x.pdf", page_size: "huge" },
      "invalid_input",
      /a4.*letter/,
    );
  });

  await t.step("HTML gets no network, no file outside the roots and no secret", async () => {
    let requests = 0;
    await using server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () => new Response(`${requests++}`),
    );
    const address = `http://127.0.0.1:${server.addr.port}`;
    const outside = machine.write(`${machine.home}/private.png`, png());
    machine.write(".env.png", png());
    const inline = `data:image/png;base64,${Buffer.from(png()).toString("base64")}`;
    const sources = [`${address}/a.png`, outside, `file://${outside}`, "../home/private.png", ".env.png", inline];
    const { output, warnings } = await made(
      `<html><link rel=stylesheet href="${address}/a.css">${sources.map((source) => `<img src="${source}">`).join("")}`,
    );
    assert.deepEqual([requests, warnings.length, (await listed("pdfimages", "-list", output)).length], [0, 6, 1]);
  });

  await t.step("a call with no source, two sources, no name or endless nesting is refused", async () => {
    const fails = (input, ...expected) => session.fails("create_pdf", input, ...expected);
    await fails({}, "invalid_input", /"path" or "content"/);
    await fails({ path: "report.md", content: "x" }, "invalid_input", /"path" or "content"/);
    await fails({ content: "x" }, "invalid_input", /"output"/);
    await fails({ content: " ", output: "x.pdf" }, "invalid_input", /empty/);
    await fails({ path: "report.pdf" }, "invalid_input", /a PDF already/);
    await fails({ content: "<div>".repeat(50_000), output: "x.pdf" }, "too_large", /nested/);
    await fails({ content: `${">".repeat(20_000)} a`, output: "x.pdf" }, "too_large", /nested/);
  });
});
