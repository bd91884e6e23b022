import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parse as parseJsonc,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml, TomlError } from "smol-toml";
import { ToolError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import type { Entry } from "./clients.ts";

/** A client's file. `text` is empty when there is none yet. */
export interface ClientFile {
  path: string;
  text: string;
  table: string;
  /** The name of the entry. */
  name: string;
}

// The keys that say how a server is reached. Any other that the user added, such as "env", stays.
const LOCAL_KEYS = ["command", "args"];
const REMOTE_KEYS = ["url", "httpUrl", "headers", "bearer_token_env_var"];

/** The file's text with toolbox's entry set, and all else as it was, comments included. */
export function withEntry(file: ClientFile, entry: Entry): string {
  const { name } = file;
  const isToml = file.path.endsWith(".toml");
  const read = isToml ? readToml : readJson;
  const before = read(file);
  const servers = before[file.table] ?? {};
  if (!isRecord(servers)) throw unreadable(file, `has a "${file.table}" that is no table of servers`);
  const old = isRecord(servers[name]) ? servers[name] : {};
  const stale = ["type", ...LOCAL_KEYS, ...REMOTE_KEYS, ..."command" in entry ? [] : ["env", "env_vars", "cwd"]]
    .filter((key) => key in old && !(key in entry));
  const wanted = { ...Object.fromEntries(Object.entries(old).filter(([key]) => !stale.includes(key))), ...entry };
  if (isSame(old, wanted)) return file.text;

  const changes = { ...Object.fromEntries(stale.map((key) => [key, undefined])), ...entry };
  const text = isToml ? editToml(file, changes) : editJson(file, isRecord(servers[name]) ? changes : undefined, entry);
  const expected = { ...before, [file.table]: { ...servers, [name]: wanted } };
  if (holds(() => isSame(read({ ...file, text }), expected))) return text;
  const remedy = `Remove its "${name}" entry, or write each server as a table of its own, and run this again`;
  throw new ToolError("invalid_input", `${file.path} is laid out so that it cannot be edited safely`, remedy);
}

/** What a file has under the entry's name, if anything. */
export function entryIn(file: ClientFile): unknown {
  const servers = (file.path.endsWith(".toml") ? readToml : readJson)(file)[file.table];
  return isRecord(servers) && Object.hasOwn(servers, file.name) ? servers[file.name] : undefined;
}

function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}

function holds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    return false;
  }
}

function unreadable({ path }: ClientFile, fault: string): ToolError {
  return new ToolError("invalid_input", `${path} ${fault}, so it was left as it is`, "Fix it, and run this again");
}

function endOfLine(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function readJson(file: ClientFile): Entry {
  const errors: ParseError[] = [];
  const value = parseJsonc(file.text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length > 0) {
    const line = file.text.slice(0, errors[0].offset).split("\n").length;
    throw unreadable(file, `is not valid JSON in UTF-8 (line ${line}: ${printParseErrorCode(errors[0].error)})`);
  }
  if (!isRecord(value)) throw unreadable(file, "holds no JSON object");
  return value;
}

/** Changes the keys of an entry that is there, one by one, so that the comments inside it stay. */
function editJson({ text, table, name }: ClientFile, changes: Entry | undefined, entry: Entry): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: endOfLine(text) };
  const set = (text: string, key: string[], value: unknown): string =>
    applyEdits(text, modify(text, [table, name, ...key], value, { formattingOptions }));
  if (!changes) return set(text.trim() ? text : "{}\n", [], entry);
  return Object.entries(changes).reduce(
    (text, [key, value]) => value === undefined ? withoutKey(text, [table, name, key]) : set(text, [key], value),
    text,
  );
}

/** Removes one key and its comma. The library's own removal takes the comments before the key with it. */
function withoutKey(text: string, key: string[]): string {
  const { offset, length, parent } = findNodeAtLocation(parseTree(text)!, key)!.parent!;
  const previous = parent!.children!.findLast((other) => other.offset < offset);
  const start = offset - /(\r?\n)?[ \t]*$/.exec(text.slice(Math.max(offset - 200, 0), offset))![0].length;
  const [before, after] = [text.slice(0, start), text.slice(offset + length)];
  const comma = /^((?:\s|\/\/.*\r?\n|\/\*[^]*?\*\/)*),/;
  // A comment before it must not swallow what follows on the key's line.
  const gap = /^,?[ \t]*\r?\n/.test(after) ? "" : text.slice(start, offset);
  if (comma.test(after) || !previous) return before + gap + after.replace(comma, "$1");
  const end = previous.offset + previous.length;
  return before.slice(0, end) + before.slice(end).replace(comma, "$1") + gap + after;
}

function readToml(file: ClientFile): Entry {
  try {
    return parseToml(file.text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw unreadable(file, `is not valid TOML in UTF-8 (line ${error.line})`);
  }
}

/** Rewrites the changed keys under the entry's header, which is added if it is not there. */
function editToml({ text, table, name }: ClientFile, changes: Entry): string {
  const eol = endOfLine(text);
  const lines = text.trim() ? text.trimEnd().split(eol) : [];
  const header = `[${table}.${name}]`;
  let start = lines.findIndex((line) => line.replace(/#.*|["'\s]/g, "") === header) + 1;
  if (start === 0) start = lines.push(...lines.length ? [""] : [], header);
  for (let at = start; at < lines.length && !lines[at].trimStart().startsWith("[");) {
    // A value may take several lines.
    let end = at + 1;
    while (end < lines.length && !holds(() => Boolean(parseToml(lines.slice(at, end).join("\n"))))) end++;
    const key = /^\s*["']?(\w+)/.exec(lines[at])?.[1];
    if (key && key in changes) lines.splice(at, end - at);
    else at = end;
  }
  lines.splice(start, 0, ...stringifyToml(changes).trim().split("\n"));
  return lines.join(eol) + eol;
}
