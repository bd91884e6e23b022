import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { processTree } from "../bench/bench.ts";
import { isRunning, Machine, needing, until } from "../harness.ts";
import { startSshdWith } from "../servers/sshd.ts";
import { IS_FULL, ON_LINUX, seededRandom } from "./run.ts";

const CALLS = IS_FULL ? 2_000 : 120;
const AT_ONCE = 8;
const LOGS = 10;
const options = { ignore: ON_LINUX.ignore || needing("ssh", "/usr/sbin/sshd").ignore };

/** Each kind of call, with what its answer must hold. Each log names itself, so an answer to another call shows. */
const KINDS = [
  (n) => ["log_tail", { name: `app${n % LOGS}`, lines: 1 }, new RegExp(`the last line of app${n % LOGS}$`)],
  () => ["backup_status", {}, /^db: OK/],
  () => ["disk_free", {}, /free/],
];

Deno.test(`${CALLS} calls to a host whose link keeps dropping each get their answer or an error`, options, async () => {
  await using machine = new Machine();
  await using sshd = await startSshdWith("PATH=/usr/bin:/bin");
  sshd.trust(machine);
  const logs = Array.from({ length: LOGS }, (_, n) => {
    const path = machine.write(`app${n}.log`, `${"a line\n".repeat(5_000)}the last line of app${n}\n`);
    return `logs.app${n} = "${path}"`;
  });
  machine.write("backups/1.gz", gzipSync("a backup\n".repeat(1_000)));
  machine.config(`[system.hosts.nas]\nssh = "box"\nbackups.db = "${machine.path("backups")}"\n${logs.join("\n")}`);
  const session = await machine.serve();

  const random = seededRandom();
  const [tally, started] = [{ ok: 0, cancelled: 0, dropped: 0 }, new Set<number>()];
  const dropLink = async () => {
    for (const pid of processTree(session.transport.pid)) {
      started.add(pid);
      await Promise.try(() => readFileSync(`/proc/${pid}/comm`, "utf8") === "ssh\n" && Deno.kill(pid, "SIGKILL"))
        .catch(() => {});
    }
  };
  let next = 0;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    while (next < CALLS) {
      const n = ++next;
      if (n % 50 === 0) await dropLink();
      const [name, args, expected] = KINDS[random(KINDS.length)](n);
      const signal = random(20) === 0 ? AbortSignal.timeout(random(30)) : undefined;
      const result = await session.call(name, { host: "nas", ...args }, { signal })
        .catch((error) => assert.ok(signal?.aborted, error));
      if (!result) tally.cancelled++;
      else if (/^(ERROR:|db: NOT OK,) nas cannot be reached/.test(result.text)) tally.dropped++;
      else {
        assert.match(result.text, expected);
        tally.ok++;
      }
    }
  }));
  console.log(tally);
  assert.ok(tally.ok > CALLS * 0.7 && sshd.logins() > 1);

  for (const pid of processTree(session.transport.pid)) started.add(pid);
  await session.client.close();
  await until(async () => !(await Promise.all([...started].map(isRunning))).includes(true), "every ssh to end");
});
