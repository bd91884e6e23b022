// Credentials that are recognized by their position in a format, without a name beside them.

import { type Span, spanOf } from "./marks.ts";
import { certaintyOf, isLiteral } from "./names.ts";

/** Each secret is its pattern's first group. */
const COMMANDS = [
  /\b(?:mysql|mysqldump|mysqladmin|mariadb)\b[^\n|;&]{0,200}? ["']?-p["']?([^\s"']+)/gd,
  /\b(?:sshpass|docker login|mongosh|mongo)\b[^\n|;&]{0,200}? -p ["']?([^\s"']+)/gd,
  /\bredis-cli\b[^\n|;&]{0,200}? -a ["']?([^\s"']+)/gd,
  /\bcurl\b[^\n|;&]{0,200}? (?:-u|--user) ["']?[^\s:"']{0,80}:([^\s"']+)/gd,
];
const KUBERNETES_SECRET = /\bkind"?: *["']?Secret\b/;
const YAML_DATA = /^( *(?:- )?)(?:data|stringData): *\r?$/;
const JSON_DATA = /\b(?:data|stringData)"?: *\{([^{}]*)\}/gd;
const JSON_VALUE = /: *["']?([^\s"',][^\n"',]*)/gd;

/** Finds passwords in command lines, and the data of a Kubernetes Secret, in a config or a log. */
export function* findByLayout(text: string): Generator<Span> {
  for (const pattern of COMMANDS) {
    for (const match of text.matchAll(pattern)) if (isLiteral(match[1])) yield spanOf(match, 1);
  }
  if (!KUBERNETES_SECRET.test(text)) return;
  let offset = 0;
  for (const document of text.split(/^(?=---)/m)) {
    if (KUBERNETES_SECRET.test(document)) {
      for (const [start, end] of [...yamlData(document), ...jsonData(document)]) yield [offset + start, offset + end];
    }
    offset += document.length;
  }
}

/** Finds the cells of a CSV or TSV file whose column is named as a credential. */
export function* findInColumns(text: string): Generator<Span> {
  const [header] = /^[^\r\n]*/.exec(text)!;
  const separator = [",", ";", "\t"].find((candidate) => header.includes(candidate));
  const names = separator ? header.split(separator).map((name) => name.replace(/["\ufeff]/g, "").trim()) : [];
  if (!names.every((name) => /^[\w .-]{0,60}$/.test(name))) return;
  const isSecret = names.map((name) => certaintyOf(name) === "sure");
  if (!isSecret.includes(true)) return;
  let [column, start, isQuoted] = [0, header.length, false];
  for (let at = start; at <= text.length; at++) {
    if (text[at] === '"') isQuoted = !isQuoted;
    if (at < text.length && (isQuoted || text[at] !== separator && text[at] !== "\n")) continue;
    if (isSecret[column] && isLiteral(text.slice(start, at))) yield [start, at];
    [column, start] = [text[at] === separator ? column + 1 : 0, at + 1];
  }
}

function* yamlData(document: string): Generator<Span> {
  let [dataIndent, keyIndent] = [Infinity, Infinity];
  for (const { 0: line, index } of document.matchAll(/^[ \t]*\S.*/gm)) {
    const indent = line.search(/\S/);
    if (indent <= dataIndent) {
      [dataIndent, keyIndent] = [YAML_DATA.exec(line)?.[1].length ?? Infinity, Infinity];
      continue;
    }
    keyIndent = Math.min(keyIndent, indent);
    // A line that is indented further than the keys continues a value.
    const start = indent > keyIndent ? indent : line.indexOf(":") + 1;
    if (isLiteral(line.slice(start)) && !/^ *[|>][+-]?$/.test(line.slice(start))) {
      yield [index + start, index + line.length];
    }
  }
}

function* jsonData(document: string): Generator<Span> {
  for (const data of document.matchAll(JSON_DATA)) {
    const [offset] = spanOf(data, 1);
    for (const value of data[1].matchAll(JSON_VALUE)) {
      const [start, end] = spanOf(value, 1);
      yield [offset + start, offset + end];
    }
  }
}
