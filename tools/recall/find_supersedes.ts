import { offset } from "../../lib/parameters.ts";
import { withNotice } from "../../lib/search/notice.ts";
import { type Context, defineTool } from "../../lib/tool.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const findSupersedes = defineTool({
  name: "find_supersedes",
  description: "Check whether a decision still holds: what supersedes or amends it, and the decision now in force. " +
    "Give its name, number or topic, or nothing for all such relations.",
  effect: "reads",
  input: { decision: words.optional(), offset },
  positional: ["decision..."],
  paged: "relations",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { Decisions, decisionCalled }) => {
      const decisions = Decisions.of(notes);
      const asked = input.decision ? decisionCalled(input.decision, notes) : undefined;
      const changes = asked ? decisions.around(asked) : decisions.changes;
      const ends = asked ? decisions.current(asked) : [];
      return {
        decision: asked?.path,
        relations: changes.slice(input.offset).map((change) => ({
          ...change,
          old: change.old.path,
          new: change.new.path,
        })),
        current: ends.findLast((end) => !decisions.hasLapsed(end))?.path ?? null,
        latest: ends.map((end) => ({ path: end.path, title: end.title, status: decisions.status(end) ?? null })),
      };
    }),
  render: (data) =>
    withNotice([
      data.decision && data.decision !== data.latest[0]?.path && `${data.decision} is superseded.`,
      data.decision && data.latest.length === 0 &&
      "Its successors supersede one another in a cycle, so none is in force.",
      ...data.latest.map(({ path, title, status }) =>
        `${data.current && status !== "proposed" ? "In force" : "Latest, but not in force"}: ${title} (${
          status ?? "no status"
        }) ${path}`
      ),
      ...data.relations.map((change) => `${change.new} ${change.relation.replace("_", " ")} ${change.old}`),
      data.relations.length === 0 && `No record supersedes or amends ${data.decision ? "it" : "another"}.`,
    ], data),
});
