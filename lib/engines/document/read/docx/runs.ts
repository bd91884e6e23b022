import type { Element } from "domhandler";
import { safeLink } from "../../links.ts";
import type { Block, Run } from "../../model.ts";
import { LINK_COLOR, type RunStyle } from "../../style.ts";
import { equationOf } from "../office/equations.ts";
import { graphicsIn } from "../office/graphics.ts";
import { altTextOf, EMU, isOn, numberIn } from "../office/package.ts";
import { MARKED_HIDDEN, whyUnreadable } from "../parsing/hidden.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import type { Field, Story } from "./story.ts";
import { checkBox, type RunLook } from "../parsing/text.ts";
import { type Chain, lookUp } from "./styles.ts";
import { symbolOf } from "./symbols.ts";

/** What a paragraph holds. Tabs and page breaks are runs of their own. `after` has its text boxes, charts and comments. */
export interface Content {
  runs: Run[];
  anchors: string[];
  after: Block[];
}

/** What the elements around a run say about it. */
type Marks = Pick<Run, "link" | "struck" | "inserted">;

const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", cr: "\n", noBreakHyphen: "\u2011" };
const COUNTERS: Record<string, RunStyle["counter"]> = { PAGE: "page", NUMPAGES: "page_count" };
const NOT_CONTENT = /^(\w+Pr|Fallback)$/;

/** Reads the runs of a paragraph, whose style gives them the `inherited` properties. */
export function contentOf(paragraph: Element, inherited: Chain, story: Story): Content {
  const reader = new ContentReader(inherited, story);
  reader.read(paragraph, {});
  story.comments.quotes.add(" ");
  return reader.content;
}

class ContentReader {
  readonly content: Content = { runs: [], anchors: [], after: [] };
  /** How many runs there were when text was last hidden. Word cuts one passage into many runs. */
  #hiddenAt?: number;

  constructor(private inherited: Chain, private story: Story) {}

  read(element: Element, marks: Marks): void {
    const { name, attribs } = element;
    const { part, fields, comments, styles } = this.story;
    const { forPrint } = part.file.options;
    const readInside = (more: Marks = {}): void => {
      for (const child of childrenOf(element)) this.read(child, { ...marks, ...more });
    };
    switch (name) {
      case "r":
        return this.#readRun(element, marks);
      case "bookmarkStart":
        return void this.content.anchors.push(attribs.name);
      case "commentRangeStart":
      case "commentRangeEnd":
        return comments.mark(element);
      case "del":
      case "moveFrom":
        return forPrint ? undefined : readInside({ struck: true, inserted: undefined });
      case "ins":
      case "moveTo":
        return readInside(forPrint ? {} : { inserted: true });
      case "hyperlink": {
        const fragment = attribs.anchor ? `#${attribs.anchor}` : "";
        return readInside({ link: (part.link(element) ?? "") + fragment || marks.link });
      }
      case "fldSimple":
        fields.push({ instruction: attribs.instr ?? "", isShown: true });
        readInside();
        return this.#endField(styles.look(this.inherited));
      case "sdt": {
        const box = childOf(element, "sdtPr", "checkbox");
        if (!box || forPrint) return readInside();
        return this.#add({ ...marks, text: checkBox(isOn(childOf(box, "checked"))) });
      }
      case "oMath": {
        part.file.warnOfLook("An equation is given as plain text.");
        const equation = equationOf(element);
        if (equation.text.trim()) this.#add({ ...styles.look(this.inherited), ...marks, ...equation });
        return;
      }
      default:
        if (!NOT_CONTENT.test(name)) readInside();
    }
  }

  #add(run: Run): void {
    this.content.runs.push(run);
    this.story.comments.quotes.add(run.text);
  }

  #readRun(element: Element, marks: Marks): void {
    const { styles, fields, background } = this.story;
    const own = childOf(element, "rPr");
    const styled = styles.lineage(childOf(own, "rStyle")).map((style) => childOf(style, "rPr"));
    const chain = [own, ...styled, ...this.inherited];
    const look = { ...styles.look(chain, background), ...marks };
    look.link ??= fields.map(linkOf).findLast(Boolean);
    if (marks.link && !marks.link.startsWith("#") && !lookUp(chain, "color")) look.style.color = LINK_COLOR;
    const reason = this.#whyHidden(chain, look);
    if (reason) this.#hide(childrenOf(element, "t").map(textOf).join(""), reason);
    const first = this.content.runs.length;
    for (const child of childrenOf(element)) if (!isHiddenBy(reason, child)) this.#readPiece(child, look);
    const font = lookUp(chain, "rFonts")?.attribs.ascii;
    const isCapitals = isOn(lookUp(chain, "caps"));
    for (const run of this.content.runs.slice(first)) {
      if (isCapitals) run.text = run.text.toUpperCase();
      run.text = run.text.replace(/[\uf020-\uf0ff]/g, (character) => symbolOf(character.charCodeAt(0), font));
    }
  }

  #whyHidden(chain: Chain, { style }: RunLook): string | undefined {
    if (isOn(lookUp(chain, "vanish"))) return MARKED_HIDDEN;
    if (this.story.part.file.options.forPrint) return undefined;
    return whyUnreadable(style, this.story.background);
  }

  #hide(text: string, reason: string): void {
    const last = this.story.hidden.at(-1);
    if (last?.reason === reason && this.#hiddenAt === this.content.runs.length) last.text += text;
    else if (text.trim()) this.story.hidden.push({ reason, text });
    else return;
    this.#hiddenAt = this.content.runs.length;
  }

  #readPiece(element: Element, look: RunLook): void {
    const { name, attribs } = element;
    const { fields, notes, comments } = this.story;
    const add = (text: string): void => this.#add({ ...look, text });
    const field = fields.at(-1);
    if (name === "commentReference") this.content.after.push(...comments.take(attribs.id));
    else if (name === "fldChar") this.#readFieldBound(element, look);
    else if (name === "instrText" && field) field.instruction += textOf(element);
    else if (fields.some(({ isShown }) => !isShown)) return;
    else if (name === "t" || name === "delText") this.#addText(textOf(element).replace(/[\n\f]/g, " "), look);
    else if (name === "br") add(attribs.type === "page" ? "\f" : "\n");
    else if (name === "sym") add(symbolOf(parseInt(attribs.char, 16), attribs.font));
    else if (name === "ruby") this.read(childOf(element, "rubyBase") ?? element, {});
    else if (Object.hasOwn(CHARACTERS, name)) add(CHARACTERS[name]);
    else if (/^(foot|end)noteReference$/.test(name)) {
      const number = String(notes.push({ kind: name.replace("Reference", ""), id: attribs.id }));
      this.#add({ ...look, text: number, script: undefined, footnote: number });
    } else if (/^(drawing|pict|object|AlternateContent)$/.test(name)) {
      this.#readDrawing(childOf(element, "Choice") ?? element, look);
    }
  }

  #addText(text: string, look: RunLook): void {
    const field = this.story.fields.at(-1);
    const counter = field && counterOf(field);
    if (!counter) this.#add({ ...look, text });
    else if (!field.hasText) this.#add({ ...look, text, style: { ...look.style, counter } });
    if (field) field.hasText = true;
  }

  #readFieldBound(element: Element, look: RunLook): void {
    const { fields } = this.story;
    const type = element.attribs.fldCharType;
    if (type === "end") return this.#endField(look);
    const field = fields.at(-1);
    if (field && type === "separate") field.isShown = true;
    if (type !== "begin") return;
    const text = formFieldText(childOf(element, "ffData"));
    if (text) this.#add({ ...look, text });
    fields.push({ instruction: "", isShown: false });
  }

  /** A page number field with no saved value still needs a run, which the typesetter fills in. */
  #endField(look: RunLook): void {
    const field = this.story.fields.at(-1);
    if (field && counterOf(field)) this.#addText("", look);
    this.story.fields.pop();
  }

  #readDrawing(drawing: Element, look: RunLook): void {
    const { part } = this.story;
    const found = findAll(drawing, "blip", "imagedata", "txbxContent", "textpath");
    const [extent] = findAll(drawing, "extent");
    const [width, height] = ["cx", "cy"].map((side) => Math.max(numberIn(extent, side) ?? 0, 0) / EMU || undefined);
    const shapeWidth = Number(/(?:^|;)width:([\d.]+)pt/.exec(findAll(drawing, "shape")[0]?.attribs.style)?.[1]);
    const size = found.length === 1 ? { width: width ?? (shapeWidth || undefined), height } : undefined;
    const link = part.link(findAll(drawing, "hlinkClick")[0]) ?? look.link;
    const alt = altTextOf(drawing);
    for (const element of found) {
      if (element.name === "txbxContent") this.#readTextBox(element);
      else if (element.name === "textpath") this.#readWordArt(element);
      else this.#add({ text: "", link, picture: part.picture(element, alt), style: { ...look.style, picture: size } });
    }
    const graphics = graphicsIn(drawing, part);
    this.content.after.push(...graphics);
    if (found.length + graphics.length > 0 || !extent) return;
    part.file.warnOfLook("A shape is left out.");
    if (alt && !part.file.options.forPrint) this.#add({ text: "", picture: { alt } });
  }

  #readTextBox(element: Element): void {
    const blocks = this.story.blocksIn(element, { ...this.story, fields: [], background: undefined });
    if (blocks.length > 0) this.content.after.push({ kind: "text_box", blocks, style: { frame: {} } });
  }

  /** WordArt, such as the watermark "DRAFT", keeps its text in an attribute. */
  #readWordArt({ attribs: { string: text } }: Element): void {
    if (!text || this.story.part.file.options.forPrint) return;
    this.content.after.push({ kind: "text_box", blocks: [{ kind: "paragraph", runs: [{ text }] }] });
  }
}

/**
 * Whether a piece of a run is left out. A colour or size hides only text, and a field's start and end are never hidden.
 */
function isHiddenBy(reason: string | undefined, piece: Element): boolean {
  if (reason === MARKED_HIDDEN) return !/^(fldChar|instrText|commentReference)$/.test(piece.name);
  return reason !== undefined && piece.name === "t" && textOf(piece).trim() !== "";
}

/** The state of a check box or the choice in a drop-down list, which an old form keeps outside its text. */
function formFieldText(data: Element | undefined): string | undefined {
  const [box, list] = [childOf(data, "checkBox"), childOf(data, "ddList")];
  if (box) return checkBox(isOn(childOf(box, "checked") ?? childOf(box, "default")));
  return childrenOf(list, "listEntry")[numberIn(childOf(list, "result")) ?? 0]?.attribs.val;
}

function counterOf({ instruction }: Field): RunStyle["counter"] {
  return COUNTERS[instruction.trim().split(/\s/)[0].toUpperCase()];
}

function linkOf({ instruction }: Field): string | undefined {
  const [, local, target] = /^\s*HYPERLINK\s+(\\l\s+)?"([^"]*)"/.exec(instruction) ?? [];
  return local ? `#${target}` : safeLink(target);
}
