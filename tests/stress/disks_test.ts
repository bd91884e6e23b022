import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Machine, runProgram, until } from "../harness.ts";
import { numberedPdf } from "../tools/pdf/fixtures.ts";
import { leftoversOn } from "./run.ts";

const canMount = Deno.build.os === "linux" && Deno.uid() === 0 &&
  (await runProgram("unshare", ["--mount", "true"]).catch(() => undefined))?.code === 0;

/** Mounts a small disk on a folder. Use `await using`. */
async function smallDisk(folder: string) {
  mkdirSync(folder, { recursive: true });
  const mount = async (...args) => assert.equal((await runProgram("mount", [...args, folder])).code, 0);
  await mount("-t", "tmpfs", "-o", "size=4m", "tmpfs");
  return {
    fill: () => assert.throws(() => writeFileSync(join(folder, "filler"), new Uint8Array(5_000_000)), /ENOSPC/),
    free: () => rmSync(join(folder, "filler")),
    remount: (mode) => mount("-o", `remount,${mode}`),
    [Symbol.asyncDispose]: () => runProgram("umount", ["--lazy", folder]),
  };
}

Deno.test(
  "a full disk or a read-only cache gives clear errors and loses nothing (needs root)",
  { ignore: !canMount },
  async () => {
    await using machine = new Machine();
    await using data = await smallDisk(join(machine.home, ".local"));
    await using cache = await smallDisk(join(machine.home, ".cache/toolbox/toolsets"));
    await using output = await smallDisk(machine.path("out"));
    machine.write("notes/plan.md", "The launch is on Thursday\n");
    machine.write("book.pdf", numberedPdf(50));
    const kept = machine.write("out/kept.pdf", "what was there");
    const split = { path: "book.pdf", pages: "1-40", output: kept, overwrite: true };
    const calls = [["split_pdf", split], ["extract_pdf", { path: "book.pdf" }], ["recall", { query: "launch" }], [
      "code_search",
      { query: "launch" },
    ]];
    await machine.json(["task-add", "Stored before"]);
    const tryAll = async (state) => {
      const [session, before] = [await machine.serve(["--notes", "notes"]), readFileSync(kept)];
      for (const [tool, args] of [...calls, ["task_add", { title: state }], ["task_list", {}]]) {
        const { data, text } = await session.call(tool, args);
        assert.ok(!data.error || ["unavailable", "denied"].includes(data.error.code), `${state}, ${tool}: ${text}`);
        if (data.error && tool === "split_pdf") assert.ok(readFileSync(kept).equals(before), state);
      }
      await session.client.close();
    };

    for (const disk of [output, cache, data]) {
      disk.fill();
      await tryAll(`full ${[output, cache, data].indexOf(disk)}`);
      disk.free();
    }
    await until(() => cache.remount("ro").then(() => true), "the sandboxes to close their files");
    await tryAll("read-only cache");
    await cache.remount("rw");

    const session = await machine.serve(["--notes", "notes"]);
    for (const [tool, args] of calls) await session.data(tool, args);
    assert.match((await session.call("task_list")).text, /Stored before/);
    assert.deepEqual(leftoversOn(machine), []);
  },
);
