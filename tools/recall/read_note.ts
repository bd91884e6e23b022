import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type Context, defineTool, offset } from "#sdk";
import type { Note } from "./note/parse.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const readNote = defineTool({
  name: "read_note",
  description: "Read one of the user's notes, by path, file name, title or alias.",
  effect: "reads",
  input: { name: words, section: z.string().describe("A heading").optional(), offset },
  positional: ["name..."],
  paged: "text",
  needs,
  run: ({ name, section }, context: Context<Settings>) =>
    withNotes(context, async (notes, { Decisions, documentCalled }) => {
      const listed = notes.find(name);
      if (!listed) return { ...await documentCalled(name, section, notes), superseded_by: undefined };
      const note = notes.parse(listed);
      const wanted = section ?? (notes.named(name).length ? undefined : /.#([^|\]]+)/.exec(name)?.[1]);

      return {
        path: note.path,
        title: note.title,
        superseded_by: Decisions.of(notes).replacement(listed)?.path,
        text: (wanted ? await sectionOf(note, wanted) : note.lines).join("\n"),
      };
    }),
  render: ({ path, superseded_by, notice, text }) =>
    `${path}${superseded_by ? ` (SUPERSEDED by ${superseded_by})` : ""}${notice ? ` [${notice}]` : ""}\n\n${text}`,
});

/** The lines under a heading, or the one that ends with a block's `^id`. */
async function sectionOf({ path, lines, headings }: Note, wanted: string): Promise<string[]> {
  const { fold } = await import("#engines/search/terms.ts");
  const block = wanted.startsWith("^") && lines.find((line) => line.trimEnd().endsWith(wanted));
  if (block) return [block];
  const keyOf = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]+/gu, " ").trim();
  const heading = headings.find(({ text }) => keyOf(text) === keyOf(wanted)) ??
    headings.find(({ text }) => ` ${keyOf(text)}`.includes(` ${keyOf(wanted)}`));
  if (!heading) {
    throw new ToolError(
      "not_found",
      `${path} has no section "${wanted}"`,
      suggest(wanted, headings.map(({ text }) => text)),
    );
  }
  const next = headings.find(({ line, level }) => line > heading.line && level <= heading.level);
  return lines.slice(heading.line - 1, next && next.line - 1);
}
