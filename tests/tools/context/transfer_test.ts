import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { ToolError } from "#base/errors.ts";
import { readDocument } from "../../../tools/context/transfer/document.ts";
import { Machine } from "../../harness.ts";

const tally = (added, updated, unchanged) => ({ added, updated, unchanged });

Deno.test("an export carries everything to another machine and back, and importing twice adds nothing", async () => {
  await using laptop = new Machine();
  await using desktop = new Machine();
  const here = await laptop.serve();
  await here.data("task_add", { title: "Schema", note: "Try postgres://app:hunter2@db/app", package: "db" });
  await here.data("task_add", { title: "Deploy", depends_on: [1], priority: "high" });
  await here.data("learn_pattern", {
    mistake: "Used redis://a:hunter2@prod",
    correction: "Do not",
    auto_fix: "unset X",
  });
  const { output } = await laptop.json(["context", "export", "memory.json"]);
  const printed = (await laptop.run(["context", "export"])).stdout;
  assert.ok(readFileSync(output, "utf8").includes("hunter2") && !printed.includes("hunter2"));
  const nothingNew = { tasks: tally(0, 0, 2), patterns: tally(0, 0, 1) };
  assert.deepEqual(await laptop.json(["context", "import", "-"], { stdin: printed }), nothingNew);

  assert.deepEqual(await desktop.json(["context", "import", output]), {
    tasks: tally(2, 0, 0),
    patterns: tally(1, 0, 0),
  });
  assert.deepEqual(await desktop.json(["context", "import", output]), nothingNew);
  assert.equal((await desktop.run(["context", "export"])).stdout, printed);

  // Both sides now make a task #3, and change task #1.
  const there = await desktop.serve();
  await here.data("task_add", { title: "Made here" });
  await here.data("task_update", { id: 1, status: "doing", note: "From here" });
  await there.data("task_add", { title: "Made there" });
  await there.data("task_update", { id: 2, depends_on: [3] });
  await there.data("task_update", { id: 1, status: "done", note: "From there" });
  await there.data("learn_pattern", { mistake: "Used redis://a:hunter2@prod", correction: "Use staging" });
  const back = await desktop.json(["context", "export", "back.json"]);
  assert.deepEqual(await laptop.json(["context", "import", back.output]), {
    tasks: tally(1, 2, 0),
    patterns: tally(0, 1, 0),
  });
  assert.deepEqual(await laptop.json(["context", "import", output]), nothingNew);
  const { tasks, patterns } = await laptop.json(["context", "export"]);
  assert.deepEqual(tasks.map(({ id, title, status, depends_on }) => [id, title, status, depends_on]), [
    [1, "Schema", "done", []],
    [2, "Deploy", "todo", [4]],
    [3, "Made here", "todo", []],
    [4, "Made there", "todo", []],
  ]);
  assert.deepEqual(tasks[0].notes.slice(1).map(({ text }) => text), ["From here", "From there"]);
  assert.partialDeepStrictEqual(patterns, [{
    correction: "Use staging",
    earlier_corrections: ["Do not"],
    times_seen: 2,
  }]);
});

Deno.test("a file written by hand is imported once, however it was saved", async () => {
  await using machine = new Machine();
  const text = `{
    // Left from the old tracker
    "tasks": [{"title": "Café", "status": "Done", "notes": [{"date": "2025-03-14 09:30", "text": "Paid"}]}, {"title": "Café"},],
    "patterns": [{"mistake": "Tabs", "correction": "Spaces"}]
  }`;
  const windows = machine.write("a.json", `\ufeff${text.replaceAll("\n", "\r\n")}`);
  const zone = { env: { TZ: "Asia/Tokyo" } };
  assert.deepEqual(await machine.json(["context", "import", windows], zone), {
    tasks: tally(2, 0, 0),
    patterns: tally(1, 0, 0),
  });
  assert.deepEqual(await machine.json(["context", "import"], { stdin: text }), {
    tasks: tally(0, 0, 2),
    patterns: tally(0, 0, 1),
  });
  assert.partialDeepStrictEqual((await machine.json(["task-list", "paid"])).tasks, [
    { title: "Café", status: "done", notes: [{ date: "2025-03-14T09:30:00.000Z" }] },
  ]);

  const cycle = { tasks: [{ id: 8, title: "a", depends_on: [9] }, { id: 9, title: "b", depends_on: [8] }] };
  const utf16 = machine.write("b.json", Buffer.from(`\ufeff${text}`, "utf16le"));
  assert.match(
    (await machine.run(["context", "import"], { stdin: JSON.stringify(cycle) })).stderr,
    /cycle: #9 → #8 → #9/,
  );
  assert.match((await machine.run(["context", "import", utf16])).stderr, /not JSON.*UTF-8/);
  assert.equal((await machine.json(["task-list"])).total, 2);
});

Deno.test("a wrong export is refused with its cause", async () => {
  const refusals = {
    '{"tasks": [\n{"title": "a"': /not JSON \(.* on line 2\)/,
    "[]": /no "tasks" or "patterns"/,
    '{"version": 2, "tasks": [], "more": 1}': /newer toolbox/,
    '{"tasks": [{"titel": "a"}]}': /tasks\.0\.titel.*Did you mean "title"/,
    '{"tasks": [{"title": "a", "status": "open"}]}': /Choose from todo, doing/,
    '{"tasks": [{"title": "a", "created": "01/02/2025"}]}': /tasks\.0\.created.*such as 2025-03-14/,
    '{"tasks": [{"title": "a", "created": "2025-02-30"}]}': /tasks\.0\.created/,
    '{"tasks": [{"id": 1, "title": "a"}, {"id": 1, "title": "b"}]}': /two tasks whose id is 1/,
    '{"tasks": [{"title": "a", "depends_on": [5]}]}': /#5 that it does not hold/,
    ["[".repeat(100_000)]: /nests too deeply/,
  };
  for (const [text, cause] of Object.entries(refusals)) {
    assert.throws(() => readDocument(Buffer.from(text), "a.json"), cause);
  }

  const record = fc.dictionary(fc.constantFrom("id", "title", "created", "notes", "status", "mistake"), fc.jsonValue());
  await fc.assert(
    fc.property(
      fc.record({ version: fc.jsonValue(), tasks: fc.array(record), patterns: fc.array(record) }),
      fc.nat(2),
      (json, cut) => {
        try {
          readDocument(Buffer.from(JSON.stringify(json).slice(0, cut ? undefined : -3)), "a.json");
        } catch (error) {
          assert.ok(error instanceof ToolError, error);
        }
      },
    ),
    { seed: 1 },
  );
});
