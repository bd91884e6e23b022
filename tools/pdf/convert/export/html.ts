import type { ListItem, Run, Table } from "../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { width } from "../../geometry.ts";
import { safeLink } from "../../../../lib/engines/document/typeset/boxes.ts";
import { flowOf, type Placed } from "./flow.ts";
import { escapeXml, type Job, type Written } from "./job.ts";
import { type Counting, Lists } from "./lists.ts";
import { pictureOf } from "./pictures.ts";
import { isNumeric } from "./sheets/numbers.ts";

const STYLE = `body { max-width: 48em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif }
table { border-collapse: collapse; margin: 1em 0 }
th, td { border: 1px solid #c5ced8; padding: .25em .6em; text-align: left; vertical-align: top }
th { background: #e9eef4 }
.number { text-align: right }
.caption, .footnote, .header, .footer { font-size: .85em }
img { max-width: 100% }
pre { overflow-x: auto }`;
const LIST_TYPES = { decimal: "1", lowerLetter: "a", upperLetter: "A", lowerRoman: "i", upperRoman: "I" };

/** Writes the pages as one web page that holds its own pictures. */
export async function writeHtml(job: Job): Promise<Written> {
  const parts = [
    `<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1">`,
    `<title>${escapeXml(job.title)}</title>\n<style>\n${STYLE}\n</style>\n</head>\n<body>`,
  ];
  const lists = new Lists();
  const open: Counting[] = [];
  const closeTo = (depth: number): void => {
    while (open.length > depth) parts.push(open.pop()!.system === "bullet" ? "</ul>" : "</ol>");
  };
  const addItem = (item: ListItem): void => {
    const [list, depth] = [lists.of(item), Math.min(item.depth, open.length)];
    closeTo(open[depth] === list ? depth + 1 : depth);
    if (open.length === depth) {
      parts.push(list.system === "bullet" ? "<ul>" : `<ol type="${LIST_TYPES[list.system]}" start="${list.start}">`);
      open.push(list);
    }
    parts.push(`<li dir="auto">${inline(item.runs)}`);
  };
  for (const block of flowOf(await job.read())) {
    if (block.kind === "list_item") addItem(block);
    else {
      closeTo(0);
      parts.push(await element(block, job));
    }
  }
  closeTo(0);
  return job.publish([...parts, "</body>\n</html>\n"].join("\n"));
}

async function element(block: Placed, job: Job): Promise<string> {
  switch (block.kind) {
    case "heading":
      return `<h${block.level} dir="auto">${escapeXml(block.text)}</h${block.level}>`;
    case "table":
      return table(block);
    case "code":
      return `<pre><code>${escapeXml(block.text)}</code></pre>`;
    case "figure": {
      const { type, data } = await pictureOf(job, block.page, block.box);
      const source = `data:image/${type === "jpg" ? "jpeg" : type};base64,${data.toBase64()}`;
      const pixels = Math.round(width(block.box) * 96 / 72);
      return `<p><img alt="${escapeXml(block.text)}" width="${pixels}" src="${source}"></p>`;
    }
    default:
      return `<p dir="auto"${block.kind === "paragraph" ? "" : ` class="${block.kind}"`}>${inline(block.runs)}</p>`;
  }
}

function inline(runs: Run[]): string {
  return runs.map(({ text, bold, italic, mono, superscript, link }) => {
    const tags = Object.entries({ strong: bold, em: italic, code: mono, sup: superscript }).filter(([, isOn]) => isOn);
    const html = tags.reduce((inner, [tag]) => `<${tag}>${inner}</${tag}>`, escapeXml(text));
    const address = safeLink(link);
    return address ? `<a href="${escapeXml(address)}">${html}</a>` : html;
  }).join("");
}

function table({ rows, headerRows }: Table): string {
  const lines = rows.map((row, index) => {
    const tag = index < headerRows ? "th" : "td";
    const cells = row.map(({ text, rowspan, colspan }) => {
      const spans = Object.entries({ rowspan, colspan }).map(([name, span]) => span > 1 ? ` ${name}="${span}"` : "");
      return `<${tag}${spans.join("")}${isNumeric(text) ? ` class="number"` : ""}>${escapeXml(text)}</${tag}>`;
    });
    return `<tr>${cells.join("")}</tr>`;
  });
  const head = headerRows > 0 ? ["<thead>", ...lines.splice(0, headerRows), "</thead>"] : [];
  return ["<table>", ...head, "<tbody>", ...lines, "</tbody>", "</table>"].join("\n");
}
