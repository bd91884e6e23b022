import * as z from "zod";
import { plural } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { defineMachineTool } from "./machine/hosts.ts";
import type { UnitStatus } from "./units/status.ts";
import type { TroubledUnit } from "./units/troubled.ts";

type Failed = { failed: TroubledUnit[] };

/** Asks the user's own systemd, in place of the system's. */
export const user: z.ZodOptional<z.ZodBoolean> = z.boolean().describe("A --user unit").optional();

export const serviceStatus = defineMachineTool({
  name: "service_status",
  description:
    "Is a systemd service or timer up? Its state, last result, and last and next run. No name: failed units.",
  input: { name: z.string().optional(), user },
  positional: ["name"],
  async run({ name, user }, machine): Promise<UnitStatus | Failed> {
    if (!name) return { failed: await (await import("./units/troubled.ts")).troubledUnits(user, machine) };
    const { lookUpUnit } = await import("./units/systemd.ts");
    return (await import("./units/status.ts")).statusOf(await lookUpUnit(name, user, machine));
  },
  render: (data) => "failed" in data ? describeFailed(data) : describeUnit(data),
  healthy: (data) => "failed" in data ? data.failed.length === 0 : data.ok,
});

function describeFailed({ failed }: Failed): string {
  if (failed.length === 0) return "No unit has failed.";
  const lines = failed.map(({ name, description, restarting }) =>
    `${name}: ${description}${restarting ? " (restarted after each failure)" : ""}`
  );
  return [`${plural(failed.length, "unit")} failed. log_tail shows why.`, ...lines].join("\n");
}

function describeUnit(unit: UnitStatus): string {
  const { name, state, sub_state, since, result, exit_status, restarts, timer, last_run, next_run } = unit;
  return [
    `${name} is ${state} (${sub_state})${since ? ` since ${describeMoment(since)}` : ""}`,
    [unit.description, unit.enabled].filter(Boolean).join("; "),
    ...unit.problems.map((problem) => `NOT OK: ${problem}`),
    unit.note,
    // systemd reports "success" for a unit that never ran.
    result && (unit.ok || result !== "success") &&
    `Result: ${result}${exit_status ? `, exit status ${exit_status}` : ""}`,
    restarts > 0 && `Restarted ${plural(restarts, "time")}`,
    (last_run || timer) && `Last run: ${last_run ? describeMoment(last_run) : "none on record"}`,
    timer &&
    `Next run: ${next_run ? describeMoment(next_run) : `none is planned, and ${timer.name} is ${timer.state}`}`,
  ].filter(Boolean).join("\n");
}
