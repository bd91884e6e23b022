// What the core costs once it runs: the sandbox, the audit trail, and HTTP under load.
import { Masker } from "#base/secrets/masker.ts";
import { CallRecord } from "#host/calls/call_record.ts";
import { wordCount } from "../../../tools/system/word_count.ts";
import { Machine } from "../../harness.ts";
import { probeMachine } from "../../probe/build.ts";
import { makeToken, TeamServer } from "../../servers/team.ts";
import { type Bench, medianMs, megabytes, percentile } from "../bench.ts";

export default async function (bench: Bench) {
  await using machine = new Machine();
  machine.write("three.txt", "one two three");
  await warmCalls(bench, machine);
  for (const clients of [50, 500]) await underLoad(bench, machine, clients);
}

async function warmCalls(bench: Bench, machine: Machine) {
  await using probe = await probeMachine();
  const [session, bare] = [await machine.serve(), await probe.serve(["--toolsets", "probe"])];
  const works = [
    () => session.data("word_count", { path: "three.txt" }),
    () => bare.data("pid"),
    // A refused call takes the same path, less the sandbox.
    () => bare.fails("pid", { unknown: 1 }, "invalid_input"),
  ];
  const times = [];
  for (const work of works) times.push(await medianMs(500, work).then(() => medianMs(2_000, work)));
  bench.report("A warm word_count through a client", { value: times[0], unit: "ms" });
  bench.report("What the sandbox adds to a warm call", { value: times[1] - times[2], unit: "ms", atMost: 2 });

  const config = { masker: new Masker(), places: { data: machine.path("data") } };
  const catalog = { caller: { face: "stdio" }, config, lookUp: () => ({ tool: wordCount }) };
  const call = { name: "word_count", arguments: { path: "three.txt" } };
  const audit = await medianMs(5_000, () => new CallRecord(catalog, call).end("ok", []));
  bench.report("What the audit trail adds to a read", { value: audit, unit: "ms", atMost: 1 });
}

async function underLoad(bench: Bench, machine: Machine, clients: number) {
  // One token may have only 64 calls under way.
  const tokens = [];
  while (tokens.length < clients / 50) {
    tokens.push(await makeToken(machine, `load-${clients}-${tokens.length}`, "--root", "."));
  }
  await using server = await TeamServer.start(machine, ["--rate-limit", "1000000"]);
  const sessions = await Promise.all(
    Array.from({ length: clients }, (_, at) => server.connect(tokens[at % tokens.length])),
  );
  const [times, memory] = [[], []];
  let errors = 0;
  const sampler = setInterval(() => memory.push(megabytes(server.child.pid)), 1_000);
  const end = performance.now() + 60_000;
  await Promise.all(sessions.map(async (session) => {
    for (let start = performance.now(); start < end; start = performance.now()) {
      await session.data("word_count", { path: "three.txt" }).catch(() => errors++);
      times.push(performance.now() - start);
    }
  }));
  clearInterval(sampler);
  bench.report(`${clients} HTTP clients for a minute, errors`, { value: errors, atMost: 0 });
  bench.report("  calls a second", { value: times.length / 60 });
  const median = { name: "median", value: percentile(times) };
  bench.report("  p99", { value: percentile(times, 0.99), unit: "ms", peer: median, atMost: 3 });
  const peer = { name: "seconds 20 to 40", value: Math.max(...memory.slice(20, 40)) };
  bench.report("  host memory in the last 20 s", {
    value: Math.max(...memory.slice(40)),
    unit: "MB",
    peer,
    atMost: 1.1,
  });
}
