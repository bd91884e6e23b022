import { ToolError } from "#base/errors.ts";
import { isoSeconds } from "#base/format_time.ts";
import { nearest } from "#base/nearest.ts";
import { durationSeconds } from "#base/parse_time.ts";
import type { Context } from "#sdk";
import { runProgram } from "#sdk/programs.ts";
import type { Settings } from "./settings.ts";

/** A unit as systemd sees it. Times are ISO 8601. A timer and the service that it starts are reported together. */
export interface UnitStatus {
  name: string;
  description: string;
  state: string;
  sub_state: string;
  enabled: string | null;
  since: string | null;
  result: string | null;
  exit_status: number | null;
  restarts: number;
  /** The timer that starts it. */
  timer: { name: string; state: string } | null;
  last_run: string | null;
  next_run: string | null;
}

/** Which manager to ask: the system's, or the user's own. */
export type Manager = Pick<Context<Settings>, "settings" | "signal"> & { user?: boolean };

type Properties = Record<string, string | undefined>;

const PROPERTIES = [
  ...["Id", "Description", "LoadState", "ActiveState", "SubState", "UnitFileState", "Result", "Type", "NRestarts"],
  ...["StateChangeTimestamp", "StateChangeTimestampMonotonic", "ExecMainStartTimestamp", "ExecMainStatus"],
  ...["Triggers", "TriggeredBy", "LastTriggerUSec", "NextElapseUSecRealtime", "NextElapseUSecMonotonic"],
];

/** Refuses a name that systemd would take for a pattern, a path or an option. */
export function checkUnitName(name: string): void {
  if (/^[\w:.@\\][\w:.@\\-]{0,255}$/.test(name)) return;
  throw new ToolError(
    "invalid_input",
    `"${name}" is not the name of a unit`,
    `Give one such as "nginx" or "backup.timer"`,
  );
}

/** The state of one unit. */
export async function unitStatus(name: string, manager: Manager): Promise<UnitStatus> {
  checkUnitName(name);
  const unit = await show(name, manager);
  if (unit.LoadState === "not-found" && unit.ActiveState === "inactive") throw await unknownUnit(name, manager);
  const isTimer = unit.Id?.endsWith(".timer");
  const partners = (isTimer ? unit.Triggers : unit.TriggeredBy)?.split(" ") ?? [];
  const partnerName = partners.find((other) => other && (isTimer || other.endsWith(".timer")));
  const partner = partnerName ? await show(partnerName, manager) : undefined;
  const [timer, service = unit] = isTimer ? [unit, partner] : [partner, unit];
  const runs = [service.ExecMainStartTimestamp, timer?.LastTriggerUSec].flatMap((time) => timeOf(time) ?? []);
  return {
    name: unit.Id ?? name,
    description: unit.Description ?? "",
    state: unit.ActiveState ?? "unknown",
    sub_state: unit.SubState ?? "",
    enabled: unit.UnitFileState || null,
    since: timeOf(unit.StateChangeTimestamp),
    // A timer's own result is "success" however its job ended.
    result: [unit.Result, service.Result].find((result) => result && result !== "success") ?? unit.Result ?? null,
    exit_status: timeOf(service.ExecMainStartTimestamp) ? Number(service.ExecMainStatus) : null,
    restarts: Number(service.NRestarts) || 0,
    timer: timer ? { name: timer.Id!, state: timer.ActiveState! } : null,
    last_run: timer || service.Type === "oneshot" ? runs.sort().at(-1) ?? null : null,
    next_run: timer ? nextRun(timer) : null,
  };
}

/** The units that have failed. */
export async function failedUnits(manager: Manager): Promise<{ name: string; description: string }[]> {
  const rows = await table(["list-units", "--state=failed"], manager);
  return rows.map(([name, _load, _active, _sub, ...words]) => ({ name, description: words.join(" ") }));
}

async function unknownUnit(name: string, manager: Manager): Promise<ToolError> {
  const known = (await table(["list-unit-files"], manager)).map(([file]) => file.replace(/\.service$/, ""));
  const [best] = nearest(name.replace(/\.service$/, ""), known);
  const elsewhere = manager.user ? `If it is the system's, leave out "user"` : `If it is the user's own, pass "user"`;
  return new ToolError("not_found", `systemd has no unit "${name}"`, best ? `Did you mean "${best}"?` : elsewhere);
}

async function show(name: string, manager: Manager): Promise<Properties> {
  const output = await systemctl(["show", `--property=${PROPERTIES.join(",")}`, "--", name], manager);
  return Object.fromEntries([...output.matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]));
}

async function table(args: string[], manager: Manager): Promise<string[][]> {
  const output = await systemctl([...args, "--plain", "--no-legend", "--full"], manager);
  return output.split("\n").filter((line) => line.trim()).map((line) => line.trim().split(/\s+/));
}

async function systemctl(args: string[], { settings: { systemctl }, signal, user }: Manager): Promise<string> {
  const remedy = "Look at the service with this machine's own manager, or with docker_ps or http_check";
  if (!systemctl) throw new ToolError("unavailable", "This machine has no systemd: systemctl is not on PATH", remedy);
  // Times come in the local zone, whose abbreviation cannot be parsed.
  const program = { ...systemctl, env: { ...systemctl.env, TZ: "UTC", LC_ALL: "C" } };
  const flags = [...user ? ["--user"] : [], "--no-pager"];
  const { code, stdout, stderr } = await runProgram(program, [...flags, ...args], { signal });
  // Inside a chroot it does nothing, and still exits with 0.
  if (/not been booted with systemd|Running in chroot/.test(stderr)) {
    throw new ToolError("unavailable", "This machine has no systemd running", remedy);
  }
  if (code === 0) return stdout;
  const toTry = user
    ? "Start toolbox in the user's session, where XDG_RUNTIME_DIR is set"
    : "Check the name, and systemd";
  throw new ToolError("unavailable", `systemctl failed: ${stderr.trim() || `exit status ${code}`}`, toTry);
}

/** "Fri 2025-03-14 03:00:01 UTC" as ISO 8601, and null for "n/a" and the like. */
function timeOf(timestamp = ""): string | null {
  const [, day, time] = /(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)/.exec(timestamp) ?? [];
  return day ? `${day}T${time}Z` : null;
}

/** A timer such as OnUnitActiveSec counts from boot, which a moment known on both clocks gives. */
function nextRun(timer: Properties): string | null {
  const sinceBoot = durationSeconds(timer.NextElapseUSecMonotonic?.replace(/ \d+us$/, "") ?? "");
  const boot = Date.parse(timeOf(timer.StateChangeTimestamp) ?? "") -
    Number(timer.StateChangeTimestampMonotonic) / 1000;
  const monotonic = sinceBoot && boot ? isoSeconds(boot + sinceBoot * 1000) : null;
  return [timeOf(timer.NextElapseUSecRealtime), monotonic].filter(Boolean).sort()[0] ?? null;
}
