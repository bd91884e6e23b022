import * as z from "zod";
import { type Context, defineTool } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

export const traverseLinks = defineTool({
  name: "traverse_links",
  description: "Walk the links from and to a note, to find related notes.",
  effect: "reads",
  input: {
    name: words,
    depth: z.int().min(1).max(10).default(1),
    direction: z.enum(["out", "in", "both"]).default("both"),
    limit: z.int().min(1).max(1_000).default(50),
  },
  positional: ["name..."],
  narrow: "Lower the depth or the limit",
  needs,
  run: ({ name, depth, direction, limit }, context: Context<Settings>) =>
    withNotes(context, (notes, { linksFrom, linksTo }) => {
      const depths = new Map([[notes.require(name), 0]]);
      const links = new Map<string, { from: string; to: string }>();
      const unresolved = new Set<string>();
      let truncated = false;
      for (const [note, distance] of depths) {
        if (distance === depth || truncated) break;
        const out = direction === "in" ? { found: [], unresolved: [] } : linksFrom(note, notes);
        const sources = direction === "out" ? [] : linksTo(note, notes).map((place) => place.note);
        for (const target of out.unresolved) if (unresolved.size < limit) unresolved.add(target);
        for (const [from, to] of [...out.found.map((end) => [note, end]), ...sources.map((start) => [start, note])]) {
          const other = from === note ? to : from;
          if (!depths.has(other) && depths.size < limit) depths.set(other, distance + 1);
          if (depths.has(other)) links.set(`${from.id} ${to.id}`, { from: from.path, to: to.path });
          else truncated = true;
        }
      }
      return {
        notes: [...depths].map(([{ path, title }, depth]) => ({ path, title, depth })),
        links: [...links.values()],
        unresolved: [...unresolved],
        truncated,
      };
    }),
  render: (data, _input, view) => {
    const numbers = new Map(data.notes.map(({ path }, index) => [path, `#${index + 1}`]));
    const outgoing = Map.groupBy(data.links, ({ from }) => from);
    return withNotice([
      ...data.notes.map(({ path, depth }) => {
        const ends = outgoing.get(path)?.map(({ to }) => numbers.get(to)).join(" ");
        return `${"  ".repeat(depth)}${numbers.get(path)} ${view.path(path)}${ends ? ` → ${ends}` : ""}`;
      }),
      data.unresolved.length > 0 && `Linked, but with no note: ${data.unresolved.join(", ")}`,
      data.truncated && "[More notes are linked: raise limit]",
    ], data);
  },
});
