// The system toolset: an archive's check beside gzip, disk_usage beside du, and the round trips of a call over ssh.
import assert from "node:assert/strict";
import { appendFileSync, closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Machine, needing } from "../../harness.ts";
import { startSshdWith } from "../../servers/sshd.ts";
import { rows } from "../../tools/system/archives.ts";
import { type Bench, measureProgram, medianMs, peakMegabytes, percentile } from "../bench.ts";

const ROUND_TRIP_MS = 400;

export default async function (bench: Bench) {
  await archive(bench);
  await usage(bench);
  if (needing("ssh", "/usr/sbin/sshd").ignore) bench.skip("Round trips to another host", "it needs ssh and sshd");
  else await roundTrips(bench);
}

async function archive(bench: Bench) {
  await using machine = new Machine();
  // About two thirds of its text, as an archive of mixed files is.
  const noise = Array.from({ length: 100 }, () => crypto.getRandomValues(new Uint8Array(65_536)).toBase64());
  const member = gzipSync(rows(50_000) + noise.join("\n"));
  const path = machine.path("dump.gz");
  for (let bytes = 0; bytes < 1024 ** 3; bytes += member.length) appendFileSync(path, member);
  machine.config(`[system]\nbackups.dump = "${path}"`);
  const session = await machine.serve(["--timeout", "600"]);
  await session.data("disk_free");
  const peer = await measureProgram("gzip", ["-t", path]);
  let peak = 0;
  const sampler = setInterval(
    () => Promise.try(() => peak = Math.max(peak, peakMegabytes(session.transport.pid))).catch(() => {}),
    500,
  );
  const check = async () =>
    assert.deepEqual((await session.data("backup_status")).backups[0].series[0].checked, ["gzip"]);
  const seconds = await medianMs(1, check).finally(() => clearInterval(sampler)) / 1000;
  bench.report("Checking a 1 GB gzip", {
    value: seconds,
    unit: "s",
    peer: { name: "gzip -t", value: peer.seconds },
    atMost: 1.5,
  });
  bench.report("  peak memory", { value: peak, unit: "MB", atMost: 200 });
  bench.report("  the next call", { value: await medianMs(3, check), unit: "ms" });
}

async function usage(bench: Bench) {
  await using machine = new Machine();
  for (let folder = 0; folder < 5_000; folder++) {
    const path = machine.path(`package-${folder % 50}/module-${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < 100; file++) closeSync(openSync(join(path, `source-${file}.txt`), "w"));
  }
  const session = await machine.serve(["--timeout", "600"]);
  await session.data("disk_free");
  const [ours, theirs] = [[], []];
  for (let run = 0; run < 5; run++) {
    const { seconds, stdout } = await measureProgram("du", ["-sxk", machine.project]);
    theirs.push(seconds);
    const measure = async () => assert.equal((await session.data("disk_usage")).total_bytes, parseInt(stdout) * 1024);
    ours.push(await medianMs(1, measure) / 1000);
  }
  const peer = { name: "du -sx", value: percentile(theirs) };
  bench.report("disk_usage on 500,000 files", { value: percentile(ours), unit: "s", peer, atMost: 3 });
}

/** One sshd is reached directly and through a slow link. The difference in time counts the round trips. */
async function roundTrips(bench: Bench) {
  await using machine = new Machine();
  await using sshd = await startSshdWith("PATH=/usr/bin:/bin");
  using link = slowLink(sshd.port);
  sshd.trust(machine);
  appendFileSync(join(machine.home, ".ssh/config"), `\nHostKeyAlias [127.0.0.1]:${sshd.port}`);
  const log = machine.write("app.log", `${new Date().toISOString()} ready\n`);
  machine.write("app.log.1.gz", gzipSync(`${new Date().toISOString()} starting\n`));
  const dump = machine.write("dumps/db.gz", gzipSync(rows(100)));
  const keys = `logs.app = "${log}"\nbackups.db = "${dump}"\nusage = "${machine.project}"`;
  machine.config(
    `[system.hosts.near]\nssh = "box"\n${keys}\n[system.hosts.far]\nssh = "ssh://box:${link.addr.port}"\n${keys}`,
  );
  const session = await machine.serve();
  const calls = {
    disk_free: {},
    disk_usage: {},
    host_status: {},
    log_tail: { name: "app", since: "1h" },
    backup_status: {},
  };
  for (const [tool, args] of Object.entries(calls)) {
    const time = async (host) => {
      await session.data(tool, { ...args, host });
      return medianMs(5, () => {
        // A new copy each time, so that it is checked each time.
        machine.write(dump, gzipSync(rows(100)));
        return session.data(tool, { ...args, host });
      });
    };
    const value = Math.round((await time("far") - await time("near")) / ROUND_TRIP_MS);
    bench.report(`Round trips of a warm ${tool}`, { value, atMost: 2 });
  }
}

/** Passes connections to a loopback port, half a round trip late in each direction. */
function slowLink(port: number) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const pass = async (from: Deno.TcpConn, to: Deno.TcpConn) => {
    const writer = to.writable.getWriter();
    to.setNoDelay(true);
    for await (const chunk of from.readable) setTimeout(() => writer.write(chunk).catch(() => {}), ROUND_TRIP_MS / 2);
    await writer.close();
  };
  (async () => {
    for await (const near of listener) {
      const far = await Deno.connect({ hostname: "127.0.0.1", port });
      Promise.allSettled([pass(near, far), pass(far, near)]);
    }
  })();
  return listener;
}
