import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DATA } from "../harness.ts";

/** The folder of one public data set. The test fails without it. */
export function dataSet(name: string) {
  assert.ok(DATA, "Set TOOLBOX_TEST_DATA to the folder of data sets");
  assert.ok(existsSync(join(DATA, name)), `${DATA} has no ${name}`);
  return join(DATA, name);
}
