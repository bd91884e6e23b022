import { ToolError } from "#base/errors.ts";
import { nearest } from "#base/nearest.ts";
import { type Library, outermost, slugOf, type Workflow } from "./library.ts";
import { type Section, sectionsOf } from "./sections.ts";

const MAX_CHOICES = 30;

/** The workflow of this name, title or file name, however it is capitalised or spaced. */
export function workflowNamed({ workflows, skipped }: Library, typed: string): Workflow {
  const wanted = slugOf(typed.replace(/\.(md|markdown|txt)$/i, ""));
  const found = workflows.find(({ name }) => name === typed) ?? workflows.find(({ name }) => name === wanted) ??
    workflows.find(({ title }) => wanted && slugOf(title) === wanted);
  if (found) return found;
  const holder = workflows.find(({ text }) => sectionsOf(text).some(({ title }) => slugOf(title) === wanted));
  const remedy = holder
    ? `It is a section of "${holder.name}": pass that as the name, and this as "section"`
    : choices(typed, workflows.map(({ name }) => name));
  throw new ToolError("not_found", `There is no workflow "${typed}"`, [remedy, ...skipped.slice(0, 3)].join(" "));
}

/** The section of a workflow that has this heading. */
export function sectionNamed({ name, text }: Workflow, typed: string): Section {
  const sections = sectionsOf(text);
  const unnumbered = (title: string): string => slugOf(title).replace(/^(?:step-)?(?:\d+-)+/, "");
  const found = sections.find(({ title }) => title === typed) ??
    sections.find(({ title }) => slugOf(title) === slugOf(typed)) ??
    sections.find(({ title }) => unnumbered(title) === slugOf(typed));
  if (found) return found;
  const remedy = choices(typed, sections.map(({ title }) => title));
  throw new ToolError("not_found", `The workflow "${name}" has no section "${typed}"`, remedy);
}

/** The headings of a workflow's main sections. */
export function sectionTitles({ text }: Workflow): string[] {
  const sections = sectionsOf(text);
  return outermost(sections[0]?.text === text ? sections.slice(1) : sections).map(({ title }) => title);
}

function choices(typed: string, names: string[]): string {
  const quoted = (some: string[]): string[] => some.map((name) => `"${name}"`);
  const near = nearest(typed, names);
  if (near.length) return `Did you mean ${quoted(near).join(" or ")}?`;
  if (names.length === 0) return "There is none to choose from.";
  return `Choose from ${quoted(names.slice(0, MAX_CHOICES)).join(", ")}${names.length > MAX_CHOICES ? ", …" : ""}.`;
}
