import { join } from "node:path";
import type { Machine } from "../harness.ts";
import { installSystemctl } from "../tools/system/systemctl.ts";

export const skipsConsole = true;

export function prepare(machine: Machine, servers: AsyncDisposableStack) {
  const site = servers.use(Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("ok")));
  const files = {
    "../home/notes/Boiler.md": "# Boiler\n\nIt is serviced in May. #work\n\n## Warranty\n\nTen years.",
    "../home/notes/Billing.md": "---\nowner: '[[Ana]]'\n---\n# Billing",
    "../home/notes/Ana.md": "# Ana",
    "../home/notes/adr/0012-queues.md": "# 12. Queues\n\n## Status\n\nAccepted\n\n## Decision\n\nUse BullMQ.",
    "../other-project/session.go": "package session",
    "client.go": "package app\n\nfunc (c *Client) Do() {}",
    "README.md": "# App",
    "notes/plan.md": "# Plan",
    "apps/api/.env": "PORT=1",
    "apps/api/.env.example": "PORT=",
    "nginx.log": `${new Date().toISOString()} connection refused\n`,
    "backups/1.sql": "select 1",
  };
  for (const [name, content] of Object.entries(files)) machine.write(name, content);
  installSystemctl(machine, { "nginx.service": { ActiveState: "active", SubState: "running" } });
  machine.config(`recall.notes = ["~/notes"]\n[system]\nlogs.nginx = "${machine.path("nginx.log")}"
    backups.db = "${join(machine.project, "backups")}"\nsites.blog = "http://127.0.0.1:${site.addr.port}"`);
}
