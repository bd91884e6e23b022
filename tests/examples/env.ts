import type { Machine } from "../harness.ts";

export function prepare(machine: Machine) {
  machine.write("apps/api/.env", "PORT=8080\nSESSION_SECRET=changeme\n");
  machine.write("apps/api/.env.example", "PORT=8080\nSESSION_SECRET=\nDATABASE_URL=\n");
}
