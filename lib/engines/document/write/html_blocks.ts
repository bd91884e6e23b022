import type { Block, Cell, Figure, ListItem, Paragraph, Picture, Run, Table } from "../model.ts";
import { cellText, runsText } from "../text.ts";
import { safeLink } from "../links.ts";
import { commentLine, LABELS, placeholderOf } from "./labels.ts";
import { type Counting, Lists } from "./lists.ts";
import { isNumeric } from "./numbers.ts";
import { dataUrl, type Images, PIXELS_PER_POINT } from "./images.ts";
import { markedRuns, notBold } from "./runs.ts";
import { escapeXml } from "./xml.ts";

const LIST_TYPES = { decimal: "1", lowerLetter: "a", upperLetter: "A", lowerRoman: "i", upperRoman: "I" };

/** Blocks as HTML elements. A picture that is not among `images` leaves a placeholder. */
export function blocksHtml(blocks: Block[], images?: Images): string {
  const parts: string[] = [];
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
    // HTML cannot count "2.1" or "Article 3", so such a marker is written out.
    const isCounted = !item.ordered || list.system !== "bullet" && !/[\p{L}\d]/u.test(list.pattern);
    const start = isCounted ? `<li dir="auto">` : `<li dir="auto" style="list-style: none">${escapeXml(item.marker)} `;
    parts.push(start + anchorsOf(item) + runsHtml(item.runs, images));
  };
  for (const block of blocks) {
    if (block.kind === "list_item") addItem(block);
    else {
      closeTo(0);
      parts.push(anchorsOf(block) + element(block, images));
    }
  }
  closeTo(0);
  return parts.join("\n");
}

/** What is inside a cell. */
export function cellHtml({ blocks }: Cell, isHeader: boolean, images?: Images): string {
  const runs = loneParagraph(blocks)?.runs;
  return runs ? runsHtml(isHeader ? notBold(runs) : runs, images) : blocksHtml(blocks, images);
}

/** The attributes of a merged cell, each after a space. */
export function spansOf({ rowspan = 1, colspan = 1 }: Cell): string {
  return (rowspan > 1 ? ` rowspan="${rowspan}"` : "") + (colspan > 1 ? ` colspan="${colspan}"` : "");
}

function element(block: Exclude<Block, ListItem>, images?: Images): string {
  switch (block.kind) {
    case "heading":
      return `<h${block.level} dir="auto">${runsHtml(notBold(markedRuns(block)), images)}</h${block.level}>`;
    case "paragraph":
      return `<p dir="auto">${runsHtml(block.runs, images)}</p>`;
    case "caption":
      return `<p dir="auto" class="caption">${runsHtml(block.runs, images)}</p>`;
    case "code":
      return `<pre><code>${escapeXml(runsText(block.runs))}</code></pre>`;
    case "table":
      return table(block, images);
    case "figure":
      return figure(block, images);
    case "formula":
      return `<p class="formula">${escapeXml(block.text)}</p>`;
    case "comment":
      return `<aside dir="auto" class="comment">${escapeXml(commentLine(block))}</aside>`;
    case "quote":
      return `<blockquote>\n${blocksHtml(block.blocks, images)}\n</blockquote>`;
    case "footnote": {
      const id = escapeXml(block.id ?? "");
      const mark = id && `<sup id="footnote-${id}">${id}</sup>`;
      return container(block, mark, images);
    }
    default:
      return container(block, block.kind === "speaker_notes" ? `${LABELS.speaker_notes} ` : "", images);
  }
}

function container({ kind, blocks }: Block & { blocks: Block[] }, label: string, images?: Images): string {
  const runs = loneParagraph(blocks)?.runs;
  const [tag, content] = runs ? ["p", runsHtml(runs, images)] : ["div", blocksHtml(blocks, images)];
  return `<${tag} dir="auto" class="${kind}">${label}${content}</${tag}>`;
}

/** A paragraph that is alone in its parent needs no element of its own. */
function loneParagraph([first, ...rest]: Block[]): Paragraph | undefined {
  return first?.kind === "paragraph" && rest.length === 0 && !first.anchors?.length ? first : undefined;
}

function anchorsOf({ anchors = [] }: Block): string {
  return anchors.map((name) => `<a id="${escapeXml(name)}"></a>`).join("");
}

function figure({ picture, text = "", data }: Figure, images?: Images): string {
  const image = imageTag(picture, picture.alt ?? text, images);
  const shown = image ?? escapeXml(`${placeholderOf(picture, data ? "Chart" : "Image")} ${text}`.trim());
  return `<p>${shown}</p>${data ? `\n${table(data, images)}` : ""}`;
}

function imageTag(picture: Picture, alt: string, images?: Images): string | undefined {
  const image = images?.get(picture);
  if (!image) return undefined;
  return `<img alt="${escapeXml(alt)}" width="${Math.round(image.width * PIXELS_PER_POINT)}" src="${dataUrl(image)}">`;
}

function runsHtml(runs: Run[], images?: Images): string {
  return runs.map((run) => {
    const { bold, italic, code, script, struck, inserted, footnote } = run;
    const sup = script === "super" || footnote;
    const marks = { strong: bold, em: italic, code, sup, sub: script === "sub", del: struck, ins: inserted };
    const tags = Object.entries(marks).filter(([, isOn]) => isOn);
    const html = tags.reduce((inner, [tag]) => `<${tag}>${inner}</${tag}>`, contentOf(run, images));
    const address = footnote ? `#footnote-${footnote}` : safeLink(run.link);
    return address ? `<a href="${escapeXml(address)}">${html}</a>` : html;
  }).join("");
}

function contentOf({ text, picture, footnote }: Run, images?: Images): string {
  if (picture) return imageTag(picture, picture.alt ?? "", images) ?? escapeXml(placeholderOf(picture));
  return escapeXml(footnote ?? text).replaceAll("\n", "<br>");
}

function table({ rows, headerRows }: Table, images?: Images): string {
  const lines = rows.map((row, index) => {
    const tag = index < headerRows ? "th" : "td";
    const cells = row.map((cell) =>
      `<${tag}${spansOf(cell)}${isNumeric(cellText(cell)) ? ` class="number"` : ""}>${
        cellHtml(cell, tag === "th", images)
      }</${tag}>`
    );
    return `<tr>${cells.join("")}</tr>`;
  });
  const head = headerRows > 0 ? ["<thead>", ...lines.splice(0, headerRows), "</thead>"] : [];
  return ["<table>", ...head, "<tbody>", ...lines, "</tbody>", "</table>"].join("\n");
}
