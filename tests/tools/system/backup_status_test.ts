import assert from "node:assert/strict";
import { mkdirSync, statfsSync, truncateSync, utimesSync } from "node:fs";
import { Machine, needing, runProgram } from "../../harness.ts";
import { FAILED, installSystemctl, timedJob } from "./systemctl.ts";

function backUp(machine, name, hoursAgo, content = "rows of data") {
  const time = new Date(Date.now() - hoursAgo * 3_600_000);
  utimesSync(machine.write(name, content), time, time);
}

async function verdicts(machine, backups) {
  const { backups: all } = await machine.json([
    "backup-status",
    "--config",
    machine.write("toolbox.toml", `[system.backups]\n${backups}`),
  ]);
  return Object.fromEntries(all.map((verdict) => [verdict.name, verdict]));
}

Deno.test("backup_status calls only a recent, filled backup of a job that succeeded good", async () => {
  await using machine = new Machine();
  installSystemctl(machine, {
    ...timedJob("good"),
    ...timedJob("broken", FAILED),
    ...timedJob("stopped", {}, { ActiveState: "inactive", NextElapseUSecRealtime: "" }),
  });
  backUp(machine, "fresh/b.sql", 30);
  backUp(machine, "fresh/a.sql", 2);
  backUp(machine, "stale/db.sql", 50);
  for (const name of ["backup.log", "db.sql.part", "db.sql.sha256"]) backUp(machine, `stale/${name}`, 0);
  backUp(machine, "empty/1.sql", 20);
  backUp(machine, "empty/2.sql", 1, "");
  backUp(machine, "future/1.sql", -48);
  backUp(machine, "dated/2025/03/dump.sql", 1);
  backUp(machine, "snapshots/monday/etc/hosts", 1);
  mkdirSync(machine.path("hollow/monday/etc"), { recursive: true });
  truncateSync(machine.write("vast/disk.img", ""), 15 * 1024 ** 4);
  const found = await verdicts(
    machine,
    `
    fresh = { path = "fresh/*.sql", unit = "good.service" }
    dated = "dated/**/*.sql"
    snapshots = "snapshots"
    patient = { path = "stale", max_age = "3 days" }
    vast = "vast/disk.img"
    stale = "stale"
    empty = "empty/*.sql"
    hollow = "hollow"
    future = "future"
    unmatched = "fresh/*.zip"
    missing = "nowhere/*.tar"
    small = { path = "fresh", min_size = "1MB" }
    broken = { path = "fresh", unit = "broken.service" }
    stopped = { path = "fresh", unit = "stopped.service" }
    unknown = { path = "fresh", unit = "other.service" }`,
  );

  assert.deepEqual(Object.keys(found).filter((name) => found[name].ok), [
    "fresh",
    "dated",
    "snapshots",
    "patient",
    "vast",
  ]);
  assert.partialDeepStrictEqual(found.fresh, { newest: machine.path("fresh/a.sql"), bytes: 12, next_fits: true });
  assert.ok(Math.abs(found.fresh.age_seconds - 7_200) < 600);
  assert.equal(found.vast.next_fits, false);
  const reasons = {
    ...{ stale: /older than 1d 2h/, empty: /empty/, hollow: /empty/, future: /future/, unmatched: /no backup at/ },
    ...{
      missing: /does not exist/,
      small: /min_size/,
      broken: /exit status 2/,
      stopped: /no run is planned/,
      unknown: /^other.service cannot be checked: .*no unit/,
    },
  };
  for (const [name, reason] of Object.entries(reasons)) assert.match(found[name].reason, reason);
  const exitCode = async (name) =>
    (await machine.run(["backup-status", name, "--check", "--config", "toolbox.toml"])).code;
  assert.deepEqual(await Promise.all(["fresh", "stale", "frsh"].map(exitCode)), [0, 3, 1]);
});

Deno.test("backups that fit one by one may not fit together, and one that has shrunk is pointed out", async () => {
  await using machine = new Machine();
  const { bavail, bsize } = statfsSync(machine.project);
  const size = Math.round(bavail * bsize * 0.7);
  for (const name of ["db", "files"]) truncateSync(machine.write(`${name}/1.img`, ""), size);
  backUp(machine, "mail/1.sql", 25, "row\n".repeat(100));
  backUp(machine, "mail/2.sql", 1, "row\n");
  const toml = `[system.backups]\ndb = "db"\nsame = "db/*.img"\nfiles = "files"\nmail = "mail"`;
  const session = await machine.serve(["--config", machine.write("toolbox.toml", toml)]);

  const { data, text } = await session.call("backup_status");
  assert.deepEqual(data.backups.map(({ next_fits }) => next_fits), [true, true, true, true]);
  assert.deepEqual(data.disks.map(({ next_bytes, next_fits }) => [next_bytes, next_fits]), [[2 * size + 400, false]]);
  assert.deepEqual(data.backups.filter(({ shrunk }) => shrunk).map(({ name }) => name), ["mail"]);
  assert.match(text, /under half the size.*\nThe disk of db, same, files, mail has .* NOT enough/);
  assert.match((await session.call("backup_status", { name: "db" })).text, /: enough for the next, /);
});

Deno.test("an archive of nothing is an empty backup", needing("zstd", "xz", "bzip2"), async () => {
  await using machine = new Machine();
  machine.write("data", "one row\n".repeat(5_000));
  const sources = { nothing: "true", bare: "tar -c -T /dev/null", full: "tar -c data" };
  const names = [];
  for (const [kind, source] of Object.entries(sources)) {
    for (const packer of ["cat", "gzip", "zstd", "xz", "bzip2"]) {
      names.push(`${kind}_${packer}`);
      await runProgram("sh", ["-c", `${source} | ${packer} > ${names.at(-1)}`], { cwd: machine.project });
    }
  }
  const found = await verdicts(machine, names.map((name) => `${name} = "${name}"`).join("\n"));
  assert.deepEqual(names.filter((name) => found[name].ok), names.filter((name) => name.startsWith("full")));
});
