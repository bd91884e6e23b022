import type { Machine } from "../harness.ts";

const COMPOSE = `services:
  redis:
    image: redis:7
    ports: ["6380:6379"]
`;

export function prepare(machine: Machine) {
  machine.install("cat");
  machine.write("compose.yaml", COMPOSE);
  machine.write("notes/plan.md", "# Plan");
  machine.write("docs/guide.md", "# Guide");
}
