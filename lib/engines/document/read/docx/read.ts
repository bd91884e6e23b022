import type { Element } from "domhandler";
import type { Block, Document, Footnote, HeaderOrFooter, Section } from "../../model.ts";
import { isPageSize, PAGE_MARGIN } from "../../paper.ts";
import { eachSide, type PageStyle } from "../../style.ts";
import { hexColor, isOn, isTrue, numberIn, OfficeFile, type Part } from "../office/package.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { Comments } from "./comments.ts";
import { Numbering } from "./numbering.ts";
import { blocksIn, blocksOf } from "./paragraphs.ts";
import { elementsIn, type Story } from "./story.ts";
import { lengthIn, Styles, TWIPS } from "./styles.ts";

/** The elements of one of Word's sections, and its `sectPr`. */
interface WordSection {
  elements: Element[];
  properties?: Element;
}

/** Reads a Word document, with its headers and footers. Its notes are gathered at the end. */
export function readDocx(source: Source, options: ReadOptions): Document {
  const file = new OfficeFile(source, options);
  const { main } = file;
  const body = childOf(main.root, "body");
  if (childOf(body, "altChunk")) {
    file.warnings.add("A file that is embedded in the text is left out. Save the document again in Word.");
  }
  const story: Story = {
    part: main,
    styles: new Styles(main),
    numbering: new Numbering(main),
    comments: new Comments(main),
    fields: [],
    notes: [],
    hidden: [],
    blocksIn,
    background: options.forPrint ? undefined : paperColor(main),
  };
  const sections: Section[] = [];
  const running = new RunningText(story);
  for (const { elements, properties } of wordSections(body)) {
    const { header = [], footer = [] } = Object.groupBy(running.next(properties), ({ kind }) => kind);
    const blocks = blocksOf(elements, story);
    const last = sections.at(-1);
    // Word's sections only change the page's layout, so a reader gets them as one.
    if (last && !options.forPrint) last.blocks = last.blocks.concat(header, blocks, footer);
    else if (last && childOf(properties, "type")?.attribs.val === "continuous") {
      last.blocks = last.blocks.concat(blocks);
    } else {
      const [number, style] = [sections.length + 1, pageStyle(properties)];
      sections.push({ kind: "flow", number, blocks: [...header, ...blocks, ...footer], hidden: [], style });
    }
  }
  const last = sections.at(-1)!;
  last.blocks = last.blocks.concat(notesOf(story), story.comments.takeRest());
  last.hidden = story.hidden;
  return file.documentOf(sections);
}

function wordSections(body: Element | undefined): WordSection[] {
  const sections: WordSection[] = [];
  let elements: Element[] = [];
  for (const element of elementsIn(body)) {
    elements.push(element);
    const properties = childOf(element, "pPr", "sectPr");
    if (!properties) continue;
    sections.push({ elements, properties });
    elements = [];
  }
  const isOpen = elements.length > 0 || sections.length === 0;
  return isOpen ? [...sections, { elements, properties: childOf(body, "sectPr") }] : sections;
}

/** The colour of the page, unless a drawing may lie behind the text, as on a cover. */
function paperColor(main: Part): string | undefined {
  const headers = main.relations.values().filter(({ type }) => type === "header");
  const parts = [main, ...headers.map(({ target }) => main.file.part(target))];
  const isBehind = ({ attribs }: Element): boolean => isTrue(attribs.behindDoc) || /z-index:-/.test(attribs.style);
  if (parts.some(({ root }) => findAll(root, "anchor", "shape", "rect", "group").some(isBehind))) return undefined;
  return hexColor(childOf(main.root, "background")?.attribs.color) ?? "#ffffff";
}

function pageStyle(properties: Element | undefined): PageStyle {
  const [width, height] = ["w", "h"].map((side) => (numberIn(childOf(properties, "pgSz"), side) ?? 0) / TWIPS);
  return {
    size: isPageSize({ width, height }) ? { width, height } : undefined,
    margin: eachSide((side) => Math.abs(lengthIn([properties], "pgMar", side) ?? PAGE_MARGIN)),
  };
}

/** Tracks the headers and footers from section to section. A section that names none inherits the previous ones. */
class RunningText {
  /** Parts by their kind and the pages that they are for, such as "header first". */
  #current = new Map<string, Part | undefined>();
  #seen = new Set<Part | undefined>();
  #hasEvenPages: boolean;

  constructor(private story: Story) {
    this.#hasEvenPages = isOn(childOf(story.part.related("settings")?.root, "evenAndOddHeaders"));
  }

  /** The next section's headers and footers. For printing that is all of them, and for reading only the new ones. */
  next(properties: Element | undefined): HeaderOrFooter[] {
    const { part: main } = this.story;
    const { forPrint } = main.file.options;
    for (const child of childrenOf(properties).filter(({ name }) => name.endsWith("Reference"))) {
      this.#current.set(`${child.name.replace("Reference", "")} ${child.attribs.type}`, main.follow(child));
    }
    if (this.#current.size === 0) return [];
    const pages = ["default"];
    if (isOn(childOf(properties, "titlePg"))) pages.unshift("first");
    if (this.#hasEvenPages && !forPrint) pages.push("even");
    return (["header", "footer"] as const).flatMap((kind) =>
      pages.flatMap((which): HeaderOrFooter[] => {
        const part = this.#current.get(`${kind} ${which}`);
        const repeated = this.#seen.has(part);
        this.#seen.add(part);
        if (repeated && !forPrint) return [];
        const blocks = blocksOfPart(part?.root, part, this.story);
        const style = { frame: {}, firstPageOnly: which === "first" };
        return forPrint || blocks.length > 0 ? [{ kind, blocks, repeated, style }] : [];
      })
    );
  }
}

/** The blocks of an element in another part than the body. */
function blocksOfPart(element: Element | undefined, part: Part | undefined, story: Story): Block[] {
  return part ? blocksIn(element, { ...story, part, fields: [], notes: [] }) : [];
}

function notesOf(story: Story): Footnote[] {
  if (story.notes.length === 0) return [];
  const found = new Map<string, { note: Element; part?: Part }>();
  for (const part of [story.part.related("footnotes"), story.part.related("endnotes")]) {
    for (const note of childrenOf(part?.root)) found.set(`${note.name} ${note.attribs.id}`, { note, part });
  }
  return story.notes.map(({ kind, id }, index) => {
    const { note, part } = found.get(`${kind} ${id}`) ?? {};
    return { kind: "footnote", id: String(index + 1), blocks: blocksOfPart(note, part, story) };
  });
}
