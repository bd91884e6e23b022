import * as z from "zod";
import { type Context, defineTool, pageOf, paging } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { titleBesides } from "./naming.ts";
import { needs, type Settings, withNotes } from "./settings.ts";

interface Listing {
  notes?: { path: string; title: string; date: string }[];
  tasks?: { path: string; line: number; text: string }[];
  total: number;
  next_offset?: number;
}

export const listNotes = defineTool({
  name: "list_notes",
  description: "List the user's notes by tag, folder or property, newest first, or the open tasks in them.",
  effect: "reads",
  input: {
    tag: z.string().optional(),
    folder: z.string().optional(),
    property: z.string().describe("Like status=done, or a key alone").optional(),
    tasks: z.boolean().optional(),
    ...paging(50, 500),
  },
  paged: ["notes", "tasks"],
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { conditionsFor, newestFirst, openTasks, withTexts }): Listing => {
      const filters = conditionsFor(input, notes);
      if (input.tasks) {
        const { items, ...page } = pageOf(openTasks(filters, notes), input);
        return { tasks: withTexts(items, notes), ...page };
      }
      const { items, ...page } = pageOf(newestFirst(filters, notes, { withAsides: Boolean(input.folder) }), input);
      const listed = items.map((id) => notes.get(id));
      return {
        notes: listed.map(({ path, title, date, changed }) => ({ path, title, date: date ?? changed })),
        ...page,
      };
    }),
  render: (data, _input, view) =>
    withNotice([
      ...data.notes?.map(({ path, title, date }) =>
        [date, view.path(path), titleBesides(path, title)].filter(Boolean).join(" ")
      ) ?? [],
      ...data.tasks?.map(({ path, line, text }) => `${view.path(path)}:${line} ${text}`) ?? [],
      data.total === 0 && (data.tasks ? "No open task matches." : "No note matches."),
    ], data),
});
