// A fake of Grafana, after its HTTP API docs and its source, as a viewer's token sees it.
import { FakeService } from "./fake_service.ts";

const SOURCES = {
  Metrics: { uid: "p1", name: "Metrics", type: "prometheus", isDefault: true, url: "/api/datasources/proxy/1" },
  Logs: { uid: "l1", name: "Logs", type: "loki" },
  Orders: { uid: "s1", name: "Orders", type: "grafana-postgresql-datasource" },
  "-- Grafana --": { uid: "grafana", name: "-- Grafana --", type: "datasource" },
};
const DASHBOARD = {
  title: "Video",
  time: { from: "now-6h", to: "now" },
  templating: {
    list: [{ name: "pod", type: "query", query: { query: "label_values(pod)" }, current: { value: ["a", "b"] } }],
  },
  panels: [
    { id: 1, type: "row", title: "Load", panels: [] },
    {
      id: 2,
      type: "timeseries",
      title: "Depth",
      gridPos: { h: 8 },
      fieldConfig: { defaults: { unit: "short" } },
      targets: [{ refId: "A", expr: `sum(\n  depth{pod=~"$pod"})` }],
    },
    { id: 3, libraryPanel: { uid: "shared", name: "Shared" } },
    {
      id: 4,
      type: "row",
      title: "Errors",
      collapsed: true,
      panels: [{ id: 5, type: "logs", title: "Log", datasource: { uid: "l1" }, targets: [{ expr: `{app="worker"}` }] }],
    },
  ],
};
const kind = (kind, spec, more = {}) => ({ kind, spec, ...more });
const V2_PATH = "/apis/dashboard.grafana.app/v2beta1/namespaces/default/dashboards/new";
const gridOf = (name) =>
  kind("GridLayout", { items: [kind("GridLayoutItem", { element: { kind: "ElementReference", name } })] });
const DASHBOARD_V2 = kind("Dashboard", {
  title: "New",
  timeSettings: { from: "now-1h", to: "now", autoRefresh: "" },
  variables: [
    kind("DatasourceVariable", { name: "datasource", pluginId: "loki", current: { text: "", value: "" } }),
    kind("QueryVariable", {
      name: "pod",
      current: { value: ["$__all"] },
      query: kind("DataQuery", { query: "label_values(pod)" }),
    }),
    kind("CustomVariable", {
      name: "zone",
      query: "a,b",
      current: { value: "$__all" },
      options: [{ value: "$__all" }, { value: "a" }, { value: "b" }],
    }),
  ],
  elements: {
    shared: kind("LibraryPanel", { id: 2, title: "Shared", libraryPanel: { uid: "shared", name: "Shared" } }),
    log: kind("Panel", {
      id: 1,
      title: "Log",
      vizConfig: kind("VizConfig", { fieldConfig: { defaults: {} } }, { group: "logs" }),
      data: kind("QueryGroup", {
        queries: [kind("PanelQuery", {
          refId: "A",
          hidden: false,
          query: kind("DataQuery", { expr: `{pod=~"$pod"}` }, { group: "loki", datasource: { name: "${datasource}" } }),
        })],
      }),
    }),
  },
  layout: kind("TabsLayout", {
    tabs: [kind("TabsLayoutTab", {
      title: "Work",
      layout: kind("RowsLayout", {
        rows: [["Errors", "log"], ["Load", "shared"]].map(([title, name]) =>
          kind("RowsLayoutRow", { title, layout: gridOf(name) })
        ),
      }),
    })],
  }),
});
/** The data source's, in seconds. */
const SCRAPE_INTERVAL = 60;
const RULES = [
  {
    name: "Queue is long",
    type: "alerting",
    state: "firing",
    health: "ok",
    annotations: { summary: "Add workers" },
    alerts: [{ state: "Alerting", labels: { pod: "a", __alert_rule_uid__: "x" } }, {
      state: "Normal (NoData)",
      labels: { pod: "b" },
    }],
  },
  { name: "Disk", type: "alerting", state: "inactive", health: "error", lastError: "data source not found" },
];

/** Starts a fake. It has the `annotations` made, the `queries` asked, and `env` for toolbox. Use `await using`. */
export function startGrafana() {
  const [annotations, queries] = [[], []];
  const hits = Array.from(
    { length: 1_200 },
    (_, at) => ({ uid: `d${at}`, title: at ? `Board ${at}` : "Video", folderTitle: "Ops", tags: [] }),
  );
  const service = new FakeService(({ method, path, query, body }) => {
    const page = (all) => all.slice((query.page - 1 || 0) * query.limit).slice(0, query.limit);
    const group = Number(query.group_next_token ?? 0);
    return {
      "GET /api/search": () => page(hits.filter(({ title }) => title.toLowerCase().includes(query.query ?? ""))),
      "GET /api/datasources": () => Response.json({ message: "Permission denied" }, { status: 403 }),
      "GET /api/frontend/settings": () => ({ datasources: SOURCES }),
      "GET /api/dashboards/uid/d0": () => ({ dashboard: DASHBOARD, meta: { folderTitle: "Ops" } }),
      "GET /api/dashboards/uid/new": () =>
        Response.json({ message: `dashboard api version not supported, use ${V2_PATH} instead` }, { status: 406 }),
      [`GET ${V2_PATH}`]: () => DASHBOARD_V2,
      "GET /api/library-elements/shared": () => ({
        result: { model: { id: 9, type: "stat", title: "Up", targets: [{ expr: "up" }] } },
      }),
      "GET /api/annotations": () => annotations.filter(({ dashboardUID }) => dashboardUID === query.dashboardUID),
      "POST /api/annotations": () => ({ id: annotations.push(body), message: "Annotation added" }),
      "GET /api/prometheus/grafana/api/v1/rules": () => (
        {
          status: "success",
          data: { groups: [{ name: "g", file: "Ops", rules: [RULES[group]] }], groupNextToken: group ? "" : "1" },
        }
      ),
      "POST /api/ds/query": () => (queries.push(body), answer(body)),
    }[`${method} ${path}`]?.();
  });
  return Object.assign(service, {
    annotations,
    queries,
    env: { GRAFANA_URL: service.url, GRAFANA_TOKEN: service.token },
  });
}

function answer({ from, to, queries: [{ expr, instant, interval, intervalMs, maxLines }] }) {
  const frame = (fields, values, entities?) => ({ schema: { refId: "A", fields }, data: { values, entities } });
  const result = (...frames) => ({ results: { A: { status: 200, frames } } });
  if (expr.endsWith("(")) {
    return Response.json({
      results: { A: { error: "bad_data: 1:5: parse error: unclosed left parenthesis", status: 400 } },
    }, { status: 400 });
  }
  if (expr.includes("$pod")) return result(frame([], []));
  // A query's own interval replaces the scrape interval in $__rate_interval, and a rate needs two samples.
  const scrape = interval ? parseInt(interval) : SCRAPE_INTERVAL;
  const window = Math.max(intervalMs / 1000 + scrape, 4 * scrape);
  if (expr.includes("$__rate_interval") && window < 2 * SCRAPE_INTERVAL) return result();
  if (expr === "latency") {
    const numbers = ["yMin", "yMax", "count", "yLayout"].map((name) => ({ name, type: "number" }));
    const fields = [{ name: "xMax", type: "time" }, { ...numbers[0], labels: { pod: "a" } }, ...numbers.slice(1)];
    const cells = frame(fields, [[+to, +to], [0, 1], [1, 2], [3, 4], [0, 0]]);
    return result({ ...cells, schema: { ...cells.schema, meta: { type: "heatmap-cells" } } });
  }
  if (maxLines) {
    const rows = Array.from({ length: Math.min(maxLines, 3) }, (_, at) => at);
    const fields = [{ name: "labels", type: "other" }, { name: "Time", type: "time" }, {
      name: "Line",
      type: "string",
    }];
    return result(
      frame(fields, [
        rows.map((at) => ({ app: "worker", pod: "ab"[at % 2] })),
        rows.map((at) => to - at * 1000),
        rows.map((at) => `line ${at}\n`),
      ]),
    );
  }
  const times = instant
    ? [+to]
    : Array.from({ length: (to - from) / intervalMs + 1 }, (_, at) => +from + at * intervalMs);
  const fields = (
    pod,
  ) => [{ name: "Time", type: "time" }, { name: "Value", type: "number", labels: { __name__: "depth", pod } }];
  return result(
    frame(fields("a"), [times, [...times.keys()]]),
    frame(fields("b"), [times, times.map(() => null)], [null, { Inf: [0] }]),
  );
}
