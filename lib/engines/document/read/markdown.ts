import { Marked } from "marked";
import markedFootnote from "marked-footnote";
import { readFrontMatter } from "#engines/markdown/front_matter.ts";
import { nestedTooDeeply } from "../limits.ts";
import type { Document } from "../model.ts";
import { readHtmlText } from "./html/read.ts";
import { HOUSE_STYLE } from "./html/sheets.ts";
import type { ReadOptions, Source } from "./parsing/reader.ts";
import { sourceText } from "./parsing/source_text.ts";

// Any other tag is a placeholder or a type, as in <name> or List<String>, which the writer wants to see.
const HTML_TAGS = "a abbr article aside b big blockquote br caption center cite code col colgroup dd del details div " +
  "dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i iframe img input ins kbd li link main mark nav " +
  "ol p picture pre q s samp script section small source span strike strong style sub summary sup svg table tbody td " +
  "tfoot th thead tr tt u ul var video wbr";
const UNKNOWN_TAG = new RegExp(`<(?!!|/?(?:${HTML_TAGS.replaceAll(" ", "|")})[\\s/>])`, "g");
/** The heading and the links back that the footnote extension adds, which are not part of the text. */
const FOOTNOTE_EXTRAS = /<h2 id="footnote-label"[^>]*>[^<]*<\/h2>| ?<a href="[^"]*" data-footnote-backref[^]*?<\/a>/g;

/** Reads Markdown as GitHub does, with footnotes. Front matter gives the title, and is not part of the text. */
export async function readMarkdown(source: Source, options: ReadOptions): Promise<Document> {
  const lines = sourceText(source, options.encoding).split("\n");
  const { properties: { title }, lineCount } = readFrontMatter(lines);
  const text = htmlOf(lines.slice(lineCount).join("\n"), source.name);
  const document = await readHtmlText({ name: source.name, text, baseStyle: HOUSE_STYLE }, options);
  return typeof title === "string" ? { ...document, title } : document;
}

function htmlOf(markdown: string, name: string): string {
  const marked = new Marked(markedFootnote(), {
    renderer: { html: ({ text }) => /^\s*<(svg|style|script)\b/.test(text) ? text : text.replace(UNKNOWN_TAG, "&lt;") },
  });
  try {
    return marked.parse(markdown, { async: false }).replace(FOOTNOTE_EXTRAS, "");
  } catch (error) {
    throw error instanceof RangeError ? nestedTooDeeply(name) : error;
  }
}
