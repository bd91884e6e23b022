import type { Element } from "domhandler";
import type { Block } from "../../model.ts";
import type { Align } from "../../style.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { isShown, type ListMark, meaningOf, pageBreak, roleOf } from "../parsing/paragraphs.ts";
import { isDrawing } from "./drawings.ts";
import { type Counts, nextMark } from "./lists.ts";
import { countIn } from "./package.ts";
import { contentOf } from "./runs.ts";
import type { Story } from "./story.ts";
import { colorOf } from "./styles.ts";
import { tableOf } from "./tables.ts";

/** The list around a list. */
interface OuterList {
  style?: string;
  counts: Counts;
  depth: number;
}

/** Elements that only hold blocks. The `-source` of an index holds its templates, and is not one of them. */
const CONTAINERS = /^(index-body|index-title|table-of-content|[a-z]+-index|bibliography|region-\w+)$/;
const MARKS = /^(change|change-start|change-end|annotation|a)$/;
const ALIGNS: Record<string, Align> = { center: "center", end: "right", right: "right", justify: "justify" };
const DEEPEST_LEVEL = 10;

/** The blocks of a body, a cell, a note or a shape. */
export function blocksIn(parent: Element | undefined, story: Story): Block[] {
  return childrenOf(parent).flatMap((element) => blocksOf(element, story));
}

function blocksOf(element: Element, story: Story): Block[] {
  const { name, attribs } = element;
  if (name === "p" || name === "h") return paragraphOf(element, story, headingMark(element, story));
  if (name === "list") return listOf(element, story);
  if (name === "table") return tableOf(element, story);
  if (name === "numbered-paragraph") {
    const list = {
      style: attribs["style-name"],
      counts: story.lists.countsOf(element),
      depth: depthIn(element, "level"),
    };
    return itemOf(element, story, list);
  }
  if (name === "section") {
    const isHidden = story.look.isHidden || attribs.display === "none" || attribs["is-hidden"] === "true";
    const own = colorOf(story.styles.properties("section", attribs["style-name"])["background-color"]);
    return blocksIn(element, {
      ...story,
      look: { ...story.look, isHidden },
      background: own ? undefined : story.background,
    });
  }
  if (isDrawing(element) || MARKS.test(name)) {
    const { runs, after } = contentOf([element], story.look, story);
    return [...runs.some(isShown) ? meaningOf({ kind: "paragraph", runs }, "") : [], ...after];
  }
  return CONTAINERS.test(name) ? blocksIn(element, story) : [];
}

function paragraphOf(element: Element, story: Story, mark?: ListMark): Block[] {
  const { styles, file: { options: { forPrint } } } = story;
  const name = element.attribs["style-name"];
  const properties = styles.properties("paragraph", name);
  const fill = colorOf(properties["background-color"]);
  const look = styles.look("paragraph", name, story.look);
  look.isHidden ||= childOf(element, "hidden-paragraph")?.attribs["is-hidden"] === "true";
  const { runs, anchors, after } = contentOf(element.children, look, {
    ...story,
    background: fill ?? story.background,
  });
  const before = forPrint && properties["break-before"] === "page" ? [pageBreak()] : [];
  if (!runs.some(isShown)) return [...before, ...after];
  const styleName = styles.displayName(name);
  const outline = element.name === "h" ? Math.min(depthIn(element, "outline-level"), DEEPEST_LEVEL - 2) : undefined;
  const style = { align: ALIGNS[properties["text-align"] ?? ""], ...fill && { frame: { background: fill } } };
  return [...before, ...meaningOf({ ...roleOf(outline, styleName, mark), runs, anchors, style }, styleName), ...after];
}

/** A level as a depth from 0. */
function depthIn(element: Element, attribute: string): number {
  return Math.min(countIn(element, attribute), DEEPEST_LEVEL) - 1;
}

/** The number that the document's outline gives to a heading that is in no list. */
function headingMark(heading: Element, { styles, lists }: Story): ListMark | undefined {
  const { "style-name": name, "is-list-header": isUnnumbered, "start-value": start } = heading.attribs;
  if (heading.name !== "h" || isUnnumbered === "true") return undefined;
  const outline = styles.element("outline-style");
  const listStyle = styles.properties("paragraph", name)["list-style-name"];
  if (!outline || (listStyle !== undefined && listStyle !== outline.attribs.name)) return undefined;
  const mark = nextMark(outline, lists.outline, depthIn(heading, "outline-level"), start);
  return mark.ordered ? mark : undefined;
}

function listOf(element: Element, story: Story, outer?: OuterList): Block[] {
  const style = element.attribs["style-name"] ?? outer?.style;
  const list = { style, counts: outer?.counts ?? story.lists.countsOf(element), depth: outer ? outer.depth + 1 : 0 };
  return childrenOf(element).flatMap((item) => itemOf(item, story, list));
}

/** Only the first paragraph of an item gets its marker. An item that starts with a nested list is not counted. */
function itemOf(item: Element, story: Story, list: OuterList): Block[] {
  const { styles } = story;
  const children = childrenOf(item).filter(({ name }) => name !== "number" && name !== "soft-page-break");
  return children.flatMap((child, index) => {
    if (child.name === "list") return listOf(child, story, list);
    if (child.name !== "p" && child.name !== "h") return blocksOf(child, story);
    if (index > 0 || item.name === "list-header") return paragraphOf(child, story);
    const name = item.attribs["style-override"] ?? list.style ??
      styles.properties("paragraph", child.attribs["style-name"])["list-style-name"];
    const outline = styles.element("outline-style");
    const isOutline = outline && name === outline.attribs.name;
    const [style, counts] = isOutline
      ? [outline, story.lists.outline]
      : [styles.element("list-style", name), list.counts];
    return paragraphOf(child, story, nextMark(style, counts, list.depth, item.attribs["start-value"]));
  });
}
