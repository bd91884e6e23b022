import type { Block, Cell, Document, Figure, Run, Table } from "../model.ts";
import { gridOf, isMerged } from "../table_grid.ts";
import { allBlocks, cellText, runsText } from "../text.ts";
import { flowOf, joinBlocks } from "./flow.ts";
import { cellHtml, spansOf } from "./html_blocks.ts";
import { commentLine, LABELS, placeholderOf } from "./labels.ts";
import { escapeTags, escapeText, fenceFor, footnoteMark, runsMarkdown } from "./markdown_runs.ts";
import { markedRuns, notBold } from "./runs.ts";
import { unmerged } from "./unmerged.ts";
import { writable } from "./xml.ts";

export interface MarkdownOptions {
  /**
   * Only the text and its structure: no links, emphasis, placeholders or running headers. It suits a PDF, whose marks
   * are guessed from fonts and whose figures have no alt text.
   */
  bare?: boolean;
}

const INDENT = "    ";

/** A whole document as Markdown. */
export function writeMarkdown({ sections }: Document): string {
  const bare = sections.every(({ kind }) => kind === "page");
  return writable(`${toMarkdown(flowOf(sections), { bare })}\n`);
}

/** Blocks as Markdown. A table with merged cells, or with a table inside it, is written as HTML. */
export function toMarkdown(blocks: Block[], options: MarkdownOptions = {}): string {
  return joinBlocks(blocks, (block) => blockMarkdown(block, options));
}

function blockMarkdown(block: Block, options: MarkdownOptions): string {
  switch (block.kind) {
    case "heading": {
      const title = inline(notBold(markedRuns(block)), options);
      return title && `${"#".repeat(block.level)} ${title.replaceAll("\n", " ")}`;
    }
    case "paragraph":
    case "caption":
      return escapeLineStarts(inline(block.runs, options));
    case "list_item": {
      const text = hanging(inline(block.runs, options), block.depth + 1);
      return `${INDENT.repeat(block.depth)}${block.ordered ? escapeTags(block.marker) : "-"} ${text}`;
    }
    case "code": {
      const code = runsText(block.runs);
      const fence = fenceFor(code, 3);
      return `${fence}\n${code}\n${fence}`;
    }
    case "table":
      return (block.range ? `<!-- cells ${block.range} -->\n` : "") + table(block, options);
    case "figure":
      return figure(block, options);
    case "formula":
      return block.latex ? `$$${block.latex}$$` : escapeLineStarts(inline([{ text: block.text }], options));
    case "comment":
      return escapeText(commentLine(block));
    case "footnote": {
      const text = toMarkdown(block.blocks, options);
      return block.id ? `${footnoteMark(block.id)}: ${hanging(text, 1)}` : text;
    }
    case "quote":
      return toMarkdown(block.blocks, options).replace(/^(?=.)/gm, "> ").replace(/\n(?=\n)/g, "\n>");
    case "header":
    case "footer":
      if (options.bare) return block.repeated ? "" : toMarkdown(block.blocks, options);
      return labelled(block, options);
    default:
      return labelled(block, options);
  }
}

function labelled({ kind, blocks }: Block & { blocks: Block[] }, options: MarkdownOptions): string {
  const text = toMarkdown(blocks, options);
  const label = LABELS[kind];
  if (!text || !label) return text;
  return label + (blocks[0].kind === "paragraph" ? " " : "\n\n") + text;
}

function inline(runs: Run[], { bare }: MarkdownOptions): string {
  return bare ? escapeTags(runsText(runs)) : runsMarkdown(runs).trim();
}

/** Keeps a line of running text from becoming a heading, a quote, code, a table or a rule. */
function escapeLineStarts(text: string): string {
  return text.replace(/^(#+ |>|```|~~~|\||[-=_*]{3,}$)/gm, "\\$1");
}

/** Indents all lines but the first. */
function hanging(text: string, depth: number): string {
  return text.replace(/\n(?=.)/g, `\n${INDENT.repeat(depth)}`);
}

function figure({ picture, text = "", data }: Figure, options: MarkdownOptions): string {
  const placeholder = options.bare ? "" : escapeText(placeholderOf(picture, data ? "Chart" : "Image"));
  const labels = escapeLineStarts(inline([{ text }], options));
  return [placeholder, labels, data && blockMarkdown(data, options)].filter(Boolean).join("\n\n");
}

function table(block: Table, options: MarkdownOptions): string {
  const holdsTable = ({ blocks }: Cell): boolean => allBlocks(blocks).some(({ kind }) => kind === "table");
  const needsHtml = block.rows.some((row) => row.some((cell) => isMerged(cell) || holdsTable(cell)));
  const saysMerged = block.rows.flat().some((cell) => isMerged(cell) && cellText(cell) !== "");
  const plain = options.bare && (block.impliedSpans || !saysMerged) ? unmerged(block) : undefined;
  if (plain) return pipeTable(plain, options);
  return needsHtml ? htmlTable(block, options) : pipeTable(block, options);
}

function pipeTable(block: Table, options: MarkdownOptions): string {
  const { columns } = gridOf(block);
  if (columns === 0) return "";
  const [head, ...body] = block.rows.map((row, index) => {
    const cells = Array.from({ length: columns }, (_, column) => pipeCell(row[column], index === 0, options));
    return `| ${cells.join(" | ")} |`;
  });
  return [head, `|${"---|".repeat(columns)}`, ...body].join("\n");
}

function pipeCell(cell: Cell | undefined, isHeader: boolean, options: MarkdownOptions): string {
  const lines = (cell?.blocks ?? []).map((block) => {
    if (!("runs" in block) || block.kind === "list_item") return blockMarkdown(block, options);
    return inline(isHeader ? notBold(markedRuns(block)) : markedRuns(block), options);
  });
  return lines.filter(Boolean).join("\n").replace(/\n+/g, "<br>").replaceAll("|", "\\|");
}

function htmlTable({ rows, headerRows }: Table, { bare }: MarkdownOptions): string {
  // A blank line would end the table for a Markdown parser.
  const content = (cell: Cell, isHeader: boolean): string =>
    bare
      ? cellText(cell).replaceAll("&", "&amp;").replaceAll("<", "&lt;")
      : cellHtml(cell, isHeader).replace(/\n+/g, " ");
  const lines = rows.map((row, index) => {
    const tag = index < headerRows ? "th" : "td";
    return `<tr>${row.map((cell) => `<${tag}${spansOf(cell)}>${content(cell, tag === "th")}</${tag}>`).join("")}</tr>`;
  });
  return ["<table>", ...lines, "</table>"].join("\n");
}
