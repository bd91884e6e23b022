import { plural } from "#base/format.ts";
import { defineService, sourceKeys } from "#sdk";
import { describe, type Endpoint, endpointFrom, hostAndPort } from "#clients/http/mod.ts";
import { dataSources, get } from "./api.ts";
import { grafanaAlerts } from "./grafana_alerts.ts";
import { grafanaAnnotate } from "./grafana_annotate.ts";
import { grafanaDashboard } from "./grafana_dashboard.ts";
import { grafanaQuery } from "./grafana_query.ts";
import { grafanaSearch } from "./grafana_search.ts";

export const grafana = defineService({
  name: "grafana",
  summary: "Grafana's dashboards, data sources and alerts.",
  keys: sourceKeys,
  resolve: (keys, host): Endpoint =>
    endpointFrom({ service: "Grafana", variable: "GRAFANA_URL", tokenVariable: "GRAFANA_TOKEN" }, keys, host),
  grant: ({ url }) => ({ net: [hostAndPort(url)] }),
  tools: [grafanaSearch, grafanaDashboard, grafanaQuery, grafanaAlerts, grafanaAnnotate],
  async check(context) {
    await get(context, "search", { limit: 1 });
    const { length } = await dataSources(context);
    return `${describe(context.settings)} answers, and shows ${plural(length, "data source")}`;
  },
});
