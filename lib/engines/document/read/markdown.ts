import { Marked } from "marked";
import markedFootnote from "marked-footnote";
import { readFrontMatter } from "#engines/markdown/front_matter.ts";
import type { Draft, TextSource } from "../../../../tools/pdf/convert/create/draft.ts";
import type { Section } from "../typeset/boxes.ts";
import { readHtml } from "./html/read.ts";
import { HOUSE_STYLE } from "./html/sheets.ts";
import { nestedTooDeeply } from "./parsing/limits.ts";

// Any other tag is a placeholder or a type, as in <name> or List<String>, which the writer wants to see.
const HTML_TAGS = "a abbr article aside b big blockquote br caption center cite code col colgroup dd del details div " +
  "dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i iframe img input ins kbd li link main mark nav " +
  "ol p picture pre q s samp script section small source span strike strong style sub summary sup svg table tbody td " +
  "tfoot th thead tr tt u ul var video wbr";
const UNKNOWN_TAG = new RegExp(`<(?!!|/?(?:${HTML_TAGS.replaceAll(" ", "|")})[\\s/>])`, "g");

/** Reads Markdown as GitHub does, with footnotes. Front matter gives the title, and is not printed. */
export function readMarkdown(source: TextSource, draft: Draft): Promise<Section[]> {
  const lines = source.text.split("\n");
  const { properties: { title }, lineCount } = readFrontMatter(lines);
  if (typeof title === "string") draft.title = title;
  const marked = new Marked(markedFootnote(), {
    renderer: { html: ({ text }) => /^\s*<(svg|style|script)\b/.test(text) ? text : text.replace(UNKNOWN_TAG, "&lt;") },
  });
  try {
    const text = marked.parse(lines.slice(lineCount).join("\n"), { async: false });
    return readHtml({ ...source, text }, draft, HOUSE_STYLE);
  } catch (error) {
    throw error instanceof RangeError ? nestedTooDeeply(source.name) : error;
  }
}
