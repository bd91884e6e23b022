import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type Context, defineTool, moment, pageOf, paging } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { seenFrom, titleBesides } from "./naming.ts";
import { familyOf, STATUSES } from "./note/status.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const listDecisions = defineTool({
  name: "list_decisions",
  description: "List the decision records (ADRs) in the user's notes, with status and date.",
  effect: "reads",
  input: {
    topic: words.optional(),
    status: z.string().describe("Like accepted").optional(),
    since: moment,
    ...paging(50),
  },
  positional: ["topic..."],
  paged: "decisions",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { Decisions, conditionsFor, decisionsAbout }) => {
      const decisions = Decisions.of(notes);
      const all = decisionsAbout(input.topic, conditionsFor(input, notes), notes).map((note) => ({
        path: note.path,
        title: note.title,
        status: decisions.status(note) ?? null,
        date: note.date ?? null,
        superseded_by: decisions.replacement(note)?.path,
      }));
      const { items, ...page } = pageOf(input.status ? withStatus(all, input.status) : all, input);
      return { decisions: items, ...page };
    }),
  render: (data, _input, view) =>
    withNotice([
      ...data.decisions.map(({ path, title, status, date, superseded_by }) => {
        const standing = superseded_by
          ? `superseded by ${view.path(seenFrom(path, superseded_by))}`
          : status ?? "no status";
        return [view.path(path), titleBesides(path, title), `(${standing}${date ? `, ${date}` : ""})`].filter(Boolean)
          .join(" ");
      }),
      data.total === 0 && "No decision record matches. Try recall, which searches every note.",
    ], data),
});

function withStatus<Item extends { status: string | null }>(all: Item[], typed: string): Item[] {
  const wanted = typed.split(",").map(familyOf);
  const known = new Set([...STATUSES, ...all.flatMap(({ status }) => status ?? [])]);
  const unknown = wanted.find((status) => !known.has(status));
  if (unknown !== undefined) {
    throw new ToolError("invalid_input", `"${unknown}" is not a status`, suggest(unknown, known));
  }
  return all.filter(({ status }) => wanted.includes(familyOf(status ?? "")));
}
