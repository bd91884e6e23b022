import * as z from "zod";
import { plural } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { defineTool, moment } from "#sdk";
import { around, grep } from "#sdk/grep.ts";
import type { Docker } from "./api.ts";
import { name } from "./docker_inspect.ts";

export const dockerLogs = defineTool({
  name: "docker_logs",
  description: "The last lines of a container's output.",
  effect: "reads",
  input: {
    name,
    lines: z.int().min(1).max(10_000).default(50),
    since: moment,
    until: z.string().optional(),
    grep,
    around,
    timestamps: z.boolean().optional(),
  },
  positional: ["name"],
  run: async (input, context: Docker) => (await import("./logs.ts")).logs(input, context),
  render({ name, lines, from, to, stopped, searched_from }, { since, until, grep }) {
    const notes = {
      size: `Earlier lines do not fit: narrow them with "grep" or "until".`,
      depth: `Searched back to ${searched_from}: give "since" to go further.`,
      time: `Time ran out, having searched back to ${searched_from}: raise --timeout to go further.`,
    };
    const nothing = since || until || grep ? "no line matches" : "the log is empty";
    const found = `${plural(lines.length, "line")}${to ? ` from ${from} to ${describeMoment(to)}` : ""}`;
    return [`${name}: ${lines.length ? found : nothing}.${stopped ? ` ${notes[stopped]}` : ""}`, ...lines].join("\n");
  },
});
