import { plural } from "#base/format.ts";
import { type Context, defineTool, offset } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { seenFrom } from "./naming.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const findSupersedes = defineTool({
  name: "find_supersedes",
  description: "Check whether a decision (by name, number or topic) still holds, and what supersedes or amends it. " +
    "No decision: all such relations.",
  effect: "reads",
  input: { decision: words.optional(), offset },
  positional: ["decision..."],
  paged: "relations",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { Decisions, decisionsCalled, hasEffect }) => {
      const decisions = Decisions.of(notes);
      const fitting = input.decision ? decisionsCalled(input.decision, notes) : [];
      const asked = fitting.at(0);
      const changes = asked ? decisions.around(asked) : decisions.changes;
      const ends = asked ? decisions.current(asked) : [];
      const related = new Set(changes.flatMap((change) => [change.old.id, change.new.id]));
      return {
        decision: asked?.path,
        relations: changes.slice(input.offset).map((change) => ({
          ...change,
          old: change.old.path,
          new: change.new.path,
          ...!hasEffect(change) && { not_in_effect: change.new.decision?.status },
        })),
        current: ends.findLast((end) => !decisions.hasLapsed(end))?.path ?? null,
        latest: ends.map((end) => ({
          path: end.path,
          title: end.title,
          status: decisions.status(end) ?? null,
          in_force: decisions.isInForce(end),
        })),
        other_decisions: fitting.slice(1).filter(({ id }) => !related.has(id)).length,
      };
    }),
  render: (data, _input, view) =>
    withNotice([
      data.decision && data.decision !== data.latest[0]?.path && `${view.path(data.decision)} is superseded.`,
      data.decision && data.latest.length === 0 &&
      "Its successors supersede one another in a cycle, so none is in force.",
      ...data.latest.map(({ path, title, status, in_force }) =>
        `${in_force ? "In force" : "Latest, but not in force"}: ${title} (${status ?? "no status"}) ${view.path(path)}`
      ),
      ...data.relations.map(({ old, new: next, relation, not_in_effect }) => {
        const doubt = not_in_effect ? ` (not in effect: ${not_in_effect})` : "";
        return `${view.path(next)} ${relation.replace("_", " ")} ${view.path(seenFrom(next, old))}${doubt}`;
      }),
      data.relations.length === 0 && `No record supersedes or amends ${data.decision ? "it" : "another"}.`,
      data.other_decisions > 0 && `list_decisions has ${plural(data.other_decisions, "more decision")} on this topic.`,
    ], data),
});
