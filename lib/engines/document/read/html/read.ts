import { type Document, Element } from "domhandler";
import { shorten } from "#base/format.ts";
import { decodeText } from "#base/text.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import type { Draft, TextSource } from "../../../../../tools/pdf/convert/create/draft.ts";
import { readLinked } from "../../../../../tools/pdf/convert/create/linked.ts";
import { A4, PAGE_MARGIN, paperNamed } from "../../paper.ts";
import { eachSide, type Picture, type Section } from "../../typeset/boxes.ts";
import { MAX_TEXT_BYTES } from "../parsing/limits.ts";
import { childOf, findAll, parseMarkup, textOf } from "../parsing/markup.ts";
import { appliesInPrint, Cascade } from "./cascade.ts";
import { Flow } from "./flow.ts";
import { BROWSER_STYLE, HOUSE_STYLE } from "./sheets.ts";
import { Style } from "./style.ts";

/** Reads HTML with its style sheets and pictures. `baseStyle` lies under the page's own. No script is run. */
export async function readHtml(source: TextSource, draft: Draft, baseStyle?: string): Promise<Section[]> {
  const document = parseMarkup(source.text, source.name);
  const sheets = await styleSheetsOf(document, source, draft);
  const isPlain = sheets.length === 0 && !/\s(style|bgcolor|cellpadding)=/i.test(source.text);
  const cascade = new Cascade();
  cascade.add(BROWSER_STYLE, 0);
  cascade.add(baseStyle ?? (isPlain ? HOUSE_STYLE : ""), 1);
  for (const sheet of sheets) cascade.add(sheet, 2);
  if (findAll(document, "script").some(({ attribs }) => !/json/.test(attribs.type))) {
    draft.warnings.add("Scripts are not run, so whatever they would add is missing.");
  }
  draft.title ??= textOf(findAll(document, "title", "svg").find(({ name }) => name === "title")).trim() || undefined;
  draft.title ??= textOf(findAll(document, "h1")[0]).trim() || undefined;
  const pictures = await picturesOf(document, source, draft);
  const flow = new Flow({ name: source.name, cascade, pictures, warnings: draft.warnings });
  const root = rootOf(document);
  const page = new Style(cascade.page);
  const margin = eachSide((side) =>
    page.length(`margin-${side}`) === undefined ? PAGE_MARGIN : page.points(`margin-${side}`)
  );
  const size = draft.paper ?? paperNamed(page.get("size") ?? "") ?? A4;
  const style = new Style([]).child(root, cascade);
  const background = style.frame.background ?? style.child(childOf(root, "body")!, cascade).frame.background;
  return [{ size, margin, background, blocks: flow.blocksIn(root, { style }) }];
}

/** The `html` element around a `body`, which both may be left out of a page and still be styled. */
function rootOf(document: Document): Element {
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

async function styleSheetsOf(document: Document, { folder }: TextSource, draft: Draft): Promise<string[]> {
  const sheets: string[] = [];
  for (const element of findAll(document, "style", "link")) {
    const { rel = "", href, media } = element.attribs;
    if (!appliesInPrint(media)) continue;
    if (element.name === "style") sheets.push(textOf(element));
    if (rel.toLowerCase() !== "stylesheet" || !href) continue;
    await draft.optional(`The style sheet ${shorten(href, 80)}`, async () => {
      sheets.push(decodeText(await readLinked(href, { folder, maxBytes: MAX_TEXT_BYTES }, draft.context)));
    });
  }
  return sheets;
}

async function picturesOf(
  document: Document,
  { folder }: TextSource,
  draft: Draft,
): Promise<Map<string, Picture | undefined>> {
  const pictures = new Map<string, Picture | undefined>();
  for (const { attribs: { src } } of findAll(document, "img")) {
    if (!src || pictures.has(src)) continue;
    const read = (): Promise<Uint8Array> =>
      readLinked(src.trim(), { folder, maxBytes: MAX_IMAGE_BYTES }, draft.context);
    pictures.set(src, await draft.picture(src, read));
  }
  return pictures;
}
