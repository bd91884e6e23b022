// Draws a slide whose blocks each have a box.
import { type Box, height, width } from "#base/box.ts";
import type { Block, Figure, Group, Section } from "../model.ts";
import { landscape } from "../paper.ts";
import { NO_SIDES, type Size } from "../style.ts";
import { allBlocks, blockText } from "../text.ts";
import { measureBlocks, setBlocks } from "./blocks.ts";
import { type LayoutBox, VERTICAL_FRACTIONS } from "./boxes.ts";
import { boxesOf, figureBoxes } from "./build.ts";
import { imageOf, type Setting } from "./build_text.ts";
import type { Fonts } from "./fonts.ts";
import { type Area, type Layout, type Mark, move, type Page, scale } from "./marks.ts";

/** What the blocks of a slide are set with. */
export interface SlideSetting extends Setting {
  fonts: Fonts;
}

// The replacement fonts are wider than most. Text that no longer fits its box is scaled by each of these in turn.
const SHRINKING = [1, 0.93, 0.86, 0.8];
const ALLOWED_OVERFLOW = 2;

/** Whether a section is a slide that says where everything on it is. */
export function isPlacedSlide({ kind, style, blocks }: Section): boolean {
  return kind === "slide" && style?.size !== undefined && blocks.every(({ box }) => box);
}

/** Draws a slide as a page, with a bookmark from its title. Each block is painted over those before it. */
export function drawSlide({ blocks, number, name, style }: Section, setting: SlideSetting, paper?: Size): Page {
  const size = style!.size!;
  const whole = { x: 0, y: 0, ...size };
  const heading = allBlocks(blocks).find(({ kind }) => kind === "heading");
  const title = (heading && blockText(heading).replace(/\s+/g, " ").trim()) || name || `Slide ${number}`;
  const layers: Mark[][] = [
    [{ kind: "box", ...whole, background: style?.background }, { kind: "bookmark", ...whole, level: 1, title }],
    ...blocks.flatMap((block) => drawBlock(block, areaOf(block.box!), setting)),
  ];
  return paper ? onPaper({ ...size, layers }, paper) : { ...size, layers };
}

function areaOf(box: Box): Area {
  return { x: box.left, y: box.top, width: width(box), height: height(box) };
}

function drawBlock(block: Block, area: Area, setting: SlideSetting): Mark[][] {
  const shape = block.style?.shape;
  const outline: Mark[] = shape ? [{ kind: "shape", ...area, ...shape }] : [];
  if (block.kind === "figure") return [outline, drawFigure(block, area, setting)];
  if (block.kind === "group") return [outline, drawText(block, area, setting)];
  return [outline, move(fitted(boxesOf([block], setting), area, setting.fonts).marks, area.x, area.y)];
}

function drawFigure(figure: Figure, area: Area, setting: SlideSetting): Mark[] {
  const source = imageOf(figure.picture, setting);
  if (source) return [{ kind: "picture", ...area, source, crop: figure.style?.crop, link: figure.link }];
  if (!figure.text && !figure.data) return [];
  const layout = fitted(figureBoxes(figure, setting), area, setting.fonts);
  return move(scale(layout, Math.min(area.height / layout.height, 1) || 1).marks, area.x, area.y);
}

function drawText({ blocks, style = {} }: Group, area: Area, setting: SlideSetting): Mark[] {
  const boxes = boxesOf(blocks, setting);
  const [top, right, bottom, left] = style.frame?.padding ?? NO_SIDES;
  const inner = {
    x: area.x + left,
    y: area.y + top,
    width: area.width - left - right,
    height: area.height - top - bottom,
  };
  if (style.noWrap) {
    const lacking = Math.max(measureBlocks(boxes, setting.fonts).most - inner.width, 0);
    if (blocks[0]?.style?.align === "center") inner.x -= lacking / 2;
    inner.width += lacking;
  }
  const { marks, height } = fitted(boxes, inner, setting.fonts);
  return move(marks, inner.x, inner.y + (inner.height - height) * VERTICAL_FRACTIONS[style.verticalAlign ?? "top"]);
}

/** Boxes at the largest size that fits an area, or at their own if none does. */
function fitted(boxes: LayoutBox[], area: Size, fonts: Fonts): Layout {
  let fullSize: Layout | undefined;
  for (const factor of SHRINKING) {
    const room = { width: Math.max(area.width, 1) / factor, height: Math.max(area.height, 1) / factor, fonts };
    const layout = scale(setBlocks(boxes, room), factor);
    if (layout.height <= area.height + ALLOWED_OVERFLOW) return layout;
    fullSize ??= layout;
  }
  return fullSize!;
}

function onPaper({ width, height, layers }: Page, paper: Size): Page {
  const size = width > height ? landscape(paper) : paper;
  const factor = Math.min(size.width / width, size.height / height);
  const [x, y] = [(size.width - width * factor) / 2, (size.height - height * factor) / 2];
  return { ...size, layers: layers.map((marks) => move(scale({ marks, height }, factor).marks, x, y)) };
}
