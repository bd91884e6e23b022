import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { ShellPool } from "#clients/ssh/shell_pool.ts";
import { LocalTransport } from "#clients/ssh/transport.ts";
import { findProgram } from "#host/config/find_program.ts";
import { freePort, isRunning, Machine, needing, runProgram, until } from "../../harness.ts";
import { startSshdWith } from "../../servers/sshd.ts";
import { makeToken, TeamServer } from "../../servers/team.ts";
import { ARCHIVE_MAKERS, assertVerdicts, makeArchives } from "./archives.ts";

const SSH = ["ssh", "/usr/sbin/sshd"];
const AWKWARD = `it's a $(touch pwned) "name"; -x`;

/** A folder that holds BusyBox's programs and no others. */
async function busyboxOnly(machine) {
  const folder = join(machine.root, "busybox");
  mkdirSync(folder);
  for (const name of (await runProgram("busybox", ["--list"])).stdout.trim().split("\n")) {
    symlinkSync(findProgram("busybox")!.path, join(folder, name));
  }
  return folder;
}

Deno.test(
  "every tool works on a host that has only BusyBox",
  needing(...SSH, "busybox", ...ARCHIVE_MAKERS),
  async (t) => {
    await using machine = new Machine();
    // Nine hours east, so that a time with no zone is not this machine's.
    await using sshd = await startSshdWith(`PATH=${await busyboxOnly(machine)} TZ=JST-9`);
    sshd.trust(machine);
    const { toml, faults } = await makeArchives(machine.project);
    const far = join(machine.root, AWKWARD);
    const line = (minutes, text) =>
      `${new Date(Date.now() + (540 - minutes) * 60_000).toISOString().slice(0, 19)} ${text}\n`;
    machine.write(join(far, "app.log"), line(1, "new").repeat(10_000));
    machine.write(join(far, "app.log.1.gz"), gzipSync(line(90, "ERROR old") + line(30, "ERROR fresh")));
    symlinkSync(machine.project, join(far, "way-out"));
    machine.config(`[system.hosts.nas]
    ssh = "box"
    logs.app = ${JSON.stringify(join(far, "app.log"))}
    usage = [${JSON.stringify(far)}]
    [system.hosts.nas.backups]\n${toml}`);
    const session = await machine.serve(["--max-output-chars", "100000"]);
    const ask = (tool, args = {}) => session.data(tool, { host: "nas", ...args });

    await t.step("archives are checked where they lie", async () => {
      const { backups } = await ask("backup_status");
      // BusyBox has no zstd, so such a file's length is checked and its sum is not.
      assertVerdicts(backups, { ...faults, "flipped.tar.zst": undefined });
      assert.match(
        backups.find(({ name }) => name === "flipped.tar.zst").series[0].not_checked,
        /zstd is not installed/,
      );
    });

    await t.step("logs, disks and load", async () => {
      const { lines } = await ask("log_tail", { name: "app", since: "1h", grep: "error" });
      assert.deepEqual(lines.map((line) => line.slice(20)), ["ERROR fresh"]);
      const here = await session.data("disk_free", { path: far });
      assert.equal((await ask("disk_free", { path: far })).total_bytes, here.total_bytes);
      assert.equal((await ask("disk_free")).mounts[0].path, "/");
      assert.equal((await ask("disk_usage")).entries[0].path, join(far, "app.log"));
      await session.fails("disk_usage", { host: "nas", path: join(far, "way-out") }, "denied", /system.hosts.nas/);
      assert.equal(
        (await ask("host_status")).memory.total_bytes,
        (await session.data("host_status")).memory.total_bytes,
      );
      await session.fails("service_status", { host: "nas", name: "web" }, "unavailable", /nas has no systemd/);
    });

    await t.step("an argument stays one word, and all calls share one connection", async () => {
      const marker = machine.path("pwned");
      for (
        const path of [
          `/x; touch ${marker}`,
          `/x'; touch ${marker} #`,
          `$(touch ${marker})`,
          `/x\ntouch ${marker}`,
          "--help",
        ]
      ) {
        await session.fails("disk_free", { host: "nas", path }, "not_found");
      }
      assert.ok(!existsSync(marker));
      await session.fails("disk_free", { host: "box" }, "not_found", /No host is called/);
      assert.equal(sshd.logins(), 1);
    });
  },
);

Deno.test("a host that is down, hangs or has a strange key is reported as such", needing(...SSH), async () => {
  await using machine = new Machine();
  await using sshd = await startSshdWith("PATH=/usr/bin:/bin");
  sshd.trust(machine);
  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const hosts = { nas: "box", down: `ssh://127.0.0.1:${freePort()}`, hung: `ssh://127.0.0.1:${silent.addr.port}` };
  machine.config(Object.entries(hosts).map(([name, ssh]) => `[system.hosts.${name}]\nssh = "${ssh}"\n`).join(""));
  const session = await machine.serve();

  const { text, data } = await session.call("disk_free", { host: "all", path: "/" });
  assert.deepEqual(data.hosts.map(({ host, total_bytes }) => [host, total_bytes > 0]), [
    ...[["local", true], ["nas", true]],
    ...[["down", false], ["hung", false]],
  ]);
  assert.match(text, /\[down\]\nNOT CHECKED: .*refused.*\[hung\]\nNOT CHECKED: .*no answer/s);

  sshd.trust(machine, { hostKey: "stranger" });
  assert.match((await machine.run(["disk-free", "--host", "nas"])).stderr, /The host key of nas has changed/);
  sshd.trust(machine);
  writeFileSync(join(machine.home, ".ssh/known_hosts"), "");
  writeFileSync(join(machine.home, ".ssh/config"), "\nStrictHostKeyChecking no", { flag: "a" });
  assert.match((await machine.run(["disk-free", "--host", "nas"])).stderr, /The host key of nas is not known/);
});

Deno.test("a lost connection is made again, and leaves nothing running on the far side", needing(...SSH), async () => {
  await using machine = new Machine();
  const pids = machine.write("pids", "");
  // A du that never ends.
  machine.write("bin/du", `#!/bin/sh\necho $$ >> ${pids}; exec sleep 1000`, 0o755);
  await using sshd = await startSshdWith(`PATH=${machine.path("bin")}:/usr/bin:/bin`);
  sshd.trust(machine);
  machine.config(`[system.hosts.nas]\nssh = "box"\nusage = "${machine.project}"`);
  const session = await machine.serve();
  const measuring = session.call("disk_usage", { host: "nas" });
  const du = Number(await until(() => readFileSync(pids, "utf8")));

  const [connection] = readFileSync(`/proc/${sshd.pid}/task/${sshd.pid}/children`, "utf8").split(" ");
  Deno.kill(Number(connection), "SIGKILL");
  assert.match((await measuring).text, /nas cannot be reached/);
  await until(async () => !await isRunning(du), "du to end");
  await until(() => session.data("disk_free", { host: "nas" }));
  assert.equal(sshd.logins(), 2);
});

Deno.test(
  "a token reaches other hosts, processes and other disks only with --system-wide",
  needing(...SSH),
  async () => {
    await using machine = new Machine();
    await using sshd = await startSshdWith("PATH=/usr/bin:/bin");
    sshd.trust(machine);
    const dump = machine.write("db.gz", gzipSync("rows"));
    machine.config(`[system]\nusage = "${machine.home}"\n[system.hosts.nas]\nssh = "box"\nbackups.db = "${dump}"`);
    // As release 0.1.0 stored it.
    const bearer = `tbx_0123456789abcdef_${"x".repeat(43)}`;
    const sha256 = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(bearer))).toHex();
    const stored = {
      version: 1,
      name: "old",
      readOnly: false,
      roots: [machine.project],
      id: "0123456789abcdef",
      sha256,
    };
    const file = join(machine.home, `.local/share/toolbox/tokens/${stored.id}.json`);
    machine.write(file, JSON.stringify({ ...stored, created: "2025-03-14T09:30:00.000Z" }));
    await using server = await TeamServer.start(machine);

    const old = await server.connect(bearer);
    for (
      const [tool, args] of [
        ["host_status", {}],
        ["backup_status", {}],
        ["disk_free", { host: "nas" }],
        ["log_tail", { host: "all" }],
        ["disk_free", { path: "/" }],
        ["disk_usage", { path: machine.home }],
        ["disk_usage", { path: "../missing" }],
      ]
    ) await old.fails(tool, args, "denied");
    assert.doesNotMatch(JSON.stringify(await old.client.listTools()), /\bnas\b|host_status/);
    assert.equal((await old.data("disk_free", { path: "." })).path, machine.project);
    assert.equal((await old.data("disk_usage", { path: "." })).entries[0].path, dump);
    assert.equal(sshd.logins(), 0);

    const wide = await server.connect(await makeToken(machine, "wide", "--system-wide", "--root", "."));
    assert.ok((await wide.data("backup_status")).hosts[0].backups[0].ok);
    await wide.data("host_status", { host: "nas" });
    await wide.data("disk_free", { path: "/" });
    await wide.data("disk_usage", { path: machine.home });
    assert.deepEqual((await machine.json(["token"])).tokens.map(({ system_wide }) => system_wide), [false, true]);
  },
);

Deno.test("a shell gives a script any argument unchanged", async () => {
  const pool = new ShellPool(new LocalTransport({ path: "/bin/sh", env: {} }));
  const word = fc.string({ unit: fc.constantFrom(..."'\"\\$`(){};&|<>*?!#~ \n\t-aé") });
  const property = fc.asyncProperty(fc.array(word, { minLength: 1 }), async (words) => {
    const { stdout } = await pool.run(`printf '%s\\0' "$@"`, words, new AbortController().signal).ended;
    assert.deepEqual(new TextDecoder().decode(stdout).split("\0").slice(0, -1), words);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 }).finally(() => pool.close());
});
