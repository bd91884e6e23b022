import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { ToolError } from "#base/errors.ts";
import { cutAt, formatBytes } from "#base/format.ts";
import { fileError, isInside, realPath } from "#base/paths.ts";
import { isSecretPath, secretKindOf, secretRefusal } from "#base/secrets/files.ts";
import { decodeText } from "#base/text.ts";
import { requireKind } from "#sdk/file_info.ts";
import { readFrontMatter } from "#engines/markdown/front_matter.ts";
import { oneLine } from "../fields.ts";
import { type Section, sectionsOf } from "./sections.ts";

/** A file, or a section of a long one, that says how something is done. */
export interface Workflow {
  name: string;
  title: string;
  description: string;
  path: string;
  text: string;
}

/** Every workflow, and why each file that could not be read was skipped. */
export interface Library {
  workflows: Workflow[];
  skipped: string[];
}

const TEXT_FILE = /\.(md|markdown|mdx|mdc|txt|rst|adoc|ya?ml)$/i;
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_FILES = 2_000;
const MAX_NAME = 60;

/** Reads the workflows afresh: each file of a folder, and each section of a file. */
export function readLibrary(places: string[]): Library {
  const skipped: string[] = [];
  const attempt = (path: string, read: () => Workflow[]): Workflow[] => {
    try {
      return read();
    } catch (error) {
      skipped.push(fileError(error, path).message);
      return [];
    }
  };
  const found = places.flatMap((place) =>
    attempt(place, () => {
      if (!statSync(place).isDirectory()) return splitFile(place);
      return filesIn(place).flatMap((path) => attempt(path, () => [wholeFile(path, place)]));
    })
  );
  const taken = new Set<string>();
  const copies = new Map<string, number>();
  const workflows = found.map((workflow) => {
    let { name } = workflow;
    while (taken.has(name)) {
      copies.set(workflow.name, (copies.get(workflow.name) ?? 1) + 1);
      name = `${workflow.name}-${copies.get(workflow.name)}`;
    }
    taken.add(name);
    return { ...workflow, name };
  });
  return { workflows, skipped };
}

/** A title as a name that is safe in a URI and a prompt's name, such as "deploy-to-staging". */
export function slugOf(title: string): string {
  const words = plainText(title).normalize("NFC").toLowerCase().replace(/['’]/g, "").match(
    /[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu,
  );
  return cutAt(words?.join("-") ?? "", MAX_NAME).replace(/-$/, "");
}

function filesIn(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (TEXT_FILE.test(entry.name)) files.push(join(folder, entry.name));
    }
    if (files.length + folders.length > MAX_FILES) {
      throw new ToolError("too_large", `${root} holds more than ${MAX_FILES} files and folders`, "Name a narrower one");
    }
  }
  return files.sort();
}

function wholeFile(path: string, root: string): Workflow {
  const real = realPath(path);
  if (!isInside(real, root) || isSecretPath(relative(root, real), [])) {
    throw new ToolError("denied", `${path} is a link out of its folder, or to a secret`, "Copy the file in");
  }
  // A skill is named by its folder.
  const isSkill = basename(path) === "SKILL.md" && dirname(path) !== root;
  return workflowOf(readMarkdown(path), path, relative(root, isSkill ? dirname(path) : path.replace(TEXT_FILE, "")));
}

function workflowOf(
  { text, description }: { text: string; description?: string },
  path: string,
  name: string,
): Workflow {
  const [first] = sectionsOf(text);
  const titled = first && text.startsWith(first.text) ? first : undefined;
  const title = titled?.title ?? name;
  // A title that only repeats the name says nothing new.
  const summary = [slugOf(title) !== slugOf(name) && plainText(title), firstSentenceOf(titled?.body ?? text)].filter(
    Boolean,
  );
  return { name: slugOf(name) || "workflow", title, description: description ?? summary.join(": "), path, text };
}

/** Splits a file at the first heading level that occurs several times. A single title above them is left out. */
function splitFile(path: string): Workflow[] {
  if (isSecretPath(basename(path), [])) {
    throw new ToolError("denied", `${path} may contain secrets`, "Name another file");
  }
  const file = readMarkdown(path);
  const sections = sectionsOf(file.text);
  const level = [1, 2, 3, 4, 5, 6].find((depth) => sections.filter(({ level }) => level <= depth).length > 1);
  if (!level) return [workflowOf(file, path, basename(path, extname(path)))];
  const parts = outermost(sections[0].level < level ? sections.slice(1) : sections);
  const opening = file.text.slice(0, file.text.indexOf(parts[0].text)).trim();
  const introduction = workflowOf({ text: opening }, path, "introduction");
  return [
    ...firstSentenceOf(opening) ? [introduction] : [],
    ...parts.map(({ title, text, body }) => ({
      name: slugOf(title) || "section",
      title,
      description: firstSentenceOf(body),
      path,
      text,
    })),
  ];
}

/** The sections that are not nested in another of these sections. */
export function outermost(sections: Section[]): Section[] {
  let depth = Infinity;
  return sections.filter(({ level }) => level === (depth = Math.min(depth, level)));
}

function readMarkdown(path: string): { text: string; description?: string } {
  if (requireKind({ path, real: path }, "file").bytes > MAX_FILE_BYTES) {
    throw new ToolError("too_large", `${path} is larger than ${formatBytes(MAX_FILE_BYTES)}`, "Split it");
  }
  const text = decodeText(readFileSync(path)).replace(/\r\n?/g, "\n").trim();
  if (text.includes("\0")) throw new ToolError("invalid_input", `${path} is not text`, "Save it as Markdown");
  if (secretKindOf(path, text)) throw secretRefusal(path);
  const lines = text.split("\n");
  const { properties: { description }, lineCount } = readFrontMatter(lines);
  const summary = typeof description === "string" ? oneLine(description).trim() : "";
  return { text: lines.slice(lineCount).join("\n").trim(), description: summary || undefined };
}

/** The first sentence of prose in some Markdown. */
function firstSentenceOf(markdown: string): string {
  const prose = markdown.slice(0, 4_000).replace(
    /^\s*(```|~~~)[^]*?(\1|$(?![^]))|<!--[^]*?-->|^#.*|^.*\n[=-]{3,}$|^[|<].*/gm,
    "",
  );
  const paragraph = prose.split(/\n\s*\n|\n(?=\s*(?:[-*+]|\d+[.)]) )/).find((block) => /\p{L}/u.test(block)) ?? "";
  return oneLine(plainText(paragraph.trim().replace(/^(?:[-*+>]|\d+[.)]) +/, ""))).split(/(?<=[.!?]) (?=\p{Lu})/u)[0];
}

function plainText(markdown: string): string {
  return markdown.slice(0, 500).replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/[*`]|\{#[\w-]+\}/g, "").trim();
}
