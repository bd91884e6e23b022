import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { read } from "./office_files.ts";

Deno.test("a page gives its headings, lists, code, links, tables and alt text", async () => {
  const { markdown, title } = await read(
    "a.html",
    `<title>Guide</title><div style="display:flex"><h2>Set <i>up</i></h2><p>Run <code>make</code>, see <a href="faq.html">this</a>
    or <a href="javascript:go()">that</a>. <img src="a.png" alt="A gear"></div>
    <ol start=3 type=a><li><p>One<p>More<li>Two<ul><li>Inner</ul></ol><pre><code>if (a)\n\tb();\n</code></pre>
    <blockquote>Said</blockquote><table><tr><th>Key<th>Value<tr><td>a<td><input type=checkbox checked></table>`,
  );
  const expected = [
    "## Set *up*",
    "Run `make`, see [this](faq.html) or that. [Image: A gear]",
    "c. One\n    More\nd. Two\n    - Inner",
    "```\nif (a)\n\tb();\n```",
    "> Said",
    "| Key | Value |\n|---|---|\n| a | [x] |",
  ];
  assert.deepEqual([title, markdown], ["Guide", expected.join("\n\n")]);
});

Deno.test("what a screen does not show is left out and counted", async () => {
  const styles = [
    "display:none",
    "visibility:hidden",
    "font-size:0",
    "color:#fff",
    "opacity:0",
    "position:absolute;left:-9999px",
  ];
  const { markdown, hidden } = await read(
    "a.html",
    `<style>@media screen { .a { display: none } } @media print { .b { display: none } }</style><script>code</script>
    ${styles.map((style, index) => `<p style="${style}">${index}</p>`).join("")}<p class=a>6<p class=b>Seen
    <p style="color:white;background:navy">On navy<p style="color:white;background:url(a.png)">On a picture`,
  );
  assert.deepEqual([markdown, hidden], ["Seen\n\nOn navy\n\nOn a picture", [..."0123456"]]);
});

Deno.test("white text is kept when a style sheet that was not read may give it a background", async () => {
  assert.equal(
    (await read("a.html", `<link rel=stylesheet href=a.css><p style="color:#fff">Banner`)).markdown,
    "Banner",
  );
});

Deno.test("a declared charset is used, and the caller's encoding beats it", async () => {
  const bytes = Buffer.from(`<meta charset="iso-8859-7"><p>\xe1\xe2`, "latin1");
  assert.equal((await read("a.html", bytes)).markdown, "αβ");
  assert.equal((await read("a.html", bytes, { encoding: "windows-1252" })).markdown, "áâ");
});
