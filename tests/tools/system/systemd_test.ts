import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { Machine, until } from "../../harness.ts";
import { NEEDS_SYSTEMD, startSystemd } from "../../servers/systemd.ts";

const job = (unit = "", service = "ExecStart=/bin/true") => `[Unit]\n${unit}\n[Service]\nType=oneshot\n${service}`;
const SOON = "[Timer]\nOnActiveSec=100ms\nAccuracySec=1ms\nOnCalendar=2099-01-01";

/** The jobs of backups. Each has a timer. */
const JOBS = {
  good: job(),
  broken: job("", "ExecStart=/bin/sh -c 'echo disk is full; exit 2'"),
  orphan: job("Requires=mount-disk.service\nAfter=mount-disk.service"),
  skipped: job("ConditionPathExists=/nowhere"),
  declined: job("", "ExecCondition=/bin/false\nExecStart=/bin/true"),
  lapsed: job("ConditionPathExists=!/tmp/lapsed", "ExecStart=/bin/touch /tmp/lapsed"),
  stopped: job(),
  masked: null,
  misspelt: job("", "ExecStrat=/bin/true"),
};

const UNITS = {
  ...Object.fromEntries(
    Object.entries(JOBS).flatMap(([name, text]) => [[`${name}.service`, text], [`${name}.timer`, SOON]]),
  ),
  "lapsed.timer": `${SOON}\nOnActiveSec=600ms`,
  "mount-disk.service": job("", "ExecStart=/bin/false"),
  "web.service": "[Service]\nExecStart=/bin/sleep 1000",
  "off.service": "[Service]\nExecStart=/bin/sleep 1000",
  // It crashes three times, and is then caught between two crashes.
  "crashing.service": "[Service]\nRestart=always\n" +
    "ExecStart=/bin/sh -c 'echo >> /tmp/runs; [ $(wc -l < /tmp/runs) -gt 3 ] && sleep 1000; exit 1'",
  "hiccup.service": "[Service]\nRestart=always\nExecStart=/bin/sh -c 'mkdir /tmp/once && exit 1; sleep 1000'",
  "idle.socket": "[Socket]\nListenStream=/run/idle.sock",
  "idle.service": "[Service]\nExecStart=/bin/sleep 1000",
  "setup.service": job(),
  "unused.service": job(),
  "early.service": "[Service]\nExecStartPre=/bin/sh -c 'exit 7' --password hunter2\nExecStart=/bin/sleep 1000",
  "rare.service": job(),
  "rare.timer": "[Timer]\nOnActiveSec=200d",
  "chatty.service": job("", "ExecStart=/usr/bin/seq 1200"),
};

Deno.test("on a real systemd (needs root)", NEEDS_SYSTEMD, async (t) => {
  await using systemd = await startSystemd(UNITS);
  await using machine = new Machine();
  systemd.attach(machine);
  machine.write("dumps/db.gz", gzipSync("rows"));
  const backups = Object.keys(JOBS).map((name) => `${name} = { path = "${machine.path("dumps")}", unit = "${name}" }`);
  machine.config(`[system.backups]\n${backups.join("\n")}`);
  const timers = [...Object.keys(JOBS), "rare"].map((name) => `${name}.timer`);
  await systemd.run(
    "systemctl",
    "start",
    ...timers,
    "web",
    "crashing",
    "hiccup",
    "idle.socket",
    "setup",
    "early",
    "chatty",
  );
  const property = async (unit, name) =>
    (await systemd.run("systemctl", "show", "--value", "-p", name, unit)).stdout.trim();
  await until(async () =>
    await property("crashing", "NRestarts") === "3" && await property("crashing", "SubState") === "running"
  );
  await until(async () =>
    await property("lapsed", "ConditionResult") === "no" && await property("lapsed", "ExecMainPID") !== "0"
  );
  await systemd.run("systemctl", "stop", "stopped.timer");
  await systemd.run("journalctl", "--sync");
  const session = await machine.serve([], { TZ: "Asia/Tokyo" });
  const status = (name) => session.data("service_status", { name });

  const judgeBackups = async (session) => {
    const { backups } = await session.data("backup_status");
    const reasons = {
      good: /good.service succeeded at/,
      broken: /broken.service failed.*exit status 2/,
      orphan: /did not run.*requires mount-disk.service, which failed/,
      skipped: /did not run.*Condition/,
      declined: /did not run.*[cC]ondition/,
      lapsed: /did not run.*Condition/,
      stopped: /stopped.timer is inactive, so no run is planned/,
      masked: /is masked/,
      misspelt: /bad setting/,
    };
    for (const { name, reason } of backups) assert.match(reason, reasons[name]);
    assert.deepEqual(backups.filter(({ ok }) => ok).map(({ name }) => name), ["good"]);
  };
  await t.step("a backup whose job did not run is not OK", () => judgeBackups(session));

  await t.step("a service is judged by what it is for", async () => {
    for (const name of ["web", "hiccup", "idle", "idle.socket", "setup", "good", "good.timer", "rare"]) {
      assert.deepEqual((await status(name)).problems, [], name);
    }
    const problems = {
      crashing: /keeps crashing.*3 times/,
      off: /is stopped/,
      unused: /never run/,
      "orphan.timer": /did not run/,
    };
    for (const [name, problem] of Object.entries(problems)) assert.match((await status(name)).problems.join(), problem);
    assert.equal((await status("orphan")).last_run, null);
    assert.equal((await machine.run(["service-status", "crashing", "--check"])).code, 3);
    const { failed } = await session.data("service_status");
    assert.deepEqual(failed.map(({ name }) => name), [
      "broken.service",
      "early.service",
      "mount-disk.service",
      "crashing.service",
    ]);
  });

  await t.step("a failed ExecStartPre is named, without its arguments", async () => {
    const { text, data } = await session.call("service_status", { name: "early" });
    assert.equal(data.exit_status, 7);
    assert.match(text, /ExecStartPre \(\/bin\/sh\) ended with exit status 7/);
    assert.doesNotMatch(text, /hunter2|null/);
  });

  await t.step("a monotonic timer's next run counts in systemd's months", async () => {
    const { next_run, since } = await status("rare.timer");
    assert.ok(Math.abs(Date.parse(next_run) - Date.parse(since) - 200 * 86_400_000) <= 2_000, next_run);
  });

  await t.step("the journal is read page by page, and says how far back it goes", async () => {
    const { lines } = await session.data("log_tail", { name: "chatty", grep: "Z \\d*00$" });
    assert.deepEqual(lines.map((line) => Number(line.split(" ")[1]) / 100), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    assert.match(
      (await session.call("log_tail", { name: "broken", since: "2d" })).text,
      /does not reach back.*Failed/s,
    );
  });

  await t.step("a user who cannot read the journal gets the same verdicts", async () => {
    Deno.removeSync(`${machine.env.PATH}/journalctl`);
    const blind = await machine.serve();
    await judgeBackups(blind);
    const { ok, note } = await blind.data("service_status", { name: "setup" });
    assert.ok(ok && /not checked/.test(note));
    assert.equal((await blind.data("service_status", { name: "crashing" })).ok, false);
  });
});
