// Which file `write_note` writes.

import { existsSync, lstatSync } from "node:fs";
import { dirname } from "node:path";
import { ToolError } from "#base/errors.ts";
import { absolutePath, isInside } from "#base/paths.ts";
import { secretRefusal } from "#base/secrets/files.ts";
import { type Notes, onlyOne } from "../notes.ts";

const MARKDOWN = /\.(md|markdown)$/i;
const EXTENSION = /\.[a-z]{2,5}$/;

/** The path of the note that a name fits, or else of a new one. It is Markdown, and in a place that recall reads. */
export function targetOf(typed: string, notes: Notes): string {
  const { collection, context } = notes;
  if (/\p{Cc}/u.test(typed) || /(^|\/)\.*$/.test(typed)) {
    throw new ToolError("invalid_input", `${JSON.stringify(typed)} is no name for a note`, `Write it like "Work/Plan"`);
  }
  const name = typed.replace(/^\[\[(.+)\]\]$/, "$1").replace(/^~(?=\/)/, context.settings.home);
  const isPath = /^(\/|\.\.?\/|file:)/.test(name) || name.includes("/../");
  const existing = isPath ? undefined : onlyOne(typed, notes.named(name));
  if (!existing && !isPath && !collection.isWhole) {
    throw new ToolError("unavailable", `It is not yet known whether "${typed}" exists`, collection.notice!);
  }
  const path = existing?.path ?? newPath(name, notes);
  requireIndexedPlace(path, notes);
  if (MARKDOWN.test(path)) return path;
  throw new ToolError("invalid_input", `${path} is not Markdown, so it is not written`, "Give a name that ends in .md");
}

/** Of several notes folders, a new note goes to the one that has its subfolder. */
function newPath(name: string, { context: { settings } }: Notes): string {
  const file = MARKDOWN.test(name) || EXTENSION.test(name) ? name : `${name}.md`;
  const paths = [settings.newNotesFolder!, ...settings.folders].map((folder) => absolutePath(file, folder));
  const isInNotes = (path: string): boolean => settings.folders.some((folder) => isInside(dirname(path), folder));
  return paths.find((path) => isInNotes(path) && existsSync(dirname(path))) ?? paths[0];
}

function requireIndexedPlace(path: string, { collection: { folders, format }, context }: Notes): void {
  const root = folders.find((folder) => isInside(dirname(path), folder));
  if (!root) throw new ToolError("denied", `${path} is outside the notes`, `Choose a path in ${folders.join(" or ")}`);
  if (context.isSecret(path)) throw secretRefusal(path);
  const selector = format.selector(context, folders);
  for (let step = path; step !== root; step = dirname(step)) {
    if (!selector.wants(step, step === path && MARKDOWN.test(path) ? "file" : "folder")) {
      throw new ToolError(
        "denied",
        `${step} is hidden or excluded, so recall would not find the note`,
        "Choose another place",
      );
    }
    if (isLink(step)) {
      throw new ToolError("denied", `${step} is a link, which is not followed`, "Name its target as a notes folder");
    }
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
