import { type Docker, get } from "./api.ts";

/** What a running container uses. 100% is one core. */
export interface Usage {
  cpu_percent: number;
  memory_bytes: number;
  processes: number;
  received_bytes: number;
  sent_bytes: number;
}

interface CpuSample {
  cpu_usage?: { total_usage: number };
  system_cpu_usage?: number;
  online_cpus?: number;
}

interface Stats {
  cpu_stats: CpuSample;
  precpu_stats: CpuSample;
  memory_stats: { usage?: number; stats?: { inactive_file?: number; total_inactive_file?: number } };
  pids_stats?: { current?: number };
  networks?: Record<string, { rx_bytes: number; tx_bytes: number }>;
}

/** Measures a container as `docker stats` does, which takes the daemon a second or two. */
export async function usageOf(id: string, docker: Docker): Promise<Usage> {
  const stats = await get<Stats>(docker, `/containers/${id}/stats`, { stream: false });
  const { cpu_stats: now, precpu_stats: before, memory_stats: memory } = stats;
  const used = (now.cpu_usage?.total_usage ?? 0) - (before.cpu_usage?.total_usage ?? 0);
  const passed = (now.system_cpu_usage ?? 0) - (before.system_cpu_usage ?? 0);
  const networks = Object.values(stats.networks ?? {});
  // The kernel counts cached files that it would drop at once. The first name is that of cgroup v1.
  const cached = memory.stats?.total_inactive_file ?? memory.stats?.inactive_file ?? 0;
  return {
    cpu_percent: passed > 0 && used > 0 ? Math.round(used / passed * (now.online_cpus ?? 1) * 1000) / 10 : 0,
    memory_bytes: Math.max((memory.usage ?? 0) - cached, 0),
    processes: stats.pids_stats?.current ?? 0,
    received_bytes: networks.reduce((sum, { rx_bytes }) => sum + rx_bytes, 0),
    sent_bytes: networks.reduce((sum, { tx_bytes }) => sum + tx_bytes, 0),
  };
}
