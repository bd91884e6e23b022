import * as z from "zod";
import { type Context, defineTool } from "#sdk";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const writeNote = defineTool({
  name: "write_note",
  description: "Create one of the user's Markdown notes, or add text to its end or under a heading.",
  effect: "changes",
  input: {
    name: words.describe("A note, or a path in the notes folder"),
    text: z.string(),
    section: z.string().trim().min(1).max(400).describe("A heading, made if missing").optional(),
    replace: z.boolean().describe("Replace the section, or else the whole note").optional(),
  },
  positional: ["name", "text"],
  needs: (settings: Settings) => needs(settings) ?? (settings.newNotesFolder ? undefined : "Pass --write recall"),
  run: async ({ name, ...edit }, context: Context<Settings>) => {
    const [{ targetOf }, { saveNote }] = await Promise.all([
      import("./writing/target.ts"),
      import("./writing/save.ts"),
    ]);
    // The write stays outside `withNotes`, which runs its work again after mending a damaged index.
    const { path } = await withNotes(context, (notes) => ({ path: targetOf(name, notes) }));
    return { path, action: await saveNote(path, edit, context) };
  },
  render: ({ path, action }, { section }) =>
    `${{ created: "Created", added: "Added to", replaced: "Rewrote" }[action]} ${path}` +
    (section ? `, under "${section}"` : ""),
});
