// What a note says, as opposed to its comments, its web addresses and what a template left in it.

import { identifiersIn, joined } from "../identifiers.ts";

const CODE = /^[ \t>]*(?<fence>`{3,}|~{3,})(?<language>[^`\n]*)$[^]*?(?:^[ \t>]*\k<fence>|(?![^]))|`[^`\n]{1,500}`/;
const COMMENT = /<!--[^]*?(?:-->|(?![^]))|%%[^]*?%%/;
const PLACEHOLDER = /<%[^]{0,2000}?%>|\{\{ ?(?:title|date|time|value|name)\b[^{}\n]{0,80}\}\}/;
const LINK_TARGET = /(?<=\])\((?<target>(?:[^()\n]|\([^()\n]{0,99}\)){1,2000})\)/;
const ADDRESS = /(?<address>\b(?:https?:\/\/|www\.)[^\s<>"\])]+)/;
const MARKUP = new RegExp(
  [CODE, COMMENT, PLACEHOLDER, LINK_TARGET, ADDRESS].map(({ source }) => source).join("|"),
  "gim",
);
/** Blocks that Obsidian and its plugins run, and show something else in place of. */
const QUERY_LANGUAGE = /^(dataview(js)?|tasks|query|button|base|meta-bind[\w-]*)$/;

/** A note's lines as they are indexed. Of an address, only its host and the identifiers in it can be searched. */
export function searchedContent(text: string): string[] {
  const identifiersOf = (address: string): string => ` ${identifiersIn(address).map(joined).join(" ")} `;
  return contentOf(text, identifiersOf, identifiersOf);
}

/** A note's lines as a snippet shows them. An address that is written out may be the answer, so it stays. */
export function shownContent(text: string): string[] {
  return contentOf(text, () => "", (address) => address);
}

/** Every line keeps its number. Code is kept as it is, with any comment or address in it. */
function contentOf(
  text: string,
  forTarget: (target: string) => string,
  forAddress: (address: string) => string,
): string[] {
  return text.replace(MARKUP, (whole: string, ...rest) => {
    const { language, target, address } = rest.at(-1) as Record<string, string | undefined>;
    if (target) return /^<?(data:|#)/.test(target) ? "" : forTarget(target.replace(/\.md\b/, ""));
    if (address) return forAddress(address);
    const isCode = language === undefined ? whole.startsWith("`") : !QUERY_LANGUAGE.test(language.trim());
    return isCode ? whole : whole.replace(/[^\n]+/g, "");
  }).split("\n");
}
