import * as z from "zod";
import { describeMoment } from "#base/format_time.ts";
import { type Context, defineTool } from "#sdk";
import { chosen, type Settings } from "./settings.ts";
import type { Visit } from "./visit.ts";

export const httpCheck = defineTool({
  name: "http_check",
  description: "Are the configured sites up? Each one's HTTP status, response time and certificate expiry.",
  effect: "reads",
  input: { name: z.string().optional() },
  positional: ["name"],
  needs: ({ sites }: Settings) => Object.keys(sites).length ? undefined : "Add sites.NAME under [system] in the config",
  async run({ name }, context: Context<Settings>) {
    const { visit } = await import("./visit.ts");
    const sites = chosen(context.settings.sites, name, "site");
    return { sites: await Promise.all(sites.map(([name, site]) => visit(name, site, context))) };
  },
  render: ({ sites }) => sites.map(describe).join("\n"),
  healthy: ({ sites }) => sites.every(({ ok }) => ok),
});

function describe({ name, ok, status, milliseconds, certificate_expires, reason }: Visit): string {
  return [
    `${name}: ${ok ? "up" : "DOWN"}`,
    status && `${status} in ${milliseconds} ms`,
    certificate_expires && `certificate valid until ${describeMoment(certificate_expires)}`,
    reason,
  ].filter(Boolean).join(", ");
}
