import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Outputs } from "#host/files/outputs.ts";
import { Machine } from "../harness.ts";

Deno.test("without hard links, an output still appears, and replaces no file that came first", async () => {
  await using machine = new Machine();
  const staged = (name) => {
    const outputs = new Outputs({ output: machine.path(name), overwrite: false }, {
      roots: [machine.project],
      readRoots: [],
      own: [],
    });
    outputs.stage(machine.write(join(machine.home, "scratch"), "made"));
    return outputs;
  };
  const { link } = Deno;
  // As Linux answers on exFAT.
  Deno.link = () => Promise.reject(new Deno.errors.PermissionDenied("Operation not permitted (os error 1)"));
  try {
    await staged("free.txt").commit();
    const late = staged("taken.txt");
    machine.write("taken.txt", "kept");
    await assert.rejects(late.commit(), /already exists/);
  } finally {
    Deno.link = link;
  }
  const files = readdirSync(machine.project).sort().map((name) => [name, readFileSync(machine.path(name), "utf8")]);
  assert.deepEqual(files, [["free.txt", "made"], ["taken.txt", "kept"]]);
});
