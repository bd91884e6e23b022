// Turns field names or a JSON Schema into what the model must follow, and what its answer is checked against.
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { messageOf, ToolError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";

type Schema = Record<string, unknown>;

/** The two ways to say what is wanted. */
export interface Wanted {
  fields?: string[];
  schema?: Schema;
}

/** `schema` is the user's, with null allowed for every field. `format` is the part of it that Ollama can enforce. */
export interface Shape {
  schema: Schema;
  format: Schema;
  faultIn(data: unknown): string | undefined;
}

const MAX_SCHEMA_CHARS = 20_000;
const MAX_DEPTH = 24;
const MAPS = ["properties", "$defs", "definitions"];
const SUBSCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"];
/** Ollama's grammars fail on these or, worse, force an answer into them. They are checked afterwards. */
const NOT_FOR_GRAMMAR = ["pattern", "minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems"];

/** The shape that a call asks for. */
export function wantedShape({ fields, schema: given }: Wanted): Shape {
  const names = fields?.flatMap((field) => field.split(",")).map((name) => name.trim()).filter(Boolean) ?? [];
  if (names.length > 0 === Boolean(given)) {
    const happened = given ? `Both "fields" and "schema" were given` : "Nothing says what to extract";
    throw new ToolError("invalid_input", happened, `Give either "fields", such as ["total", "date"], or "schema"`);
  }
  const { $schema: dialect, ...own } = given ?? schemaFor(names);
  if (JSON.stringify(own).length > MAX_SCHEMA_CHARS) throw unusable(`it is longer than ${MAX_SCHEMA_CHARS} characters`);
  if (!["properties", "items", "$ref", "anyOf", "oneOf", "allOf", "additionalProperties"].some((key) => key in own)) {
    throw unusable(`it has no "properties" or "items"`);
  }
  const schema = rewritten(own, withNulls);
  const Validator = /draft-0/.test(String(dialect)) ? Ajv : Ajv2020;
  const ajv = new Validator({ strict: false, validateFormats: false, logger: false });
  try {
    const validate = ajv.compile(schema);
    const faultIn = (data: unknown): string | undefined => validate(data) ? undefined : ajv.errorsText(validate.errors);
    return { schema, format: rewritten(schema, forGrammar), faultIn };
  } catch (error) {
    throw unusable(messageOf(error));
  }
}

function schemaFor(names: string[]): Schema {
  const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  return { type: "object", properties, additionalProperties: false };
}

/** Applies a change to a schema and to each one inside it. */
function rewritten(schema: Schema, change: (schema: Schema) => Schema, depth = 0): Schema {
  if (depth > MAX_DEPTH) throw unusable(`it is nested more than ${MAX_DEPTH} deep`);
  const inner = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inner) : isRecord(value) ? rewritten(value, change, depth + 1) : value;
  return change(mapValues(schema, (value, key) => {
    if (MAPS.includes(key) && isRecord(value)) return mapValues(value, inner);
    return SUBSCHEMAS.includes(key) ? inner(value) : value;
  }));
}

function mapValues(record: Schema, change: (value: unknown, key: string) => unknown): Schema {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** A model that must give a value invents one, and one that may leave a field out does so too readily. */
function withNulls(schema: Schema): Schema {
  if (!isRecord(schema.properties)) return schema;
  const properties = mapValues(schema.properties, (field) => ({ anyOf: [field, { type: "null" }] }));
  return { type: "object", ...schema, properties, required: Object.keys(properties) };
}

function forGrammar(schema: Schema): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => !NOT_FOR_GRAMMAR.includes(key)));
}

function unusable(reason: string): ToolError {
  const remedy =
    `Give a JSON Schema, such as {"type":"object","properties":{"total":{"type":"number"}}}, or use "fields"`;
  return new ToolError("invalid_input", `The schema cannot be used: ${reason}`, remedy);
}
