import { type Document as Page, Element } from "domhandler";
import { decodeText, isCharset } from "#base/text.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import { MAX_TEXT_BYTES } from "../../limits.ts";
import type { Document, HiddenText } from "../../model.ts";
import { PAGE_MARGIN, paperNamed } from "../../paper.ts";
import { eachSide, type PageStyle } from "../../style.ts";
import { childOf, findAll, parseMarkup, textOf } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { sourceText } from "../parsing/source_text.ts";
import { appliesIn, Cascade, type Medium } from "./cascade.ts";
import { Flow } from "./flow.ts";
import { LinkedFiles } from "./linked.ts";
import { BROWSER_STYLE, HOUSE_STYLE } from "./sheets.ts";
import { Style } from "./style.ts";

/** HTML as text. `name` is what errors call it, and `baseStyle` is a style sheet that lies under the page's own. */
export interface HtmlText {
  name: string;
  text: string;
  baseStyle?: string;
}

/** As in a browser, a charset counts only if it is declared near the start. */
const DECLARATION_BYTES = 1024;
const DECLARATION = /<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w-]+)/i;

/** Reads an HTML file with its style sheets and pictures. No script is run. */
export function readHtml(source: Source, options: ReadOptions): Promise<Document> {
  const declared = DECLARATION.exec(String.fromCharCode(...source.bytes.subarray(0, DECLARATION_BYTES)))?.[1];
  // If the declaration can be read as single bytes, the file is not in UTF-16, whatever the declaration says.
  const charset = isCharset(declared) && !/^utf-?16/i.test(declared!) ? declared : undefined;
  return readHtmlText({ name: source.name, text: sourceText(source, options.encoding ?? charset) }, options);
}

/** Reads HTML that is already text, such as the body of an e-mail. */
export async function readHtmlText({ name, text, baseStyle }: HtmlText, options: ReadOptions): Promise<Document> {
  const { forPrint } = options;
  const medium = forPrint ? "print" : "screen";
  const page = parseMarkup(text, name);
  const warnings = new Set<string>();
  const linked = new LinkedFiles(options, warnings);
  const { sheets, areAllRead } = await styleSheetsOf(page, medium, linked);
  const isPlain = sheets.length === 0 && !/\s(style|bgcolor|cellpadding)=/i.test(text);
  const cascade = new Cascade(medium);
  cascade.add(BROWSER_STYLE, 0);
  if (forPrint) cascade.add(baseStyle ?? (isPlain ? HOUSE_STYLE : ""), 1);
  for (const sheet of sheets) cascade.add(sheet, 2);
  if (findAll(page, "script").some(({ attribs }) => !/json/.test(attribs.type))) {
    warnings.add("Scripts are not run, so whatever they would add is missing.");
  }
  const pictures = options.pictures ? await picturesOf(page, linked) : new Map();
  const hidden: HiddenText[] = [];
  const root = rootOf(page);
  // A style sheet that was not read may paint the page in any colour.
  const canvas = new Style(areAllRead && !forPrint ? [{ name: "background-color", value: "white" }] : []);
  const style = canvas.child(root, cascade);
  const blocks = new Flow({ name, cascade, pictures, forPrint, warnings, hidden }).blocksIn(root, { style });
  const background = style.frame.background ?? style.child(childOf(root, "body")!, cascade).frame.background;
  return {
    title: titleOf(page),
    sections: [{ kind: "flow", number: 1, blocks, hidden, style: { ...pageStyleOf(cascade), background } }],
    warnings: [...warnings],
  };
}

function titleOf(page: Page): string | undefined {
  const title = findAll(page, "title", "svg").find(({ name }) => name === "title");
  return textOf(title).trim() || textOf(findAll(page, "h1")[0]).trim() || undefined;
}

function pageStyleOf(cascade: Cascade): PageStyle {
  const page = new Style(cascade.page);
  const margin = eachSide((side) =>
    page.length(`margin-${side}`) === undefined ? PAGE_MARGIN : page.points(`margin-${side}`)
  );
  return { size: paperNamed(page.get("size") ?? ""), margin };
}

/** The `html` element around a `body`. A page may omit both tags, and its styles still apply to them. */
function rootOf(document: Page): Element {
  const wrap = (name: string, children: Element["children"], attributes = {}): Element => {
    const element = new Element(name, attributes, children);
    for (const [index, child] of children.entries()) {
      Object.assign(child, { parent: element, prev: children[index - 1] ?? null, next: children[index + 1] ?? null });
    }
    return element;
  };
  const contents = (children: Element["children"]): Element["children"] =>
    children.flatMap((child) =>
      child instanceof Element && /^(html|body)$/.test(child.name) ? contents(child.children) : child
    );
  const [[html], [body]] = [findAll(document, "html"), findAll(document, "body")];
  return wrap("html", [wrap("body", contents(document.children), body?.attribs)], html?.attribs);
}

async function styleSheetsOf(
  page: Page,
  medium: Medium,
  linked: LinkedFiles,
): Promise<{ sheets: string[]; areAllRead: boolean }> {
  const sheets: string[] = [];
  let areAllRead = true;
  for (const element of findAll(page, "style", "link")) {
    const { rel = "", href, media } = element.attribs;
    if (!appliesIn(medium, media)) continue;
    if (element.name === "style") sheets.push(textOf(element));
    if (rel.toLowerCase() !== "stylesheet" || !href) continue;
    const bytes = await linked.read("style sheet", href, MAX_TEXT_BYTES);
    if (bytes) sheets.push(decodeText(bytes));
    else areAllRead = false;
  }
  return { sheets, areAllRead: areAllRead && !sheets.some((sheet) => sheet.includes("@import")) };
}

async function picturesOf(page: Page, linked: LinkedFiles): Promise<Map<string, Uint8Array | undefined>> {
  const pictures = new Map<string, Uint8Array | undefined>();
  for (const { attribs: { src } } of findAll(page, "img")) {
    if (src && !pictures.has(src)) pictures.set(src, await linked.read("picture", src.trim(), MAX_IMAGE_BYTES));
  }
  return pictures;
}
