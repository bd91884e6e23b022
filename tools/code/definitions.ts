// Definitions as the shapes of lines show them. This is many times faster than parsing, and needs no grammar, so it serves
// the index and the languages that have none.

import { shorten } from "#base/format.ts";
import type { Extent } from "#engines/syntax/model.ts";
import { readFrontMatter } from "#engines/markdown/front_matter.ts";
import { outlineOf } from "#engines/markdown/outline.ts";

/** What a line defines. */
interface Definition {
  name: string;
  kind: "type" | "function" | "variable" | "heading";
  /** The type of a method that is written outside it. */
  owner?: string;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const MODIFIERS = String
  .raw`(?:(?:export|default|declare|pub(?:\([\w :]+\))?|public|private|protected|internal|static|final|abstract|` +
  String
    .raw`sealed|open|data|case|partial|async|unsafe|extern(?: "C")?|inline|override|virtual|suspend|local|readonly|const|typedef|get|set) +)*`;
const pattern = (source: string): RegExp => new RegExp(source, "u");

// The shapes that languages share, since a parser for each would be most of the program.
const SHAPES: [Definition["kind"], RegExp][] = [
  [
    "type",
    pattern(
      String
        .raw`^(?!type \w+$)${MODIFIERS}(?:enum class|class|@?interface|struct|enum|trait|type|union|record|object|protocol|module|defmodule|namespace|message|service|contract) +(?:[A-Z_]{3,} +(?=[A-Z]))?(?:\w+(?:\.|::))*(${NAME})(?= *(?:$|[:;({<[=]|(?:extends|implements|final|struct|interface|func|map|where|do|with)\b|[\w.*]+$))`,
    ),
  ],
  [
    "function",
    pattern(
      String
        .raw`^${MODIFIERS}(?:def|defp|defmacro|function\*?|func|fn|fun|sub|proc|macro_rules!) +(?:\([^()]*\) *|<[^<>]*> *|\* *)?(?:\w+[.:])*(${NAME})(?= *(?:$|[({<[?!=,]|do\b))`,
    ),
  ],
  [
    "function",
    pattern(
      String
        .raw`^${MODIFIERS}(?:(?:let|var|val) +)?(?:\w+\.)*#?(${NAME})(?:: [^=]{1,80})? *[=:] *(?:async +)?(?:function\b|(?:<[^<>]*>)?\([^()]*\)(?:: [^=]{1,80})? *=> *[^ ]*$|\w+ => *\{$)`,
    ),
  ],
  [
    "type",
    /^create +(?:or replace +)?(?:unique +)?(?:table|view|function|procedure|index|type|trigger) +(?:if not exists +)?(?:\w+\.)?["`]?(\w+)/i,
  ],
  ["type", /^(?:resource|data|module|variable) +(?:"\w+" +)?"([\w-]+)" *\{/],
];
const TOP_LEVEL_VALUE = pattern(
  String
    .raw`^(?:#define +(${NAME})|${MODIFIERS}(?:const|let|var|val|static) +(?:mut +)?(${NAME})(?= *[:=;,]|$| [\w.*[\]]+(?: =|$))|(${NAME})(?:: [^=]{1,80})? *:?=(?!=))`,
);
const OWNER = /^func \((?:\w+ )?\*?(\w+)|^\S[^(]*?\b(\w+)::~?\w+\(/;
const GROUP_MEMBER = pattern(String.raw`^\t(${NAME})`);
const SIGNATURE = pattern(
  String.raw`^((?:[\w<>[\],.?*&:~]+ +){0,8})[*&#]*(?:\w+::)*(${NAME})(?:<[^()]{1,80}>)? ?\((.*)$`,
);
const STATEMENT =
  /^(if|else|elif|for|foreach|while|do|switch|case|catch|try|return|await|yield|throw|raise|new|with|match|when|using|lock|synchronized|go|defer|assert|func|function|super|import|from|select|in|not|and|or|typeof|except|print|const|var|type)\b/;
const ALWAYS_KEYWORDS = /\.(py|pyi|rb|ex|exs|ya?ml|toml|go|rs)$/;
const MAX_LINE = 400;
const MAX_SIGNATURE = 200;
const LEAD_IN = /^\s*(\/\/|\/\*|\*|#(?!include|define)|--|@|\[\w)/;

/** A file's definitions, each of which is taken to end where the indentation comes back to its own. */
export function guessSymbols(path: string, lines: string[]): Extent[] {
  const definitions = definitionsIn(path, lines);
  const symbols: Extent[] = [];
  const open: { index: number; indent: number }[] = [];
  let lastWithText = 0;
  lines.forEach((text, index) => {
    const definition = definitions.get(index);
    const indent = text.search(/\S/);
    if (indent < 0) return;
    const isHeading = (definition ?? symbols.at(-1))?.kind === "heading";
    let lead = index;
    while (definition && !isHeading && lead > 0 && LEAD_IN.test(lines[lead - 1])) lead--;
    if (definition || !isHeading && /\w/.test(text[indent])) {
      while (open.length && open.at(-1)!.indent >= indent) {
        const symbol = symbols[open.pop()!.index];
        symbol.end = Math.max(Math.min(lastWithText, lead), symbol.line);
      }
    }
    lastWithText = index + 1;
    if (!definition) return;
    const signature = shorten(text.trim().replace(/\s*[{:]$/, ""), MAX_SIGNATURE);
    const place = { lead: lead + 1, start: index + 1, line: index + 1, end: index + 1, parent: open.at(-1)?.index };
    open.push({ index: symbols.push({ ...definition, ...place, signature }) - 1, indent });
  });
  for (const { index } of open) symbols[index].end = lastWithText;
  return symbols;
}

/** The definition on each line of a file, by its index. */
function definitionsIn(path: string, lines: string[]): Map<number, Definition> {
  const found = new Map<number, Definition>();
  if (/\.(md|mdx|markdown|rst|txt|adoc)$/i.test(path)) {
    const { headings } = outlineOf(lines, readFrontMatter(lines).lineCount);
    for (const { line, text } of headings) found.set(line - 1, { name: text.slice(0, 80), kind: "heading" });
    return found;
  }
  const hasBareSignatures = !ALWAYS_KEYWORDS.test(path);
  let group: Definition["kind"] | undefined;
  let inString = false;
  lines.forEach((line, index) => {
    const wasInString = inString;
    // The examples in a docstring define nothing.
    if (line.includes('"""') && line.split('"""').length % 2 === 0) inString = !inString;
    if (wasInString || line.length > MAX_LINE) return;
    if (/^\S/.test(line)) group = /^(const|var) \($/.test(line) ? "variable" : line === "type (" ? "type" : undefined;
    const member = group && GROUP_MEMBER.exec(line)?.[1];
    const definition = member
      ? { name: member, kind: group! }
      : definitionOn(line) ?? (hasBareSignatures ? signatureAt(lines, index) : undefined);
    if (definition) found.set(index, { ...definition, owner: OWNER.exec(line)?.slice(1).find(Boolean) });
  });
  return found;
}

function definitionOn(line: string): Definition | undefined {
  const text = line.trim();
  for (const [kind, shape] of SHAPES) {
    const name = shape.exec(text)?.[1];

    if (name) return { name, kind };
  }
  const name = TOP_LEVEL_VALUE.exec(line)?.slice(1).find(Boolean);
  return name && !/\brequire\(/.test(line) ? { name, kind: "variable" } : undefined;
}

/** A method or a C function has no keyword. It differs from a call in that a body follows its brackets. */
function signatureAt(lines: string[], index: number): Definition | undefined {
  const text = lines[index].trim();
  const [, before, name, rest] = text.includes("(") && !STATEMENT.test(text) && SIGNATURE.exec(text) || [];
  if (!name || STATEMENT.test(name) || /^\* |[:,] +$/.test(before)) return undefined;
  let depth = 1;
  const ahead = [rest, ...lines.slice(index + 1, index + 16)].join("\n");
  for (const { 0: bracket, index: at } of ahead.matchAll(/[()]/g)) {
    if ((depth += bracket === "(" ? 1 : -1) > 0) continue;
    return /^(?::[^;=\n]{1,200}| [\w ,]{1,80})?\s*\{/.test(ahead.slice(at + 1, at + 300))
      ? { name, kind: "function" }
      : undefined;
  }
}
