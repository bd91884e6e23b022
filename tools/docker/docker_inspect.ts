import * as z from "zod";
import { formatBytes, plural } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { defineTool } from "#sdk";
import type { Docker } from "./api.ts";
import type { Inspection } from "./inspect.ts";
import type { Usage } from "./usage.ts";

/** A container's name or id. */
export const name: z.ZodString = z.string().min(1).max(500);

export const dockerInspect = defineTool({
  name: "docker_inspect",
  description: "One container: why it stopped or is unhealthy, its command, limits, ports, mounts and variable names.",
  effect: "reads",
  input: { name, stats: z.boolean().optional().describe("Add CPU and memory use") },
  positional: ["name"],
  run: async (input, context: Docker) => (await import("./inspect.ts")).inspect(input, context),
  render,
  healthy: ({ ok }) => ok,
});

function render(found: Inspection): string {
  const { name, state, health, reason, started, finished, limits, stats, last_lines } = found;
  const facts = {
    "Started": started && describeMoment(started),
    "Last ended": finished && describeMoment(finished),
    "Restarts": `${found.restarts} (policy: ${found.restart_policy})`,
    "Use": stats && describeUsage(stats),
    "Limits": [limits.memory_bytes && formatBytes(limits.memory_bytes), limits.cpus && plural(limits.cpus, "CPU")]
      .filter(Boolean).join(", "),
    "Image": found.image,
    "Compose": found.project && `${found.project}/${found.service}`,
    "Command": found.command,
    "Ports": found.ports.join(", "),
    "Networks": found.networks.join(", "),
    "Mounts": found.mounts.join(", "),
    "Environment": Object.entries(found.env).map(([name, value]) => `${name}=${value}`).join(" "),
    "Its log ends": last_lines?.map((line) => `\n  ${line}`).join(""),
  };
  return [
    `${name} (${found.id}): ${state}${health ? `, ${health}` : ""}.${reason ? ` ${reason}` : ""}`,
    ...Object.entries(facts).filter(([, fact]) => fact).map(([label, fact]) => `${label}: ${fact}`),
  ].join("\n");
}

function describeUsage({ cpu_percent, memory_bytes, processes, received_bytes, sent_bytes }: Usage): string {
  return `${cpu_percent}% of one CPU, ${formatBytes(memory_bytes)} of memory, ${plural(processes, "task")}, ` +
    `network ${formatBytes(received_bytes)} in and ${formatBytes(sent_bytes)} out`;
}
