import { type FrontMatter, keyOn, textsIn } from "#engines/markdown/front_matter.ts";
import { cellsOf, LIST_ITEM, type Outline, TABLE_RULE } from "#engines/markdown/outline.ts";

/** A labelled value, wherever it is written: in front matter, on a line, in a table or under a heading. */
export interface Field {
  /** In lower case, with spaces between its words. */
  key: string;
  values: { text: string; line: number }[];
  place: "property" | "line" | "table" | "heading";
}

const LABELLED = /^[\s>]*(?:[-*+] +)?([^:|[\]#\n]{2,44}?)(?:::?[*_]{0,2}(?:\s+|$)|::|:\*\*)(.*)/;
const BOLD_LABEL = /^[\s>]*(?:[-*+] +)?\*\*([^*:]{2,30})\*\*\s*[-–—]?\s*(.*)/;
const NEXT_LABEL = /(?: [|·•] |<br ?\/?> ?| (?=\*\*))[*_]{0,2}(\p{Lu}[\p{L} ]{1,20})[*_]{0,2}:[*_]{0,2} /u;
// Dataview's form for the middle of a line: [owner:: [[Ana]]] or (status:: done).
const INLINE = /[[(]([^:[\]()]{2,44})::((?:\[\[[^[\]]{1,300}\]\]|[^[\]()]){1,300})[\])]/g;
const CALLOUT = /^[\s>]+\[![\w-]+\][+-]?/;
const ACTION = /^(action( item)?|task|to ?do|next step|follow up)s?$/;
const MAX_SECTION_LINES = 16;

/** A label as fields have it: "**Superseded-By**" and "supersededBy" give "superseded by". */
export function fieldKey(label: string): string {
  return label.replace(/\(s\)/g, "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().match(/\p{L}+/gu)?.join(" ") ??
    "";
}

/** All the fields of a note: its properties first, and then in the order written. */
export function fieldsOf(lines: string[], front: FrontMatter, { prose, headings }: Outline): Field[] {
  const keys = lines.slice(0, front.lineCount).map(keyOn);
  const fields = Object.entries(front.properties).map(([key, value]): Field => {
    let at = Math.max(keys.indexOf(key), 0);
    const values = textsIn(value).map((text) => {
      const ahead = lines.slice(at, Math.min(at + 5, front.lineCount)).findIndex((line) => line.includes(text));
      return { text, line: (at += Math.max(ahead, 0)) + 1 };
    });
    return { key: fieldKey(key), values, place: "property" };
  });
  const headingAt = new Map(headings.map((heading) => [heading.line - 1, heading]));
  const below = (index: number, belongs: (text: string) => boolean): Field["values"] => {
    const values = [];
    for (let at = index + 1; at < prose.length && at <= index + MAX_SECTION_LINES && !headingAt.has(at); at++) {
      if (prose[at] && !belongs(prose[at])) break;
      if (prose[at]) values.push({ text: prose[at], line: at + 1 });
    }
    return values;
  };
  prose.forEach((line, index) => {
    if (!line) return;
    const heading = headingAt.get(index)?.text;
    const inline = line.includes("::") ? [...line.matchAll(INLINE)] : [];
    for (const [, label, text] of inline) fields.push(...lineFields(fieldKey(label), text.trim(), index + 1));
    const rest = (inline.length ? line.replace(INLINE, "") : line).replace(CALLOUT, "");
    const [, label, text] = LABELLED.exec(heading ?? rest) ?? BOLD_LABEL.exec(rest) ?? [];
    const key = label && fieldKey(label);
    if (key && text) fields.push(...lineFields(key, text, index + 1));
    else if (heading) fields.push({ key: fieldKey(heading), values: below(index, () => true), place: "heading" });
    else if (key) {
      const depth = LIST_ITEM.test(line) ? line.search(/\S/) : -1;
      const items = below(index, (next) => LIST_ITEM.test(next) && next.search(/\S/) > depth);
      const paragraph = depth < 0 ? below(index, (next) => !LABELLED.test(next)).slice(0, 1) : [];
      fields.push({ key, values: items.length ? items : paragraph, place: "line" });
    } else if (line.includes("|") && !TABLE_RULE.test(line)) fields.push(...tableFields(prose, index));
  });
  return fields;
}

/** A line's field, and any that follow it after a bar, a dot or a break, as in "Date: today | Status: accepted". */
function lineFields(key: string, text: string, line: number): Field[] {
  const [first, ...rest] = text.split(NEXT_LABEL);
  const further = rest.flatMap((part, index) => index % 2 ? [] : [[fieldKey(part), rest[index + 1]]]);
  return [[key, first], ...further].map(([key, text]) => ({ key, values: [{ text, line }], place: "line" }));
}

/** A row of a label and a value, or the columns of a table that has one row. */
function tableFields(prose: string[], index: number): Field[] {
  const field = (label: string, text = "", line: number): Field => (
    { key: fieldKey(label.slice(0, 60)), values: [{ text, line }], place: "table" }
  );
  const cells = cellsOf(prose[index]);
  const [rule = "", first = "", second = ""] = prose.slice(index + 1, index + 4);
  const isHeader = TABLE_RULE.test(rule) && first.includes("|");
  // With two columns and two rows, only a label below the first cell tells the two layouts apart.
  const isSideways = cells.length === 2 && /^\W*(status|date|owner|author|deciders?)s?\W*$/i.test(cellsOf(first)[0]);
  // The owner and status of an action are not those of the note.
  if (isHeader && cells.some((label) => ACTION.test(fieldKey(label))) && !isSideways) return [];
  if (isHeader && !second.includes("|") && !isSideways) {
    const row = cellsOf(first);
    return cells.map((label, column) => field(label, row[column], index + 3));
  }
  return cells.length === 2 ? [field(cells[0], cells[1], index + 1)] : [];
}
