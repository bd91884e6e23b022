import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Machine } from "../harness.ts";
import { dataSet } from "./folder.ts";

for (const [name, count] of [["govuk-aws", 38], ["log4brains", 17]]) {
  Deno.test(`the records of ${name} give the expected relations`, async () => {
    await using machine = new Machine();
    const folder = dataSet(`decisions/${name}`);
    const session = await machine.serve(["--notes", folder]);
    const { relations } = await session.data("find_supersedes");
    const found = relations.map((change) => ({ ...change, old: basename(change.old), new: basename(change.new) }));
    assert.deepEqual(found, JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")));
    assert.equal((await session.data("recall_stats")).decisions, count);
  });
}
