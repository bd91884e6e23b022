import type { Element } from "domhandler";
import type { Block, HiddenText } from "../../model.ts";
import { isTrue, minuteOf, numberIn, type Part } from "../office/package.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import type { CellComment, SheetBudget } from "../sheets/builder.ts";
import { cellName, LAST_CELL, type Range, rangeOf } from "../sheets/ranges.ts";
import { noteText, tablesOfSheet } from "../sheets/workbook.ts";
import { richText, type ShownRow } from "./cells.ts";

/** A sheet that is being read. `shell` is its top element, without the rows. */
export interface Sheet {
  name: string;
  part: Part;
  shell: Element;
  rows: Iterable<ShownRow>;
}

/** A sheet's separate tables, its comments, and the text of its hidden rows and columns. */
export function sheetContent(sheet: Sheet, budget: SheetBudget): { blocks: Block[]; hidden: HiddenText[] } {
  const links = linksOf(sheet);
  return tablesOfSheet({
    ...sheet,
    merges: mergesOf(sheet),
    comments: commentsOf(sheet),
    hiddenColumns: hiddenColumnsOf(sheet),
    linkAt: links.size > 0 ? (row, column) => links.get(cellName(row, column)) : undefined,
  }, budget);
}

/** The merged ranges of a sheet. */
export function mergesOf({ shell }: Sheet): Range[] {
  return childrenOf(childOf(shell, "mergeCells")).map(({ attribs }) => rangeOf(attribs.ref));
}

/** The addresses that cells link to, by the cells' names. */
export function linksOf({ shell, part }: Sheet): Map<string, string | undefined> {
  return new Map(
    childrenOf(childOf(shell, "hyperlinks")).map((link) => [link.attribs.ref?.split(":")[0], part.link(link)]),
  );
}

/** The attributes of the `col` element of each column that has one. */
export function columnSettingsOf({ shell }: Sheet): Map<number, Record<string, string>> {
  const settings = new Map<number, Record<string, string>>();
  let column = 1;
  for (const element of childrenOf(childOf(shell, "cols"))) {
    const last = Math.min(numberIn(element, "max") ?? 0, LAST_CELL.column);
    for (column = Math.max(numberIn(element, "min") ?? 1, column); column <= last; column++) {
      settings.set(column, element.attribs);
    }
  }
  return settings;
}

function hiddenColumnsOf(sheet: Sheet): Set<number> {
  return new Set(
    columnSettingsOf(sheet).entries().filter(([, { hidden }]) => isTrue(hidden)).map(([column]) => column),
  );
}

/** Notes, and threaded comments with their replies. Excel also saves each thread as a note, for its older versions. */
function commentsOf({ part }: Sheet): CellComment[] {
  const at = ({ attribs }: Element): Pick<CellComment, "row" | "column"> => {
    const { top, left } = rangeOf(attribs.ref);
    return { row: top, column: left };
  };
  const threaded = childrenOf(part.related("threadedComment")?.root, "threadedComment");
  const people = threaded.length > 0 ? childrenOf(part.file.main.related("person")?.root) : [];
  const names = new Map(people.map(({ attribs }) => [attribs.id, attribs.displayName]));
  const threadedCells = new Set(threaded.map(({ attribs }) => attribs.ref));
  const root = part.related("comments")?.root;
  const authors = findAll(root, "author").map(textOf);
  const notes = findAll(root, "comment").filter(({ attribs }) => !threadedCells.has(attribs.ref)).map((note) => {
    const author = authors[Number(note.attribs.authorId)] || undefined;
    return { ...at(note), author, text: noteText(richText(childOf(note, "text")), author) };
  });
  const replies = threaded.map((comment) => ({
    ...at(comment),
    author: names.get(comment.attribs.personId),
    date: minuteOf(comment.attribs.dT),
    text: textOf(childOf(comment, "text")),
  }));
  return [...notes, ...replies];
}
