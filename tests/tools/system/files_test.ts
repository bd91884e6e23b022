import assert from "node:assert/strict";
import { Machine, runProgram } from "../../harness.ts";

Deno.test("word_count agrees with wc, however the file was saved", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  // Long enough to be read in several chunks.
  const text = "Zwölf Boxkämpfer 🥊 jagen\n\n  Viktor\tquer\n".repeat(120_000);
  const path = machine.write("clean.txt", text);
  const { stdout } = await runProgram("wc", ["-lwm", path], { env: { LC_ALL: "C.UTF-8" } });
  const [lines, words, characters] = stdout.match(/\d+/g)!.map(Number);
  for (const saved of [path, machine.write("windows.txt", `\ufeff${text.replaceAll("\n", "\r\n")}`)]) {
    assert.partialDeepStrictEqual(await session.data("word_count", { path: saved }), { lines, words, characters });
  }
  await session.fails("word_count", { path: machine.write("a.bin", "a\0b") }, "invalid_input", /not UTF-8 text/);
});

Deno.test("disk_free agrees with df", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  for (const path of [machine.project, undefined]) {
    const disk = await session.data("disk_free", { path });
    const [, total, , free, percent] = (await runProgram("df", ["-Pk", path ?? "/"])).stdout.split("\n")[1].split(
      /\s+/,
    );
    assert.equal(disk.total_bytes, total * 1024);
    // Other tests write meanwhile.
    assert.ok(
      Math.abs(disk.free_bytes - free * 1024) < 1024 ** 3 && Math.abs(disk.used_percent - parseInt(percent)) <= 2,
    );
    assert.equal(disk.mounts?.[0].path, path ? undefined : "/");
  }
});
