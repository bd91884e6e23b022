import * as z from "zod";
import { formatDuration, shorten } from "#base/format.ts";
import { defineTool, paging } from "#sdk";
import { grep } from "#sdk/grep.ts";
import { alertLine } from "#engines/series/rules.ts";
import type { Prometheus } from "./api.ts";
import type { Item } from "./status.ts";

export const promStatus = defineTool({
  name: "prom_status",
  description: "Prometheus' scrape targets, alerts or rules. With no kind, whatever is down, firing or failing.",
  effect: "reads",
  input: { kind: z.enum(["targets", "alerts", "rules"]).optional(), grep, ...paging(50) },
  positional: ["kind"],
  paged: "results",
  run: async (input, context: Prometheus) => (await import("./status.ts")).status(input, context),
  render({ counts, results }) {
    const tallies = Object.entries(counts).map(([kind, states]) =>
      `${kind}: ${Object.entries(states).map(([state, count]) => `${count} ${state}`).join(", ") || "none"}`
    );
    return [tallies.join("; "), ...results.map(lineOf)].join("\n");
  },
  healthy: ({ ok }) => ok,
});

function lineOf(item: Item): string {
  if (item.kind === "alert") return `alert ${alertLine(item)}`;
  const error = item.error ? `: ${shorten(item.error, 300)}` : "";
  if (item.kind === "target") return `target ${item.name} ${item.url} ${item.state}${error}`;
  const wait = item.for_seconds ? ` for ${formatDuration(item.for_seconds)}` : "";
  return `rule ${item.group}/${item.name} ${item.state}${error}\n  ${shorten(item.expr, 500)}${wait}`;
}
