import assert from "node:assert/strict";
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { MIGRATIONS } from "../../../tools/context/store/format.ts";
import { transact } from "../../../tools/context/store/open.ts";
import { Machine, needing, runProgram, TOOLBOX } from "../../harness.ts";
import { databasesOf, writeAndKill } from "./crashes.ts";

const FIRST_VERSION = join(import.meta.dirname!, "version_1.db");
const onLinux = { ignore: Deno.build.os !== "linux" };

function ask(path, sql) {
  const database = new DatabaseSync(path);
  const rows = database.prepare(sql).all().map((row) => Object.values(row)[0]);
  database.close();
  return rows;
}

const titlesIn = async (machine, cwd) => (await machine.json(["task-list"], { cwd })).tasks.map(({ title }) => title);

Deno.test(
  "a repository's memory is shared by its worktrees, and follows it when it moves",
  needing("git"),
  async () => {
    await using machine = new Machine();
    const git = async (...args) => {
      const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
      const { code, stdout, stderr } = await runProgram("git", [...identity, ...args], {
        cwd: machine.root,
        env: { HOME: machine.home },
      });
      assert.equal(code, 0, stderr);
      return stdout;
    };
    const [clone, tree, moved] = ["clone", "tree", "moved"].map((name) => join(machine.root, name));
    await git("init", "origin");
    await git("-C", "origin", "commit", "--allow-empty", "-m", "Start");
    await git("clone", "origin", clone);
    await git("-C", clone, "worktree", "add", tree);
    mkdirSync(join(tree, "src"));
    await machine.json(["task-add", "Shared"], { cwd: join(tree, "src") });
    assert.deepEqual(await titlesIn(machine, clone), ["Shared"]);
    assert.equal(await git("-C", tree, "status", "--porcelain", "--ignored"), "");

    // As a move to another disk does it.
    cpSync(clone, moved, { recursive: true });
    rmSync(clone, { recursive: true });
    assert.deepEqual(await titlesIn(machine, moved), ["Shared"]);
    await git("init", clone);
    assert.deepEqual(await titlesIn(machine, clone), []);
    rmSync(clone, { recursive: true });
    await git("clone", "origin", clone);
    assert.deepEqual(await titlesIn(machine, clone), ["Shared"]);
  },
);

Deno.test(
  "a plain folder keeps its memory through a move and git init, and home has its own",
  needing("git"),
  async () => {
    await using machine = new Machine();
    assert.deepEqual([await titlesIn(machine, machine.project), readdirSync(machine.project), databasesOf(machine)], [
      [],
      [],
      [],
    ]);
    await machine.json(["task-add", "Mine"]);
    await machine.json(["task-add", "Personal"], { cwd: machine.home });
    const moved = join(machine.root, "moved");
    renameSync(machine.project, moved);
    mkdirSync(machine.project);
    await runProgram("git", ["init", moved]);
    assert.deepEqual(await titlesIn(machine, moved), ["Mine"]);
    assert.deepEqual(await titlesIn(machine, machine.project), []);
    assert.deepEqual(await titlesIn(machine, "/"), ["Personal"]);
  },
);

Deno.test("servers that write at once and are killed lose nothing that they acknowledged", onLinux, async () => {
  await using machine = new Machine();
  const { acknowledged, ...harm } = await writeAndKill(machine, { servers: 4, tasks: 40, kills: 1 });
  assert.deepEqual(harm, { lost: 0, errors: [], integrity: "ok" });
  assert.ok(acknowledged >= 4 * 39);
  assert.deepEqual(databasesOf(machine).map((path) => ask(path, "PRAGMA journal_mode")), [["wal"]]);
});

Deno.test("a database of the first version is read, and one that is newer or damaged is left untouched", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  await session.data("task_add", { title: "Replaced" });
  const [path] = databasesOf(machine);
  copyFileSync(FIRST_VERSION, path);
  assert.partialDeepStrictEqual((await session.data("task_list", { query: "rollback" })).tasks, [
    { title: "Deploy", priority: "high", package: "api", waiting_on: [1], notes: [{ text: "Plan the rollback" }] },
  ]);
  assert.equal((await session.data("find_patterns", { query: "null pointer" })).patterns[0].correction, "Check first");
  const mistake = "NullPointerException at Job.java:99";
  assert.equal((await session.data("learn_pattern", { mistake, correction: "Check first" })).times_seen, 2);

  const whole = readFileSync(FIRST_VERSION);
  const harms: [() => unknown, RegExp][] = [
    [() => ask(path, "PRAGMA user_version = 99"), /newer toolbox \(format 99.*Upgrade/],
    [() => ask(path, "PRAGMA application_id = 7"), /damaged \(it is not a project's memory/],
    [() => writeFileSync(path, "Dear diary, ".repeat(500)), /damaged.*left untouched/],
    [() => writeFileSync(path, whole.subarray(0, whole.length / 2)), /damaged/],
    // A page of the patterns, which adding a task would never touch.
    [() => {
      const [page] = ask(path, "SELECT rootpage FROM sqlite_schema WHERE name = 'patterns'");
      writeFileSync(path, readFileSync(path).fill(0xff, (page - 1) * 4096, page * 4096));
    }, /damaged/],
  ];
  for (const [harm, message] of harms) {
    copyFileSync(FIRST_VERSION, path);
    harm();
    const before = readFileSync(path);
    const { stdout, stderr } = await machine.run(["task-add", "More", "--json"]);
    assert.equal(JSON.parse(stdout).error.code, "unavailable");
    assert.match(stderr, message);
    assert.ok(before.equals(readFileSync(path)));
  }
});

Deno.test("a migration is made once, after a backup, and one that fails changes nothing", async () => {
  await using machine = new Machine();
  const path = machine.write("memory.db", readFileSync(FIRST_VERSION));
  const open = (step) => transact({ path, writes: false, migrations: [...MIGRATIONS, step] }, () => {});
  await assert.rejects(open("DELETE FROM notes; SELECT broken("));
  assert.deepEqual([ask(path, "PRAGMA user_version"), ask(path, "SELECT count(*) FROM notes")], [[1], [1]]);

  for (const _ of [1, 2]) await open("UPDATE tasks SET title = title || '!'");
  assert.deepEqual(ask(path, "SELECT title FROM tasks"), ["Design the schema!", "Deploy!"]);
  assert.deepEqual(ask(path, "PRAGMA user_version"), [MIGRATIONS.length + 1]);
  assert.deepEqual(ask(`${path}.v1.backup`, "SELECT title FROM tasks"), ["Design the schema", "Deploy"]);
  assert.deepEqual(ask(`${path}.v1.backup`, "PRAGMA user_version"), [1]);
});

Deno.test("a write that the disk has no room for is refused, and loses nothing", needing("bash"), async () => {
  await using machine = new Machine();
  await machine.json(["task-add", "First"]);
  // Past this size a write fails as it does on a full disk, which only root could set up.
  machine.command = ["/bin/bash", "-c", `trap "" XFSZ; ulimit -f 400; exec "$0" "$@"`, TOOLBOX];
  const session = await machine.serve();
  let [stored, result] = [0, { isError: false }];
  for (; !result.isError && stored < 100; stored++) {
    result = await session.call("task_add", { title: "Large", note: "word ".repeat(3_999) });
  }
  assert.equal(result.data.error.code, "unavailable");
  assert.match(result.text, /stored before is safe.*not full/);
  assert.equal((await session.data("task_list")).total, stored);

  machine.command = [TOOLBOX];
  assert.equal((await machine.json(["task-add", "Room again"])).id, stored + 1);
  const [path] = databasesOf(machine);
  assert.deepEqual([ask(path, "PRAGMA integrity_check"), readdirSync(dirname(path))], [["ok"], ["memory.db"]]);
});
