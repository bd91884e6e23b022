import type { Element } from "domhandler";
import { area, type Box, height, touches, width } from "#base/box.ts";
import { clamp } from "#base/statistics.ts";
import type { Block, Figure, Heading } from "../../model.ts";
import type { Shape, Sides } from "../../style.ts";
import { graphicsIn } from "../office/graphics.ts";
import { altTextOf, EMU, isTrue, numberIn, paragraphTexts, type Part } from "../office/package.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";
import { fillOf, lineOf, outlineOf } from "./outlines.ts";
import { patternsOf, roleOf } from "./placeholders.ts";
import { insetsOf, tableOf, VERTICAL_ALIGNS } from "./tables.ts";
import { paragraphsOf, type Slide, type TextBlock } from "./text.ts";

/** Moves a box from the space of a group to that of the slide. */
type Placing = (box: Box) => Box;

const WHOLE = 100_000;

/** The blocks of a tree of shapes, from back to front. Placeholders in a layout or master are only templates. */
export function shapesIn(tree: Element | undefined, slide: Slide, place: Placing = (box) => box): Block[] {
  const { file } = slide.part;
  const isPattern = slide.part === slide.layout || slide.part === slide.master;
  return childrenOf(tree).flatMap((shape): Block[] => {
    // The fallback is only a picture of the preferred content, such as an equation.
    if (shape.name === "AlternateContent") {
      return shapesIn(childOf(shape, file.options.forPrint ? "Fallback" : "Choice"), slide, place);
    }
    if (isTrue(childOf(childrenOf(shape)[0], "cNvPr")?.attribs.hidden)) return hide(shape, "marked as hidden", slide);
    if (shape.name === "grpSp") return shapesIn(shape, slide, groupPlacing(childOf(shape, "grpSpPr", "xfrm"), place));
    if (!/^(sp|pic|cxnSp|graphicFrame)$/.test(shape.name) || (isPattern && roleOf(shape))) return [];
    const lineage = [shape, ...patternsOf(shape, slide)];
    const transform = lineage.map((each) => childOf(each, "spPr", "xfrm") ?? childOf(each, "xfrm")).find(Boolean);
    const box = place(boxIn(transform, "off", "ext"));
    if (!touches(box, { left: 0, top: 0, right: slide.size.width, bottom: slide.size.height })) {
      return hide(shape, "off the slide", slide);
    }
    if (numberIn(transform, "rot")) file.warnOfLook("A turned shape is drawn upright.");
    if (shape.name === "graphicFrame") {
      return [...pictureIn(shape, box, slide.part), ...frameContent(shape, box, slide)];
    }
    const isPictureWanted = file.options.forPrint || shape.name === "pic";
    return [
      ...file.options.forPrint ? outlineBlock(lineage, box, slide) : [],
      ...isPictureWanted ? pictureIn(shape, box, slide.part) : [],
      ...textBlock(lineage, box, slide),
    ];
  });
}

function hide(shape: Element, reason: string, { hidden }: Slide): Block[] {
  const text = paragraphTexts(shape).join("\n");
  if (text) hidden.push({ reason, text });
  return [];
}

/** The picture that fills a shape or a background, if one does. */
export function pictureIn(owner: Element | undefined, box: Box, part: Part): Figure[] {
  const [fill] = findAll(owner, "blipFill");
  const blip = childOf(fill, "blip");
  const crop = [..."trbl"].map((side) =>
    clamp((numberIn(childOf(fill, "srcRect"), side) ?? 0) / WHOLE, -10, 1)
  ) as Sides<number>;
  if (!blip || crop[0] + crop[2] >= 1 || crop[1] + crop[3] >= 1 || area(box) === 0) return [];
  const link = part.link(childOf(childrenOf(owner)[0], "cNvPr", "hlinkClick"));
  return [{ kind: "figure", picture: part.picture(blip, altTextOf(owner)), link, box, style: { crop } }];
}

function boxIn(transform: Element | undefined, offset: string, extent: string): Box {
  const points = (name: string, attribute: string): number =>
    (numberIn(childOf(transform, name), attribute) ?? 0) / EMU;
  const [left, top] = [points(offset, "x"), points(offset, "y")];
  return { left, top, right: left + Math.abs(points(extent, "cx")), bottom: top + Math.abs(points(extent, "cy")) };
}

function groupPlacing(transform: Element | undefined, outer: Placing): Placing {
  const [to, from] = [boxIn(transform, "off", "ext"), boxIn(transform, "chOff", "chExt")];
  const across = (x: number): number => to.left + (x - from.left) * (width(from) ? width(to) / width(from) : 1);
  const down = (y: number): number => to.top + (y - from.top) * (height(from) ? height(to) / height(from) : 1);
  return ({ left, top, right, bottom }) =>
    outer({ left: across(left), top: down(top), right: across(right), bottom: down(bottom) });
}

function outlineBlock(lineage: Element[], box: Box, { theme, part }: Slide): Block[] {
  const properties = lineage.map((each) => childOf(each, "spPr"));
  const styled = (name: string): string | undefined => {
    const reference = childOf(lineage[0], "style", name);
    return numberIn(reference, "idx") ? theme.colorIn(reference) : undefined;
  };
  const { path, isExact } = outlineOf(properties[0], { width: width(box), height: height(box) });
  const shape: Shape = {
    path,
    background: path.at(-1)?.operator === "h" ? fillOf(properties, theme, styled("fillRef")) : undefined,
    border: lineOf(properties.map((each) => childOf(each, "ln")).find(Boolean), theme, styled("lnRef")),
  };
  if ((!shape.background && !shape.border) || path.length === 0) return [];
  if (!isExact) part.file.warnOfLook("A shape is drawn in a simpler form.");
  return [{ kind: "group", blocks: [], box, style: { shape } }];
}

function textBlock(lineage: Element[], box: Box, slide: Slide): Block[] {
  const body = childOf(lineage[0], "txBody");
  const role = roleOf(lineage[0]);
  const { main, options: { forPrint } } = slide.part.file;
  if (paragraphTexts(body).length === 0 || (role === "sldNum" && !forPrint)) return [];
  const lists = [
    ...lineage.slice(1).map((each) => childOf(each, "txBody", "lstStyle")),
    role === "title" || role === "body"
      ? childOf(slide.master?.root, "txStyles", `${role}Style`)
      : childOf(main.root, "defaultTextStyle"),
  ];
  const color = slide.theme.colorIn(childOf(lineage[0], "style", "fontRef"));
  const scale = (numberIn(childOf(body, "bodyPr", "normAutofit"), "fontScale") ?? WHOLE) / WHOLE;
  const paragraphs = paragraphsOf(body, { lists, color, scale }, slide);
  const setting = (name: string): string | undefined =>
    lineage.map((each) => childOf(each, "txBody", "bodyPr")?.attribs[name]).find(Boolean);
  const inset = (side: string): number | undefined => {
    const value = Number(setting(`${side}Ins`));
    return value >= 0 ? value : undefined;
  };
  const style = {
    frame: { padding: insetsOf(inset) },
    verticalAlign: VERTICAL_ALIGNS[setting("anchor") ?? ""],
    noWrap: setting("wrap") === "none",
  };
  const blocks = role === "title" && paragraphs.length > 0 ? [titleOf(paragraphs)] : paragraphs;
  return [{ kind: "group", blocks, box, style }];
}

/** A title is one heading, however many paragraphs it was typed as. */
function titleOf(paragraphs: TextBlock[]): Heading {
  const runs = paragraphs.flatMap(({ runs }, index) => index > 0 ? [{ ...runs[0], text: "\n" }, ...runs] : runs);
  return { kind: "heading", level: 1, runs, style: paragraphs[0].style };
}

function frameContent(shape: Element, box: Box, slide: Slide): Block[] {
  const [table] = findAll(shape, "tbl");
  return (table ? [tableOf(table, slide)] : graphicsIn(shape, slide.part)).map((block) => ({ ...block, box }));
}
