/** A heading. Lines count from 1. */
export interface Heading {
  level: number;
  text: string;
  line: number;
  /** The line after `line`, if the heading is underlined. */
  lastLine: number;
}

/** The lines of some Markdown with front matter, code and comments blanked, and its headings. */
export interface Outline {
  prose: string[];
  headings: Heading[];
}

const FENCE = /^[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,}(?!.*~~))(.*)/;
const CODE_SPAN = /(?<!`)(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)/g;

/** Matches the start of an item in a list. */
export const LIST_ITEM = /^[\s>]*(?:[-*+]|\d+[.)])\s/;

/** Matches the line under a table's header. */
export const TABLE_RULE = /^[\s|:]*-[-\s|:]*$/;

/** The cells of a table's row. The bar in a wikilink ends none. */
export function cellsOf(row: string): string[] {
  return row.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|(?![^[\]|]{0,200}\]\])/).map((cell) => cell.trim());
}

/** Finds the prose and the headings, line for line. A full parser would cost more than all the rest of indexing. */
export function outlineOf(lines: string[], firstLine = 0): Outline {
  const headings: Heading[] = [];
  const prose: string[] = [];
  let fence: string | undefined;
  let [inComment, inList] = [false, false];
  lines.forEach((written, index) => {
    prose.push("");
    if (index < firstLine) return;
    const [, marks, info] = !inComment && /```|~~~/.test(written) && FENCE.exec(written) || [];
    if (fence || marks) {
      fence = !fence ? marks : marks?.startsWith(fence) && !info.trim() ? undefined : fence;
      return;
    }
    const before = prose[index - 1] ?? "";
    if (LIST_ITEM.test(written) && (inList || !/^( {4}|\t)/.test(written) || before)) inList = true;
    else if (/^\S/.test(written) && (!before || written[0] === "#")) inList = false;
    if (!inList && !inComment && !before && /^( {4}|\t)/.test(written)) return;

    // Code keeps its words, as in "Status: `accepted`", but can make no link, tag or comment.
    let line = written.includes("`") ? written.replace(CODE_SPAN, (span) => span.replace(/[[\]#<]/g, " ")) : written;
    if (inComment || line.includes("<!--")) {
      const parts = `${inComment ? "<!--" : ""}${line}`.split("<!--");
      inComment = !parts.at(-1)!.includes("-->");
      line = parts[0] + parts.slice(1).map((part) => part.split("-->").slice(1).join("")).join("");
    }
    prose[index] = line = line.trimEnd();
    const [, signs, text] = /^ {0,3}(#{1,6}|={1,6})[ \t\u00a0]+(.+)/.exec(line) ?? [];
    if (signs) {
      const title = text.replace(/ (#+|\{#[\w-]+\})$/, "").trim();
      headings.push({ level: signs.length, text: title, line: index + 1, lastLine: index + 1 });
    } else if (/^(={3,}|-{3,})$/.test(line) && /^[^\s#|>-]/.test(before) && !/^[^=]/.test(prose[index - 2] ?? "")) {
      headings.push({ level: line[0] === "=" ? 1 : 2, text: before, line: index, lastLine: index + 1 });
      prose[index] = "";
    }
  });
  return { prose, headings };
}

/** Markdown as it reads: links as their words, and no emphasis or HTML. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/<\/?[a-z][^<>]*>|[*`]|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu, "")
    .replace(/\s+/g, " ").trim();
}
