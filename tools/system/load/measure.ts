import type { Machine } from "../machine/machine.ts";
import { linuxStatus } from "./linux.ts";
import { macosStatus } from "./macos.ts";
import { type HostStatus, type Process, sectionsOf } from "./status.ts";

const TOP_BY_CPU = 5;
const TOP_BY_MEMORY = 8;

/** A machine's status, with the processes that take the most CPU and the most memory. */
export async function measureHost(machine: Machine): Promise<HostStatus> {
  const section = sectionsOf((await machine.run("hostStatus", {})).orThrow("The host's status").lines);
  const status = section("sysctl").length > 0 ? macosStatus(section) : linuxStatus(section);
  const top = (field: "cpu_percent" | "memory_bytes", count: number): Process[] =>
    status.processes.filter((process) => process[field] > 0).sort((a, b) => b[field] - a[field]).slice(0, count);
  return {
    ...status,
    processes: [...new Set([...top("cpu_percent", TOP_BY_CPU), ...top("memory_bytes", TOP_BY_MEMORY)])],
  };
}
