import * as z from "zod";
import { parseTime } from "#base/parse_time.ts";
import { defineTool, moment } from "#sdk";
import { fetchJson, segment } from "#clients/http/mod.ts";
import { get, type Grafana } from "./api.ts";

export const grafanaAnnotate = defineTool({
  name: "grafana_annotate",
  description: "Mark an event, such as a deploy, on Grafana's graphs.",
  effect: "changes",
  destructive: false,
  input: {
    text: z.string().trim().min(1).max(10_000),
    dashboard: z.string().optional().describe("Its uid"),
    tags: z.array(z.string()).optional(),
    time: moment,
  },
  positional: ["text..."],
  async run({ text, dashboard, tags, time = "now" }, grafana: Grafana) {
    const when = parseTime(time, "time");
    // Check the uid, or a typo would create an annotation that no dashboard shows.
    if (dashboard) await get(grafana, `dashboards/uid/${segment(dashboard)}`);
    const json = { text, tags, dashboardUID: dashboard, time: when.getTime() };
    const { id } = await fetchJson<{ id: number }>(
      grafana.settings,
      { method: "POST", path: "/api/annotations", json },
      grafana,
    );
    return { id, time: when.toISOString() };
  },
  render: ({ id, time }) => `Added annotation ${id} at ${time}`,
});
