import * as z from "zod";
import { formatBytes, plural } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { moment } from "#sdk";
import { around, grep } from "#sdk/grep.ts";
import type { LogSummary, Tail } from "./logs/tail.ts";
import { defineMachineTool } from "./machine/hosts.ts";
import { user } from "./service_status.ts";

const WHY_STOPPED = {
  size: `Earlier lines do not fit. Narrow them with "grep"`,
  time: `Time ran out before the start of the log. Give "since", or raise --timeout`,
};

export const logTail = defineMachineTool({
  name: "log_tail",
  description: "The last lines of a systemd unit's journal, or of a configured log. No name: list the logs.",
  input: {
    name: z.string().min(1).optional(),
    lines: z.int().min(1).max(10_000).default(50),
    since: moment,
    grep,
    around,
    user,
  },
  positional: ["name"],
  concerns: ({ logs }, { name }) => name === undefined || Object.hasOwn(logs, name),
  async run({ name, ...filters }, machine): Promise<Tail | { logs: LogSummary[] }> {
    const { listLogs, tail } = await import("./logs/tail.ts");
    return name === undefined ? { logs: await listLogs(machine) } : tail({ name, ...filters }, machine);
  },
  render: (data, { since, grep }) =>
    "logs" in data ? describeLogs(data.logs) : describeTail(data, Boolean(since || grep)),
});

function describeTail({ lines, stopped, starts_at, notes = [] }: Tail, isFiltered: boolean): string {
  const reach = starts_at && `The log does not reach back that far: it starts at ${describeMoment(starts_at)}`;
  const remarks = [stopped && WHY_STOPPED[stopped], reach, ...notes].filter(Boolean).map((remark) => `[${remark}]`);
  return [...remarks, ...lines.length ? lines : [isFiltered ? "No line matches." : "The log is empty."]].join("\n");
}

function describeLogs(logs: LogSummary[]): string {
  const lines = logs.map((log) => {
    if ("problem" in log) return `${log.name}: ${log.problem}`;
    const rotated = log.rotated_files ? `, ${plural(log.rotated_files, "rotated file")}` : "";
    return `${log.name}: ${log.path}, ${formatBytes(log.bytes)}, written ${describeMoment(log.modified)}${rotated}`;
  });
  return [...lines.length ? lines : ["No log file is configured."], "A systemd unit's name gives its journal."].join(
    "\n",
  );
}
