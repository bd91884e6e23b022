import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool } from "#sdk";
import { nameSeries, selectorOf } from "#engines/series/names.ts";
import { expr, queryParameters } from "#engines/series/parameters.ts";
import { renderResult } from "#engines/series/text.ts";
import type { Grafana } from "./api.ts";
import type { Lines } from "./query.ts";

export const grafanaQuery = defineTool({
  name: "grafana_query",
  description: "Run PromQL or LogQL through a Grafana data source. Gives series summarised, or Loki's log lines.",
  effect: "makes_file",
  input: { datasource: z.string().min(1).describe("Its name, uid or type, like loki"), expr, ...queryParameters },
  positional: ["datasource", "expr..."],
  paged: ["series", "lines"],
  run: async (input, context: Grafana) => (await import("./query.ts")).query(input, context),
  render: (result) => "lines" in result ? renderLines(result) : renderResult(result),
});

function renderLines({ start, end, lines, notes }: Lines): string {
  const streams = [...new Map(lines.map(({ labels }) => [selectorOf(labels), labels]))];
  const { common, names } = nameSeries(streams.map(([, labels]) => labels));
  const nameOf = new Map(streams.map(([selector], at) => [selector, streams.length > 1 ? `${names[at]} ` : ""]));
  const of = lines.length ? ` of ${selectorOf(common)}` : "";
  return [
    `${plural(lines.length, "line")}${of} from ${start} to ${end}, newest first.`,
    ...notes,
    ...lines.map(({ time, line, labels }) => `${time} ${nameOf.get(selectorOf(labels))}${line}`),
  ].join("\n");
}
