import type { Element } from "domhandler";
import type { Document, HeaderOrFooter } from "../../model.ts";
import { isPageSize, PAGE_MARGIN } from "../../paper.ts";
import { eachSide, type PageStyle } from "../../style.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";
import { aroundBody } from "../parsing/paragraphs.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { damaged } from "../parsing/zip.ts";
import { blocksIn } from "./blocks.ts";
import { OpenDocumentFile, pointsOf } from "./package.ts";
import { newStory, type Story } from "./story.ts";
import { colorOf, Styles } from "./styles.ts";

/** Reads a Writer document, with its headers and footers. Its notes are gathered at the end. */
export function readOdt(source: Source, options: ReadOptions): Document {
  const file = new OpenDocumentFile(source, options);
  const [content, common] = [file.parse("content.xml"), file.parse("styles.xml")];
  const body = childOf(content, "body", "text");
  if (!body) throw damaged(file.name, "it holds no text");
  const story = newStory({ file, styles: new Styles(common, content), blocksIn });
  for (const region of childrenOf(childOf(body, "tracked-changes"))) {
    story.changes.set(region.attribs.id, childrenOf(region)[0]);
  }
  story.background = mayHaveBackdrop(content, common) ? undefined : "#ffffff";
  const pageStory = { ...story, styles: new Styles(common, common) };
  const pages = masterPagesOf(content, common);
  const running = pages.flatMap((page) => runningTextOf(page, pageStory));
  const blocks = aroundBody(blocksIn(body, story), running, options).concat(story.notes);
  const style = pageStyleOf(pageStory.styles.element("page-layout", pages[0]?.attribs["page-layout-name"]));
  return file.complete({
    sections: [{ kind: "flow", number: 1, blocks, hidden: story.hidden.all, style }],
    warnings: [],
  });
}

/** Whether a colour or a drawing may lie behind the text, as on a cover. */
function mayHaveBackdrop(...parts: (Element | undefined)[]): boolean {
  const kinds = ["page-layout-properties", "drawing-page-properties", "graphic-properties", "table-properties"];
  return parts.flatMap((part) => findAll(childOf(part, "automatic-styles"), ...kinds)).some(({ name, attribs }) => {
    if (name === "graphic-properties") return attribs["run-through"] === "background";
    return (colorOf(attribs["background-color"]) ?? "#ffffff") !== "#ffffff" || (attribs.fill ?? "none") !== "none";
  });
}

/** The master pages that the text uses: those that its styles name, those that follow them, and the default one. */
function masterPagesOf(content: Element | undefined, common: Element | undefined): Element[] {
  const all = childrenOf(childOf(common, "master-styles"), "master-page");
  const styles = new Styles(common, content);
  const named = findAll(childOf(content, "body", "text"), "p", "h", "table", "tracked-changes")
    .filter(({ name }) => name !== "tracked-changes")
    .map(({ name, attribs }) => styles.properties(name === "table" ? name : "paragraph", attribs["style-name"]))
    .map((properties) => properties["master-page-name"]);
  const names = new Set([named[0] || all[0]?.attribs.name, ...named]);
  const byName = new Map(all.map((page) => [page.attribs.name, page]));
  for (const name of names) names.add(byName.get(name ?? "")?.attribs["next-style-name"]);
  return [...names].flatMap((name) => byName.get(name ?? "") ?? []);
}

function runningTextOf(page: Element, story: Story): HeaderOrFooter[] {
  const { name: own, "next-style-name": next = own } = page.attribs;
  return childrenOf(page).flatMap((element): HeaderOrFooter[] => {
    const [, kind, pages] = /^(header|footer)(?:-(first|left))?$/.exec(element.name) ?? [];
    if (!kind || element.attribs.display === "false" || (pages === "left" && story.file.options.forPrint)) return [];
    const blocks = blocksIn(element, story);
    const style = { frame: {}, firstPageOnly: pages === "first" || next !== own };
    return blocks.length > 0 ? [{ kind: kind as HeaderOrFooter["kind"], blocks, style }] : [];
  });
}

function pageStyleOf(layout: Element | undefined): PageStyle {
  const given = childOf(layout, "page-layout-properties")?.attribs ?? {};
  const [width = 0, height = 0] = [pointsOf(given["page-width"]), pointsOf(given["page-height"])];
  // A header lies inside the margins here, and outside them in the model.
  const hasRunning = (side: string): boolean =>
    childrenOf(childOf(layout, { top: "header-style", bottom: "footer-style" }[side] ?? "")).length > 0;
  const margin = eachSide((side) => {
    const own = Math.abs(pointsOf(given[`margin-${side}`]) ?? PAGE_MARGIN);
    return hasRunning(side) ? Math.max(own, PAGE_MARGIN) : own;
  });
  return { size: isPageSize({ width, height }) ? { width, height } : undefined, margin };
}
