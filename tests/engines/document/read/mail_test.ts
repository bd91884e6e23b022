import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { ToolError } from "#base/errors.ts";
import { assertHas, compoundFile, read } from "./office_files.ts";

const base64 = (text) => Buffer.from(text).toString("base64");
const INNER = "From: cy@example.org\r\nSubject: Earlier\r\nMIME-Version: 1.0\r\n\r\nThe first offer.";
const EML = `Received: by mail.example.org
From: =?iso-8859-1?q?J=FCrgen?= <j@example.com>
To: desk@example.org, "Lovelace, Ada" <ada@example.org>
Date: Thu, 17 Apr 2031 10:30:00 +0200
Subject: =?utf-8?q?Caf=C3=A9?= order
Content-Type: multipart/mixed; boundary="outer"

--outer
Content-Type: multipart/alternative; boundary="inner"

--inner
Content-Type: text/plain

The plain form
--inner
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<p style=3D"display:none">Preview</p><table><tr><th>Crates<th>Price<tr><td>40<td>=8012</table><img src=3D"/etc/a.png">
--inner--
--outer
Content-Type: text/csv
Content-Disposition: attachment; filename*=utf-8''Pr%C3%A9is.csv
Content-Transfer-Encoding: base64

${base64("a,b\n1,2\n")}
--outer
Content-Type: message/rfc822

${INNER}
--outer--
`.replace(/\r?\n/g, "\r\n");

/** The streams of one storage of a msg file. A text is a property of its own, and a number goes in the fixed list. */
function storage(folder, headerBytes, properties) {
  const fixed = [Buffer.alloc(headerBytes)];
  const streams = Object.entries(properties).flatMap(([id, value]) => {
    if (typeof value === "string") return [[`${folder}__substg1.0_${id}001F`, Buffer.from(value, "utf16le")]];
    if (typeof value === "object") return [[`${folder}__substg1.0_${id}0102`, value]];
    fixed.push(Buffer.alloc(16));
    fixed.at(-1).writeUInt16LE(parseInt(id, 16), 2);
    fixed.at(-1).writeBigUInt64LE(BigInt(value), 8);
    return [];
  });
  return Object.fromEntries([...streams, [`${folder}__properties_version1.0`, Buffer.concat(fixed)]]);
}

function storedRtf(rtf) {
  const header = Buffer.from("\0\0\0\0\0\0\0\0MELA\0\0\0\0");
  header.writeUInt32LE(rtf.length + 12, 0);
  header.writeUInt32LE(rtf.length, 4);
  return Buffer.concat([header, Buffer.from(rtf)]);
}

const SENT = (BigInt(Date.UTC(2031, 3, 17, 8, 30)) + 11_644_473_600_000n) * 10_000n;
const WRAPPED_HTML = String.raw`{\rtf1\ansi\ansicpg1252\fromhtml1{\*\htmltag <a href="https://example.org/">}` +
  String.raw`\htmlrtf only in RTF\htmlrtf0 Caf\'e9{\*\htmltag </a>}}`;
const MSG = compoundFile({
  ...storage("", 32, { "0037": "Order", "0C1A": "Ada", "0C1F": "/O=FIRM/CN=ADA", "5D01": "ada@example.org" }),
  ...storage("", 32, { "0039": SENT, "1000": "The plain form", "1009": storedRtf(WRAPPED_HTML) }),
  ...storage("__recip_version1.0_#00000000/", 8, { "3001": "Bo", "3003": "bo@example.org", "0C15": 2 }),
  ...storage("__attach_version1.0_#00000000/", 8, { "3707": "big.txt", "3701": Buffer.from("tea ".repeat(2000)) }),
  ...storage("__attach_version1.0_#00000001/", 8, { "3001": "Earlier" }),
  ...storage("__attach_version1.0_#00000001/__substg1.0_3701000D/", 24, {
    "0037": "Earlier",
    "0039": SENT,
    "1009": storedRtf(String.raw`{\rtf1 The {\b first} offer.\par}`),
  }),
});

Deno.test("an eml gives its headers, its decoded body and its attachments", async () => {
  const { markdown, hidden, attachments } = await read("no extension", EML);
  assertHas(markdown, ["# Café order", "Jürgen", "ada@example.org", "17 Apr 2031 10:30:00 +0200", "| 40 | €12 |"]);
  assert.doesNotMatch(markdown, /plain form|first offer/);
  assert.deepEqual(hidden, ["Preview"]);
  assert.deepEqual(attachments.map(({ name }) => name), ["Préis.csv", "attachment-2.eml"]);
  assert.equal(new TextDecoder().decode(attachments[0].bytes), "a,b\n1,2\n");
  assertHas((await read("a", attachments[1].bytes)).markdown, ["# Earlier", "The first offer."]);
});

Deno.test("a message is printed with no file of the machine", async () => {
  const readLinked = (address) => assert.fail(`${address} was read`);
  const { markdown, warnings } = await read("a.eml", EML, { forPrint: true, pictures: true, readLinked });
  assertHas(markdown + warnings, ["Préis.csv", "/etc/a.png is left out"]);
});

Deno.test("a message with a byte order mark, or with no declared charset, is read the same", async () => {
  const text = "From: a@example.org\nSubject: Gebühr\n\nDie Gebühr für das Grundstück von Jürgen Müller ist fällig.";
  for (const bytes of [Buffer.from(text, "latin1"), Buffer.from(`\ufeff${text}`)]) {
    assertHas((await read("a.eml", bytes)).markdown, ["# Gebühr", "**From:** a@example.org", "Müller ist fällig."]);
  }
});

Deno.test("a printed message has its text straight after its headers", async () => {
  const { sections: [{ blocks }] } = await read("a.eml", INNER, { forPrint: true });
  assert.deepEqual(blocks.at(-1), { kind: "paragraph", runs: [{ text: "The first offer." }] });
});

Deno.test("a memo that starts like a message stays text", async () => {
  assert.equal((await read("memo.txt", "From: Ada\nTo: Bo\nSubject: Tea\n\nAt four.")).attachments, undefined);
});

Deno.test("a message that is cut short, encrypted or nested too deeply says so", async () => {
  assert.match((await read("a.eml", EML.slice(0, -40))).warnings.join(), /cut short/);
  await assert.rejects(read("a.eml", "Content-Type: application/pkcs7-mime\n\nAAAA"), /encrypted/);
  const nested = Array.from(
    { length: 300 },
    (_, at) => `Content-Type: multipart/mixed; boundary=b${at}x\n\n--b${at}x\n`,
  );
  await assert.rejects(read("a.eml", nested.join("")), /nested more than 200 deep/);
});

Deno.test("a msg gives its headers, its body and its attachments, and one that is a message", async () => {
  const { markdown, attachments } = await read("no extension", MSG);
  assertHas(markdown, [
    "# Order",
    "ada@example.org",
    "**Cc:** Bo",
    "17 Apr 2031 08:30",
    "[Café](https://example.org/)",
  ]);
  assert.doesNotMatch(markdown, /only in RTF|FIRM/);
  assert.deepEqual(attachments.map(({ name }) => name), ["big.txt", "Earlier.msg"]);
  assert.equal(new TextDecoder().decode(attachments[0].bytes), "tea ".repeat(2000));
  assertHas((await read("a", attachments[1].bytes)).markdown, ["# Earlier", "17 Apr 2031", "The **first** offer."]);
});

Deno.test("a message with damaged bytes is read, or refused with a clear error", async () => {
  const changes = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.nat(8))), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(fc.constantFrom(MSG, Buffer.from(EML)), changes, async (file, changes) => {
    const bytes = Uint8Array.from(file);
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    await read("a.eml", bytes).catch((error) => assert.ok(error instanceof ToolError, error));
  });
  await fc.assert(property, { seed: 14, numRuns: 300, endOnFailure: true });
});
