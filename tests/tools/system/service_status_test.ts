import assert from "node:assert/strict";
import { join } from "node:path";
import { Machine } from "../../harness.ts";
import { FAILED, installSystemctl, timedJob } from "./systemctl.ts";

const RUNNING = { ActiveState: "active", SubState: "running", StateChangeTimestamp: "Mon 2025-03-10 08:15:00 UTC" };

Deno.test("service_status reports services, timers and failed units", async () => {
  await using machine = new Machine();
  installSystemctl(machine, {
    "nginx.service": RUNNING,
    "user/sync.service": RUNNING,
    ...timedJob("backup", FAILED),
    ...timedJob("poll", {}, {
      NextElapseUSecRealtime: "",
      NextElapseUSecMonotonic: "1d 2h 30min 500ms",
      StateChangeTimestamp: "Fri 2025-03-14 01:00:00 UTC",
      StateChangeTimestampMonotonic: 3_600_000_000,
    }),
  });
  const session = await machine.serve([], { TZ: "Asia/Tokyo" });
  const status = (args) => session.data("service_status", args);

  assert.partialDeepStrictEqual(await status({ name: "nginx" }), {
    state: "active",
    since: "2025-03-10T08:15:00Z",
    result: "success",
    next_run: null,
  });
  const runs = { result: "exit-code", last_run: "2025-03-14T03:00:01Z", next_run: "2025-03-15T03:00:00Z" };
  assert.partialDeepStrictEqual(await status({ name: "backup.timer" }), { state: "active", ...runs });
  assert.partialDeepStrictEqual(await status({ name: "backup" }), { state: "failed", exit_status: 2, ...runs });
  assert.equal((await status({ name: "poll" })).next_run, "2025-03-15T02:30:00Z");
  assert.deepEqual(await status({}), { failed: [{ name: "backup.service", description: "Nightly job" }] });
  assert.equal((await status({ name: "sync", user: true })).state, "active");
  await session.fails("service_status", { name: "sync" }, "not_found", /pass "user"/);
  await session.fails("service_status", { name: "ngnix" }, "not_found", /Did you mean "nginx"/);
  for (const name of ["--host=elsewhere", "*", "/dev/sda"]) {
    await session.fails("service_status", { name }, "invalid_input");
  }

  const exitCode = async (name) => (await machine.run(["service-status", name, "--check"])).code;
  assert.deepEqual(await Promise.all(["nginx", "poll", "backup.timer"].map(exitCode)), [0, 0, 3]);
});

Deno.test("with no systemd, the tools say so", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  await session.fails("service_status", { name: "nginx" }, "unavailable", /has no systemd/);
  await session.fails("log_tail", { name: "nginx" }, "unavailable", /has no systemd journal/);

  const complaint = "System has not been booted with systemd as init system (PID 1). Can't operate.";
  machine.write(join(machine.env.PATH, "systemctl"), `#!/bin/sh\necho "${complaint}" >&2; exit 1`, 0o755);
  assert.match((await machine.run(["service-status"])).stderr, /^ERROR: This machine has no systemd running\./);
});
