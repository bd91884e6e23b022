// One version of a document as the words to compare, with its layout taken away.
import type { Block, Heading, Paragraph, Run, Section } from "#engines/document/model.ts";
import { allBlocks, blockText } from "#engines/document/text.ts";
import { flowOf, isRunning } from "#engines/document/write/flow.ts";
import { placeOf } from "../read/part_text.ts";
import { Clauses } from "./clauses.ts";
import { type Token, tokensOf } from "./tokens.ts";

/** A heading or a paragraph of a version's `blocks`, and where it is. */
export interface Passage {
  /** It has no runs until a redline fills it. */
  block: Heading | Paragraph;
  place: string;
}

export interface Word extends Token {
  passage: Passage;
}

export interface Version {
  words: Word[];
  /** Its headings, paragraphs and tables, with no text in them. */
  blocks: Block[];
  /** Whether its lines were broken by a typesetter, which adds hyphens and hides some. */
  isTypeset: boolean;
}

const PAGE_NUMBER = /^\W*(\p{L}+ )?#(\W*\p{L}*\W*#)?\W*$/u;

/** The texts of the running headers and footers of these sections, with "#" for each number. */
export function runningTexts(sections: Section[]): Set<string> {
  return new Set(
    sections.flatMap(({ kind, blocks }) =>
      blocks.filter((block) => isMargin(block) && (kind !== "page" || isRunning(block)))
        .flatMap((block) => allBlocks([block]).map(shapeOf))
    ),
  );
}

/** `running` includes the other version's headers, because a PDF of one page cannot show that its header repeats. */
export function versionOf(sections: Section[], running: Set<string>): Version {
  const isContent = (block: Block): boolean =>
    !isMargin(block) || !(running.has(shapeOf(block)) || PAGE_NUMBER.test(shapeOf(block)));
  const flow = flowOf(sections.map((section) => ({ ...section, blocks: section.blocks.filter(isContent) })));
  const places = new Map(sections.map((section) => [section.number, placeOf(section)]));
  const words: Word[] = [];
  let clauses = new Clauses();
  let page = "";

  function passageOf(text: string, block: Heading | Paragraph, detail?: string): Block[] {
    const place = [clauses.current, detail, page].filter(Boolean).join(", ") || "the start";
    const passage = { block, place };
    for (const token of tokensOf(text)) words.push({ ...token, passage });
    return text.trim() ? [block] : [];
  }

  function emptied(block: Block, detail?: string): Block[] {
    const paragraph: Paragraph = { kind: "paragraph", runs: [] };
    if (block.kind === "comment") return [];
    if (block.kind === "footnote") {
      return passageOf(`${block.id ?? ""} ${block.blocks.map(liveText).join(" ")}`, paragraph, "a footnote");
    }
    if ("blocks" in block) return block.blocks.flatMap((inner) => emptied(inner, detail));
    if (block.kind === "table") {
      const rows = block.rows.map((row, index) =>
        row.map(({ blocks, rowspan, colspan }) => (
          { rowspan, colspan, blocks: blocks.flatMap((inner) => emptied(inner, `table row ${index + 1}`)) }
        ))
      );
      return [{ kind: "table", headerRows: block.headerRows, rows }];
    }
    const text = liveText(block);
    if (!detail) clauses.meet(block, text);
    return passageOf(
      text,
      block.kind === "heading" ? { kind: "heading", level: block.level, runs: [] } : paragraph,
      detail,
    );
  }

  // A PDF has its footnotes on each page, and a Word file at its end.
  const { notes = [], body = [] } = Object.groupBy(flow, ({ kind }) => kind === "footnote" ? "notes" : "body");
  const blocks = [...body, ...notes].flatMap((block) => {
    if (block === notes[0]) clauses = new Clauses();
    page = places.get(block.section) ?? "";
    return emptied(block);
  });
  return { words, blocks, isTypeset: sections.some(({ kind }) => kind === "page") };
}

function isMargin({ kind }: Block): boolean {
  return kind === "header" || kind === "footer";
}

function shapeOf(block: Block): string {
  return blockText(block).replace(/\d+/g, "#").replace(/\s+/g, " ").trim();
}

/** A block's number and text, as it reads once its tracked changes are accepted. */
function liveText(block: Block): string {
  if (!("runs" in block)) return blockText(block);
  const isNumbered = block.kind === "heading" || block.kind === "list_item" && block.ordered;
  const text = block.runs.filter(({ struck }) => !struck).map(runText).join("");
  return isNumbered && block.marker && text.trim() ? `${block.marker} ${text}` : text;
}

/** Raised and lowered text is set apart, or 10² would equal 102. */
function runText({ text, script, footnote }: Run): string {
  if (footnote) return `^${footnote} `;
  if (!script || /^(st|nd|rd|th)$/.test(text.trim())) return text;
  return `${script === "super" ? "^" : "_"}${text} `;
}
