import { ToolError } from "#base/errors.ts";
import type { Condition } from "#engines/search/keywords.ts";
import { Decisions } from "./decisions.ts";
import { having, type Listed, type Notes, onlyOne } from "./notes.ts";
import { Search } from "./search.ts";

const MAX_HITS = 200;

/** The decisions on a topic, best first and each after its successor. With no topic, all of them, newest first. */
export function decisionsAbout(topic: string | undefined, filters: Condition[], notes: Notes): Listed[] {
  const conditions = [having("kind", "decision"), ...filters];
  if (!topic) return notes.where(conditions, "date DESC, path DESC").map((id) => notes.get(id));
  const search = new Search(notes, topic);
  const found = search.about(conditions, MAX_HITS).map(({ note }) => note);
  return Decisions.of(notes).successorsFirst(found, (successor) => search.allows(successor, filters));
}

/** The decision that a caller means by a name or a number, or those on a topic, best first. */
export function decisionsCalled(typed: string, notes: Notes): Listed[] {
  const number = /^(?:[a-z]{2,8}[-_ ]?)?#?(\d{1,5})$/i.exec(typed)?.[1];
  const numbered = number ? notes.labelled("number", String(Number(number))) : [];
  const named = notes.named(typed).filter(({ kind }) => kind === "decision");
  const exact = onlyOne(typed, named.length ? named : numbered);
  if (exact) return [exact];
  const isPath = /\.md$|^\[\[|^[/~]/.test(typed);
  const isTopic = !isPath && !/^(adr\W?)?#?\d+$/i.test(typed);
  const atPath = isPath && notes.find(typed);
  if (atPath) return [atPath];
  const hits = isTopic ? new Search(notes, typed).about([having("kind", "decision")], MAX_HITS) : [];
  if (hits.length) return hits.map(({ note }) => note);
  throw new ToolError("not_found", `No decision fits "${typed}"`, "Call list_decisions to see them all");
}
