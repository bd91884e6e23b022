import { type Context, defineTool, moment, pageOf, paging } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import type { Listed } from "./notes.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

const MAX_EVENTS = 300;

export const recallHistory = defineTool({
  name: "recall_history",
  description: "Show how a topic developed: the user's notes on it, oldest first. With no query, the latest notes.",
  effect: "reads",
  input: { query: words.optional(), since: moment, until: moment, ...paging(20, 200) },
  positional: ["query..."],
  paged: "events",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { Search, conditionsFor, newestFirst, openingOf }) => {
      const filters = conditionsFor(input, notes);
      const search = input.query ? new Search(notes, input.query) : undefined;
      const dayOf = ({ date, changed }: Listed): string => date ?? changed;
      const ids = search
        ? search.about(filters, MAX_EVENTS).map(({ note }) => note).sort((a, b) => dayOf(a).localeCompare(dayOf(b)))
          .map(({ id }) => id)
        : newestFirst(filters, notes);
      const { items, ...page } = pageOf(ids, input);
      const events = items.map((id) => notes.get(id)).map((note) => {
        const { line, snippet } = search?.excerpt(note) ?? openingOf(note, notes);
        return {
          date: dayOf(note),
          dated_by: note.date ? "note" : "file",
          path: note.path,
          title: note.title,
          line,
          snippet,
        };
      });
      return { events, ...page };
    }),
  render: (data, _input, view) =>
    withNotice([
      ...data.events.map(({ date, dated_by, path, line, snippet }) =>
        `${date}${dated_by === "file" ? " (file time)" : ""} ${view.path(path)}:${line}\n  ${snippet}`
      ),
      data.total === 0 && "No note matches. Try other words, or a longer span.",
    ], data),
});
