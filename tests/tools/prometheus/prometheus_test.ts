import assert from "node:assert/strict";
import { freePort, Machine, runProgram, until } from "../../harness.ts";
import { makeCertificates } from "../../servers/certificates.ts";
import { tryOutages } from "../../servers/outages.ts";
import { LOGIN, NEEDS_PROMETHEUS, startPrometheus } from "../../servers/prometheus.ts";
import { HAS_IPV6, Proxy } from "../../servers/proxy.ts";
import { fleet, PLANTED } from "./fleet.ts";

Deno.test("Prometheus", NEEDS_PROMETHEUS, async (t) => {
  await using prometheus = await startPrometheus({
    history: [{ series: `queue_depth{queue="video"}`, value: (sample) => sample }, ...fleet(500, 60)],
    targets: { worker: [`127.0.0.1:${freePort()}`] },
    rules: [{ alert: "WorkerDown", expr: "up == 0", annotations: { summary: "No worker answers" } }],
    locked: true,
  });
  await using machine = new Machine();
  const envWith = (password) => ({ PROMETHEUS_URL: prometheus.url.replace("//", `//${LOGIN.user}:${password}@`) });
  const env = envWith(LOGIN.password);
  const session = await machine.serve(["--toolsets", "prometheus"], env);
  const hour = { start: String(prometheus.from), end: String(prometheus.end), step: "1m" };

  await t.step("a query gives the value, or a line for each series and a chart", async () => {
    assert.equal((await session.data("prom_query", { expr: "queue_depth" })).series[0].value, 60);
    const { data, text } = await session.call("prom_query", { expr: "queue_depth", ...hour, output: "depth.png" });
    assert.match(text, /\n0 60 30 60 ▁.*█$/);
    const { stdout } = await runProgram("tesseract", [data.output, "-", "--psm", "11"]);
    assert.match(stdout, /queue.depth/);
  });

  await t.step("500 series fit in 6,000 characters, with the outliers named", async () => {
    const { text, data } = await session.call("prom_query", { expr: "latency_ms", ...hour });
    assert.ok(text.length <= 6_000 && data.total === 500, text);
    const named = data.series.filter(({ outlier }) => outlier).map((
      { labels, outlier },
    ) => [labels.pod.slice(7), outlier]);
    assert.deepEqual(Object.fromEntries(named), PLANTED);
  });

  await t.step("an empty result suggests names, and an error keeps the server's words", async () => {
    assert.match((await session.call("prom_query", { expr: "sum(queue_dept)" })).text, /No series[^]*queue_depth/);
    await session.fails("prom_query", { expr: "sum(", start: "1h" }, "invalid_input", /unclosed left parenthesis/);
  });

  await t.step("metrics, labels, targets, alerts and rules are found", async () => {
    assert.deepEqual((await session.data("prom_discover", { match: "depth" })).results.map(({ name }) => name), [
      "queue_depth",
    ]);
    assert.deepEqual(
      (await session.data("prom_discover", { match: "latency_ms", label: "zone" })).results.map(({ name }) => name),
      ["z0", "z1", "z2"],
    );
    assert.match((await session.call("prom_discover", { match: "queue_depth" })).text, /\.\nqueue_depth\n {2}\w+: /);
    const report = await until(async () => /[^]*WorkerDown[^]*/.exec((await session.call("prom_status")).text)?.[0]);
    for (const fact of [/target worker .* down: .*refused/, /firing.*No worker answers/]) assert.match(report, fact);
    assert.match((await session.call("prom_status", { kind: "rules" })).text, /tests\/WorkerDown firing\n {2}up == 0/);
  });

  await t.step("it is reached behind TLS and a base path, which is all that is granted", async () => {
    const tls = await makeCertificates(machine.path("tls"));
    await using proxy = new Proxy(prometheus.port, { tls, ipv6: HAS_IPV6, basePath: "/metrics" });
    const toml =
      `[prometheus.main]\nurl = "${proxy.url}/"\nca = "${tls.ca}"\nuser = "${LOGIN.user}"\npassword = "${LOGIN.password}"`;
    const config = ["--config", machine.write("toolbox.toml", toml)];
    assert.equal((await machine.json(["prom-query", "1", "+", "1", ...config])).series[0].value, 2);
    assert.deepEqual((await machine.json(["permissions", "prometheus", ...config])).prometheus.net, [proxy.address]);
  });

  await t.step(
    "trouble is reported with the address, and passes",
    () =>
      tryOutages({
        machine,
        server: prometheus,
        toolset: "prometheus",
        call: ["prom_query", { expr: "1" }],
        env,
        wrongEnv: envWith("wrong-pw-3d81"),
      }),
  );
});
