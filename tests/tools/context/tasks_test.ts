import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findCycle } from "../../../tools/context/tasks/dependencies.ts";
import { Machine } from "../../harness.ts";

const titles = ({ tasks }) => tasks.map(({ title }) => title);

Deno.test("tasks", async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const add = async (title, more = {}) => (await session.data("task_add", { title, ...more })).id;
  assert.equal((await session.call("task_list")).text, "No tasks.");

  const old = await add("Pick a name");
  const schema = await add("Design the schema", { package: "db", note: "Keep UUIDs" });
  const deploy = await add("Deploy", { priority: "critical", depends_on: [schema, old] });
  await add("Tidy the docs", { priority: "low" });
  await add("Mend the C++ build", { priority: "high", package: "api" });
  const vendor = await add("Ask the vendor");
  await session.data("task_update", { id: old, status: "done" });
  await session.data("task_update", { id: vendor, status: "blocked" });
  await session.data("task_update", {
    id: schema,
    status: "doing",
    note: "Migrations need parseConfig\nand 数据库索引",
  });

  await test.step("the list leads with what is under way, then what is ready by priority", async () => {
    const order = [
      "Design the schema",
      "Mend the C++ build",
      "Tidy the docs",
      "Ask the vendor",
      "Deploy",
      "Pick a name",
    ];
    const { data, text } = await session.call("task_list");
    assert.deepEqual(titles(data), order);
    assert.match(text, /^6 tasks: 1 doing, 2 ready, 1 blocked, 1 waiting, 1 done\.\nUnder way:\n#2 Design/);
    assert.match(text, /#3 Deploy \[critical; waits for #2\]/);
    for (const offset of [0, 2, 4]) {
      const page = await session.data("task_list", { limit: 2, offset });
      assert.deepEqual([titles(page), page.next_offset], [order.slice(offset, offset + 2), [2, 4][offset / 2]]);
    }
  });

  await test.step("it is narrowed by status, package, and the words of titles and notes", async () => {
    assert.deepEqual(titles(await session.data("task_list", { status: "done" })), ["Pick a name"]);
    assert.deepEqual(titles(await session.data("task_list", { package: "API" })), ["Mend the C++ build"]);
    for (const query of ["migration", "uuid schema", "sche", "config", "索引", "#2", `"schema" AND (`]) {
      assert.deepEqual(titles(await session.data("task_list", { query })), ["Design the schema"], query);
    }
    assert.deepEqual(titles(await session.data("task_list", { query: "++" })), ["Mend the C++ build"]);
    assert.deepEqual(titles(await session.data("task_list", { query: "schema vendor" })), []);
  });

  await test.step("notes are dated, and one task is shown with all of them", async () => {
    const { text, data } = await session.call("task_list", { query: "#2" });
    assert.match(text, /\d{4}-\d\d-\d\d: Migrations need parseConfig\n {4}and 数据库索引\n {2}[\d-]{10}: Keep UUIDs$/);
    assert.ok(Math.abs(Date.parse(data.tasks[0].notes[0].date) - Date.now()) < 3_600_000);
  });

  await test.step("an unknown task or a cycle is refused, and nothing of that call is kept", async () => {
    await session.fails("task_add", { title: "Orphan", depends_on: [99] }, "not_found", /no task #99 to depend on/);
    await session.fails("task_update", { id: 99, status: "done" }, "not_found", /no task #99/);
    await session.fails("task_update", { id: old, depends_on: [old] }, "invalid_input", /cycle: #1 → #1/);
    await session.fails(
      "task_update",
      { id: schema, title: "x", depends_on: [deploy] },
      "invalid_input",
      /#2 → #3 → #2/,
    );
    await session.fails("task_add", { title: "  " }, "invalid_input", /is empty/);
    await session.fails("task_add", { title: "a", note: "x".repeat(20_001) }, "invalid_input", /at most 20000/);
    const { tasks, total } = await session.data("task_list");
    assert.partialDeepStrictEqual([total, tasks[0]], [6, { title: "Design the schema" }]);
    assert.deepEqual(tasks[0].depends_on, []);
  });

  await test.step("finishing a task says which ones it frees", async () => {
    assert.match((await session.call("task_update", { id: schema, status: "done" })).text, /Now ready: #3$/);
    assert.equal((await session.data("task_list")).tasks[0].title, "Deploy");
  });

  await test.step("any text is kept as text, and the shell sees the same tasks", async () => {
    const id = await add("'); DROP TABLE tasks; -- 🥊", { note: "before\0after" });
    const { tasks: [task] } = await machine.json(["task-list", `#${id}`]);
    assert.deepEqual([task.title, task.notes[0].text], ["'); DROP TABLE tasks; -- 🥊", "before␀after"]);
  });
});

Deno.test("a cycle is found exactly when peeling off tasks with no dependencies leaves some", async () => {
  const ids = [1, 2, 3, 4, 5, 6];
  const edges = fc.array(fc.tuple(fc.constantFrom(...ids), fc.constantFrom(...ids)), { maxLength: 8 });
  await fc.assert(
    fc.property(edges, (pairs) => {
      const next = (id) => pairs.filter(([from]) => from === id).map(([, to]) => to);
      const left = ids.reduce((left) => left.filter((id) => next(id).some((to) => left.includes(to))), ids);
      const cycle = findCycle(ids, next);
      assert.equal(cycle !== undefined, left.length > 0);
      cycle?.slice(1).forEach((id, index) => assert.ok(next(cycle[index]).includes(id)));
    }),
    { seed: 1 },
  );
  assert.equal(findCycle([1], (id) => id < 100_000 ? [id + 1] : []), undefined);
});
