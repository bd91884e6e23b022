import { readFileSync } from "node:fs";
import { UsageError } from "#base/errors.ts";
import { isRecord, parseExactJson } from "#base/json.ts";
import { suggest } from "#base/nearest.ts";
import { absolutePath, fileError } from "#base/paths.ts";
import { type Schema, schemaOf } from "#sdk/schema.ts";
import { COMMON_FLAGS, parseFlags } from "../common_flags.ts";
import type { Signature } from "./command.ts";

type Values = Record<string, unknown>;

/** The name of an argument or a tool as the command line spells it. */
export function kebab(name: string): string {
  return name.replaceAll("_", "-");
}

/** Every flag that a tool or command takes, besides the common ones. */
export function flagsOf({ input, healthy }: Signature): { flag: string; schema: Schema }[] {
  const own = Object.entries(schemaOf(input).properties).map(([name, schema]) => {
    const value = schema.type === "boolean" ? "" : schema.type === "object" ? " <key=value>" : " <value>";
    return { flag: `--${kebab(name)}${value}`, schema };
  });
  return [
    ...own,
    ...own.length ? [{ flag: "--input <json>", schema: { description: "All the arguments as JSON, @FILE or -" } }] : [],
    ...healthy ? [{ flag: "--check", schema: { description: "Exit 3 when the news is bad" } }] : [],
  ];
}

/** Turns the words after a command's name into its arguments. `literal` is what followed `--`. */
export function readArguments(
  signature: Signature,
  args: string[],
  literal: string[],
): { given: Values; check: boolean } {
  const { properties } = schemaOf(signature.input);
  const switches = Object.keys(properties).filter((name) => properties[name].type === "boolean").map(kebab);
  const flags = [...flagsOf(signature).map(({ flag }) => flag), ...switches.map((name) => `--no-${name}`)];
  const { values, rest } = parseFlags(flags, spellSwitches(args, switches));

  const takesWords = signature.positional?.at(-1)?.endsWith("...");
  const stray = rest.find((word) => (takesWords ? /^--\w/ : /^--?[a-z]\S*$/i).test(word));
  if (stray) {
    const [name] = stray.split("=");
    const known = [...flags, ...COMMON_FLAGS.map(([flag]) => flag)].map((flag) => flag.split(" ")[0]);
    throw new UsageError(`${signature.name} has no flag ${name}`, suggest(name, known));
  }

  const flagged = Object.keys(properties).filter((name) => values[kebab(name)] !== undefined);
  const valueOf = (name: string): unknown => convert(values[kebab(name)] as string[] | boolean, properties[name], name);
  const byFlag = flagged.map((name) => [name, valueOf(name)]);
  const named = { ...readInput((values.input as string[] | undefined)?.at(-1)), ...Object.fromEntries(byFlag) };
  const placed = placeWords(signature, [...rest, ...literal], named);
  return { given: { ...named, ...placed }, check: values.check === true };
}

/** Lets a switch be given a value, as in `--enabled=false` or `--enabled false`. */
function spellSwitches(args: string[], switches: string[]): string[] {
  const spelled: string[] = [];
  for (const arg of args) {
    const [flag, value] = /^(true|false)$/.test(arg) ? [spelled.at(-1), arg] : arg.split(/=(true|false)$/);
    if (value === undefined || !switches.some((name) => flag === `--${name}`)) spelled.push(arg);
    else spelled.splice(arg === value ? -1 : spelled.length, 1, value === "true" ? flag! : `--no-${flag!.slice(2)}`);
  }
  return spelled;
}

/** Assigns words to the positional arguments that have no value yet. */
function placeWords({ name: command, input, positional = [] }: Signature, words: string[], named: Values): Values {
  const { properties } = schemaOf(input);
  const left = [...words];
  const placed: Values = {};
  for (const place of positional) {
    const name = place.replace("...", "");
    if (name in named || left.length === 0) continue;
    const taken = left.splice(0, name !== place || properties[name].type === "array" ? left.length : 1);
    placed[name] = convert(name === place ? taken : [taken.join(" ")], properties[name], name);
  }
  if (left.length === 0) return placed;
  const remedy = `Put quotes around a value that has spaces, or see "toolbox ${kebab(command)} --help"`;
  throw new UsageError(`${command} was given too many arguments`, remedy);
}

/** Converts typed text to its argument's type. Text that does not convert is left for the schema to reject. */
function convert(typed: string[] | boolean, schema: Schema, name: string): unknown {
  if (typeof typed === "boolean") return typed;
  if (schema.type === "object") return Object.assign({}, ...typed.map((entry) => readEntry(entry, name)));
  if (schema.type === "array") {
    const list = typed.length === 1 ? parseExactJson(typed[0]) : undefined;
    if (Array.isArray(list)) return list;
    const items = schema.items?.enum ? typed.flatMap((item) => item.split(",")) : typed;
    return items.map((item) => convert([item], schema.items ?? {}, name));
  }
  const text = typed.at(-1)!;
  if (schema.type === "integer" || schema.type === "number") return text.trim() && !isNaN(+text) ? +text : text;
  if (schema.type === "boolean") {
    return /^(true|on|yes)$/i.test(text) || (/^(false|off|no)$/i.test(text) ? false : text);
  }
  if (schema.type === "string") return text;
  // If the argument has no single type, only an object or a list is parsed as JSON. "007" must stay text.
  return /^\s*[[{]/.test(text) ? parseExactJson(text) ?? text : text;
}

function readEntry(entry: string, name: string): Values {
  const json = parseExactJson(entry);
  if (isRecord(json)) return json;
  const split = entry.indexOf("=");
  if (split > 0 && !entry.trimStart().startsWith("{")) return { [entry.slice(0, split)]: entry.slice(split + 1) };
  throw new UsageError(`--${kebab(name)} is neither key=value nor a JSON object`, "Check its quotes");
}

function readInput(typed: string | undefined): Values {
  if (typed === undefined) return {};
  const file = typed.startsWith("@") ? absolutePath(typed.slice(1)) : undefined;
  let text = typed;
  try {
    if (file || typed === "-") text = new TextDecoder().decode(readFileSync(file ?? 0));
  } catch (error) {
    throw new UsageError(`--input: ${fileError(error, file ?? "The standard input").message}`, "");
  }
  const json = parseExactJson(text);
  if (isRecord(json)) return json;
  // The parser's message quotes the text, and this is where users are told to put passwords.
  throw new UsageError("--input is not a JSON object", `Give one in UTF-8, such as {"path": "a.pdf"}`);
}
