import * as z from "zod";
import { type Context, defineTool, moment, pageOf, paging } from "#sdk";
import { joinNotices, withNotice } from "#engines/search/notice.ts";
import { resultLines } from "./result_lines.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

// The same notes are ranked for every usual page, so that paging neither repeats nor skips one.
const CANDIDATES = 100;

export const recallTool = defineTool({
  name: "recall",
  description: "Search the user's notes and documents before asking about their people, projects or past. Takes a " +
    `question, "phrases" and -exclusions. Returns passages; read_note or read_document gives the rest.`,
  effect: "reads",
  input: {
    query: words,
    tag: z.string().optional(),
    folder: z.string().optional(),
    since: moment,
    until: moment,
    ...paging(10, 100),
  },
  positional: ["query..."],
  paged: "results",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, async (notes, { Search, Decisions, Library, bestWithDocuments, conditionsFor }) => {
      const unread = await new Library(notes.collection, context).catchUp("brief");
      const search = new Search(notes, input.query, { respell: true });
      const filters = conditionsFor(input, notes);
      const { notice } = await search.addMeaning(filters);
      const most = Math.max(CANDIDATES, (input.offset ?? 0) + input.limit);
      const { ranked: hits, locate } = bestWithDocuments(search, notes, { filters, most });
      const decisions = Decisions.of(notes);
      const ranked = decisions.successorsFirst(hits, (note) => search.allows(note, filters));
      const { items, next_offset } = pageOf(ranked, input);
      const results = items.map((note) => ({
        ...locate(note),
        title: note.title,
        date: note.date,
        status: decisions.status(note),
        superseded_by: decisions.replacement(note)?.path,
      }));
      return { results, next_offset, notice: joinNotices(unread, notice) };
    }),
  render: (data) =>
    withNotice([
      ...resultLines(data.results),
      data.results.length === 0 && "No note matches. Try other words, or fewer filters.",
    ], data),
});
