import type { Machine } from "../harness.ts";

export function prepare(machine: Machine) {
  const key = ["sk", "live", "Zq7Tn2Vb9Xk4Lm8Rw3Hc6Jd5"].join("_");
  const log = machine.write("app.log", `login user=ada password=sesame token_count=7\nGET /v1/charges with ${key}\n`);
  machine.config(`system.logs.app = "${log}"`);
}
