// A real Prometheus, filled with a past that the test writes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { needing, runProgram } from "../harness.ts";
import { ServerProcess } from "./process.ts";

/** The options of a test that starts Prometheus. */
export const NEEDS_PROMETHEUS = needing("prometheus", "promtool", "tesseract", "openssl");

/** The login of a server that was started with `locked`. */
export const LOGIN = { user: "reader", password: "prom-pass-71c9" };
const PASSWORD_HASH = "$2b$04$abcdefghijklmnopqrstuuYBFHkTVzGp9cNba92aoZq/Jtd2e2xs2";

/** A series of the past. `value` gives each sample from its number, the oldest being 0, or undefined for none. */
export interface History {
  /** Such as `queue_depth{queue="video"}`. */
  series: string;
  value(sample: number): number | string | undefined;
}

interface Options {
  history?: History[];
  /** Each series has `samples + 1` samples, `stepSeconds` apart, of which the last is at the server's `end`. */
  samples?: number;
  stepSeconds?: number;
  /** Jobs with the "host:port" of their targets, scraped every second. */
  targets?: Record<string, string[]>;
  /** Rules as a rule file has them, evaluated every second. */
  rules?: object[];
  locked?: boolean;
}

/** Starts Prometheus. It has `url`, and the Unix seconds of its history as `from` and `end`. Use `await using`. */
export async function startPrometheus(options: Options = {}) {
  const { history = [], samples = 60, stepSeconds = 60, targets = {}, rules = [], locked } = options;
  const end = Math.floor(Date.now() / 1000);
  const from = end - samples * stepSeconds;
  const server = await ServerProcess.start({
    program: "prometheus",
    async prepare({ folder }) {
      const write = (name: string, content: object) => writeFileSync(join(folder, name), JSON.stringify(content));
      write("prometheus.yml", {
        global: { scrape_interval: "1s", evaluation_interval: "1s" },
        rule_files: ["rules.yml"],
        scrape_configs: Object.entries(targets).map(([job_name, targets]) => ({
          job_name,
          static_configs: [{ targets }],
        })),
      });
      write("rules.yml", { groups: [{ name: "tests", rules }] });
      write("web.yml", locked ? { basic_auth_users: { [LOGIN.user]: PASSWORD_HASH } } : {});
      const times = Array.from({ length: samples + 1 }, (_, sample) => from + sample * stepSeconds);
      if (history.length) await backfill(folder, history, times);
    },
    args: ({ port }) => [
      "--config.file=prometheus.yml",
      "--web.config.file=web.yml",
      "--storage.tsdb.path=data",
      `--web.listen-address=127.0.0.1:${port}`,
    ],
    async ready({ port }) {
      const headers = { authorization: `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`, connection: "close" };
      const response = await fetch(`http://127.0.0.1:${port}/-/ready`, { headers });
      await response.body?.cancel();
      return response.ok;
    },
  });
  return Object.assign(server, { url: `http://127.0.0.1:${server.port}`, from, end });
}

async function backfill(folder: string, history: History[], times: number[]) {
  const lines = history.flatMap(({ series, value }) =>
    times.flatMap((time, sample) => value(sample) === undefined ? [] : `${series} ${value(sample)} ${time}\n`)
  );
  writeFileSync(join(folder, "history.txt"), `${lines.join("")}# EOF\n`);
  const args = ["tsdb", "create-blocks-from", "openmetrics", "history.txt", "data"];
  const { code, stderr } = await runProgram("promtool", args, { cwd: folder });
  assert.equal(code, 0, stderr);
}
