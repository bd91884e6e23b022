import type { Block, Cell, Document, Figure, Run, Table } from "../model.ts";
import { gridOf, isMerged } from "../table_grid.ts";
import { allBlocks, runsText } from "../text.ts";
import { flowOf, joinBlocks } from "./flow.ts";
import { cellHtml, spansOf } from "./html_blocks.ts";
import { commentLine, formulaLine, LABELS, placeholderOf } from "./labels.ts";
import { escapeTags, escapeText, fenceFor, footnoteMark, runsMarkdown } from "./markdown_runs.ts";
import { readablePage } from "./printed_page.ts";
import { markedRuns, notBold } from "./runs.ts";
import { writable } from "./xml.ts";

const INDENT = "    ";

/** A whole document as Markdown. */
export function writeMarkdown({ sections }: Document): string {
  const flow = flowOf(sections);
  const isPrinted = sections.every(({ kind }) => kind === "page");
  return writable(`${toMarkdown(isPrinted ? readablePage(flow) : flow)}\n`);
}

/** Blocks as Markdown. A table with merged cells, or with a table inside it, is written as HTML. */
export function toMarkdown(blocks: Block[]): string {
  return joinBlocks(blocks, blockMarkdown);
}

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case "heading": {
      const title = inline(notBold(markedRuns(block)));
      return title && `${"#".repeat(block.level)} ${title.replaceAll("\n", " ")}`;
    }
    case "paragraph":
    case "caption":
      return escapeLineStarts(inline(block.runs));
    case "list_item": {
      const text = hanging(inline(block.runs), block.depth + 1);
      return `${INDENT.repeat(block.depth)}${block.ordered ? escapeTags(block.marker) : "-"} ${text}`;
    }
    case "code": {
      const code = runsText(block.runs);
      const fence = fenceFor(code, 3);
      return `${fence}\n${code}\n${fence}`;
    }
    case "table":
      return (block.range ? `<!-- cells ${block.range} -->\n` : "") + table(block);
    case "figure":
      return figure(block);
    case "formula":
      return block.latex ? `$$${block.latex}$$` : escapeLineStarts(inline([{ text: formulaLine(block) }]));
    case "comment":
      return escapeText(commentLine(block));
    case "footnote": {
      const text = toMarkdown(block.blocks);
      return block.id ? `${footnoteMark(block.id)}: ${hanging(text, 1)}` : text;
    }
    case "quote":
      return toMarkdown(block.blocks).replace(/^(?=.)/gm, "> ").replace(/\n(?=\n)/g, "\n>");
    default:
      return labelled(block);
  }
}

function labelled({ kind, blocks }: Block & { blocks: Block[] }): string {
  const text = toMarkdown(blocks);
  const label = LABELS[kind];
  if (!text || !label) return text;
  return label + (blocks[0].kind === "paragraph" ? " " : "\n\n") + text;
}

function inline(runs: Run[]): string {
  return runsMarkdown(runs).trim();
}

/** Keeps a line of running text from becoming a heading, a quote, code, a table or a rule. */
function escapeLineStarts(text: string): string {
  return text.replace(/^(#+ |>|```|~~~|\||[-=_*]{3,}$)/gm, "\\$1");
}

/** Indents all lines but the first. */
function hanging(text: string, depth: number): string {
  return text.replace(/\n(?=.)/g, `\n${INDENT.repeat(depth)}`);
}

function figure({ picture, text = "", data }: Figure): string {
  const placeholder = escapeText(placeholderOf(picture, data ? "Chart" : "Image"));
  const labels = escapeLineStarts(inline([{ text }]));
  return [placeholder, labels, data && blockMarkdown(data)].filter(Boolean).join("\n\n");
}

function table(block: Table): string {
  const holdsTable = ({ blocks }: Cell): boolean => allBlocks(blocks).some(({ kind }) => kind === "table");
  const needsHtml = block.rows.some((row) => row.some((cell) => isMerged(cell) || holdsTable(cell)));
  return needsHtml ? htmlTable(block) : pipeTable(block);
}

function pipeTable(block: Table): string {
  const { columns } = gridOf(block);
  if (columns === 0) return "";
  const [head, ...body] = block.rows.map((row, index) => {
    const cells = Array.from({ length: columns }, (_, column) => pipeCell(row[column], index === 0));
    return `| ${cells.join(" | ")} |`;
  });
  return [head, `|${"---|".repeat(columns)}`, ...body].join("\n");
}

function pipeCell(cell: Cell | undefined, isHeader: boolean): string {
  const lines = (cell?.blocks ?? []).map((block) => {
    if (!("runs" in block) || block.kind === "list_item") return blockMarkdown(block);
    return inline(isHeader ? notBold(markedRuns(block)) : markedRuns(block));
  });
  return lines.filter(Boolean).join("\n").replace(/\n+/g, "<br>").replaceAll("|", "\\|");
}

function htmlTable({ rows, headerRows }: Table): string {
  // A blank line would end the table for a Markdown parser.
  const content = (cell: Cell, isHeader: boolean): string => cellHtml(cell, isHeader).replace(/\n+/g, " ");
  const lines = rows.map((row, index) => {
    const tag = index < headerRows ? "th" : "td";
    return `<tr>${row.map((cell) => `<${tag}${spansOf(cell)}>${content(cell, tag === "th")}</${tag}>`).join("")}</tr>`;
  });
  return ["<table>", ...lines, "</table>"].join("\n");
}
