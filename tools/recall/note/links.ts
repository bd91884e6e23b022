import { unescape } from "node:querystring";
import { fold } from "#engines/search/terms.ts";

/** A link in a text. `target` has no heading or block; it is empty for a link that leads to no note. */
export interface Link {
  target: string;
  label: string;
  /** Where it starts and ends in the text. */
  start: number;
  end: number;
}

/** Matches the extension of a note's file. */
export const NOTE_EXTENSION = /\.(md|markdown|mdx|txt|text|rst|adoc|org)$/i;

const ATTACHMENT =
  /\.(png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|mov|webm|base|canvas|zip|csv|docx|xlsx|pptx)$/i;
const LINK = new RegExp(
  [
    /(?<!\\)\[\[(?<wiki>[^[\]\n]{1,300})\]\](?!\()/,
    /(?<!\\)\[(?<label>(?:[^[\]\n]|\[[^[\]\n]{0,99}\]){0,300})\]\((?<url>(?:[^()\n]|\([^()\n]{0,99}\)){0,500})\)/,
    /(?<!\\)\[(?<text>[^[\]\n]{1,200})\](?:\[(?<reference>[^[\]\n]{0,99})\])?(?!:)/,
    /\b(?:link|xref):(?<file>[^\s[]{1,300})\[[^\]\n]{0,300}\]/,
  ].map(({ source }) => source).join("|"),
  "g",
);

/** The addresses that a note defines for its `[text][name]` links. */
export function definitionsIn(prose: string[]): Map<string, string> {
  const found = prose.map((line) => line.includes("]:") && /^ {0,3}\[([^\]^]+)\]: *(\S.*)/.exec(line));
  return new Map(found.flatMap((match) => match ? [[match[1].toLowerCase(), match[2]]] : []));
}

/** The wikilinks, embeds and Markdown links in a text. */
export function linksIn(text: string, definitions: Map<string, string>): Link[] {
  if (!text.includes("[")) return [];
  return [...text.matchAll(LINK)].flatMap(({ 0: whole, index: start, groups }) => {
    const { wiki, label, url, text, reference, file } = groups!;
    const address = url ?? file ?? definitions.get((reference || text)?.toLowerCase());
    if (wiki === undefined && address === undefined) return [];
    // In a table, the bar of a wikilink is escaped.
    const [name, shown] = wiki?.split(/\\?\|/) ?? [];
    const target = (name?.replace(/[#^].*/, "") ?? pathIn(address)).trim();
    const words = shown ?? name ?? label ?? text ?? target;
    return { target: ATTACHMENT.test(target) ? "" : target, label: words, start, end: start + whole.length };
  });
}

function pathIn(address: string): string {
  const url = /^\s*<([^>]*)>/.exec(address)?.[1] ?? address.replace(/\s["'].*/, "").trim();
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(url)) return "";
  const path = unescape(url.replace(/[#?].*/, "")).replaceAll("\\", "/").replace(/(?<=\w)\/$/, "");
  return /\.[a-z]{1,5}$/i.test(path) && !NOTE_EXTENSION.test(path) || !/[^./]/.test(path) ? "" : path;
}

/** A name as it is compared: in any letter case, with or without accents, and with dashes for spaces. */
export function nameKey(name: string): string {
  return fold(name).replace(/[-_\s]+/g, " ").replace(/^ ?@/, "").trim();
}

/** The key of the last part of a link or path. */
export function fileKey(target: string): string {
  return nameKey(target.slice(target.lastIndexOf("/") + 1).replace(NOTE_EXTENSION, ""));
}
