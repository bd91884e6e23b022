// Asks systemd, and parses what it says.
import { ToolError } from "#base/errors.ts";
import { nearest } from "#base/nearest.ts";
import { sum } from "#base/statistics.ts";
import type { Machine, Reply } from "../machine/machine.ts";

/** A unit's properties. One that is printed several times, such as ExecStartPre, has a line for each. */
export type Properties = Record<string, string | undefined>;

/** Something that systemd wrote to the journal about a unit. */
export interface UnitEvent {
  time: number;
  JOB_TYPE?: string;
  JOB_RESULT?: string;
  UNIT_RESULT?: string;
  MESSAGE?: string;
}

/** All that systemd knows of a unit. */
export interface UnitRecord {
  unit: Properties;
  /** The unit that does the work: the one that `unit` starts, or else `unit` itself. */
  service: Properties;
  /** The timers, sockets and paths that start the service. */
  triggers: Properties[];
  required: Properties[];
  /** The service's recent events, oldest first. Undefined if the journal cannot be read. */
  events?: UnitEvent[];
  /** The machine's clock. */
  now: number;
}

const NO_SUCH_PROGRAM = 127;
const DAY_SECONDS = 86_400;
/** The units in which systemd prints a length of time. Its year is 365.25 days, and its month a twelfth of that. */
const UNIT_SECONDS: Record<string, number> = {
  ...{ y: 365.25 * DAY_SECONDS, month: 30.4375 * DAY_SECONDS, w: 7 * DAY_SECONDS, d: DAY_SECONDS },
  ...{ h: 3_600, min: 60, s: 1, ms: 1e-3, us: 1e-6 },
};

/** Looks up a unit, of the system's manager or the user's own. */
export async function lookUpUnit(name: string, user: boolean | undefined, machine: Machine): Promise<UnitRecord> {
  const { lines } = checked(await machine.run("showUnit", { unit: name, user }), user, machine);
  const blocks = lines.filter((line) => !line.startsWith("{")).join("\n").split("\n\n").map(propertiesOf);
  const [unit] = blocks;
  if (unit.LoadState === "not-found" && unit.ActiveState === "inactive") throw await unknownUnit(name, user, machine);
  const named = (list = ""): Properties[] =>
    list.split(" ").flatMap((id) => blocks.filter(({ Id }) => Id === id).slice(0, 1));
  const [service = unit] = /\.(timer|socket|path)$/.test(unit.Id ?? "") ? named(unit.Triggers) : [];
  const triggers = blocks.filter(({ Triggers }) => Triggers?.split(" ").includes(service.Id!));
  const maskedTimer = named(service.Id?.replace(/\w+$/, "timer")).filter(({ LoadState }) => LoadState === "masked");
  const events = lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line))
    .map((entry): UnitEvent => ({ ...entry, time: Number(entry.__REALTIME_TIMESTAMP) / 1000 }));
  return {
    unit,
    service,
    triggers: [...triggers, ...maskedTimer],
    required: named([service.Requires, service.Requisite, service.BindsTo].join(" ")),
    events: lines.includes("Journal=readable") ? events : undefined,
    now: Number(unit.Now) * 1000,
  };
}

/** "Fri 2025-03-14 03:00:01 UTC" in milliseconds since 1970, and undefined for "n/a" and the like. */
export function timeOf(timestamp = ""): number | undefined {
  const [, day, time] = /(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)/.exec(timestamp) ?? [];
  return day ? Date.parse(`${day}T${time}Z`) : undefined;
}

/** The seconds in "1month 2d 3.5s". It is 0 for "0" and "infinity". */
export function spanSeconds(span = ""): number {
  return sum([...span.matchAll(/([\d.]+)([a-z]+)/g)], ([, amount, unit]) => Number(amount) * (UNIT_SECONDS[unit] ?? 0));
}

function propertiesOf(block: string): Properties {
  const properties: Properties = {};
  for (const [, key, value] of block.matchAll(/^(\w+)=(.*)$/gm)) {
    properties[key] = key in properties ? `${properties[key]}\n${value}` : value;
  }
  return properties;
}

async function unknownUnit(name: string, user: boolean | undefined, machine: Machine): Promise<ToolError> {
  const known = (await listUnits("installed", user, machine)).map(([file]) => file.replace(/\.service$/, ""));
  const [best] = nearest(name.replace(/\.service$/, ""), known);
  const elsewhere = user ? `If it is the system's, leave out "user"` : `If it is the user's own, pass "user"`;
  return new ToolError("not_found", `systemd has no unit "${name}"`, best ? `Did you mean "${best}"?` : elsewhere);
}

/** The words of each line of a list of units. */
export async function listUnits(
  which: "troubled" | "installed",
  user: boolean | undefined,
  machine: Machine,
): Promise<string[][]> {
  const { lines } = checked(await machine.run("listUnits", { which, user }), user, machine);
  return lines.filter((line) => line.trim()).map((line) => line.trim().split(/\s+/));
}

function checked(reply: Reply, user: boolean | undefined, { title }: Machine): Reply {
  const { code, stderr } = reply;
  const remedy = "Look at the service with that machine's own manager, or with docker_ps or http_check";
  if (code === NO_SUCH_PROGRAM) {
    throw new ToolError("unavailable", `${title} has no systemd: systemctl is not on PATH`, remedy);
  }
  // Inside a chroot it does nothing, and still exits with 0.
  if (/not been booted with systemd|Running in chroot/.test(stderr)) {
    throw new ToolError("unavailable", `${title} has no systemd running`, remedy);
  }
  if (code === 0) return reply;
  const toTry = user
    ? "Start toolbox in the user's session, where XDG_RUNTIME_DIR is set"
    : "Check the name, and systemd";
  throw new ToolError("unavailable", `systemctl failed: ${stderr || `exit status ${code}`}`, toTry);
}
