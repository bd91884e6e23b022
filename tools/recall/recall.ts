import * as z from "zod";
import { type Context, defineTool, moment, pageOf, paging } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { seenFrom, titleBesides } from "./naming.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

// The same notes are ranked for every usual page, so that paging neither repeats nor skips one.
const CANDIDATES = 100;

export const recallTool = defineTool({
  name: "recall",
  description: "Search the user's notes before asking them about their people, projects or past. Takes a whole " +
    `question, "exact phrases" and -exclusions. Returns the best notes, each with its best passage and line; ` +
    "read_note gives the rest.",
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
    withNotes(context, async (notes, { Search, Decisions, conditionsFor }) => {
      const search = new Search(notes, input.query);
      const filters = conditionsFor(input, notes);
      const { notice } = await search.addMeaning(filters);
      const hits = search.best(filters, Math.max(CANDIDATES, (input.offset ?? 0) + input.limit));
      const decisions = Decisions.of(notes);
      const ranked = decisions.successorsFirst(hits.map(({ note }) => note), (note) => search.allows(note, filters));
      const { items, next_offset } = pageOf(ranked, input);
      const results = items.map((note) => ({
        path: note.path,
        title: note.title,
        ...search.excerpt(note),
        date: note.date,
        status: decisions.status(note),
        superseded_by: decisions.replacement(note)?.path,
      }));
      return { results, next_offset, notice };
    }),
  render: (data) =>
    withNotice([
      ...data.results.map(({ path, line, title, date, status, superseded_by, snippet, matched }) => {
        const standing = superseded_by ? `SUPERSEDED by ${seenFrom(path, superseded_by)}` : status;
        const about = [date, standing, matched.length === 0 && "no word matches"].filter(Boolean).join(", ");
        const heading = [`${path}:${line}`, titleBesides(path, title), about && `(${about})`];
        return `${heading.filter(Boolean).join(" ")}\n  ${snippet}`;
      }),
      data.results.length === 0 && "No note matches. Try other words, or fewer filters.",
    ], data),
});
