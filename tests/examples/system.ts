import { utimesSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Machine } from "../harness.ts";
import { installSystemctl } from "../tools/system/systemctl.ts";

const HOUR_MS = 3_600_000;

function writeDump(machine: Machine, database: string, hoursAgo: number) {
  const made = new Date(Date.now() - hoursAgo * HOUR_MS);
  const rows = Array.from({ length: 5_000 }, (_, id) => `INSERT INTO ${database} VALUES (${id});\n`).join("");
  const dump = `--\n-- PostgreSQL database dump\n--\n${rows}--\n-- PostgreSQL database dump complete\n--\n`;
  const name = `${database}-${made.toISOString().slice(0, 10)}.sql.gz`;
  utimesSync(machine.write(`../home/backups/db/${name}`, gzipSync(dump)), made, made);
}

export function prepare(machine: Machine, servers: AsyncDisposableStack) {
  for (const hoursAgo of [8, 32]) writeDump(machine, "shop", hoursAgo);
  for (const hoursAgo of [488, 512]) writeDump(machine, "billing", hoursAgo);
  machine.write("README.md", "# App");
  const log = machine.write("nginx.log", `${new Date().toISOString()} connection refused\n`);
  const site = servers.use(Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("ok")));
  installSystemctl(machine, { "nginx.service": { ActiveState: "active", SubState: "running" } });
  machine.config(`[system]
    backups.db = "~/backups/db"
    logs.nginx = "${log}"
    sites.blog = "http://127.0.0.1:${site.addr.port}"`);
}
