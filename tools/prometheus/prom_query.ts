import { defineTool } from "#sdk";
import { expr, queryParameters } from "#engines/series/parameters.ts";
import { renderResult } from "#engines/series/text.ts";
import type { Prometheus } from "./api.ts";

export const promQuery = defineTool({
  name: "prom_query",
  description: "Run PromQL on Prometheus: the values now, or with start, each series' min, max, mean, last and " +
    "sparkline, outliers first.",
  effect: "makes_file",
  input: { expr, ...queryParameters },
  positional: ["expr..."],
  paged: "series",
  run: async (input, context: Prometheus) => (await import("./query.ts")).query(input, context),
  render: renderResult,
});
