import type { Element } from "domhandler";
import { type Block, BODY_TEXT, eachSide, plainParagraph, type Section } from "../../typeset/boxes.ts";
import { pageNumber } from "../../typeset/pages.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { A4, isPageSize, PAGE_MARGIN } from "../../paper.ts";
import { isOn, numberIn, type OfficeFile, type Part } from "../office/package.ts";
import { Numbering } from "./numbering.ts";
import { blocksIn, blocksOf, elementsIn, type Story } from "./paragraphs.ts";
import { lengthIn, Styles, TWIPS } from "./styles.ts";

/** Reads a Word document, with its headers and footers. Its notes are gathered at the end. */
export async function readDocument(file: OfficeFile): Promise<Section[]> {
  const { main } = file;
  const others = [...main.relations.values()].filter(({ type }) => /^(header|footer|footnotes|endnotes)$/.test(type));
  for (const part of [main, ...others.map(({ target }) => file.part(target))]) await file.loadPictures(part);
  const story: Story = { part: main, styles: new Styles(main), numbering: new Numbering(main), fields: [], notes: [] };
  const body = childOf(main.root, "body");
  if (childOf(body, "altChunk")) {
    file.draft.warnings.add("A file that is embedded in the text is left out. Save the document again in Word.");
  }
  const sections: Section[] = [];
  // A section that names no header or footer has those of the section before it.
  const running = new Map<string, Part | undefined>();
  let pending: Element[] = [];
  const close = (properties: Element | undefined): void => {
    const blocks = blocksOf(pending, story);
    pending = [];
    for (const child of childrenOf(properties).filter(({ name }) => name.endsWith("Reference"))) {
      running.set(`${child.name} ${child.attribs.type}`, main.follow(child));
    }
    const last = sections.at(-1);
    if (last && childOf(properties, "type")?.attribs.val === "continuous") last.blocks = last.blocks.concat(blocks);
    else sections.push({ ...pageOf(properties, new Map(running), story, sections.length === 0), blocks });
  };
  for (const element of elementsIn(body)) {
    pending.push(element);
    const properties = childOf(element, "pPr", "sectPr");
    if (properties) close(properties);
  }
  if (pending.length > 0 || sections.length === 0) close(childOf(body, "sectPr"));
  sections.at(-1)!.blocks.push(...notesOf(story));
  return sections;
}

function pageOf(
  properties: Element | undefined,
  running: Map<string, Part | undefined>,
  story: Story,
  isFirst: boolean,
): Omit<Section, "blocks"> {
  const [width, height] = ["w", "h"].map((side) => (numberIn(childOf(properties, "pgSz"), side) ?? 0) / TWIPS);
  const hasCover = isFirst && isOn(childOf(properties, "titlePg"));
  const blocks = (kind: string, page: number, count: number): Block[] => {
    const part = running.get(`${kind}Reference ${hasCover && page === 1 ? "first" : "default"}`);
    return part ? blocksIn(part.root, { ...story, part, fields: [], notes: [], pages: { page, count } }) : [];
  };
  return {
    size: story.part.file.draft.paper ?? (isPageSize({ width, height }) ? { width, height } : A4),
    margin: eachSide((side) => Math.abs(lengthIn([properties], "pgMar", side) ?? PAGE_MARGIN)),
    header: (page, count) => blocks("header", page, count),
    footer: running.size > 0 ? (page, count) => blocks("footer", page, count) : pageNumber,
  };
}

function notesOf(story: Story): Block[] {
  const found = new Map<string, { note: Element; part: Part }>();
  for (const part of [story.part.related("footnotes"), story.part.related("endnotes")]) {
    for (const note of childrenOf(part?.root)) found.set(`${note.name} ${note.attribs.id}`, { note, part: part! });
  }
  const children = story.notes.flatMap(({ kind, id }, index): Block[] => {
    const { note, part } = found.get(`${kind} ${id}`) ?? {};
    const marker = plainParagraph(`${index + 1}.`, { ...BODY_TEXT, size: 9 });
    const frame = { marker, anchors: [`note ${index + 1}`] };
    return part ? [{ kind: "group", frame, children: blocksIn(note, { ...story, part, fields: [], notes: [] }) }] : [];
  });
  const borders = eachSide((side) => side === "top" ? { width: 0.5, color: "#999999" } : undefined);
  return children.length > 0
    ? [{ kind: "group", frame: { margin: [18, 0, 0, 0], padding: [6, 0, 0, 20], borders }, children }]
    : [];
}
