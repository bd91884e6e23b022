// Small Office files, written part by part, and the way to read one as Markdown.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import CFB from "cfb";
import { strToU8, zipSync } from "fflate";
import { readDocument } from "#engines/document/formats.ts";
import { writeMarkdown } from "#engines/document/write/markdown.ts";

/** A zip of XML parts. `links` has each part's relations as `[id, type, target]`; those of the file are under "". */
export function officeFile(parts, links) {
  const entries = Object.entries(links).map(([path, relations]) => {
    const all = relations.map(([id, type, target]) =>
      `<Relationship Id="${id}" Type="http://example.org/${type}" Target="${target}"` +
      `${target.startsWith("http") ? ` TargetMode="External"` : ""}/>`
    );
    return [path.replace(/[^/]*$/, "_rels/$&.rels"), `<Relationships>${all.join("")}</Relationships>`];
  });
  return zipSync(Object.fromEntries([...Object.entries(parts), ...entries].map(([path, xml]) => [path, strToU8(xml)])));
}

/** A Word file with this body. `parts` are by the type of their relation, which is also their id. */
export function wordFile(body, parts = {}, links = []) {
  const named = Object.entries(parts).map(([type, xml]) => [`word/${type}.xml`, `<w:${type}>${xml}</w:${type}>`]);
  return officeFile(
    { "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`, ...Object.fromEntries(named) },
    {
      "": [["main", "officeDocument", "word/document.xml"]],
      "word/document.xml": [...Object.keys(parts).map((type) => [type, type, `${type}.xml`]), ...links],
    },
  );
}

/** The XML of rows of values. A value may be `[value, attributes]`, and null leaves a cell out. */
export function sheetData(rows) {
  const cell = (entry, column, row) => {
    const [value, attributes = ""] = Array.isArray(entry) ? entry : [entry];
    const start = `<c r="${String.fromCharCode(65 + column)}${row}" ${attributes}`;
    if (value === null) return "";
    return typeof value === "number"
      ? `${start}><v>${value}</v></c>`
      : `${start} t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const all = rows.map((row, index) =>
    `<row r="${index + 1}">${row.map((entry, column) => cell(entry, column, index + 1)).join("")}</row>`
  );
  return `<sheetData>${all.join("")}</sheetData>`;
}

/** A workbook with the XML of each sheet by its name. A sheet named "Secret" is hidden. */
export function workbookFile(sheets, { parts = {}, links = {}, related = [] } = {}) {
  const names = Object.keys(sheets);
  const listed = names.map((name) =>
    `<sheet name="${name}" r:id="${name}" ${name === "Secret" ? `state="hidden"` : ""}/>`
  );
  return officeFile({
    "xl/workbook.xml": `<workbook><sheets>${listed.join("")}</sheets></workbook>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
    ...parts,
  }, {
    "": [["main", "officeDocument", "xl/workbook.xml"]],
    "xl/workbook.xml": [...names.map((name) => [name, "worksheet", `${name}.xml`]), ...related],
    ...links,
  });
}

/** Reads bytes or text as a file of this name. */
export async function read(name, content, options = {}) {
  const document = await readDocument(
    { name, bytes: typeof content === "string" ? strToU8(content) : content },
    options,
  );
  const hidden = document.sections.flatMap(({ hidden }) => hidden.map(({ text }) => text));
  return { ...document, hidden, markdown: writeMarkdown(document).trim() };
}

/** A compound file that has these streams, by their paths. */
export function compoundFile(streams) {
  const file = CFB.utils.cfb_new();
  for (const [path, content] of Object.entries(streams)) CFB.utils.cfb_add(file, `/${path}`, Buffer.from(content));
  return Uint8Array.from(CFB.write(file, { type: "buffer" }));
}

/** A zip of these texts, by their paths. */
export function zipOf(entries) {
  return zipSync(Object.fromEntries(Object.entries(entries).map(([path, text]) => [path, strToU8(text)])));
}

export function assertHas(markdown, parts) {
  for (const part of parts) assert.ok(markdown.includes(part), `${part} is not in:\n${markdown}`);
}
