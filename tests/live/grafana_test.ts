import assert from "node:assert/strict";
import { Machine } from "../harness.ts";
import { liveServer } from "./server.ts";

Deno.test("on a live Grafana, the first dashboard, Prometheus and the alerts are read", async () => {
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "grafana"], liveServer("GRAFANA"));
  const { dashboards: [{ uid, title }], datasources } = await session.data("grafana_search");
  assert.equal((await session.data("grafana_dashboard", { uid })).title, title);
  const datasource = datasources.find(({ type }) => type === "prometheus").uid;
  assert.equal(
    (await session.data("grafana_query", { datasource, expr: "vector(7)", start: "1h" })).series[0].mean,
    7,
  );
  assert.ok((await session.data("grafana_alerts")).counts.firing >= 0);
});
