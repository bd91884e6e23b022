import { symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { type Machine, TOOLBOX } from "../harness.ts";

export function prepare(machine: Machine) {
  symlinkSync(dirname(TOOLBOX), machine.path("dist"));
}
