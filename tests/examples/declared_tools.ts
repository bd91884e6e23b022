import type { Machine } from "../harness.ts";
import { examplesIn } from "../manual.ts";

const CUSTOMER = { id: "CUST-12345", name: "Acme Ltd", email: "billing@example.org", status: "active", notes: [] };

export function prepare(machine: Machine, servers: AsyncDisposableStack) {
  const crm = servers.use(Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => Response.json(CUSTOMER)));
  const [config] = examplesIn("docs/declared-tools.md", "toml");
  machine.config(config.replace("https://crm.internal", `http://127.0.0.1:${crm.addr.port}`));
  machine.env.CRM_TOKEN = "crm-token-5c1e77d0";
}
