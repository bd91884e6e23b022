import type { Element } from "domhandler";
import { clamp } from "../../../../../tools/pdf/geometry.ts";
import { measureBlocks, setBlocks } from "../../typeset/blocks.ts";
import { type Area, type Galley, type Mark, move, scale } from "../../typeset/marks.ts";
import type { Block, Sides } from "../../typeset/boxes.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { graphicsIn } from "../office/graphics.ts";
import { EMU, isTrue, numberIn, type Part, USE_LIBREOFFICE } from "../office/package.ts";
import { fillOf, lineOf, outlineOf } from "./outlines.ts";
import { insetsOf, tableOf } from "./tables.ts";
import { paragraphsOf, type Slide } from "./text.ts";

/** Moves an area from the space of a group to that of the slide. */
type Placing = (area: Area) => Area;

// The stand-in fonts are wider than most, so text that no longer fits its box is set smaller, down to the last of these.
const SHRINKING = [1, 0.93, 0.86, 0.8];
const DROPS: Record<string, number> = { ctr: 0.5, b: 1 };
const WHOLE = 100_000;

/** Draws a tree of shapes, each as a layer. A layout's and a master's placeholders are only patterns, and are not drawn. */
export function drawShapes(tree: Element | undefined, slide: Slide, place: Placing = (area) => area): Mark[][] {
  const isPattern = slide.part === slide.layout || slide.part === slide.master;
  return childrenOf(tree).flatMap((shape): Mark[][] => {
    if (shape.name === "AlternateContent") return drawShapes(childOf(shape, "Fallback"), slide, place);
    if (isTrue(childOf(childrenOf(shape)[0], "cNvPr")?.attribs.hidden)) return [];
    if (shape.name === "grpSp") return drawShapes(shape, slide, groupPlacing(childOf(shape, "grpSpPr", "xfrm"), place));
    if (!/^(sp|pic|cxnSp|graphicFrame)$/.test(shape.name) || (isPattern && placeholderOf(shape))) return [];
    const lineage = [shape, ...patternsOf(shape, slide)];
    const transform = lineage.map((each) => childOf(each, "spPr", "xfrm") ?? childOf(each, "xfrm")).find(Boolean);
    const area = place(areaOf(transform, "off", "ext"));
    if (numberIn(transform, "rot")) {
      slide.part.file.draft.warnings.add(`A turned shape is drawn upright. ${USE_LIBREOFFICE}`);
    }
    if (shape.name === "graphicFrame") {
      return [[...drawPicture(shape, area, slide.part), ...drawFrame(shape, area, slide)]];
    }
    return [drawOutline(lineage, area, slide), drawPicture(shape, area, slide.part), drawText(lineage, area, slide)];
  });
}

/** What a shape stands for in its layout, if it is a placeholder. */
export function placeholderOf(shape: Element): Record<string, string> | undefined {
  return childOf(childrenOf(shape)[0], "nvPr", "ph")?.attribs;
}

/** The picture that fills a shape or a background, if one does. */
export function drawPicture(owner: Element | undefined, area: Area, part: Part): Mark[] {
  const [fill] = findAll(owner, "blipFill");
  const blip = childOf(fill, "blip");
  const source = blip && part.picture(blip);
  const crop = [..."trbl"].map((side) =>
    clamp((numberIn(childOf(fill, "srcRect"), side) ?? 0) / WHOLE, -10, 1)
  ) as Sides<number>;
  const isVisible = crop[0] + crop[2] < 1 && crop[1] + crop[3] < 1 && area.width > 0 && area.height > 0;
  const link = part.link(childOf(childrenOf(owner)[0], "cNvPr", "hlinkClick"));
  return source && isVisible ? [{ kind: "picture", ...area, source, crop, link }] : [];
}

function areaOf(transform: Element | undefined, offset: string, extent: string): Area {
  const points = (name: string, attribute: string): number =>
    (numberIn(childOf(transform, name), attribute) ?? 0) / EMU;
  return {
    x: points(offset, "x"),
    y: points(offset, "y"),
    width: Math.abs(points(extent, "cx")),
    height: Math.abs(points(extent, "cy")),
  };
}

function groupPlacing(transform: Element | undefined, outer: Placing): Placing {
  const [to, from] = [areaOf(transform, "off", "ext"), areaOf(transform, "chOff", "chExt")];
  const [across, down] = [from.width ? to.width / from.width : 1, from.height ? to.height / from.height : 1];
  return ({ x, y, width, height }) =>
    outer({
      x: to.x + (x - from.x) * across,
      y: to.y + (y - from.y) * down,
      width: width * across,
      height: height * down,
    });
}

function roleOf({ type = "body" }: Record<string, string>): string {
  return /^(title|ctrTitle)$/.test(type) ? "title" : /^(dt|ftr|sldNum)$/.test(type) ? type : "body";
}

/** The placeholders in the layout and the master that a shape takes its place and look from. */
function patternsOf(shape: Element, { layout, master }: Slide): Element[] {
  const own = placeholderOf(shape);
  if (!own) return [];
  const find = (part: Part | undefined, matches: (other: Record<string, string>) => boolean): Element | undefined =>
    childrenOf(childOf(part?.root, "cSld", "spTree")).find((other) =>
      placeholderOf(other) && matches(placeholderOf(other)!)
    );
  const isAlike = (other: Record<string, string>): boolean => roleOf(other) === roleOf(own);
  const inLayout = find(layout, (other) => isAlike(other) && other.idx === own.idx) ?? find(layout, isAlike);
  return [inLayout, find(master, isAlike)].filter((pattern) => pattern !== undefined);
}

function drawOutline(lineage: Element[], area: Area, { theme, part }: Slide): Mark[] {
  const properties = lineage.map((each) => childOf(each, "spPr"));
  const styled = (name: string): string | undefined => {
    const reference = childOf(lineage[0], "style", name);
    return numberIn(reference, "idx") ? theme.colorIn(reference) : undefined;
  };
  const { path, isExact } = outlineOf(properties[0], area);
  const background = path.at(-1)?.operator === "h" ? fillOf(properties, theme, styled("fillRef")) : undefined;
  const border = lineOf(properties.map((each) => childOf(each, "ln")).find(Boolean), theme, styled("lnRef"));
  if ((!background && !border) || path.length === 0) return [];
  if (!isExact) part.file.draft.warnings.add(`A shape is drawn in a simpler form. ${USE_LIBREOFFICE}`);
  return [{ kind: "shape", ...area, path, background, border }];
}

function drawText(lineage: Element[], area: Area, slide: Slide): Mark[] {
  const body = childOf(lineage[0], "txBody");
  if (!findAll(body, "t").some((text) => textOf(text).trim())) return [];
  const setting = (name: string): string | undefined =>
    lineage.map((each) => childOf(each, "txBody", "bodyPr")?.attribs[name]).find(Boolean);
  const placeholder = placeholderOf(lineage[0]);
  const role = placeholder && roleOf(placeholder);
  const lists = [
    ...lineage.slice(1).map((each) => childOf(each, "txBody", "lstStyle")),
    role === "title" || role === "body"
      ? childOf(slide.master?.root, "txStyles", `${role}Style`)
      : childOf(slide.part.file.main.root, "defaultTextStyle"),
  ];
  const color = slide.theme.colorIn(childOf(lineage[0], "style", "fontRef"));
  const asked = (numberIn(childOf(body, "bodyPr", "normAutofit"), "fontScale") ?? WHOLE) / WHOLE;
  const blocks = (share: number): Block[] => paragraphsOf(body, { lists, color, scale: asked * share }, slide);
  const [top, right, bottom, left] = insetsOf((side) =>
    Number(setting(`${side}Ins`)) >= 0 ? Number(setting(`${side}Ins`)) : undefined
  );
  const inner = {
    x: area.x + left,
    y: area.y + top,
    width: area.width - left - right,
    height: area.height - top - bottom,
  };
  if (setting("wrap") === "none") {
    const lacking = Math.max(measureBlocks(blocks(1), slide.part.file.draft.fonts).most - inner.width, 0);
    const [first] = blocks(1);
    inner.x -= lacking * (first.kind === "paragraph" && first.align === "center" ? 0.5 : 0);
    inner.width += lacking;
  }
  const { marks, height } = fitted(blocks, inner, slide);
  return move(marks, inner.x, inner.y + (inner.height - height) * (DROPS[setting("anchor") ?? ""] ?? 0));
}

function drawFrame(shape: Element, area: Area, slide: Slide): Mark[] {
  const [table] = findAll(shape, "tbl");
  const galley = fitted((share) => table ? [tableOf(table, share, slide)] : graphicsIn(shape, slide.part), area, slide);
  const factor = table ? 1 : Math.min(area.height / galley.height, 1) || 1;
  return move(scale(galley, factor).marks, area.x, area.y);
}

/** Blocks at the largest size that fits an area, or at their own if none does. */
function fitted(blocks: (share: number) => Block[], { width, height }: Area, { part }: Slide): Galley {
  const room = { width: Math.max(width, 1), height: Math.max(height, 1), fonts: part.file.draft.fonts };
  let first: Galley | undefined;
  for (const share of SHRINKING) {
    const galley = setBlocks(blocks(share), room);
    if (galley.height <= height + 2) return galley;
    first ??= galley;
  }
  return first!;
}
