import assert from "node:assert/strict";
import { assertHas, read, zipOf } from "./office_files.ts";

const encrypting = (path) => ({
  "META-INF/encryption.xml": `<encryption><EncryptedData><CipherReference URI="${path}"/></EncryptedData></encryption>`,
});

function book(more = {}) {
  return zipOf({
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": `<container><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>`,
    "book/a.opf": `<package><metadata><dc:title>Tides</dc:title></metadata><manifest>
      <item id="two" href="text/a.xhtml"/><item id="one" href="text/b%201.xhtml"/><item id="lost" href="lost.xhtml"/>
      <item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
      <spine><itemref idref="one"/><itemref idref="two"/><itemref idref="lost"/></spine></package>`,
    "book/toc.ncx": `<ncx><navMap><navPoint><navLabel><text>Ebb</text></navLabel><content src="text/b%201.xhtml#top"/>
      <navPoint><navLabel><text>Flood</text></navLabel><content src="text/a.xhtml"/></navPoint></navPoint></navMap></ncx>`,
    "book/style.css": ".note { display: none }",
    "book/text/b 1.xhtml": `<html><head><title/><link rel="stylesheet" href="../style.css"/></head><body>
      <h1>Ebbe für Müller</h1><p class="note">Unseen</p><pre>ebb = 1</pre></body></html>`,
    "book/text/a.xhtml": `<?xml version="1.0"?><html><body><table><tr><th>Day</th><th>Height</th></tr>
      <tr><td><a href="https://example.org/may">May</a></td><td>4.2</td></tr></table></body></html>`,
    ...more,
  });
}

Deno.test("a book gives its chapters in the order of its spine, by their names", async () => {
  const { title, sections, markdown, hidden } = await read("no extension", book(encrypting("book/font.otf")));
  assert.deepEqual([title, ...sections.map(({ name }) => name)], ["Tides", "Ebb", "Flood", undefined]);
  assertHas(markdown, ["# Ebbe für Müller", "```\nebb = 1\n```", "| [May](https://example.org/may) | 4.2 |"]);
  assert.deepEqual(hidden, ["Unseen"]);
  assert.match(sections[2].warning, /missing/);
});

Deno.test("only the chapters that are wanted are read", async () => {
  const chosen = await read("a.epub", book(), { wantsSection: ({ number }) => number === 2 });
  assert.deepEqual([chosen.sections.map(({ name }) => name), chosen.sectionCount], [["Flood"], 3]);
  const start = await read("a.epub", book(), { maxCharacters: 5 });
  assert.deepEqual([start.sections.length, start.hasMore], [1, true]);
});

Deno.test("a book with DRM says so", async () => {
  await assert.rejects(read("a.epub", book(encrypting("book/text/a.xhtml"))), /encrypted with DRM/);
});
