import * as z from "zod";
import { type Context, defineTool, moment } from "#sdk";
import { around, grep } from "#sdk/grep.ts";
import { user } from "./service_status.ts";
import type { Settings } from "./settings.ts";

export const logTail = defineTool({
  name: "log_tail",
  description: "The last lines of a systemd unit's journal, or of a configured log.",
  effect: "reads",
  input: { name: z.string().min(1), lines: z.int().min(1).max(10_000).default(50), since: moment, grep, around, user },
  positional: ["name"],
  run: async (input, context: Context<Settings>) => (await import("./tail.ts")).tail(input, context),
  render({ lines, stopped }, { since, grep }) {
    const notes = {
      size: `[Earlier lines do not fit. Narrow them with "grep"]`,
      time: `[Time ran out before the start of the log. Give "since", or raise --timeout]`,
    };
    const nothing = since || grep ? "No line matches." : "The log is empty.";
    return [...stopped ? [notes[stopped]] : [], ...lines.length ? lines : [nothing]].join("\n");
  },
});
