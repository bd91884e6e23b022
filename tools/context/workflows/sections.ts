/** A heading, and all that lies under it. */
export interface Section {
  title: string;
  level: number;
  /** From the heading to the next one that is no deeper. */
  text: string;
  /** The same without the heading. */
  body: string;
}

interface Heading {
  title: string;
  level: number;
  line: number;
  lines: number;
}

const FENCE = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(=+|-+)$/;
const NOT_A_TITLE = /^(\s{4}|\s*([-*+>|<#]|\d+[.)] |$))/;

/** The sections of Markdown whose lines end in "\n", in order, each before those inside it. */
export function sectionsOf(markdown: string): Section[] {
  const lines = markdown.split("\n");
  const headings = headingsIn(lines);
  const ends = headings.map(() => lines.length);
  const open: number[] = [];
  for (const [index, { level, line }] of headings.entries()) {
    while (open.length && headings[open.at(-1)!].level >= level) ends[open.pop()!] = line;
    open.push(index);
  }
  return headings.map(({ title, level, line, lines: height }, index) => ({
    title,
    level,
    text: lines.slice(line, ends[index]).join("\n").trimEnd(),
    body: lines.slice(line + height, ends[index]).join("\n").trim(),
  }));
}

function headingsIn(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  let closes: ((line: string) => boolean) | undefined;
  let blockStart = 0;
  for (const [index, line] of lines.map((line) => line.trimEnd()).entries()) {
    const fence = FENCE.exec(line)?.[1];
    const [, hashes, title] = HASHES.exec(line) ?? [];
    if (closes) {
      if (closes(line)) closes = undefined;
    } else if (fence) {
      closes = (line) => line.trimStart().startsWith(fence) && /^[`~]+$/.test(line.trimStart());
    } else if (line.trimStart().startsWith("<!--") && !line.includes("-->")) {
      closes = (line) => line.includes("-->");
    } else if (hashes) {
      headings.push({ title: title.replace(/\s#+$/, "").trim(), level: hashes.length, line: index, lines: 1 });
    } else if (UNDERLINE.test(line) && index === blockStart + 1 && !NOT_A_TITLE.test(lines[blockStart])) {
      headings.push({ title: lines[blockStart].trim(), level: line.includes("=") ? 1 : 2, line: blockStart, lines: 2 });
    } else if (line) continue;
    blockStart = index + 1;
  }
  return headings;
}
