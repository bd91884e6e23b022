import type { Element } from "domhandler";
import { type Block, type Inline, LINK_COLOR, safeLink, type TextStyle } from "../../typeset/boxes.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { graphicsIn } from "../office/graphics.ts";
import { EMU, isOn, numberIn, USE_LIBREOFFICE } from "../office/package.ts";
import { blocksIn, type Story } from "./paragraphs.ts";
import { type Chain, lookUp } from "./styles.ts";

/** What a paragraph holds. Tabs and page breaks are inlines of their own, and `after` has its text boxes and charts. */
export interface Content {
  inlines: Inline[];
  anchors: string[];
  after: Block[];
}

/** A field, such as a page number or a link, whose instruction comes before the text that it last gave. */
export interface Field {
  instruction: string;
  isShown: boolean;
  hasText?: boolean;
}

const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", cr: "\n", noBreakHyphen: "\u2011" };
const SKIPPED = /^(\w+Pr|del|moveFrom|Fallback)$/;

/** Reads the runs of a paragraph, whose style gives them these properties. Tracked changes count as accepted. */
export function contentOf(paragraph: Element, inherited: Chain, story: Story): Content {
  const content: Content = { inlines: [], anchors: [], after: [] };
  const { fields, part, styles } = story;
  const read = (element: Element, link?: string): void => {
    const { name, attribs } = element;
    if (SKIPPED.test(name)) return;
    if (name === "bookmarkStart") content.anchors.push(attribs.name);
    if (name === "f" || name === "sSup" || name === "rad") {
      part.file.draft.warnings.add(`An equation is given as plain text. ${USE_LIBREOFFICE}`);
    }
    if (name === "r") {
      const own = childOf(element, "rPr");
      const chain = [
        own,
        ...styles.lineage(childOf(own, "rStyle")).map((style) => childOf(style, "rPr")),
        ...inherited,
      ];
      if (isOn(lookUp(chain, "vanish"))) return;
      const style = { ...styles.text(chain, story.background), link: link ?? fields.map(linkOf).findLast(Boolean) };
      if (link && !link.startsWith("#") && !lookUp(chain, "color")) style.color = LINK_COLOR;
      const first = content.inlines.length;
      for (const child of childrenOf(element)) addPiece(child, style, { content, story });
      if (isOn(lookUp(chain, "caps"))) {
        for (const inline of content.inlines.slice(first)) inline.text = inline.text.toUpperCase();
      }
      return;
    }
    const target = name === "hyperlink" ? part.link(element) ?? (attribs.anchor && `#${attribs.anchor}`) : undefined;
    if (name === "fldSimple") fields.push({ instruction: attribs.instr ?? "", isShown: true });
    const [opening, closing] = name === "num"
      ? ["(", ")/"]
      : /^(den|sup|sub)$/.test(name)
      ? [`${{ sup: "^", sub: "_" }[name] ?? ""}(`, ")"]
      : [];
    const say = (text?: string): unknown =>
      text && textOf(element) && content.inlines.push({ text, style: styles.text(inherited) });
    say(opening);
    for (const child of childrenOf(element)) read(child, target || link);
    say(closing);
    if (name === "fldSimple") fields.pop();
  };
  read(paragraph);
  return content;
}

function addPiece(element: Element, style: TextStyle, { content, story }: { content: Content; story: Story }): void {
  const { name, attribs } = element;
  const { fields } = story;
  const say = (text: string, look = style): unknown => content.inlines.push({ text, style: look });
  const field = fields.at(-1);
  if (name === "fldChar") {
    if (attribs.fldCharType === "begin") fields.push({ instruction: "", isShown: false });
    else if (field && attribs.fldCharType === "separate") field.isShown = true;
    else if (!fields.pop()?.hasText) say(countOf(field, story) ?? "");
  } else if (name === "instrText" && field) field.instruction += textOf(element);
  else if (field?.isShown === false) return;
  else if (name === "t") {
    const count = countOf(field, story);
    if (!count || !field?.hasText) say(count ?? textOf(element).replace(/[\n\f]/g, " "));
    if (field) field.hasText = true;
  } else if (name === "br") say(attribs.type === "page" ? "\f" : "\n");
  else if (name === "sym") say("•");
  else if (Object.hasOwn(CHARACTERS, name)) say(CHARACTERS[name]);
  else if (/^(foot|end)noteReference$/.test(name)) {
    const number = story.notes.push({ kind: name.replace("Reference", ""), id: attribs.id });
    say(String(number), { ...style, shift: "super", link: `#note ${number}` });
  } else if (/^(drawing|pict|object|AlternateContent)$/.test(name)) {
    addDrawing(childOf(element, "Choice") ?? element, style, { content, story });
  }
}

function addDrawing(drawing: Element, style: TextStyle, { content, story }: { content: Content; story: Story }): void {
  const { part } = story;
  const found = findAll(drawing, "blip", "imagedata", "txbxContent");
  const [extent] = findAll(drawing, "extent");
  const [width, height] = ["cx", "cy"].map((side) => Math.max(numberIn(extent, side) ?? 0, 0) / EMU || undefined);
  const shapeWidth = Number(/(?:^|;)width:([\d.]+)pt/.exec(findAll(drawing, "shape")[0]?.attribs.style)?.[1]) ||
    undefined;
  for (const element of found) {
    const source = part.picture(element);
    const size = found.length === 1 ? { width: width ?? shapeWidth, height } : {};
    const link = part.link(findAll(drawing, "hlinkClick")[0]) ?? style.link;
    if (source) content.inlines.push({ text: "", style: { ...style, link }, picture: { source, ...size } });
    if (element.name === "txbxContent") content.after.push(...blocksIn(element, { ...story, fields: [] }));
  }
  const graphics = graphicsIn(drawing, part);
  content.after.push(...graphics);
  if (found.length + graphics.length === 0 && extent) {
    part.file.draft.warnings.add(`A shape is left out. ${USE_LIBREOFFICE}`);
  }
}

function countOf(field: Field | undefined, { pages }: Story): string | undefined {
  const name = field?.instruction.trim().split(/\s/)[0].toUpperCase();
  return pages && (name === "PAGE" ? String(pages.page) : name === "NUMPAGES" ? String(pages.count) : undefined);
}

function linkOf({ instruction }: Field): string | undefined {
  const [, local, target] = /^\s*HYPERLINK\s+(\\l\s+)?"([^"]*)"/.exec(instruction) ?? [];
  return local ? `#${target}` : safeLink(target);
}
