import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runProgram } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";

Deno.test("a path argument stays inside the roots", async (test) => {
  await using machine = await probeMachine();
  const session = await machine.serve(["--no-default-roots", "--root", machine.project, "--root", machine.home]);
  const outside = machine.write(join(machine.root, "project-sibling/file.txt"), "outside");
  symlinkSync(outside, machine.path("file-link"));
  symlinkSync(join(machine.root, "project-sibling"), machine.path("folder-link"));
  symlinkSync(join(machine.root, "project-sibling/new.txt"), machine.path("dangling"));

  await test.step("against .., a sibling with the root's prefix, and links", async () => {
    for (const path of ["../project-sibling/file.txt", outside, "file-link", "folder-link/file.txt"]) {
      await session.fails("show", { path }, "denied", /outside .* --root/);
      await session.fails("make", { output: path, overwrite: true }, "denied");
    }
    await session.fails("make", { output: "folder-link/new.txt" }, "denied");
    await session.call("make", { output: "dangling", overwrite: true });
    assert.equal(readFileSync(outside, "utf8"), "outside");
    assert.deepEqual([...Deno.readDirSync(join(machine.root, "project-sibling"))].map(({ name }) => name), [
      "file.txt",
    ]);
  });

  await test.step("and never names a secret, or toolbox's own state", async () => {
    const secrets = [".env", "app/.env.local", ".ssh/config", ".git/config", "tls.key"];
    for (const name of secrets) machine.write(name, "secret");
    machine.write("innocent.txt", `-----BEGIN OPENSSH PRIVATE KEY-----\n${"A".repeat(64)}`);
    symlinkSync(machine.path(".env"), machine.path("alias.txt"));
    const own = ["~/.config/toolbox/config.toml", "~/.local/share/toolbox/audit/audit.jsonl"];
    for (const path of [...secrets, ...own, "innocent.txt", "alias.txt"]) {
      await session.fails("show", { path }, "denied");
    }
    for (const output of own) await session.fails("make", { output, overwrite: true }, "denied");
  });

  await test.step("however it is spelled", async () => {
    const file = machine.write(join(machine.home, "mes reçus/été 1.txt"), "inside");
    for (const path of [file, "~/mes reçus/été 1.txt", "../home/mes reçus/été 1.txt", pathToFileURL(file).href]) {
      assert.equal((await session.data("show", { path })).text, "inside");
    }
  });

  await test.step("and is a file", async () => {
    mkdirSync(machine.path("folder"));
    await runProgram("mkfifo", [machine.path("pipe")]);
    await session.fails("show", { path: "missing.txt" }, "not_found", /missing\.txt does not exist/);
    await session.fails("show", { path: "folder" }, "invalid_input", /is a folder/);
    await session.fails("show", { path: "pipe" }, "invalid_input", /is a pipe/);
    await session.fails("show", { path: 7 }, "invalid_input", /"path" of show has the wrong type/);
  });

  await test.step("unless a person typed it", async () => {
    assert.equal((await machine.json(["--no-default-roots", "show", outside])).text, "outside");
  });
});

Deno.test("a file is replaced only with overwrite", async () => {
  await using machine = await probeMachine();
  const session = await machine.serve();
  const output = machine.write("kept.txt", "kept");
  await session.fails("make", { output }, "invalid_input", /already exists.*overwrite/);
  assert.equal(readFileSync(output, "utf8"), "kept");
  await session.data("make", { output, overwrite: true });
  assert.equal(readFileSync(output, "utf8"), "made");
});

Deno.test("a long text comes back whole by following its offsets", async () => {
  await using machine = await probeMachine();
  const session = await machine.serve(["--max-output-chars", "300"]);
  const whole = Array.from({ length: 200 }, (_, line) => `line ${line} 🙂\n`).join("");
  const path = machine.write("long.txt", whole);
  let joined = "";
  for (let offset = "0"; offset;) {
    const { text } = await session.call("show", { path, offset: Number(offset) });
    assert.ok(text.length <= 300);
    const [body, next] = text.split(/\n\[More: call again with offset=(\d+)\]$/);
    [joined, offset] = [joined + body, next];
  }
  assert.equal(joined, whole);
});
