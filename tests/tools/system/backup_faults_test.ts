import assert from "node:assert/strict";
import { chmodSync, readFileSync, utimesSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { findProgram } from "#host/config/find_program.ts";
import { Machine, needing, until } from "../../harness.ts";
import { ARCHIVE_MAKERS, assertVerdicts, makeArchives, rows } from "./archives.ts";

const DUMP = gzipSync(rows(2_000));
const TINY = gzipSync(rows(5));

const day = (daysAgo) => new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10);
/** Dated copies, for each age in days. */
const dated = (name, ages, content = DUMP) => ages.map((age) => [name.replace("DATE", day(age)), age, content]);

/** Folders of files with their ages in days, and what is wrong with each. */
const FOLDERS = {
  notes: [
    /older than/,
    ["db.sql.gz", 40],
    ...["status.txt", "backup.err", "last_run.txt", "result"].map((name) => [name, 0, "ok"]),
  ],
  logs: [/older than/, ["db.sql.gz", 40], ["logs/today", 0], ["misc/x", 0], ...dated("report-DATE.json", [0, 1], "{}")],
  only_notes: [/no backup/, ["status.txt", 0, "ok"]],
  two: [
    /^billing-.* older than/,
    ...dated("shop-DATE.sql.gz", [0, 1, 2]),
    ...dated("billing-DATE.sql.gz", [20, 21, 22]),
  ],
  pruned: [/^billing-/, ...dated("shop-DATE.sql.gz", [0, 1]), ...dated("billing-DATE.sql.gz", [20])],
  numbered: [/^vm-101/, ...dated("vm-100-DATE.gz", [0, 1]), ...dated("vm-101-DATE.gz", [20, 21])],
  overwritten: [/^db2/, ["db1.sql.gz", 0], ["db2.sql.gz", 20]],
  shards: [/^shard-3/, ["shard-1.gz", 0], ["shard-2.gz", 0], ["shard-3.gz", 20]],
  second_cut: [/^b-.*cut off/, ...dated("a-DATE.gz", [0]), ...dated("b-DATE.gz", [0.1], DUMP.subarray(0, -9))],
  undated_cut: [/^files.*cut off/, ...dated("db-DATE.gz", [0, 1]), ["files.gz", 0.1, DUMP.subarray(0, -9)]],
  tiny: [/tiny/, ...dated("db-DATE.gz", [1, 2, 3]), ...dated("db-DATE.gz", [0], TINY)],
  tiny_for_days: [/tiny/, ...dated("db-DATE.gz", [3, 4, 5]), ...dated("db-DATE.gz", [0, 1, 2], TINY)],
  late_weekly: [/^full-/, ...dated("full-DATE.gz", [16, 23, 30]), ...dated("incr-DATE.gz", [0, 1], TINY)],

  cycles: [null, ...dated("db-DATE.gz", [1, 4, 7]), ...dated("db-DATE.gz", [0, 2, 3, 5, 6], TINY)],
  tiers: [null, ...dated("full-DATE.gz", [5, 12]), ...dated("incr-DATE.gz", [0, 1, 2], TINY)],
  day_of_full: [null, ...dated("full-DATE.gz", [0.5, 7.5]), ...dated("incr-DATE.gz", [1.5, 2.5, 3.5], TINY)],
  weekly_too: [null, ...dated("db-DATE.gz", [0, 1]), ...dated("media-DATE.gz", [6, 13, 20])],
  by_hand: [null, ...dated("db-DATE.gz", [0, 1]), ["seed.sql.gz", 90], ...dated("before-upgrade-DATE.sql.gz", [50])],
  weekdays: [null, ["db-Mon.gz", 2], ["db-Tue.gz", 1.5], ["db-Wed.gz", 0]],
  rotated: [null, ["db.sql.gz", 0], ["db.sql.1.gz", 1.5], ["db.sql.gz.2", 2]],
  counted: [null, ["dump-9.gz", 3], ["dump-10.gz", 2], ["dump-11.gz", 0]],
  upgraded: [null, ...dated("DATE_16.7.0_app.gz", [2, 3]), ...dated("DATE_16.8.1_app.gz", [0])],
  mirror: [null, ["cat.jpg", 400], ["dog.jpg", 0]],
  restic: [null, ["config", 400], ["keys/1", 400], ["data/00/1", 9], [`snapshots/${"a".repeat(64)}`, 0, "x"]],
  borg: [null, ["config", 400], ["README", 400, "This is a Borg Backup repository."], ["index.57", 0, "x"]],
};

Deno.test("each series in a folder is judged, and what a job leaves beside it is not", async () => {
  await using machine = new Machine();
  for (const [folder, [_fault, ...files]] of Object.entries(FOLDERS)) {
    for (const [name, days, content = DUMP] of files) {
      const time = new Date(Date.now() - days * 86_400_000);
      utimesSync(machine.write(`${folder}/${name}`, content), time, time);
    }
  }
  const addresses = { far: "ssh://nas/tank", scp: "me@nas:/tank", bucket: "s3://bucket/dumps" };
  const paths = [...Object.keys(FOLDERS).map((name) => [name, name]), ...Object.entries(addresses)];
  const config = machine.write(
    "toolbox.toml",
    `[system.backups]\n${paths.map(([name, path]) => `${name} = "${path}"\n`).join("")}`,
  );
  const { backups } = await machine.json(["backup-status", "--config", config]);

  assertVerdicts(backups, {
    ...Object.fromEntries(Object.entries(FOLDERS).map(([name, [fault]]) => [name, fault])),
    ...{ far: /system\.hosts\.NAME/, scp: /system\.hosts\.NAME/, bucket: /s3_list/ },
  });
  assert.match(backups.find(({ name }) => name === "restic").reason, /not checked inside/);
  assert.equal(backups.find(({ name }) => name === "by_hand").not_judged.length, 2);
});

Deno.test("an archive is checked by its own structure and sums", needing(...ARCHIVE_MAKERS), async () => {
  await using machine = new Machine();
  const { toml, faults } = await makeArchives(machine.project);
  machine.config(`[system.backups]\n${toml}`);
  const { text, data } = await (await machine.serve(["--max-output-chars", "100000"])).call("backup_status");
  assertVerdicts(data.backups, faults);
  assert.match(text, /whole\.sql\.zst.*\n +Checked: zstd, pg_dump's end mark\./);
  assert.match(text, /whole\.tar\.gz\.gpg.*\n +Not checked inside: it is encrypted/);
});

Deno.test("a check that outlasts its call goes on, and each file is checked once", async () => {
  await using machine = new Machine();
  const [gate, runs] = [machine.path("gate"), machine.write("runs", "")];
  // A gzip that is slow until the gate opens.
  const script = `echo >> ${runs}; until [ -e ${gate} ]; do sleep 0.1; done; exec ${findProgram("gzip")!.path} "$@"`;
  chmodSync(machine.write(`${machine.env.PATH}/gzip`, `#!/bin/sh\n${script}`), 0o755);
  machine.config(`[system]\nbackups.db = "${machine.write("db.gz", DUMP)}"`);
  const session = await machine.serve(["--timeout", "3"]);
  const verdict = async () => (await session.data("backup_status")).backups[0];

  assert.partialDeepStrictEqual(await until(verdict), { ok: false, pending: true });
  machine.write("gate", "");
  await until(async () => (await verdict()).ok);
  assert.ok((await machine.json(["backup-status"])).backups[0].ok);
  // Once for the first bytes, and once for all.
  assert.equal(readFileSync(runs, "utf8"), "\n\n");

  const { mtime } = Deno.statSync(machine.path("db.gz"));
  utimesSync(machine.write("db.gz", DUMP.with(500, DUMP[500] ^ 1)), mtime, mtime);
  assert.match((await machine.json(["backup-status"])).backups[0].reason, /damaged/);
});
