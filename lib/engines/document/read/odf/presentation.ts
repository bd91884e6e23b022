import type { Element } from "domhandler";
import type { Block, Document, Section } from "../../model.ts";
import { isPageSize } from "../../paper.ts";
import type { Size } from "../../style.ts";
import { allBlocks, blocksText } from "../../text.ts";
import { MARKED_HIDDEN } from "../parsing/hidden.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { blocksIn } from "./blocks.ts";
import { drawingOf, isDrawing } from "./drawings.ts";
import { OpenDocumentFile, pointsOf } from "./package.ts";
import { commentOf } from "./runs.ts";
import { newStory, type Story } from "./story.ts";
import { Styles } from "./styles.ts";

/** Reads the slides of an Impress presentation. A hidden slide gives only its title, as its name. */
export function readOdp(source: Source, options: ReadOptions): Document {
  const file = new OpenDocumentFile(source, options);
  const [content, common] = [file.parse("content.xml"), file.parse("styles.xml")];
  const styles = new Styles(common, content);
  const size = slideSizeOf(common);
  const sections = childrenOf(childrenOf(childOf(content, "body"))[0], "page").map((page, index): Section => {
    const story = newStory({ file, styles, blocksIn });
    const slide: Section = { kind: "slide", number: index + 1, blocks: [], hidden: story.hidden.all };
    const shapes = shapesIn(page);
    const titles = shapes.filter(({ attribs }) => attribs.class === "title");
    const title = titles.flatMap((shape) => headingOf(shapeBlocks(shape, story, size)));
    if (styles.properties("drawing-page", page.attribs["style-name"]).visibility === "hidden") {
      return { ...slide, name: blocksText(title) || undefined, isHidden: true };
    }
    const rest = shapes.filter((shape) => !titles.includes(shape)).flatMap((shape) => shapeBlocks(shape, story, size));
    const asides = options.forPrint ? [] : [...childrenOf(page, "annotation").map(commentOf), ...notesOf(page, story)];
    const blocks = [...title, ...rest, ...asides];
    return { ...slide, blocks, ...blocks.length > 0 && { style: { size } } };
  });
  if (options.forPrint) {
    file.warnings.add(
      `Slides are set as plain pages. Set libreoffice = "soffice" under [pdf] in the config to have them drawn.`,
    );
  }
  return file.complete({ sections, warnings: [] });
}

function slideSizeOf(common: Element | undefined): Size | undefined {
  const [master] = findAll(common, "master-page");
  const layout = new Styles(common, common).element("page-layout", master?.attribs["page-layout-name"]);
  const given = childOf(layout, "page-layout-properties")?.attribs ?? {};
  const [width = 0, height = 0] = [pointsOf(given["page-width"]), pointsOf(given["page-height"])];
  return isPageSize({ width, height }) ? { width, height } : undefined;
}

/** The shapes of a page, with those inside its groups and links. An unfilled placeholder shows nothing. */
function shapesIn(parent: Element | undefined): Element[] {
  return childrenOf(parent).flatMap((child) => {
    if (child.name === "g" || child.name === "a") return shapesIn(child);
    const { placeholder, class: role } = child.attribs;
    return isDrawing(child) && placeholder !== "true" && role !== "page-number" ? child : [];
  });
}

function shapeBlocks(shape: Element, story: Story, size?: Size): Block[] {
  const { runs, blocks } = drawingOf(shape, story);
  const all = blocks.flatMap((block) => block.kind === "text_box" ? block.blocks : block);
  if (runs.length > 0) all.unshift({ kind: "paragraph", runs });
  const reason = whyHidden(shape, size);
  if (!reason) return all.length > 0 ? [{ kind: "group", blocks: all }] : [];
  story.hidden.add(blocksText(all), reason);
  story.hidden.endPassage();
  return [];
}

function whyHidden({ attribs }: Element, size?: Size): string | undefined {
  if (attribs.display === "none") return MARKED_HIDDEN;
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => pointsOf(attribs[name]) ?? NaN);
  const isOff = size && (left >= size.width || top >= size.height || left + width < 0 || top + height < 0);
  return isOff ? "off the slide" : undefined;
}

function headingOf(blocks: Block[]): Block[] {
  const lines = allBlocks(blocks).flatMap((block) => "runs" in block ? [block.runs] : []);
  const runs = lines.flatMap((line, index) => index > 0 ? [{ text: " " }, ...line] : line);
  return runs.length > 0 ? [{ kind: "heading", level: 1, runs }] : [];
}

function notesOf(page: Element, story: Story): Block[] {
  const blocks = shapesIn(childOf(page, "notes")).filter(({ attribs }) => (attribs.class ?? "notes") === "notes")
    .flatMap((shape) => blocksIn(childOf(shape, "text-box") ?? shape, story));
  return blocks.length > 0 ? [{ kind: "speaker_notes", blocks }] : [];
}
