import { type Context, defineTool, pageOf, paging } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const whoWorksOn = defineTool({
  name: "who_works_on",
  description: "Rank the people whom the user's notes tie to a project or topic, with the evidence.",
  effect: "reads",
  input: { topic: words, ...paging(10, 100) },
  positional: ["topic..."],
  paged: "people",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { workersOn, quote }) => {
      const { items, ...page } = pageOf(workersOn(input.topic, notes), input);
      const people = items.map(({ name, note, signs: [best, ...others] }) => ({
        name,
        path: note?.path ?? null,
        role: best.role,
        evidence: quote(best, notes),
        source: best.note.path,
        line: best.line,
        other_notes: others.length,
      }));
      return { people, ...page };
    }),
  render: (data, { topic }, view) =>
    withNotice([
      ...data.people.map(({ name, role, evidence, source, line, other_notes }) =>
        `${name} (${role}${other_notes ? `; in ${other_notes} more` : ""})\n  ${view.path(source)}:${line} ${evidence}`
      ),
      data.total === 0 && `The notes tie nobody to "${topic}". Try recall.`,
    ], data),
});
