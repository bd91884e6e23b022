import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { decodeText } from "#base/text.ts";
import { Machine } from "../harness.ts";

const LETTER = "Frau Müller schreibt, dass die Gebühr für das Grundstück fällig ist.";
const western = (text) => Buffer.from(text, "latin1");
const wide = (text) => Buffer.from(text, "utf16le");

Deno.test("a text comes out the same however it was saved", () => {
  const saved = [
    Buffer.from(LETTER),
    Buffer.from(`\ufeff${LETTER}`),
    western(LETTER),
    wide(LETTER),
    wide(LETTER).swap16(),
    wide(`\ufeff${LETTER}`),
    wide(`\ufeff${LETTER}`).swap16(),
  ];
  assert.deepEqual(saved.map((bytes) => decodeText(bytes)), saved.map(() => LETTER));
  assert.equal(decodeText(Buffer.from("93fa967b8cea82cc95b68e9a82c582b78142", "hex")), "日本語の文字です。");
});

Deno.test("a few words in Windows-1252 are not taken for another code page, and a sentence in another is found", () => {
  for (const text of ["The café opens.", "déjà vu", "Tea,£3.50"]) assert.equal(decodeText(western(text)), text);
  const russian = "завтра утром мы обсудим новый договор аренды и сроки оплаты";
  const bytes = Uint8Array.from(russian, (letter) => letter === " " ? 0x20 : letter.charCodeAt(0) - 0x430 + 0xe0);
  assert.equal(decodeText(bytes), russian);
});

Deno.test("UTF-8 stays UTF-8, however little of it shows that", () => {
  const texts = [
    "",
    "It’s one quote.",
    `${"a ".repeat(200_000)}é`,
    `<meta charset="latin1"> ü`,
    "\x1b[31mü",
    "1 +AGE- 2",
  ];
  for (const text of texts) assert.equal(decodeText(Buffer.from(text)), text);
});

Deno.test("a declared charset wins, and one that does not exist is named", () => {
  assert.equal(decodeText(Uint8Array.of(0xa3, 0x35), "windows-1250"), "Ł5");
  assert.equal(decodeText(Uint8Array.of(0x80, 0xa3), "ISO-8859-1"), "€£");
  assert.throws(() => decodeText(western(LETTER), "klingon"), /No encoding is named "klingon"/);
});

Deno.test("notes, logs and replies that are not UTF-8 are read with their own letters", async () => {
  await using machine = new Machine();
  const headers = { "content-type": "text/plain; charset=iso-8859-2" };
  await using site = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(Uint8Array.of(0xa3, 0xf3, 0x64, 0xbc), { headers }),
  );
  machine.write("notes/Western.md", western(LETTER));
  machine.write("notes/Wide.md", wide(`\ufeff${LETTER}`));
  machine.config(`
    system.logs.app = "${machine.write("app.log", western(`${LETTER}\n`))}"
    [tools.city]
    description = "The city"
    http.url = "http://127.0.0.1:${site.addr.port}/"`);
  const session = await machine.serve(["--notes", machine.path("notes")]);

  assert.equal((await session.data("recall", { query: "Grundstück" })).results.length, 2);
  assert.match((await session.call("log_tail", { name: "app" })).text, /Frau Müller/);
  assert.equal((await session.call("city")).text, "Łódź");
});
