// Finds the fields that the keys of a call mean: by name, by label, or by the number of a form's line.
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { nearest } from "#base/nearest.ts";
import { readInk } from "#engines/document/read/pdf/ink/read.ts";
import { pageObjects, withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { type Field, fieldsOn, joinedByName } from "../../extract/form.ts";
import { listSome } from "../../written.ts";
import { spread } from "./spread.ts";
import { isSwitchValue, refusal } from "./values.ts";

const MOST_FIELDS_NAMED = 60;
const MOST_CHOICES_NAMED = 12;
const LINE_NUMBER = /^(\d{1,3}[a-z]?|[a-z])[.)]?\s+/;
const COLUMN_NUMBER = /^\(\w{1,2}\)\s+/;
/** The start of a label stands for all of it if it ends at a punctuation mark, or has this many words. */
const FEWEST_WORDS = 3;

/** The value for each field's name. One key may fill several fields. */
export function assignValues(pdf: OpenPdf, given: Record<string, unknown>): Map<string, unknown> {
  const fields = Object.keys(given).length > 0 ? fieldsOf(pdf) : [];
  const byName = new Map(fields.map((field) => [field.name, field]));
  const found = Object.entries(given).map(([key, value]) => ({ key, value, ...lookUp(key, value, byName) }));
  const unknown = found.filter(({ field }) => !field).map(({ key }) => key);
  if (unknown.length > 0) throw noSuchField(pdf.path, unknown, fields);
  const values = new Map<string, unknown>();
  for (const { key, value, field, isName } of found) {
    const { name, parts, max_length = Infinity } = field!;
    // A name means its own box, unless it is the first of several and the value is too long for it.
    const isWhole = parts && (!isName || name === parts[0] && String(value).length > max_length);
    const pieces = isWhole ? spread(value, parts.map((part) => byName.get(part)!), key) : [optionFor(field!, value)];
    for (const [index, target] of (isWhole ? parts : [name]).entries()) {
      if (values.has(target)) throw refusal(target, `is given twice, once as ${quoted(key)}`, "Give it once");
      values.set(target, pieces[index]);
    }
  }
  return values;
}

function fieldsOf({ mupdf, document }: OpenPdf): Field[] {
  return joinedByName(
    pageObjects(document).flatMap((object, index) =>
      object.get("Annots").length > 0
        ? withPage(document, index, (page) => fieldsOn(readInk(mupdf, page), index + 1))
        : []
    ),
  );
}

/** Tries the ways to call a field, from the most exact. The first that fits any field decides. */
function lookUp(key: string, value: unknown, byName: Map<string, Field>): { field?: Field; isName?: boolean } {
  if (byName.has(key)) return { field: byName.get(key), isName: true };
  const wanted = plain(key);
  if (!wanted) return {};
  const fields = [...byName.values()];
  const lower = key.normalize().trim().toLowerCase();
  const named = fields.filter(({ name }) => `.${name.normalize().toLowerCase()}`.endsWith(`.${lower}`));
  if (named.length === 1) return { field: named[0], isName: true };
  const unnumbered = (label: string): string => label.replace(LINE_NUMBER, "").replace(COLUMN_NUMBER, "");
  const tests = [
    (label: string) => [label, unnumbered(label)].some((text) => plain(text) === wanted),
    (label: string) => LINE_NUMBER.exec(label)?.[1] === wanted.replace(/^(line|box|item) /, ""),
    (label: string) => [label, unnumbered(label)].some((text) => startsWith(text, wanted)),
  ];
  const wholes = fields.filter(({ name, parts }) => !parts || parts[0] === name);
  const labelled = tests.map((test) =>
    wholes.filter(({ label, printed }) => [label, printed].some((text) => text && test(text)))
  );
  const fits = labelled.find(({ length }) => length > 0) ?? named;
  // A part may have a tooltip of its own.
  const part = fields.filter(({ parts, label }) => parts && label && plain(label) === wanted);
  if (part.length === 1 && fits.length <= 1) return { field: part[0], isName: true };
  // "Other: ☐ ______" has one label for a box and a blank, and the value shows which is meant.
  const suited = fits.filter(({ type }) =>
    typeof value === "boolean" ? type !== "text" : type !== "checkbox" || isSwitchValue(value)
  );
  if (fits.length <= 1 || suited.length === 1) return { field: suited[0] ?? fits[0] };
  const choices = fits.map(({ name, label = "", page, box }) =>
    `${JSON.stringify(name)} (${quoted(label)}, p. ${page} at ${box.map(Math.round)})`
  );
  const remedy = `Give one of their names: ${listSome(choices, MOST_CHOICES_NAMED)}`;
  throw new ToolError("invalid_input", `${quoted(key)} fits ${fits.length} fields`, remedy);
}

function startsWith(label: string, wanted: string): boolean {
  if (wanted.split(" ").length >= FEWEST_WORDS && plain(label).startsWith(wanted)) return true;
  return [...label.matchAll(/[.,:;(?]/g)].some(({ index }) => plain(label.slice(0, index)) === wanted);
}

/** A button of a group may be chosen by what is printed beside it. */
function optionFor({ option_labels = {}, options = [] }: Field, value: unknown): unknown {
  if (typeof value === "object" || options.includes(String(value))) return value;
  const wanted = typeof value === "boolean" ? (value ? "yes" : "no") : plain(String(value));
  const fits = Object.entries(option_labels).filter(([, label]) =>
    plain(label) === wanted || startsWith(label, wanted)
  );
  return fits.length === 1 ? fits[0][0] : value;
}

/** Only the letters and digits count, so "Spouse's" is "Spouse’s". */
function plain(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").replace(/[^\p{L}\p{M}\d]+/gu, " ").trim();
}

function quoted(text: string): string {
  return JSON.stringify(shorten(text, 80));
}

function noSuchField(path: string, keys: string[], fields: Field[]): ToolError {
  const labels = fields.flatMap(({ label }) => label ?? []);
  const [near = labels.find((label) => plain(label).includes(plain(keys[0])))] = nearest(keys[0], [
    ...fields.map(({ name }) => name),
    ...labels,
  ]);
  const names = listSome(fields.map(({ name }) => JSON.stringify(name)), MOST_FIELDS_NAMED);
  const remedy = `${near ? `Did you mean "${near}"? ` : ""}Its fields are ${names}; pdf_status gives their labels`;
  return new ToolError("invalid_input", `${path} has no field ${listSome(keys.map(quoted))}`, remedy);
}
