import { Buffer } from "node:buffer";
import { safeLink } from "../../links.ts";
import type { Block, Comment, Run } from "../../model.ts";
import { familyOf, type RunStyle } from "../../style.ts";
import { blocksText } from "../../text.ts";
import { MARKED_HIDDEN, whyUnreadable } from "../parsing/hidden.ts";
import { isShown, meaningOf, pageBreak, roleOf } from "../parsing/paragraphs.ts";
import { checkBox } from "../parsing/text.ts";
import { equationsIn } from "./equations.ts";
import type { RtfFile } from "./file.ts";
import { applyFormat, innerState, type State } from "./state.ts";
import { type Control, findGroups, type Group, groupsIn, isGroup, valueIn } from "./syntax.ts";
import { BlockCollector, RowLayout } from "./tables.ts";

/** Groups that hold no text of the document, or a second copy of some for older programs. */
const SKIPPED = new Set(
  ("fonttbl colortbl stylesheet info listtable listoverridetable revtbl rsidtbl filetbl nonshppict nonesttables " +
    "shprslt xe tc tcn pn pnseclvl ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn template sp fldinst objdata").split(
      " ",
    ),
);
const COUNTERS = new Map<string, RunStyle["counter"]>([["PAGE", "page"], ["NUMPAGES", "page_count"]]);
/** A form's result when it still has its default. */
const DEFAULT_RESULT = 25;
export const TWIPS = 20;

/** The blocks of a stretch of text: the body, a note, a header or a text box. */
export function blocksOfStory(group: Group, file: RtfFile, background?: string, standIns?: number): Block[] {
  return new Story(file, background).read(group, { look: {}, paragraph: {}, standIns });
}

class Story {
  #blocks: BlockCollector;
  #row = new RowLayout();
  #nestedRow?: RowLayout;
  /** What the current paragraph has so far. `after` is its comments and text boxes. */
  #runs: Run[] = [];
  #after: Block[] = [];
  #anchors: string[] = [];
  #marker?: string;
  #author?: string;
  /** The state of the last text, for a paragraph that no `\par` ends. */
  #lastState?: State;
  #pageKinds = new Set<string>();

  constructor(private file: RtfFile, private background?: string) {
    this.#blocks = new BlockCollector(file.name);
  }

  read(group: Group, state: State): Block[] {
    this.#readItems(group, state);
    this.#endParagraph(this.#lastState ?? state);
    return this.#blocks.finish();
  }

  #readItems(group: Group | undefined, outer: State): void {
    const { characters } = this.file;
    const state = innerState(outer);
    for (const item of group?.items ?? []) {
      if (isGroup(item)) {
        this.#readGroup(item, state);
        continue;
      }
      const text = characters.textOf(item, state);
      if (text) this.#addText(text, state);
      else if (typeof item !== "string") this.#readControl(item, state);
    }
    characters.endGroup();
  }

  #readGroup(group: Group, state: State): void {
    const { file } = this;
    const { name = "" } = group;
    const text = (): string => file.characters.plainText(group, state).trim();
    if (/^(header|footer)[lrf]?$/.test(name)) return this.#readRunning(group, state);
    switch (name) {
      case "listtext":
      case "pntext":
        return void (this.#marker = text());
      case "bkmkstart":
        return void this.#anchors.push(text());
      case "atrfstart":
        return file.quotes.open(text());
      case "atrfend":
        return file.quotes.close(text());
      case "atnauthor":
        return void (this.#author = text());
      case "annotation":
        return void (file.options.forPrint || this.#after.push(this.#commentOf(group, state)));
      case "footnote": {
        if (state.look.isHidden) return file.hidden.add(text(), MARKED_HIDDEN);
        const number = file.addNote(blocksOfStory(group, file, this.background, state.standIns));
        return this.#add({ text: number, footnote: number }, state);
      }
      case "field":
        return this.#readField(group, state);
      case "pict":
        return this.#readPicture(group, state);
      case "shp":
      case "shpgrp":
      case "do":
        return this.#readShape(group, state);
      case "object":
        return this.#readItems(groupsIn(group, "result")[0], state);
      case "upr":
        return this.#readItems(groupsIn(group, "ud")[0], state);
      case "mmath":
        for (const equation of equationsIn(group, file.characters, state)) this.#add(equation, state);
        return;
      case "nesttableprops":
        this.#nestedRow = new RowLayout();
        this.#readItems(group, state);
        return void (this.#nestedRow = undefined);
      default:
        if (name === "shppict" || !(group.isOptional || SKIPPED.has(name))) this.#readItems(group, state);
    }
  }

  #readControl(control: Control, state: State): void {
    const { colors, options } = this.file;
    const { word } = control;
    const depth = word.startsWith("nest") ? Math.max(state.paragraph.tableDepth ?? 0, 2) : 1;
    if (word === "par") this.#endParagraph(state);
    else if (word === "cell" || word === "nestcell") {
      this.#endParagraph(state, depth);
      this.#blocks.endCell(depth);
    } else if (word === "row" || word === "nestrow") this.#blocks.endRow(depth, this.#nestedRow ?? this.#row);
    else if (word === "trowd" && !this.#nestedRow) this.#row = new RowLayout();
    else if (word === "page" || word === "sect") {
      if (this.#runs.length > 0) this.#endParagraph(state);
      if (options.forPrint && word === "page") this.#blocks.add([pageBreak()], 0);
    } else if (word === "titlepg" || word === "facingp") this.#pageKinds.add(word);
    else if (word === "chpgn") this.#add({ text: "", style: { counter: "page" } }, state);
    else {
      applyFormat(state, control, colors);
      (this.#nestedRow ?? this.#row).take(control, colors);
    }
  }

  /** The colour behind the text. That of a cell in a nested table is not known until its row ends. */
  #backgroundOf({ paragraph: { background, tableDepth = 0 } }: State): string | undefined {
    if (background || tableDepth === 0) return background ?? this.background;
    const cell = tableDepth === 1 ? this.#row.cells[this.#blocks.column] : undefined;
    return cell && (cell.background ?? this.background);
  }

  #addText(text: string, state: State): void {
    const { look } = state;
    const isReadable = this.file.options.forPrint || !text.trim();
    const reason = look.isHidden ? MARKED_HIDDEN : !isReadable && whyUnreadable(look, this.#backgroundOf(state));
    if (reason) this.file.hidden.add(text, reason);
    else this.#add({ text: look.isCapitals ? text.toUpperCase() : text }, state);
  }

  #add(run: Run, state: State): void {
    const { characters, hidden, quotes, options: { forPrint } } = this.file;
    const { bold, italic, struck, inserted, script, isDeleted, isHidden, size, color, highlight, underline } =
      state.look;
    if (isHidden || (forPrint && isDeleted)) return;
    const family = familyOf(characters.fontName(state));
    const style = { size, family, underline, highlight, color: this.#backgroundOf(state) && color, ...run.style };
    const marks = { struck: struck || isDeleted, inserted: forPrint || isDeleted ? undefined : inserted };
    this.#runs.push({
      bold,
      italic,
      script: run.footnote ? undefined : script,
      link: state.link,
      ...marks,
      ...run,
      style,
    });
    this.#lastState = state;
    quotes.add(run.text);
    hidden.endPassage();
  }

  #endParagraph({ paragraph, look }: State, depth = paragraph.tableDepth ?? 0): void {
    const { file } = this;
    const { forPrint } = file.options;
    const [runs, after, anchors] = [this.#runs.splice(0), this.#after.splice(0), this.#anchors.splice(0)];
    const item = file.lists.next(paragraph.list, paragraph.listDepth ?? 0, this.#marker);
    const styleName = file.styleNames.get(paragraph.style ?? 0) ?? "";
    const { align, background, breakBefore } = paragraph;
    const style = { align, ...background && { frame: { background } } };
    const isEmpty = !runs.some((run) => isShown(run) || (forPrint && run.style?.counter));
    const blocks = isEmpty
      ? []
      : meaningOf({ ...roleOf(paragraph.outline, styleName, item), runs, anchors, style }, styleName);
    const before = forPrint && breakBefore && !look.isHidden ? [pageBreak()] : [];
    this.#blocks.add([...before, ...blocks, ...after], depth);
    this.#marker = undefined;
    file.quotes.add(" ");
    file.hidden.endPassage();
  }

  #readRunning(group: Group, { standIns }: State): void {
    const { file } = this;
    const [kind, pages] = [group.name!.startsWith("header") ? "header" as const : "footer" as const, group.name![6]];
    if (pages === "f" && !this.#pageKinds.has("titlepg")) return;
    if (pages === "l" && (!this.#pageKinds.has("facingp") || file.options.forPrint)) return;
    const blocks = blocksOfStory(group, file, this.background, standIns);
    if (blocks.length > 0) file.running.push({ kind, blocks, style: { frame: {}, firstPageOnly: pages === "f" } });
  }

  #commentOf(group: Group, state: State): Comment {
    const { file } = this;
    const [id, packed] = ["atnref", "atndate"].map((name) =>
      file.characters.plainText(groupsIn(group, name)[0]).trim()
    );
    const quote = file.quotes.of(id);
    const text = blocksText(blocksOfStory(group, file, undefined, state.standIns)).trim();
    return { kind: "comment", text, quote, author: this.#author || undefined, date: dateOf(Number(packed)) };
  }

  #readField(field: Group, state: State): void {
    const { characters, options } = this.file;
    const instruction = characters.plainText(groupsIn(field, "fldinst")[0], state).trim();
    const [form] = findGroups(field, "formfield").flatMap((group) =>
      valueIn(group, "fftype") ? group : groupsIn(group)
    );
    const counter = COUNTERS.get(instruction.split(/\s/)[0]);
    if (counter && options.forPrint) return this.#add({ text: "", style: { counter } }, state);
    if (/^FORM(CHECKBOX|DROPDOWN)/.test(instruction)) {
      const saved = valueIn(form, "ffres") ?? DEFAULT_RESULT;
      const result = saved === DEFAULT_RESULT ? valueIn(form, "ffdefres") ?? 0 : saved;
      const choices = groupsIn(form, "ffl");
      return this.#addText(choices.length > 0 ? characters.plainText(choices[result]) : checkBox(result === 1), state);
    }
    const [, local, target] = /^HYPERLINK\s+(\\l\s+)?"?([^"]*)/.exec(instruction) ?? [];
    const link = (local ? `#${target}` : safeLink(target)) ?? state.link;
    this.#readItems(groupsIn(field, "fldrslt")[0], { ...state, link });
  }

  #readPicture(group: Group, state: State, shape = groupsIn(group, "picprop")[0]): void {
    const { file } = this;
    const alt = file.propertyOf(shape, "wzDescription");
    const isBitmap = valueIn(group, "pngblip") || valueIn(group, "jpegblip");
    if (file.options.pictures && !isBitmap) file.warnings.add("A picture is left out. It is a metafile.");
    const digits = file.options.pictures && isBitmap && group.items.filter((item) => typeof item === "string").join("");
    const bytes = digits ? Buffer.from(digits.replace(/\s/g, ""), "hex") : undefined;
    const width = (valueIn(group, "picwgoal") ?? 0) * (valueIn(group, "picscalex") ?? 100) / 100 / TWIPS;
    this.#add(
      { text: "", picture: { alt, bytes }, style: { picture: { width: width > 0 ? width : undefined } } },
      state,
    );
  }

  #readShape(group: Group, state: State): void {
    const { file } = this;
    const shape = groupsIn(group, "shpinst")[0] ?? group;
    const [picture] = findGroups(file.valueOf(shape, "pib"), "pict");
    if (picture) this.#readPicture(picture, state, shape);
    for (const part of groupsIn(shape)) {
      if (part.name === "shp" || part.name === "shpgrp") this.#readShape(part, state);
      if (part.name !== "shptxt" && part.name !== "dptxbxtext") continue;
      const blocks = blocksOfStory(part, file, undefined, state.standIns);
      if (blocks.length > 0) this.#after.push({ kind: "text_box", blocks });
    }
    const wordArt = !file.options.forPrint && file.propertyOf(shape, "gtextUNICODE");
    if (wordArt) this.#after.push({ kind: "text_box", blocks: [{ kind: "paragraph", runs: [{ text: wordArt }] }] });
  }
}

/** Word packs a time into one number: the minute, hour, day, month and year, from its lowest bits up. */
function dateOf(packed: number): string | undefined {
  const [day, month] = [packed >> 11 & 31, packed >> 16 & 15];
  if (!day || !month) return undefined;
  const time = Date.UTC(1900 + (packed >> 20 & 511), month - 1, day, packed >> 6 & 31, packed & 63);
  return new Date(time).toISOString().slice(0, "2000-01-01T00:00".length);
}
