import { plural } from "#base/format.ts";
import type { Finding } from "#host/doctor.ts";
import { defineCommand } from "../command.ts";

// Long enough for a model to load from a slow disk.
const CHECK_SECONDS = 120;

export const doctor = defineCommand({
  name: "doctor",
  description: "Check the config, each engine and each service, and say how to fix what fails.",
  input: {},
  async run(_input, { options, describedCatalog, print }) {
    options.timeout ??= CHECK_SECONDS;
    const checks = await (await import("#host/doctor.ts")).examine(() => describedCatalog("cli"));
    const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
    const summary = `${count("ok")} ok, ${plural(count("warning"), "warning")}, ${count("failed")} failed`;
    print({ ok: count("failed") === 0, checks }, [...checks.map(findingLine), "", summary].join("\n"));
    return count("failed") === 0 ? 0 : 1;
  },
});

/** One check as a line. */
export function findingLine({ toolset, name, status, detail }: Finding): string {
  const label = toolset === "core" || name.startsWith(toolset) ? name : `${toolset} ${name}`;
  return `${(status === "failed" ? "FAILED" : status).padEnd(7)}  ${label}: ${detail}`;
}
