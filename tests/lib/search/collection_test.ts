import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Collection } from "#engines/search/collection.ts";
import { NOTES } from "../../../tools/recall/format.ts";
import { Machine } from "../../harness.ts";

Deno.test("a file that appears while one call indexes is found by the call that waits for it", async () => {
  await using machine = new Machine();
  for (const name of ["a", "b", "c"]) machine.write(`${name}.md`, name);
  // Files that have only just changed are looked at twice.
  await sleep(50);
  // So little time makes a batch of each file.
  const context = {
    cache: machine.home,
    signal: new AbortController().signal,
    timeLeft: () => 0.001,
    settings: { exclude: [] },
    isSecret: () => false,
    progress() {},
  };
  const collection = Collection.of(NOTES, [machine.project], context);
  let second;
  const progress = () => {
    machine.write("late.md", "late");
    second ??= collection.use(context, () => collection.size);
  };
  await collection.use({ ...context, progress }, () => {});
  assert.equal(await second, 4);
  collection.database.discard();
});
