import { formatBytes, formatDuration, plural } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import type { HostStatus, Process } from "./load/status.ts";
import { defineMachineTool, NEEDS_FLAG } from "./machine/hosts.ts";

export const hostStatus = defineMachineTool({
  name: "host_status",
  description: "Why is the machine slow? Load, memory, swap, out-of-memory kills and the top processes.",
  input: {},
  needs: ({ isConfined }) => isConfined ? NEEDS_FLAG : undefined,
  run: async (_input, machine) => (await import("./load/measure.ts")).measureHost(machine),
  render: describe,
});

function describe(status: HostStatus): string {
  const { load, cpus, memory, swap, uptime_seconds, pressure, processes } = status;
  const waits = Object.entries(pressure ?? {}).map(([resource, level]) =>
    `${resource} ${level}${typeof level === "number" ? "%" : ""}`
  );
  return [
    `Load ${load.join(", ")} on ${plural(cpus, "CPU")}; up ${formatDuration(uptime_seconds)}`,
    `Memory: ${formatBytes(memory.available_bytes)} available of ${formatBytes(memory.total_bytes)}`,
    `Swap: ${swap.total_bytes ? `${formatBytes(swap.used_bytes)} used of ${formatBytes(swap.total_bytes)}` : "none"}`,
    `Pressure: ${waits.join(", ") || "not reported by this kernel"}`,
    `Out-of-memory kills: ${describeKills(status)}`,
    "Top processes by CPU, then by memory:",
    ...processes.map(describeProcess),
  ].join("\n");
}

function describeKills({ oom_kills: kills, oom_kills_since_boot: count }: HostStatus): string {
  const named = kills?.map(({ name, pid, time }) => `${name} (${pid})${time ? ` at ${describeMoment(time)}` : ""}`);
  if (named?.length) return named.join("; ");
  if (count === null) return kills ? "none in the kernel's log" : "not checked, since the kernel's log cannot be read";
  if (count === 0) return "none since boot";
  return `${count} since boot; the kernel's log ${
    kills ? "names none in the last week" : "cannot be read for their names"
  }`;
}

function describeProcess({ pid, name, user, cpu_percent, memory_bytes, unit, container }: Process): string {
  const owner = container ? `container ${container}` : unit;
  return `  ${name} (${[pid, user, owner].filter(Boolean).join(", ")}): ${cpu_percent}% CPU, ${
    formatBytes(memory_bytes)
  }`;
}
