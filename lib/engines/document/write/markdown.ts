import type { Block, ListItem, Table } from "../read/pdf/text/blocks.ts";

/** Blocks as Markdown. Running headers and footers are left out, and a table with spans is written as HTML. */
export function toMarkdown(blocks: Block[]): string {
  let markdown = "";
  let last: Block | undefined;
  for (const block of blocks) {
    const text = blockMarkdown(block);
    if (!text) continue;
    markdown += (!last ? "" : last.kind === "list_item" && block.kind === "list_item" ? "\n" : "\n\n") + text;
    last = block;
  }
  return markdown;
}

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `${"#".repeat(block.level)} ${inline(block.text)}`;
    case "list_item":
      return listItem(block);
    case "table":
      return block.rows.flat().some(({ rowspan, colspan }) => rowspan > 1 || colspan > 1)
        ? htmlTable(block)
        : pipeTable(block);
    case "code": {
      const fence = "`".repeat(Math.max(2, ...block.text.match(/`+/g)?.map(({ length }) => length) ?? []) + 1);
      return `${fence}\n${block.text}\n${fence}`;
    }
    default:
      return "repeated" in block && block.repeated
        ? ""
        : inline(block.text).replace(/^(#+ |>|```|~~~|\||[-=_*]{3,}$)/, "\\$1");
  }
}

/** Keeps text that looks like a tag or an image from becoming one. */
function inline(text: string): string {
  return text.replace(/<(?=\/?[a-z][a-z\d]*(\s[^<>]*)?\/?>|!--)|!(?=\[)/gi, "\\$&");
}

function listItem({ marker, ordered, depth, text }: ListItem): string {
  return `${"    ".repeat(depth)}${ordered ? marker : "-"} ${inline(text)}`;
}

function pipeTable({ rows, columns }: Table): string {
  const [head, ...body] = rows.map((row) =>
    `| ${row.map(({ text }) => inline(text).replaceAll("|", "\\|")).join(" | ")} |`
  );
  return [head, `|${"---|".repeat(columns)}`, ...body].join("\n");
}

function htmlTable({ rows, headerRows }: Table): string {
  const lines = rows.map((row, index) => {
    const tag = index < headerRows ? "th" : "td";
    const cells = row.map(({ text, rowspan, colspan }) => {
      const spans = (rowspan > 1 ? ` rowspan="${rowspan}"` : "") + (colspan > 1 ? ` colspan="${colspan}"` : "");
      return `<${tag}${spans}>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</${tag}>`;
    });
    return `<tr>${cells.join("")}</tr>`;
  });
  return ["<table>", ...lines, "</table>"].join("\n");
}
