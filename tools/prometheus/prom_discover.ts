import * as z from "zod";
import { plural, shorten } from "#base/format.ts";
import { defineTool, paging } from "#sdk";
import type { Prometheus } from "./api.ts";
import type { Found } from "./discover.ts";

export const promDiscover = defineTool({
  name: "prom_discover",
  description: "Find Prometheus metric names with their type and help, one metric's labels, or a label's values.",
  effect: "reads",
  input: {
    match: z.string().max(1_000).optional().describe("Part of a name, a whole name or a selector"),
    label: z.string().min(1).max(1_000).optional(),
    since: z.string().default("24h"),
    ...paging(50),
  },
  positional: ["match..."],
  paged: "results",
  run: async (input, context: Prometheus) => (await import("./discover.ts")).discover(input, context),
  render({ results, labels = [], total, truncated, hint }, { match, label, since }) {
    const what = label ? `${plural(total, "value")} of ${label}` : plural(total, "metric");
    const named = results[0]?.name === match ? 1 : 0;
    return [
      `${truncated ? "At least " : ""}${what}${match ? ` for ${match}` : ""} since ${since}.${hint ? ` ${hint}` : ""}`,
      ...named ? [lineOf(results[0])] : labels.length ? [`Labels of ${match}:`] : [],
      ...labels.map(({ name, values, count, truncated }) => {
        const shown = values.map((value) => shorten(value, 60)).join(", ");
        return `  ${name}: ${shown}${count > values.length ? `, … (${count}${truncated ? " or more" : ""})` : ""}`;
      }),
      ...results.slice(named).map(lineOf),
    ].join("\n");
  },
});

function lineOf({ name, type, help }: Found): string {
  return `${name}${type ? ` (${type})` : ""}${help ? ` ${shorten(help.replace(/\s+/g, " "), 120)}` : ""}`;
}
