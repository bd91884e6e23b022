import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { copyFileSync, existsSync, globSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { tryProgram } from "../../scripts/build/trial_run.ts";
import { Machine, TOOLBOX, until } from "../harness.ts";

/** A compiled build unpacks nothing. */
const selfExtracting = { ignore: !startsWithShebang(TOOLBOX) };

function startsWithShebang(path) {
  using file = Deno.openSync(path);
  const start = new Uint8Array(2);
  file.readSync(start);
  return new TextDecoder().decode(start) === "#!";
}

/** A machine that unpacks a runtime of its own, which the test may damage. */
function ownCacheMachine() {
  const machine = new Machine();
  const cache = join(machine.home, ".cache/toolbox");
  rmSync(cache, { recursive: true });
  machine.write("notes/plan.md", "# Plan\n\nThe launch moves to Thursday.\n");
  const find = (pattern) => globSync(join(cache, pattern));
  const remove = (pattern) => {
    assert.ok(find(pattern).length > 0, `The cache has no ${pattern}`);
    for (const path of find(pattern)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  return Object.assign(machine, { cache, find, remove });
}

Deno.test("a server outlives the deletion of its cache, even after an upgrade has replaced its file", async () => {
  await using machine = ownCacheMachine();
  machine.command = [machine.path("toolbox")];
  copyFileSync(TOOLBOX, machine.command[0]);
  const session = await machine.serve(["--notes", "notes"]);
  const titles = async () => (await session.data("recall", { query: "launch" })).results.map(({ title }) => title);
  // Before the first call, at which the host loads more of itself.
  if (!selfExtracting.ignore) machine.remove("runtime/*/app/*.js");
  assert.deepEqual(await titles(), ["Plan"]);
  await session.data("create_pdf", { path: "notes/plan.md", output: "plan.pdf" });
  if (!selfExtracting.ignore) renameSync(machine.write("next", "#!/bin/sh\nexit 1\n", 0o755), machine.command[0]);

  machine.remove(".");
  const [found, { text }] = await Promise.all([titles(), session.call("extract_pdf", { path: "plan.pdf" })]);
  assert.deepEqual(found, ["Plan"]);
  assert.match(text, /launch moves to Thursday/);

  if (selfExtracting.ignore) return;
  // The sandbox is running, and has not loaded this engine yet.
  machine.remove("runtime/*/app/assets/**/qpdf.wasm");
  await session.data("linearize_pdf", { path: "plan.pdf" });
});

Deno.test("a call whose scratch folder is deleted still writes every file", async () => {
  await using machine = new Machine();
  machine.write("long.html", `<p style="page-break-after: always">Page</p>`.repeat(60));
  const session = await machine.serve();
  const { page_count } = await session.data("create_pdf", { path: "long.html", output: "long.pdf" });
  machine.write("pages/.keep", "");
  const toolsets = join(machine.home, ".cache/toolbox/toolsets");
  const call = session.data("export_pdf", { path: "long.pdf", output: "pages/{n}.png", dpi: 40 });
  const scratch = await until(() => {
    const [folder] = readdirSync(join(toolsets, "pdf")).filter((name) => name.endsWith(".scratch"));
    return readdirSync(join(toolsets, "pdf", folder)).length > 0 && join(toolsets, "pdf", folder);
  }, "a scratch file");
  for (const path of [scratch, join(scratch, readdirSync(scratch)[0])]) assert.equal(statSync(path).mode & 0o077, 0);
  // At once, so that the tool cannot write into the folder while it is removed.
  renameSync(toolsets, join(machine.root, "deleted"));
  await call;
  assert.equal(globSync(machine.path("pages/*.png")).length, page_count);
});

Deno.test("two servers give right answers whichever file of their shared index is deleted", async () => {
  await using machine = new Machine();
  machine.write("notes/first.md", "Otters");
  const sessions = [await machine.serve(["--notes", "notes"]), await machine.serve(["--notes", "notes"])];
  let notes = 1;
  for (const pattern of ["", "*-wal", "*-shm", "*-{wal,shm}", "*.db", "*.{opening,writing,used}", "*"]) {
    const files = pattern ? globSync(join(machine.home, ".cache/toolbox/toolsets/recall", pattern)) : [];
    assert.ok(files.length > 0 || !pattern, pattern);
    for (const file of files) rmSync(file, { recursive: true });
    for (const session of [...sessions, sessions[0]]) {
      const path = machine.write(`notes/${++notes}.md`, `Otters w${notes}x`);
      assert.equal((await session.data("recall", { query: `w${notes}x` })).results[0].path, path, pattern);
      assert.equal((await session.data("recall_stats")).notes, notes, pattern);
    }
  }
});

Deno.test("a start clears up after a killed one, and restores any missing file", selfExtracting, async () => {
  await using machine = ownCacheMachine();
  const first = spawn(TOOLBOX, ["--version"], { env: machine.env, detached: true, stdio: "ignore" });
  const ended = new Promise((resolve) => first.once("exit", resolve));
  await until(() => machine.find("runtime/unpacking.*/app").length, "the unpacking");
  Deno.kill(-first.pid!, "SIGKILL");
  await ended;
  assert.equal(machine.find("runtime/unpacking.*").length, 1);

  const [stale, recent] = ["0", "1"].map((digit) => join(machine.cache, "runtime", digit.repeat(16)));
  for (const folder of [stale, recent]) machine.write(join(folder, "deno"), "another build");
  for (const path of [join(stale, "deno"), stale]) utimesSync(path, new Date(2020, 0), new Date(2020, 0));
  const starts = await Promise.all([machine.run(["--version"]), machine.run(["--version"])]);
  assert.deepEqual(starts.map(({ code, stderr }) => [code, stderr]), [[0, ""], [0, ""]]);
  assert.deepEqual(machine.find("runtime/unpacking.*"), []);
  assert.deepEqual([existsSync(stale), existsSync(recent)], [false, true]);

  const whole = machine.find("runtime/*/app/**").sort();
  machine.remove("runtime/*/app/chunk-[A-F]*.js");
  assert.equal((await machine.run(["--version"])).code, 0);
  assert.deepEqual(machine.find("runtime/*/app/**").sort(), whole);
});

Deno.test("engines and models are unpacked only for a toolset that uses them", selfExtracting, async () => {
  await using machine = ownCacheMachine();
  const session = await machine.serve();
  await session.toolNames();
  await session.data("disk_free");
  assert.deepEqual(machine.find("runtime/*/app/{assets,models}/*"), []);
  await session.data("create_pdf", { path: "notes/plan.md", output: "plan.pdf" });
  assert.deepEqual(machine.find("runtime/*/app/{assets/libpg-query,models/*}"), []);

  const [wasm] = machine.find("runtime/*/app/assets/mupdf/**/*.wasm");
  Deno.truncateSync(wasm, 100);
  assert.match((await machine.run(["extract_pdf", "plan.pdf"])).stdout, /launch moves to Thursday/);
});

Deno.test("the build's trial run rejects a program that fails, or that starts and does no work", async () => {
  await using machine = new Machine();
  const { stdout: version } = await machine.run(["--version"]);
  await assert.rejects(tryProgram(machine.write("fails", "#!/bin/sh\necho broken >&2; exit 1", 0o755)), /broken/);
  await assert.rejects(tryProgram(machine.write("idle", `#!/bin/sh\necho "${version}"`, 0o755)), /create_pdf/);
});
