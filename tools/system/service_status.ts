import * as z from "zod";
import { plural } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { type Context, defineTool } from "#sdk";
import type { Settings } from "./settings.ts";
import { failedUnits, type UnitStatus, unitStatus } from "./systemd.ts";

type Failed = { failed: { name: string; description: string }[] };

/** Asks the user's own systemd, in place of the system's. */
export const user: z.ZodOptional<z.ZodBoolean> = z.boolean().describe("A --user unit").optional();

export const serviceStatus = defineTool({
  name: "service_status",
  description:
    "Is a systemd service or timer up? Its state, last result, and last and next run. No name: failed units.",
  effect: "reads",
  input: { name: z.string().optional(), user },
  positional: ["name"],
  run: async ({ name, user }, context: Context<Settings>): Promise<UnitStatus | Failed> =>
    name ? await unitStatus(name, { ...context, user }) : { failed: await failedUnits({ ...context, user }) },
  render: (data) => "failed" in data ? describeFailed(data) : describeUnit(data),
  healthy: (data) => "failed" in data ? data.failed.length === 0 : isWell(data),
});

/** A job that has run and ended is well, unless its timer has stopped. */
function isWell({ state, sub_state, result, timer, last_run }: UnitStatus): boolean {
  if ((result ?? "success") !== "success" || state === "failed" || sub_state === "auto-restart") return false;
  return state !== "inactive" || (timer ? timer.state === "active" : last_run !== null);
}

function describeFailed({ failed }: Failed): string {
  if (failed.length === 0) return "No unit has failed.";
  const lines = failed.map(({ name, description }) => `${name}: ${description}`);
  return [`${plural(failed.length, "unit")} failed. log_tail shows why.`, ...lines].join("\n");
}

function describeUnit(unit: UnitStatus): string {
  const { name, state, sub_state, since, result, exit_status, restarts, timer, last_run, next_run } = unit;
  return [
    `${name} is ${state} (${sub_state})${since ? ` since ${describeMoment(since)}` : ""}`,
    [unit.description, unit.enabled].filter(Boolean).join("; "),
    result && `Result: ${result}${exit_status ? `, exit status ${exit_status}` : ""}`,
    restarts > 0 && `Restarted ${plural(restarts, "time")}`,
    (last_run || timer) && `Last run: ${last_run ? describeMoment(last_run) : "never"}`,
    timer &&
    `Next run: ${next_run ? describeMoment(next_run) : `none is planned, and ${timer.name} is ${timer.state}`}`,
  ].filter(Boolean).join("\n");
}
