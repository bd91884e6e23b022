import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { ToolError } from "#base/errors.ts";
import { formatOf } from "#engines/document/formats.ts";
import { png } from "../../../tools/pdf/convert/images.ts";
import { compoundFile, read, sheetData, wordFile, workbookFile } from "./office_files.ts";

const MB = 1024 * 1024;
const WORD = wordFile("<w:p><w:r><w:t>Hello</w:t></w:r></w:p>");
const WORKBOOK = workbookFile({ Data: sheetData([["a", "b"], [1, 2]]) });

/** A Word file whose text is 8 MB of spaces, and claims to be of this size. */
function claiming(size) {
  const file = Buffer.from(wordFile(" ".repeat(8 * MB)));
  file.writeUInt32LE(size, file.indexOf("PK\x01\x02") + 24);
  return file;
}

Deno.test("content tells the format, and the name only tells kinds of text apart", () => {
  const cases = [
    ["a.xlsx", WORD, "docx"],
    ["a.txt", WORKBOOK, "xlsx"],
    ["a.docx", png(), "image"],
    ["a.md", strToU8("%PDF-1.7"), "pdf"],
    ["a.xls", strToU8("<html><table>"), "html"],
    ["page", strToU8("\ufeff<!DOCTYPE html>"), "html"],
    ["a.MD", strToU8("<table>"), "markdown"],
    ["a.tsv", strToU8("a\tb"), "csv"],
    ["notes", strToU8("PKI and BMW"), "text"],
  ];
  for (const [name, bytes, format] of cases) assert.equal(formatOf({ name, bytes }), format, name);
});

Deno.test("plain text keeps its lines, in paragraphs", async () => {
  const { sections } = await read("a.txt", "One\r\n  two\r\n \r\n\r\nThree\r\n");
  assert.deepEqual(sections[0].blocks.map(({ runs }) => runs[0].text), ["One\n  two", "Three"]);
});

Deno.test("bombs, deep nesting and files that are no document are refused with the reason", async () => {
  const cases = [
    [claiming(600 * MB), /unpacks to more than 512 MB/],
    [claiming(30 * MB), /unpacks to more than 24 MB/],
    [claiming(1000), /damaged/],
    [wordFile("<w:sdt>".repeat(201)), /nested more than 200 deep/],
    [WORD.subarray(0, 200), /damaged/],
    [zipSync({ "a.txt": strToU8("a") }), /holds no document/],
    [Uint8Array.from({ length: 999 }, (_, at) => at * at % 251), /not text/],
  ];
  for (const [bytes, reason] of cases) await assert.rejects(read("a.docx", bytes), reason);
});

Deno.test("a compound file that is old, encrypted or broken says which it is", async () => {
  const record = (type, ...data) => [type & 0xff, type >> 8, data.length, 0, ...data];
  const looped = Buffer.from(compoundFile({ Workbook: "a" }));
  // The first sector is the table of sectors, which here leads from the directory back to itself.
  looped.writeUInt32LE(looped.readUInt32LE(48), 512 + 4 * looped.readUInt32LE(48));
  const cases = [
    [compoundFile({ WordDocument: "a" }), /old Word file.*Save it as docx/],
    [compoundFile({ "PowerPoint Document": "a" }), /old PowerPoint file.*Save it as pptx/],
    [compoundFile({ EncryptedPackage: "a" }), /encrypted with a password/],
    [compoundFile({ Workbook: [...record(0x809, 0, 6), ...record(0x2f, 1, 0)] }), /encrypted with a password/],
    [compoundFile({ Workbook: record(0x809, 0, 6) }), /damaged/],
    [looped, /damaged/],
  ];
  for (const [bytes, reason] of cases) await assert.rejects(read("a.docx", bytes), reason);
});

Deno.test("an Office file with damaged bytes is read, or refused with a clear error", async () => {
  const property = fc.asyncProperty(fc.constantFrom(WORD, WORKBOOK), fc.nat(), fc.nat(255), async (file, at, byte) => {
    await read("a", file.with(at % file.length, byte)).catch((error) => assert.ok(error instanceof ToolError, error));
  });
  await fc.assert(property, { seed: 14, numRuns: 400 });
});
