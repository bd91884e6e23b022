import { basename } from "node:path";
import { textsIn } from "#engines/markdown/front_matter.ts";
import type { Entry, Format, Passage } from "#engines/search/format.ts";
import { proseTerms } from "#engines/search/terms.ts";
import { exclusionTest, holdsExclusions } from "./exclusions.ts";
import { searchedContent, shownContent } from "./note/content.ts";
import { monthOf } from "./note/dates.ts";
import { type Decision, decisionOf } from "./note/decision.ts";
import { fileKey, nameKey, NOTE_EXTENSION } from "./note/links.ts";
import { isConflictedCopy, isTemplate, type Note, parseNote } from "./note/parse.ts";
import { propertyLabels } from "./note/properties.ts";
import { isPerson } from "./note/roles.ts";
import { openTaskLines } from "./note/tasks.ts";
import type { Settings } from "./settings.ts";

/** What the index keeps of a note, besides its terms. */
export interface Facts {
  title: string;
  aliases: string[];
  /** Each target once, with the first line that links to it. */
  links: [target: string, line: number][];
  headLines: number;
  kind?: "template" | "copy" | "decision" | "person" | "document";
  decision?: Decision;
  /** Of a part of a document: its page in a PDF, or else its sheet, slide or heading. */
  page?: number;
  place?: string;
}

// About 500 tokens, which is all that the smallest embedding models read.
const PASSAGE_CHARS = 2_000;
/** Keys of front matter that most notes have, whatever they are about. */
const USUAL_KEY = /^(tags?|alias(es)?|css-?class(es)?|created|modified|updated|date) ?[:=]/i;
const NUMBERING = /^\W*(?:[a-z]{2,8}\W{0,2})?\d+\W+/i;

/** Notes, as the index reads them. */
export const NOTES: Format = {
  revision: 10,
  maxBytes: 4 * 1024 * 1024,
  analyze: proseTerms,
  watched: true,
  selector: ({ isSecret, settings }, folders) => {
    const isExcluded = exclusionTest((settings as Settings).exclude, folders);
    return {
      holdsRules: holdsExclusions,
      ruleFolder: ".obsidian",
      wants: (path, kind) =>
        (kind === "folder" || NOTE_EXTENSION.test(path)) && !/\/(\.[^/]*|node_modules|logseq\/bak)$/.test(path) &&
        // The policy names no Markdown file, and a large vault has many to ask about.
        (path.endsWith(".md") && kind === "file" || !isSecret(path)) && !isExcluded(path, kind),
    };
  },
  read: (path, text, folders) => entryOf(parseNote(path, text, folders)),
  passages: (path, text, folders) => passagesOf(parseNote(path, text, folders)),
};

/** Whether a note can be searched and read, but is no evidence: a template, or a sync's conflicted copy. */
export function isAside({ kind }: Facts): boolean {
  return kind === "template" || kind === "copy";
}

function entryOf(note: Note): Entry {
  const { path, name, title, aliases, tags, date, headLines } = note;
  const aside = isTemplate(note) ? "template" : isConflictedCopy(note) ? "copy" : undefined;
  const decision = aside ? undefined : decisionOf(note);
  const kind = aside ?? (decision ? "decision" : isPerson(note) ? "person" : undefined);
  const links = [...new Map(note.links.toReversed().map(({ target, line }) => [target, line]))].reverse();
  const names = [
    fileKey(basename(path)),
    ...[name, title, ...aliases, decision ? title.replace(NUMBERING, "") : title].map(nameKey),
  ];
  const labelled = (label: string, values: string[]): [string, string][] => values.map((value) => [label, value]);
  const content = searchedContent(note.lines.join("\n"));
  const isNameInTitle = nameKey(title).includes(nameKey(name).replace(/^[\d ]+/, ""));
  return {
    title: [title, ...aliases, isNameInTitle ? "" : name].join("\n"),
    keys: [
      ...tags,
      ...note.folders.slice(1),
      isNameInTitle && name !== title ? name.match(/^[\d_-]*/)![0] : "",
      date ? monthOf(date) : "",
    ].join("\n"),
    body: searchedLines(note, content).join("\n"),
    facts: { title, aliases, links, headLines, kind, decision } satisfies Facts,
    labels: [
      ...labelled("name", names),
      ...labelled("tag", tags),
      ...labelled("link", links.map(([target]) => fileKey(target))),
      ...labelled("property", propertyLabels(note)),
      ...labelled("task", openTaskLines(note, content).map(String)),
      ...labelled("kind", kind ? [kind] : []),
      ...labelled("number", decision?.number === undefined ? [] : [String(decision.number)]),
      ...labelled("changes", decision?.claims.length ? ["decisions"] : []),
    ],
    date,
    problem: aside ? undefined : note.problem,
  };
}

/** A note's content, less its title, which is searched apart, the usual keys, and the data of pasted pictures. */
function searchedLines({ headLines, headings }: Note, content: string[]): string[] {
  return content.map((line, index) => {
    const isTitle = index < headLines && (index + 1 === headings[0]?.line || /^title ?[:=]/i.test(line));
    if (index < headLines) return isTitle ? "" : line.replace(USUAL_KEY, "");
    return line.length > 200 ? line.replace(/;base64,[\w+/=]+/g, "") : line;
  });
}

/** Cuts a note at headings, else at paragraphs, else at lines, into parts that an embedding model can read whole. */
function passagesOf(note: Note): Passage[] {
  const lines = searchedLines(note, shownContent(note.lines.join("\n")));
  const starts = new Set(note.headings.map(({ line }) => line - 1));
  const passages: Passage[] = [];
  const add = (from: number, to: number): void => {
    const first = from + Math.max(lines.slice(from, to).findIndex((line) => line.trim()), 0);
    const text = lines.slice(from, to).join(" ").replace(/\s+/g, " ").trim();
    const size = Math.ceil(text.length / Math.ceil(text.length / PASSAGE_CHARS));
    for (let at = 0; at < text.length; at += size) {
      passages.push({ start: first + 1, end: to, text: `${note.title}\n${text.slice(at, at + size)}` });
    }
  };
  let [from, length] = [note.headLines, 0];
  for (let index = from; index < lines.length; index++) {
    const limit = starts.has(index) ? 0.25 : lines[index - 1] ? 1 : 0.6;
    if (length > PASSAGE_CHARS * limit || length > 200 && length + lines[index].length > PASSAGE_CHARS) {
      add(from, index);
      [from, length] = [index, 0];
    }
    length += lines[index].length;
  }
  add(from, lines.length);
  return passages.length
    ? passages
    : [{ start: 1, end: 1, text: [note.title, ...textsIn(note.properties)].join("\n").slice(0, PASSAGE_CHARS) }];
}
