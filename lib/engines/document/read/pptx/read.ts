import { ToolError } from "#base/errors.ts";
import { isPageSize, landscape } from "../../paper.ts";
import type { Size } from "../../typeset/boxes.ts";
import { type Mark, move, type Page, scale } from "../../typeset/marks.ts";
import { damaged, EMU, numberIn, type OfficeFile, type Part } from "../office/package.ts";
import { Theme } from "../office/theme.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { fillOf } from "./outlines.ts";
import { drawPicture, drawShapes, placeholderOf } from "./shapes.ts";

const USUAL_SLIDE = { width: 720, height: 540 };
const NO = /^(0|false)$/;

/** Draws each slide that is not hidden as a page, with a bookmark from its title. */
export async function readPresentation(file: OfficeFile): Promise<Page[]> {
  const { main, draft } = file;
  const [width, height] = ["cx", "cy"].map((side) => (numberIn(childOf(main.root, "sldSz"), side) ?? 0) / EMU);
  const size = isPageSize({ width, height }) ? { width, height } : USUAL_SLIDE;
  const pages: Page[] = [];
  for (const [index, entry] of childrenOf(childOf(main.root, "sldIdLst")).entries()) {
    const part = main.follow(entry);
    if (!part?.root) throw damaged(file.name, `slide ${index + 1} is missing`);
    if (NO.test(part.root.attribs.show)) continue;
    const layers = await drawSlide(part, index + 1, size);
    pages.push(draft.paper ? onPaper({ ...size, layers }, draft.paper) : { ...size, layers });
  }
  if (pages.length === 0) throw new ToolError("invalid_input", `${file.name} has no visible slide`, "Check the file");
  return pages;
}

async function drawSlide(own: Part, number: number, size: Size): Promise<Mark[][]> {
  const layout = own.related("slideLayout");
  const master = layout?.related("slideMaster");
  const parts = [own, layout, master].filter((part) => part !== undefined);
  for (const part of parts) await own.file.loadPictures(part);
  const theme = new Theme(master, childOf(master?.root, "clrMap")?.attribs);
  const whole = { x: 0, y: 0, ...size };
  const painter = parts.find(({ root }) => childOf(root, "cSld", "bg")) ?? own;
  const ground = childOf(painter.root, "cSld", "bg");
  const background = fillOf([childOf(ground, "bgPr")], theme, theme.colorIn(childOf(ground, "bgRef")));
  const last = parts.findIndex(({ root }) => NO.test(root?.attribs.showMasterSp ?? ""));
  const shapes = parts.slice(0, last < 0 ? undefined : last + 1).reverse()
    .flatMap((part) => drawShapes(childOf(part.root, "cSld", "spTree"), { part, layout, master, theme, number }));
  const heading = findAll(own.root, "sp").find((shape) => /^(title|ctrTitle)$/.test(placeholderOf(shape)?.type ?? ""));
  const title = findAll(heading, "t", "br", "endParaRPr").map((text) => textOf(text) || " ").join("").trim() ||
    `Slide ${number}`;
  return [
    [{ kind: "box", ...whole, background }, ...drawPicture(ground, whole, painter), {
      kind: "bookmark",
      ...whole,
      level: 1,
      title,
    }],
    ...shapes,
  ];
}

function onPaper({ width, height, layers }: Page, paper: Size): Page {
  const size = width > height ? landscape(paper) : paper;
  const factor = Math.min(size.width / width, size.height / height);
  const [x, y] = [(size.width - width * factor) / 2, (size.height - height * factor) / 2];
  return { ...size, layers: layers.map((marks) => move(scale({ marks, height }, factor).marks, x, y)) };
}
