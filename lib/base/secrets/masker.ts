import { findAssignments, findInFences } from "./assignments.ts";
import type { Content } from "./content.ts";
import { KnownSecrets } from "./known.ts";
import { findByLayout, findInColumns } from "./layouts.ts";
import { MARK, markSpans, showMarks, type Span } from "./marks.ts";
import { isCredential } from "./names.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { findTokens } from "./tokens.ts";

type Fields = Record<string, unknown>;

// In a list of settings, one field names a setting and another holds it.
const NAME_FIELD = /^(\w+_)?(name|key|setting|option|variable|parameter|property)$/i;
const VALUE_FIELD = /^(\w+_)?(value|val|setting)$/i;

/** Masks secrets in text and data: the known ones that it was given, and those that the rules in this folder find. */
export class Masker extends KnownSecrets {
  /** A text as a caller may see it. */
  text(text: string, content: Content = "prose"): string {
    return showMarks(this.mark(text, content));
  }

  /** A copy of JSON data as a caller may see it. */
  data<Value>(value: Value, content: Content = "prose"): Value {
    return JSON.parse(showMarks(JSON.stringify(this.markData(value, content))));
  }

  /** Replaces each secret in a text with a mark, which the host later turns into the mask. */
  mark(text: string, content: Content): string {
    return this.markParts([text], "", content)[0];
  }

  /** Marks the parts of one text, such as its lines. A secret is found even if it spans several parts. */
  markParts(parts: string[], separator: string, content: Content): string[] {
    const spans = [...this.secretsIn(parts.join(separator), content)];
    return spans.length > 0 ? markSpans(parts, separator, spans) : parts;
  }

  /** A copy of JSON data with marks. In records, a field's or a column's name can make its value a secret. */
  markData<Value>(value: Value, content: Content): Value {
    return this.#markValue(value, "", content) as Value;
  }

  /** Finds the secrets in a text. The spans are unordered, and may overlap. */
  *secretsIn(text: string, content: Content): Generator<Span> {
    yield* this.find(text);
    yield* findTokens(text);
    yield* findPrivateKeys(text, content === "records");
    yield* findAssignments(text, content);
    if (content === "prose") yield* findInFences(text);
    if (content === "config" || content === "records") yield* findByLayout(text);
    if (content === "records") yield* findInColumns(text);
  }

  #markValue(value: unknown, name: string, content: Content): unknown {
    if (Array.isArray(value)) return this.#markList(value, () => name, content);
    if (content === "records" && isNamedSecret(name, value)) return MARK;
    if (typeof value === "string") return this.mark(value, content);
    return typeof value === "object" && value !== null ? this.#markFields(value as Fields, content) : value;
  }

  /** The strings in a list are treated as lines of one text, because they are often the lines of a log. */
  #markList(items: unknown[], nameAt: (index: number) => string, content: Content): unknown[] {
    const texts = items.map((item) => typeof item === "string" ? item : "");
    const lines = texts.some(Boolean) ? this.markParts(texts, "\n", content) : texts;
    return items.map((item, at) => {
      if (typeof item !== "string") return this.#markValue(item, nameAt(at), content);
      return content === "records" && isNamedSecret(nameAt(at), item) ? MARK : lines[at];
    });
  }

  #markFields(fields: Fields, content: Content): Fields {
    const names = Object.keys(fields);
    const nameOf = namer(names);
    const values = Object.values(fields);
    return Object.fromEntries(names.map((name, at) => [
      // A short password such as "name" must not mask the field names of the result.
      /^[a-z_]{1,24}$/.test(name) ? name : this.mark(name, "prose"),
      name === "rows" && isTable(fields)
        ? this.#markRows(fields, content)
        : this.#markValue(values[at], nameOf(values, at), content),
    ]));
  }

  #markRows({ columns, rows }: Table, content: Content): unknown[][] {
    const nameOf = namer(columns);
    const marked = columns.map((_, column) =>
      this.#markList(rows.map((row) => row[column]), (at) => nameOf(rows[at], column), content)
    );
    return rows.map((_, at) => marked.map((cells) => cells[at]));
  }
}

type Table = { columns: string[]; rows: unknown[][] };

function isTable(fields: Fields): fields is Table {
  const { columns, rows } = fields;
  return Array.isArray(columns) && columns.every((name) => typeof name === "string") &&
    Array.isArray(rows) && rows.every((row) => Array.isArray(row) && row.length === columns.length);
}

/** Returns a function that names a value in a row: by its column or, in a `{name, value}` row, by that row's name. */
function namer(columns: string[]): (row: unknown[], column: number) => string {
  const naming = columns.findIndex((name) => NAME_FIELD.test(name));
  const isNamed = columns.map((name, at) => naming >= 0 && at !== naming && VALUE_FIELD.test(name));
  return (row, column) => isNamed[column] && typeof row[naming] === "string" ? row[naming] : columns[column];
}

function isNamedSecret(name: string, value: unknown): boolean {
  if (typeof value !== "string" && typeof value !== "number") return false;
  // The rules for text keep the scheme of "Bearer x", which tells what kind of login it was.
  const secret = String(value);
  return isCredential(name, secret) && !(/^(bearer|basic) /i.test(secret) && [...findTokens(secret)].length > 0);
}
