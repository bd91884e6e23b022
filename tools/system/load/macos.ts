// Reads a host's status from what sysctl, vm_stat and ps print on macOS.
import { sum } from "#base/statistics.ts";
import type { HostStatus, Sections } from "./status.ts";

const PRESSURE_LEVELS: Record<string, string> = { 1: "normal", 2: "warning", 4: "critical" };

/** A Mac's status, with all its processes. */
export function macosStatus(section: Sections): HostStatus {
  const valueIn = (name: string, key: string): string =>
    section(name).find((line) => line.startsWith(`${key}:`))?.slice(key.length + 1).trim() ?? "";
  const numbers = (key: string): number[] => (valueIn("sysctl", key).match(/\d+(\.\d+)?/g) ?? []).map(Number);
  const pageBytes = Number(/page size of (\d+)/.exec(section("vm_stat")[0])?.[1]);
  const pages = (kind: string): number => parseInt(valueIn("vm_stat", `Pages ${kind}`)) || 0;
  const available = sum(["free", "inactive", "speculative"], pages) * pageBytes;
  const [total] = numbers("hw.memsize");
  const [swapTotal = 0, swapUsed = 0] = numbers("vm.swapusage").map((megabytes) => Math.round(megabytes * 1024 ** 2));
  const level = PRESSURE_LEVELS[valueIn("sysctl", "kern.memorystatus_vm_pressure_level")];
  return {
    load: numbers("vm.loadavg"),
    cpus: numbers("hw.ncpu")[0],
    memory: { total_bytes: total, available_bytes: available, used_bytes: total - available },
    swap: { total_bytes: swapTotal, used_bytes: swapUsed },
    uptime_seconds: Number(section("now")[0]) - numbers("kern.boottime")[0],
    pressure: level ? { memory: level } : null,
    oom_kills: null,
    oom_kills_since_boot: null,
    processes: section("ps").map((line) => {
      const [pid, user, cpu, kilobytes, ...name] = line.trim().split(/ +/);
      const usage = { cpu_percent: Math.round(Number(cpu)), memory_bytes: Number(kilobytes) * 1024 };
      return { pid: Number(pid), name: name.join(" "), user, ...usage };
    }),
  };
}
