import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { unzipSync, zipSync } from "fflate";
import { compoundFile } from "../engines/document/read/office_files.ts";
import { Machine, needing } from "../harness.ts";
import { savedAs } from "../tools/pdf/convert/judges.ts";
import { lines, makePdf, table } from "../tools/pdf/fixtures.ts";
import { damaged, faultsIn } from "./damage.ts";
import { IS_FULL } from "./run.ts";

const MAIL = [
  "MIME-Version: 1.0\nFrom: =?utf-8?q?J=C3=BCrgen?= <j@example.org>\nSubject: Tea",
  `Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/html\n\n<p>The <b>prices</b></p>\n--b`,
  `Content-Type: text/csv; name="tea.csv"\nContent-Transfer-Encoding: base64\n\n${btoa("Item,Price\nTea,3.50")}\n--b--`,
].join("\n");
/** The formats that LibreOffice makes, by the format that it makes each from. */
const CONVERSIONS = { docx: ["odt", "rtf", "epub"], xlsx: ["ods", "xls"], pptx: ["odp"] };

/** Whole zip files with one damaged part each. Damage to the zip itself seldom gets past its checksums. */
function* damagedInside(zip: Uint8Array) {
  const parts = unzipSync(zip);
  const largestFirst = Object.keys(parts).filter((name) => /\.(xml|rels|opf|xhtml)$/.test(name))
    .sort((a, b) => parts[b].length - parts[a].length);
  for (const name of largestFirst.slice(0, IS_FULL ? undefined : 3)) {
    for (const part of damaged(parts[name])) yield zipSync({ ...parts, [name]: part }, { level: 0 });
  }
}

Deno.test("each format of read_document gives a result or a clear error when damaged", needing("soffice"), async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const page = lines(["Prices of tea", "They hold until May."], 72, 90) +
    table([["Item", "Price"], ["Tea", "3.50"], ["Cake", "4.20"]], 72, 140);
  machine.write("good.pdf", makePdf([page]));
  const files = {
    eml: Buffer.from(MAIL),
    msg: compoundFile({
      "__properties_version1.0": Buffer.alloc(32),
      "__substg1.0_0037001F": Buffer.from("Tea", "utf16le"),
      "__substg1.0_1000001F": Buffer.from("The prices", "utf16le"),
    }),
  };
  for (const kind of ["docx", "xlsx", "pptx", "html", "csv", "md"]) {
    const { output } = await session.data("export_pdf", { path: "good.pdf", output: `good.${kind}` });
    files[kind] = readFileSync(output);
    for (const other of CONVERSIONS[kind] ?? []) files[other] = readFileSync(await savedAs(output, other));
  }

  const faults = [];
  for (const [kind, bytes] of Object.entries(files)) {
    const [good, bad] = [machine.write(`whole.${kind}`, bytes), `bad.${kind}`];
    assert.match((await session.data("read_document", { path: good })).markdown, /Tea/, kind);
    const calls = [["read_document", { path: bad, hidden: true }], ["compare_documents", { first: good, second: bad }]];
    const isZip = Buffer.from(bytes).toString("latin1", 0, 2) === "PK";
    for (const damage of isZip ? [damaged, damagedInside] : [damaged]) {
      faults.push(...await faultsIn(machine, session, [bad, bytes], calls, damage));
    }
  }
  assert.deepEqual(faults, []);
});
