import type { Machine } from "../harness.ts";

export function prepare(machine: Machine) {
  machine.write("README.md", "# App\n\nIt turns uploaded videos into streams.\n");
}
