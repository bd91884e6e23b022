import type { Block, Comment, Document, Section } from "../../model.ts";
import { isPageSize } from "../../paper.ts";
import type { Size } from "../../style.ts";
import { EMU, minuteOf, numberIn, OfficeFile, paragraphTexts, type Part } from "../office/package.ts";
import { Theme } from "../office/theme.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { damaged } from "../parsing/zip.ts";
import { fillOf } from "./outlines.ts";
import { roleOf } from "./placeholders.ts";
import { pictureIn, shapesIn } from "./shapes.ts";
import { paragraphsOf, type Slide } from "./text.ts";

const USUAL_SLIDE = { width: 720, height: 540 };
const NO = /^(0|false)$/;

/** Reads the slides of a presentation. A hidden slide gives only its title, as its name. */
export function readPptx(source: Source, options: ReadOptions): Document {
  const file = new OfficeFile(source, options);
  const { main } = file;
  const [width, height] = ["cx", "cy"].map((side) => (numberIn(childOf(main.root, "sldSz"), side) ?? 0) / EMU);
  const size = isPageSize({ width, height }) ? { width, height } : USUAL_SLIDE;
  const entries = childrenOf(childOf(main.root, "sldIdLst"));
  const sections = entries.flatMap((entry, index) => {
    const number = index + 1;
    if (options.wantsSection?.({ number, count: entries.length }) === false) return [];
    const part = main.follow(entry);
    if (!part?.root) throw damaged(file.name, `slide ${number} is missing`);
    return sectionOf(part, number, size);
  });
  return { ...file.documentOf(sections), sectionCount: entries.length };
}

function sectionOf(part: Part, number: number, size: Size): Section {
  if (NO.test(part.root!.attribs.show)) {
    const title = findAll(part.root, "sp").find((shape) => roleOf(shape) === "title");
    const name = paragraphTexts(title).join(" ") || undefined;
    return { kind: "slide", number, name, blocks: [], hidden: [], isHidden: true };
  }
  const layout = part.related("slideLayout");
  const master = layout?.related("slideMaster");
  const theme = new Theme(master, childOf(master?.root, "clrMap")?.attribs);
  const slide: Slide = { part, layout, master, theme, number, size, hidden: [] };
  const content = part.file.options.forPrint ? asPainted(slide) : { blocks: inReadingOrder(slide), style: { size } };
  return { kind: "slide", number, hidden: slide.hidden, ...content };
}

function shapesOf(slide: Slide): Block[] {
  return shapesIn(childOf(slide.part.root, "cSld", "spTree"), slide);
}

/** The background, then the shapes of the master, the layout and the slide. */
function asPainted(slide: Slide): Pick<Section, "blocks" | "style"> {
  const { part: own, layout, master, theme, size } = slide;
  const parts = [own, layout, master].filter((part) => part !== undefined);
  const painter = parts.find(({ root }) => childOf(root, "cSld", "bg")) ?? own;
  const backgroundElement = childOf(painter.root, "cSld", "bg");
  const background = fillOf(
    [childOf(backgroundElement, "bgPr")],
    theme,
    theme.colorIn(childOf(backgroundElement, "bgRef")),
  );
  const last = parts.findIndex(({ root }) => NO.test(root?.attribs.showMasterSp ?? ""));
  const shapes = parts.slice(0, last < 0 ? undefined : last + 1).reverse()
    .flatMap((part) => shapesOf({ ...slide, part }));
  const whole = { left: 0, top: 0, right: size.width, bottom: size.height };
  return { blocks: [...pictureIn(backgroundElement, whole, painter), ...shapes], style: { size, background } };
}

/** The title, then the other shapes in the order that PowerPoint reads them out, then comments and notes. */
function inReadingOrder(slide: Slide): Block[] {
  const isTitle = (block: Block): boolean => block.kind === "group" && block.blocks[0]?.kind === "heading";
  const { title = [], other = [] } = Object.groupBy(shapesOf(slide), (block) => isTitle(block) ? "title" : "other");
  return [...title, ...other, ...commentsOf(slide.part), ...notesOf(slide)];
}

function notesOf(slide: Slide): Block[] {
  const part = slide.part.related("notesSlide");
  if (!part) return [];
  const blocks = findAll(part.root, "sp").filter((shape) => (roleOf(shape) ?? "body") === "body")
    .flatMap((shape) => paragraphsOf(childOf(shape, "txBody"), { lists: [], scale: 1 }, { ...slide, part }));
  return blocks.length > 0 ? [{ kind: "speaker_notes", blocks }] : [];
}

/** A slide's comments and their replies, in the form of PowerPoint 2007 or in that of 2021. */
function commentsOf(part: Part): Comment[] {
  const parts = part.relations.values().filter(({ type }) => type === "comments");
  const comments = [...parts].flatMap(({ target }) => findAll(part.file.part(target).root, "cm"));
  if (comments.length === 0) return [];
  const people = ["commentAuthors", "authors"].flatMap((type) => childrenOf(part.file.main.related(type)?.root));
  const authors = new Map(people.map(({ attribs }) => [attribs.id, attribs.name]));
  return comments.flatMap((comment) => [comment, ...findAll(comment, "reply")]).map((comment) => ({
    kind: "comment",
    author: authors.get(comment.attribs.authorId),
    date: minuteOf(comment.attribs.dt ?? comment.attribs.created),
    text: textOf(childOf(comment, "text")) || paragraphTexts(childOf(comment, "txBody")).join("\n"),
  }));
}
