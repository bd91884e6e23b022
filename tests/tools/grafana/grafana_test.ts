import assert from "node:assert/strict";
import { Machine } from "../../harness.ts";
import { startGrafana } from "../../servers/grafana.ts";
import { tryOutages } from "../../servers/outages.ts";

Deno.test("a fake of Grafana", async (t) => {
  await using grafana = startGrafana();
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "grafana", "--write", "grafana"], grafana.env);
  const text = async (name, args = {}) => (await session.call(name, args)).text;

  await t.step("search follows pages, and names the data sources", async () => {
    assert.equal(await text("grafana_search", { query: "video" }), "1 dashboard\nd0: Ops / Video");
    assert.match(
      await text("grafana_search", { limit: 1 }),
      /Data sources: Metrics \(prometheus\), Logs \(loki\), Orders \S+\n\[More/,
    );
    const { dashboards, next_offset } = await session.data("grafana_search", { offset: 1_190 });
    assert.deepEqual([dashboards.length, dashboards[0].uid, next_offset], [10, "d1190", undefined]);
  });

  await t.step("a dashboard is its variables, annotations, rows and queries", async () => {
    await session.fails("grafana_annotate", { text: "Deploy", dashboard: "nope" }, "not_found");
    await session.data("grafana_annotate", { text: "Deploy", dashboard: "d0", tags: ["ci"], time: "2025-03-14" });
    assert.deepEqual(grafana.annotations, [{
      text: "Deploy",
      tags: ["ci"],
      dashboardUID: "d0",
      time: Date.UTC(2025, 2, 14),
    }]);
    assert.deepEqual((await text("grafana_dashboard", { uid: `${grafana.url}/d/d0/video?orgId=1` })).split("\n"), [
      "Ops / Video: 3 panels, now-6h to now",
      "$pod = a|b (query: label_values(pod))",
      "Annotation at 2025-03-14T00:00:00.000Z: Deploy",
      "Row: Load",
      "#2 Depth (timeseries, short)",
      `  Metrics: sum( depth{pod=~"$pod"})`,
      "#3 Up (stat)",
      "  Metrics: up",
      "Row: Errors",
      "#5 Log (logs)",
      `  Logs: {app="worker"}`,
    ]);
    assert.deepEqual(
      (await session.data("grafana_dashboard", { uid: "d0", panel: 5 })).panels.map(({ title }) => title),
      ["Log"],
    );
  });

  await t.step("a query gives series summarised, or lines", async () => {
    const { series } = await session.data("grafana_query", {
      datasource: "metrics",
      expr: "depth",
      start: "1h",
      step: "1m",
    });
    const [a, b] = series.toSorted((a, b) => a.labels.pod.localeCompare(b.labels.pod));
    assert.deepEqual([a.min, a.max, a.mean, a.last, b.last], [0, 60, 30, 60, "+Inf"]);
    assert.deepEqual(grafana.queries[0].queries[0].datasource, { uid: "p1", type: "prometheus" });
    const lines = await text("grafana_query", { datasource: "loki", expr: `{app="worker"}`, limit: 2 });
    assert.match(
      lines,
      /^2 lines of \{app="worker"\}.*\n\S+ \{pod="a"\} line 0\n\S+ \{pod="b"\} line 1\n\[More.*offset=2/,
    );
    assert.match(
      await text("grafana_query", { datasource: "p1", expr: `depth{pod="$pod"}` }),
      /\$pod is a dashboard's variable/,
    );
    await session.fails(
      "grafana_query",
      { datasource: "p1", expr: "sum(" },
      "invalid_input",
      /unclosed left parenthesis/,
    );
    await session.fails(
      "grafana_query",
      { datasource: "Orders", expr: "delete from orders" },
      "invalid_input",
      /only Prometheus and Loki/,
    );
  });

  await t.step("a dashboard of the v2 schema reads alike, with All and its data source resolved", async () => {
    assert.deepEqual((await text("grafana_dashboard", { uid: "new" })).split("\n"), [
      "New: 2 panels, now-1h to now",
      "$datasource = Logs (datasource: loki)",
      "$pod = .* (query: label_values(pod))",
      "$zone = a|b (custom: a,b)",
      "Row: Work / Errors",
      "#1 Log (logs)",
      `  Logs: {pod=~"$pod"}`,
      "Row: Work / Load",
      "#2 Up (stat)",
      "  Metrics: up",
    ]);
  });

  await t.step("a rate over a short range has samples, and a native histogram is one series", async () => {
    const rate = await session.data("grafana_query", {
      datasource: "p1",
      expr: "rate(x[$__rate_interval])",
      start: "15m",
    });
    assert.equal(rate.total, 2);
    const { series, notes } = await session.data("grafana_query", { datasource: "p1", expr: "latency" });
    assert.deepEqual(series.map(({ labels, value }) => [labels, value]), [[{ pod: "a" }, 7]]);
    assert.match(notes[0], /native histogram is shown as its count/);
  });

  await t.step("alerts lead with what fires, across pages of rules", async () => {
    const report =
      `1 firing, 1 error, 1 normal\nQueue is long{pod="a"} firing: Add workers\nDisk error: data source not found`;
    assert.equal((await text("grafana_alerts")).replace(/"(Queue is long)"/, "$1"), report);
    assert.equal((await session.data("grafana_alerts", { state: "normal" })).alerts[0].labels.pod, "b");
  });

  await t.step("trouble is reported with the address, and passes", () => {
    const wrongEnv = { ...grafana.env, GRAFANA_TOKEN: "wrong-pw-3d81" };
    return tryOutages({
      machine,
      server: grafana,
      toolset: "grafana",
      call: ["grafana_search", {}],
      env: grafana.env,
      wrongEnv,
    });
  });
});
