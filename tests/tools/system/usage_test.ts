import assert from "node:assert/strict";
import { linkSync, symlinkSync, truncateSync } from "node:fs";
import { freemem, totalmem } from "node:os";
import { linuxStatus, ownerOf } from "../../../tools/system/load/linux.ts";
import { macosStatus } from "../../../tools/system/load/macos.ts";
import { sectionsOf } from "../../../tools/system/load/status.ts";
import { Machine, runProgram, until } from "../../harness.ts";

const filled = (kilobytes) => new Uint8Array(kilobytes * 1024).fill(1);

Deno.test("disk_usage counts as du does, in the folders that it is given", async () => {
  await using machine = new Machine();
  linkSync(machine.write("media/films/long.mkv", filled(900)), machine.path("media/again.mkv"));
  machine.write("my notes/a.md", filled(300));
  machine.write(".ssh/id_work", filled(100));
  truncateSync(machine.write("sparse.img", ""), 1024 ** 3);
  machine.write(`${machine.root}/listed/file`, "x");
  symlinkSync(machine.home, machine.path("way-out"));
  machine.config(`[system]\nusage = ["${machine.root}/listed"]`);
  const session = await machine.serve(["--no-default-roots", "--root", "."]);
  const du = async (path) => parseInt((await runProgram("du", ["-sxk", machine.path(path)])).stdout) * 1024;

  const { data, text } = await session.call("disk_usage", { limit: 3 });
  assert.equal(data.total_bytes, await du("."));
  const expected = ["media", "my notes", ".ssh"].map(async (name) => ({
    path: machine.path(name),
    bytes: await du(name),
  }));
  assert.deepEqual(data.entries, await Promise.all(expected));
  assert.match(data.largest_files[0].path, /\.mkv$/);
  assert.doesNotMatch(text, /id_work|PARTIAL/);
  assert.equal((await session.data("disk_usage", { path: "../listed" })).entries.length, 1);
  for (const path of ["/", "way-out", "..", "../listed-not"]) {
    await session.fails("disk_usage", { path }, "denied", /"usage"/);
  }
  await session.fails("disk_usage", { path: "gone" }, "not_found");
  await session.fails("disk_usage", { path: "sparse.img" }, "invalid_input", /not a folder/);
  assert.ok((await session.data("disk_free", { path: "/" })).total_bytes > 0);
});

Deno.test("at its deadline disk_usage gives what it has counted, and says so", async () => {
  await using machine = new Machine();
  // A du that stalls inside the folder "open".
  const du = `printf '8\\t./done/a\\n12\\t./done\\n'; seq 20000 | sed 's|.*|4\\t./open/&|'; exec sleep 1000`;
  machine.write(`${machine.env.PATH}/du`, `#!/bin/sh\n${du}`, 0o755);
  const session = await machine.serve(["--timeout", "3"]);
  const { text, data } = await until(async () => {
    const result = await session.call("disk_usage");
    return result.data.total_bytes > 0 && result;
  });
  assert.match(text, /at least .*\nPARTIAL: Time ran out/);
  assert.deepEqual(data.entries.map(({ path }) => path), [machine.path("open"), machine.path("done")]);
  assert.equal(data.total_bytes, data.entries[0].bytes + 12 * 1024);
});

Deno.test("host_status names what holds the memory, and nothing of its command line", async () => {
  await using machine = new Machine();
  // Large enough to be among the top processes beside other tests.
  const megabytes = Math.min(1_000, Math.floor(freemem() / 4 / 1024 ** 2));
  const hog =
    `globalThis.held = new Uint8Array(${megabytes} << 20).fill(1); console.log(); setInterval(() => {}, 1000)`;
  await using child = new Deno.Command(Deno.execPath(), { args: ["eval", hog, "hunter2"], stdout: "piped" }).spawn();
  await child.stdout.values().next();
  const status = await machine.json(["host-status"]);
  assert.equal(status.memory.total_bytes, totalmem());
  assert.ok(status.processes.find(({ pid }) => pid === child.pid).memory_bytes > megabytes * 1024 ** 2);
  assert.doesNotMatch(JSON.stringify(status), /hunter2/);
});

Deno.test("a process's CPU, unit and container, and the kernel's kills, are read from /proc", () => {
  const stat = (ticks) => `7 (my (app) -p x) S 1 7 7 0 -1 0 0 0 0 0 ${ticks} 10 0 0`;
  const status = linuxStatus(sectionsOf([
    ...["== before", "100.00 5", stat(100), "== after", "100.50 5", stat(140), "== now", "1741944600"],
    ...["== loadavg", "1.5 1 0.5 2/99 7", "== status", "/proc/7/status:Uid:\t0\t33\t0\t0", "== users", "www:33"],
    ...["== cgroup", "/proc/7/cgroup:0::/system.slice/app.service", "== vmstat", "oom_kill 1"],
    ...["== dmesg", "[    0.000000] Linux", "[   40.500000] Out of memory: Killed process 5 (java) total-vm:1kB"],
  ]));
  assert.partialDeepStrictEqual(status.processes, [{
    name: "my (app)",
    user: "www",
    cpu_percent: 80,
    unit: "app.service",
  }]);
  assert.deepEqual(status.oom_kills, [{ time: "2025-03-14T09:29:00Z", pid: 5, name: "java" }]);
  assert.deepEqual(ownerOf(`/system.slice/docker-${"0123456789abcdef".repeat(4)}.scope`), {
    container: "0123456789ab",
  });
});

Deno.test("a Mac's status is read from sysctl, vm_stat and ps", () => {
  const status = macosStatus(sectionsOf([
    ...["== now", "1741944600", "== sysctl", "vm.loadavg: { 2.10 1.90 1.75 }", "hw.ncpu: 8", "hw.memsize: 17179869184"],
    "vm.swapusage: total = 2048.00M  used = 512.00M  free = 1536.00M  (encrypted)",
    "kern.boottime: { sec = 1741941000, usec = 5 } Fri Mar 14 08:30:00 2025",
    ...[
      "== vm_stat",
      "Mach Virtual Memory Statistics: (page size of 16384 bytes)",
      "Pages free:   1000.",
      "Pages inactive:  24.",
    ],
    ...["== ps", "  412 anna  55.3 204800 Google Chrome He"],
  ]));
  assert.partialDeepStrictEqual(status, {
    load: [2.1, 1.9, 1.75],
    memory: { available_bytes: 16 * 1024 ** 2 },
    swap: { used_bytes: 512 * 1024 ** 2 },
    uptime_seconds: 3_600,
    processes: [{ pid: 412, user: "anna", name: "Google Chrome He", cpu_percent: 55, memory_bytes: 200 * 1024 ** 2 }],
  });
});
