// Parses RTF into its groups. What the control words mean is left to the other files of this folder.
import { Buffer } from "node:buffer";
import { ToolError } from "#base/errors.ts";
import { MAX_DEPTH, nestedTooDeeply } from "../../limits.ts";
import type { Source } from "../parsing/reader.ts";
import { damaged } from "../parsing/zip.ts";

/** A control word such as `\fs24`, or a control symbol such as `\~`. */
export interface Control {
  word: string;
  value?: number;
}

/** What a pair of braces holds. `name` is its first control word, and `isOptional` says that `\*` came before that. */
export interface Group {
  name?: string;
  isOptional?: boolean;
  items: Item[];
}

/** Text has one character for each byte, since its encoding depends on the font. */
export type Item = string | Control | Group;

/** Word writes about ten of them for each run of text. */
const MAX_ITEMS = 8_000_000;
const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)|[\r\n]+/y;

/** The outermost group of a file. */
export function parseRtf({ name, bytes }: Source): Group {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const open: Group[] = [];
  TOKEN.lastIndex = text.indexOf("{");
  for (let count = 0, token; (token = TOKEN.exec(text)); count++) {
    if (count > MAX_ITEMS) throw new ToolError("too_large", `${name} has more than ${MAX_ITEMS} elements`, "Split it");
    const [, word, value, hex, symbol, brace, plain] = token;
    const group = open.at(-1)!;
    if (brace === "{") {
      if (open.push({ items: [] }) > MAX_DEPTH) throw nestedTooDeeply(name);
      group?.items.push(open.at(-1)!);
    } else if (!group) break;
    else if (brace) {
      if (open.pop() && open.length === 0) return group;
    } else if (word === "bin") {
      const end = TOKEN.lastIndex + Math.max(Number(value) || 0, 0);
      addText(group, Buffer.from(bytes.subarray(TOKEN.lastIndex, end)).toString("hex"));
      TOKEN.lastIndex = end;
    } else if (word) {
      if (group.items.length === 0) group.name = word;
      group.items.push({ word, value: value ? Number(value) : undefined });
    } else if (symbol) addSymbol(group, symbol);
    else if (hex || plain) addText(group, plain ?? String.fromCharCode(parseInt(hex, 16)));
  }
  throw damaged(name, "it is cut short");
}

function addSymbol(group: Group, symbol: string): void {
  if (symbol === "*") group.isOptional ||= group.items.length === 0;
  else if ("\\{}".includes(symbol)) addText(group, symbol);
  else group.items.push({ word: /[\r\n]/.test(symbol) ? "par" : symbol });
}

/** The bytes of one character may be written apart, so neighbouring text is joined. */
function addText({ items }: Group, text: string): void {
  if (typeof items.at(-1) === "string") items[items.length - 1] += text;
  else items.push(text);
}

export function isGroup(item: Item): item is Group {
  return typeof item !== "string" && "items" in item;
}

export function isControl(item: Item): item is Control {
  return typeof item !== "string" && "word" in item;
}

/** The groups directly inside one: those of one name, or all. */
export function groupsIn(parent: Group | undefined, name?: string): Group[] {
  return parent?.items.filter(isGroup).filter((group) => !name || group.name === name) ?? [];
}

/** The groups of a name at any depth, without those inside one that is found. */
export function findGroups(parent: Group | undefined, name: string): Group[] {
  return groupsIn(parent).flatMap((group) => group.name === name ? group : findGroups(group, name));
}

/** The value of a control word directly inside a group. One that has no number counts as 1. */
export function valueIn(group: Group | undefined, word: string): number | undefined {
  const control = group?.items.find((item): item is Control => isControl(item) && item.word === word);
  return control && (control.value ?? 1);
}
