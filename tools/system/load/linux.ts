// Reads a host's status from the files of /proc.
import { isoSeconds } from "#base/format_time.ts";
import type { HostStatus, OomKill, Process, Sections } from "./status.ts";

const MAX_KILLS = 5;
const RECENT_KILL_MS = 7 * 86_400_000;
/** Where utime and stime come in /proc/PID/stat, after the name. Each counts hundredths of a second. */
const [USER_TICKS, SYSTEM_TICKS] = [11, 12];

/** A Linux host's status, with all its processes. */
export function linuxStatus(section: Sections): HostStatus {
  const meminfo = (name: string): number =>
    Number(section("meminfo").find((line) => line.startsWith(`${name}:`))?.match(/\d+/)?.[0] ?? 0) * 1024;
  const [total, available] = [meminfo("MemTotal"), meminfo("MemAvailable") || meminfo("MemFree") + meminfo("Cached")];
  const uptime = parseFloat(section("after")[0]);
  const waits = ["cpu", "memory", "io"].flatMap((resource) => {
    const [, percent] = /avg60=([\d.]+)/.exec(section(`pressure/${resource}`)[0] ?? "") ?? [];
    return percent ? [[resource, Number(percent)]] : [];
  });
  const [killCount] = section("vmstat");
  return {
    load: section("loadavg")[0].split(" ").slice(0, 3).map(Number),
    cpus: Number(section("cpus")[0]),
    memory: { total_bytes: total, available_bytes: available, used_bytes: total - available },
    swap: { total_bytes: meminfo("SwapTotal"), used_bytes: meminfo("SwapTotal") - meminfo("SwapFree") },
    uptime_seconds: Math.round(uptime),
    pressure: waits.length > 0 ? Object.fromEntries(waits) : null,
    oom_kills: oomKills(section, uptime),
    oom_kills_since_boot: killCount ? Number(killCount.split(" ")[1]) : null,
    processes: processes(section),
  };
}

function processes(section: Sections): Process[] {
  const [before, after] = [sample(section("before")), sample(section("after"))];
  const seconds = Math.max(after.uptime - before.uptime, 0.01);
  const [uids, resident] = [/:Uid:\s+\d+\s+(\d+)/, /:VmRSS:\s+(\d+)/].map((field) => byPid(section("status"), field));
  const cgroups = byPid(section("cgroup"), /:\d+:[^:]*:(\/.+)/);
  const users = new Map(section("users").map((line) => line.split(":")).map(([name, uid]) => [uid, name]));
  return [...after.processes].filter(([pid]) => uids.has(pid)).map(([pid, { name, ticks }]) => ({
    pid,
    name,
    user: users.get(uids.get(pid)!) ?? uids.get(pid)!,
    cpu_percent: Math.max(Math.round((ticks - (before.processes.get(pid)?.ticks ?? 0)) / seconds), 0),
    memory_bytes: Number(resident.get(pid) ?? 0) * 1024,
    ...ownerOf(cgroups.get(pid) ?? ""),
  }));
}

function sample([uptime, ...stats]: string[]): {
  uptime: number;
  processes: Map<number, { name: string; ticks: number }>;
} {
  const processes = new Map<number, { name: string; ticks: number }>();
  for (const line of stats) {
    const [, pid, name, rest] = /^(\d+) \((.*)\) (.*)$/.exec(line) ?? [];
    const fields = rest?.split(" ").map(Number);
    // A program that sets its own title puts arguments into its name.
    if (fields) {
      processes.set(Number(pid), { name: withoutArguments(name), ticks: fields[USER_TICKS] + fields[SYSTEM_TICKS] });
    }
  }
  return { uptime: parseFloat(uptime), processes };
}

function withoutArguments(name: string): string {
  return name.replace(/ (-|\S*[=:]).*/, "");
}

/** One field of each process, from grep's output for one /proc file of each. */
function byPid(lines: string[], field: RegExp): Map<number, string> {
  return new Map(lines.flatMap((line) => {
    const [, value] = field.exec(line) ?? [];
    return value === undefined ? [] : [[Number(line.split("/")[2]), value]];
  }));
}

/** The container or else the systemd unit that a control group belongs to. */
export function ownerOf(cgroup: string): Pick<Process, "unit" | "container"> {
  const [, id, lxc] = /[/-]([0-9a-f]{12})[0-9a-f]{52}\b|\/lxc(?:\.payload)?[./]([^/]+)/.exec(cgroup) ?? [];
  if (id ?? lxc) return { container: id ?? lxc };
  const unit = cgroup.split("/").findLast((part) => /\.(service|scope)$/.test(part));
  return unit ? { unit } : {};
}

/** The journal has real times and covers earlier boots. dmesg has only the seconds since this boot. */
function oomKills(section: Sections, uptime: number): OomKill[] | null {
  const now = Number(section("now")[0]) * 1000;
  const hasJournal = section("journal").length > 0;
  const lines = section(hasJournal ? "journal" : "dmesg");
  if (lines.length === 0) return null;
  const zero = hasJournal ? 0 : now - uptime * 1000;
  return lines.flatMap((line) => {
    const [, pid, name] = /Killed process (\d+) \((.*?)\)[ ,]/.exec(line) ?? [];
    const time = zero + Number(/^\[? *(\d+\.\d+)/.exec(line)?.[1]) * 1000;
    if (!pid || time < now - RECENT_KILL_MS) return [];
    return { time: time ? isoSeconds(time) : null, pid: Number(pid), name: withoutArguments(name) };
  }).slice(-MAX_KILLS);
}
