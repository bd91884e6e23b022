import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { safeLink } from "../../links.ts";
import type { Block, Comment, Run } from "../../model.ts";
import { minuteOf } from "../office/package.ts";
import { MARKED_HIDDEN, whyUnreadable } from "../parsing/hidden.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { checkBox } from "../parsing/text.ts";
import { drawingOf, isDrawing } from "./drawings.ts";
import { countIn } from "./package.ts";
import type { Story } from "./story.ts";
import type { Look } from "./styles.ts";

/** What a paragraph holds. `after` is its comments, text boxes and charts. */
export interface Content {
  runs: Run[];
  anchors: string[];
  after: Block[];
}

const MOST_SPACES = 100;
/** `number` is a copy of a list's number. */
const NOT_CONTENT = /^(number|ruby-text|script|event-listeners)$/;

/** Reads the runs of a paragraph, or of any element that may stand in one. */
export function contentOf(nodes: ChildNode[], look: Look, story: Story): Content {
  const reader = new ContentReader(story);
  reader.readAll(nodes, look);
  story.quotes.add(" ");
  story.hidden.endPassage();
  return reader.content;
}

/** The text of the paragraphs in an element, with no look and nothing that is anchored in them. */
export function plainText(parent: Element | undefined): string {
  const inline = (node: ChildNode): string => {
    if (!isTag(node)) return isText(node) ? node.data : "";
    return spaceOf(node) ?? (node.name === "annotation" || isDrawing(node) ? "" : node.children.map(inline).join(""));
  };
  return childrenOf(parent).flatMap((child) => {
    if (child.name === "p" || child.name === "h") return inline(child);
    return /^list(-item)?$/.test(child.name) ? plainText(child) : [];
  }).join("\n");
}

/** The comment of an `annotation`. */
export function commentOf(annotation: Element): Comment {
  const author = textOf(childOf(annotation, "creator")) || undefined;
  const date = minuteOf(textOf(childOf(annotation, "date")));
  return { kind: "comment", text: plainText(annotation).trim(), author, date };
}

function spaceOf(element: Element): string | undefined {
  if (element.name === "s") return " ".repeat(Math.min(countIn(element, "c"), MOST_SPACES));
  if (element.name === "tab") return "\t";
  return element.name === "line-break" ? "\n" : undefined;
}

class ContentReader {
  readonly content: Content = { runs: [], anchors: [], after: [] };

  constructor(private story: Story) {}

  readAll(nodes: ChildNode[] = [], look: Look): void {
    for (const node of nodes) {
      if (isText(node)) this.#addText(node.data.replace(/[ \t\r\n]+/g, " "), look);
      else if (isTag(node)) this.#read(node, look);
    }
  }

  #read(element: Element, look: Look): void {
    const { story, content } = this;
    const { name, attribs, children } = element;
    const { forPrint } = story.file.options;
    const space = spaceOf(element);
    if (space) return this.#addText(space, look);
    if (isDrawing(element)) {
      const { runs, blocks } = drawingOf(element, { ...story, look: { isHidden: look.isHidden } });
      for (const run of runs) this.#add(run, look);
      return void content.after.push(...blocks);
    }
    switch (name) {
      case "span":
        return this.readAll(children, story.styles.look("text", attribs["style-name"], look));
      case "a":
        return this.readAll(children, { ...look, link: safeLink(attribs.href) });
      case "bookmark":
      case "bookmark-start":
        return void content.anchors.push(attribs.name);
      case "note":
        return this.#readNote(element, look);
      case "annotation":
        return forPrint ? undefined : this.#readComment(element);
      case "annotation-end":
        story.quotes.close(attribs.name);
        return void Object.assign(story.openComments.get(attribs.name) ?? {}, { quote: story.quotes.of(attribs.name) });
      case "change-start":
        return void story.openChanges.add(story.changes.get(attribs["change-id"]));
      case "change-end":
        return void story.openChanges.delete(story.changes.get(attribs["change-id"]));
      case "change":
        return this.#readDeletion(attribs["change-id"]);
      case "hidden-text":
        return this.readAll(children, { ...look, isHidden: look.isHidden || attribs["is-hidden"] === "true" });
      case "page-number":
      case "page-count": {
        const counter = name === "page-number" ? "page" : "page_count";
        return this.#add({ text: textOf(element), style: { counter } }, look);
      }
      case "content-control":
        if (attribs.checkbox !== "true" || forPrint) return this.readAll(children, look);
        return this.#addText(checkBox(attribs.checked === "true"), look);
      case "fieldmark":
        return this.#addText(formFieldText(element), look);
      default:
        if (!NOT_CONTENT.test(name)) this.readAll(children, look);
    }
  }

  #addText(text: string, look: Look): void {
    const { file, hidden, background } = this.story;
    const isReadable = file.options.forPrint || !text.trim();
    const reason = look.isHidden ? MARKED_HIDDEN : !isReadable && whyUnreadable(look.style ?? {}, background);
    if (reason) hidden.add(text, reason);
    else if (text) this.#add({ text: look.isCapitals ? text.toUpperCase() : text }, look);
  }

  #add(run: Run, { isHidden, isDeleted, isCapitals: _, ...look }: Look): void {
    const { file: { options: { forPrint } }, openChanges, quotes, hidden, background } = this.story;
    const isIn = (kind: string): boolean => openChanges.values().some((change) => change?.name === kind);
    isDeleted ||= isIn("deletion");
    if (isHidden || (forPrint && isDeleted)) return;
    if (isDeleted) look.struck = true;
    else if (!forPrint && isIn("insertion")) look.inserted = true;
    // Text keeps its colour only on a known background, so that it never prints white on white.
    const style = { ...look.style, color: background && look.style?.color, ...run.style };
    this.content.runs.push({ ...look, ...run, style });
    quotes.add(run.text);
    hidden.endPassage();
  }

  #readNote(note: Element, look: Look): void {
    const { story } = this;
    const blocks = story.blocksIn(childOf(note, "note-body"), { ...story, look: { isHidden: look.isHidden } });
    if (look.isHidden) return;
    const id = String(story.notes.length + 1);
    story.notes.push({ kind: "footnote", id, blocks });
    this.#add({ text: id, footnote: id, script: undefined }, look);
  }

  #readComment(annotation: Element): void {
    const [comment, { name }] = [commentOf(annotation), annotation.attribs];
    this.content.after.push(comment);
    if (!name) return;
    this.story.openComments.set(name, comment);
    this.story.quotes.open(name);
  }

  /** Deleted text is kept apart, in the list of changes. Each is read once, whatever refers to it. */
  #readDeletion(id: string): void {
    const { changes, styles, look: outer } = this.story;
    const paragraphs = findAll(changes.get(id), "p", "h", "change-info").filter(({ name }) => name !== "change-info");
    changes.delete(id);
    for (const [index, { attribs, children }] of paragraphs.entries()) {
      const look = { ...styles.look("paragraph", attribs["style-name"], outer), isDeleted: true };
      if (index > 0) this.#addText(" ", look);
      this.readAll(children, look);
    }
  }
}

/** The state of a check box or the choice in a drop-down list, as Writer keeps those of Word's forms. */
function formFieldText(field: Element): string {
  const values = (name: string): string[] =>
    childrenOf(field, "param").filter(({ attribs }) => attribs.name === name).map(({ attribs }) => attribs.value);
  if (/CHECKBOX$/.test(field.attribs.type)) return checkBox(values("Checkbox_Checked")[0] === "true");
  return values("Dropdown_ListEntry")[Number(values("Dropdown_Selected")[0] ?? 0)] ?? "";
}
