import * as z from "zod";
import { ERROR_CODES } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { parseTime } from "#base/parse_time.ts";
import { findPlaces } from "#base/places.ts";
import { moment } from "#sdk/parameters.ts";
import { findCalls } from "#host/audit/search.ts";
import type { AuditRecord } from "#host/audit/trail.ts";
import { kebab } from "../arguments.ts";
import { defineCommand } from "../command.ts";

export const audit = defineCommand({
  name: "audit",
  description: "Show past calls, the latest last.",
  input: {
    tool: z.string().optional().describe("Only the calls of this tool"),
    outcome: z.enum(["ok", "error", "cancelled", "started", ...ERROR_CODES]).optional()
      .describe("Only those that ended so; error is any failure"),
    caller: z.string().optional().describe("cli, stdio, http or a token's name"),
    since: moment,
    until: moment,
    limit: z.int().min(1).default(100),
  },
  positional: ["tool"],
  run({ tool, outcome, caller, since, until, limit }, { print }) {
    const from = since === undefined ? -Infinity : parseTime(since, "since").getTime();
    const to = until === undefined ? Infinity : parseTime(until, "until").getTime();
    const outcomes: readonly string[] | undefined = outcome === "error" ? ERROR_CODES : outcome && [outcome];
    const passes = (call: AuditRecord): boolean =>
      (tool === undefined || kebab(call.tool) === kebab(tool)) &&
      (outcomes?.includes(call.outcome) ?? true) &&
      (caller === undefined || [call.caller, ...call.caller.split(":")].includes(caller)) &&
      Date.parse(call.time) >= from && Date.parse(call.time) <= to;
    const calls = findCalls(findPlaces().data, passes, limit);
    print({ calls }, calls.map(lineOf).join("\n") || "No call is on record for these filters.");
  },
});

function lineOf({ time, caller, tool, arguments: given, outcome, milliseconds, files }: AuditRecord): string {
  const wrote = files ? `  wrote ${JSON.stringify(files)}` : "";
  // The name of a refused call is untrusted, and must not be able to forge a line.
  const name = tool.replace(/\p{Cc}/gu, " ");
  return `${time}  ${caller}  ${name}  ${outcome}  ${milliseconds} ms  ${shorten(JSON.stringify(given), 200)}${wrote}`;
}
