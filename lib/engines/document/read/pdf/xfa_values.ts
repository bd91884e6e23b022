// Reads the data of an XFA form, and words it as the form's template shows it.
import { Element, isTag, isText, Text } from "domhandler";
import { childOf, childrenOf, findAll, parseMarkup, textOf } from "../parsing/markup.ts";

/** A longer value is a picture or an attachment in base64. */
const EMBEDDED_FILE = /^(?:[\w+/=]{60,}\s*){8}/;
/** The attributes of XML and of XFA itself, which are not part of the data. */
const XML_ATTRIBUTE = /\s(xmlns(:[\w.-]+)?|(xml|xfa|xsi|dd):[\w.-]+)\s*=\s*("[^"<]*"|'[^'<]*')/g;
/** Rich text is XHTML, in which these elements part two words. */
const LINE_ELEMENTS = ["p", "br", "li", "div"];

/** The template's fields and groups of radio buttons, by the name of the data that they show. */
type Fields = Map<string, Element[]>;

/** A line for each value that the form stores, after its caption or else after its path. */
export function valueLines(xml: string, path: string): string[] {
  const root = parseMarkup(xml.replace(XML_ATTRIBUTE, ""), path, { xmlMode: true });
  const fields = Map.groupBy(findAll(findAll(root, "template")[0], "field", "exclGroup"), dataNameOf);
  const bound = childrenOf(childOf(findAll(root, "datasets")[0], "data")).flatMap((record) =>
    linesOf([...attributesOf(record), ...isGroup(record) ? childrenOf(record) : [record]], [], fields)
  );
  // A field that is bound to no data keeps its value in the form's own packet.
  const unbound = findAll(findAll(root, "form").find((form) => childOf(form, "subform")), "field")
    .flatMap((field) => linesOf([valueNamed(field.attribs.name, wordsIn(childOf(field, "value")))], [], fields))
    .filter((line) => !bound.some((other) => other === line || other.endsWith(` > ${line}`)));
  return [...bound, ...unbound];
}

/** Data may be stored in attributes as well as in elements. */
function attributesOf({ attribs }: Element): Element[] {
  return Object.entries(attribs).map(([name, value]) => valueNamed(name, value));
}

function valueNamed(name = "field", value: string): Element {
  return new Element(name, {}, [new Text(value)]);
}

function linesOf(siblings: Element[], parents: string[], fields: Fields): string[] {
  const namesakes = Map.groupBy(siblings, ({ name }) => name);
  const seen = new Map<string, number>();
  return siblings.flatMap((element) => {
    const { name } = element;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    // Empty values are left out, so only its number shows which row of a table a value is in.
    const number = namesakes.get(name)!.length > 1 ? ` ${seen.get(name)}` : "";
    const inner = [...attributesOf(element), ...isGroup(element) ? childrenOf(element) : []];
    const nested = linesOf(inner, [...parents, name + number], fields);
    const stored = isGroup(element) ? "" : wordsIn(element);
    if (!stored) return nested;
    const label = (agreed(fields.get(name), captionOf) || name) + number;
    const value = EMBEDDED_FILE.test(stored)
      ? "[embedded file]"
      : agreed(fields.get(name), (field) => shownValue(field, stored)) || stored;
    return [`${[...parents, label].join(" > ")}: ${value}`, ...nested];
  });
}

function isGroup(element: Element): boolean {
  const [first] = childrenOf(element);
  return first !== undefined && first.name !== "body";
}

/** A field shows the data of its own name, unless it is bound to a path such as "$.owner.town". */
function dataNameOf(field: Element): string {
  return childOf(field, "bind")?.attribs.ref?.replace(/\[[^\]]*\]/g, "").split(".").at(-1) ?? field.attribs.name;
}

/** What all the fields of one name say, if they say the same. */
function agreed(fields: Element[] | undefined, say: (field: Element) => string): string | undefined {
  const sayings = new Set(fields?.map(say));
  return sayings.size === 1 ? [...sayings][0] : undefined;
}

function captionOf(field: Element): string {
  return wordsIn(childOf(field, "caption", "value")).replace(/:$/, "");
}

/** A list, a check box or a group of radio buttons stores a code, such as "2", for the choice that it shows. */
function shownValue(field: Element, stored: string): string {
  if (field.name === "exclGroup") {
    const chosen = childrenOf(field, "field").find((button) => itemsOf(childOf(button, "items"))[0] === stored);
    return chosen && captionOf(chosen) || stored;
  }
  const lists = childrenOf(field, "items");
  if (childOf(field, "ui", "checkButton")) {
    const [on = "1", off = "0"] = itemsOf(lists[0]);
    if (stored === on) return "[x]";
    return stored === off ? "[ ]" : stored;
  }
  const codes = lists.find(({ attribs }) => attribs.save === "1");
  return itemsOf(lists.find((list) => list !== codes))[itemsOf(codes).indexOf(stored)] ?? stored;
}

function itemsOf(list: Element | undefined): string[] {
  return childrenOf(list).map((item) => textOf(item).trim());
}

function wordsIn(element: Element | undefined): string {
  const spell = ({ name, children }: Element): string =>
    (LINE_ELEMENTS.includes(name) ? " " : "") +
    children.map((child) => isText(child) ? child.data : isTag(child) ? spell(child) : "").join("");
  return element ? spell(element).replace(/\s+/g, " ").trim() : "";
}
