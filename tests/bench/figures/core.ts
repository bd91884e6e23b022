// What the core costs: starting, the sandbox, the audit trail, and HTTP under load.
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Masker } from "#base/secrets/masker.ts";
import { CallRecord } from "#host/calls/call_record.ts";
import { findProgram } from "#host/config/find_program.ts";
import { wordCount } from "../../../tools/system/word_count.ts";
import { Machine, Session, TOOLBOX } from "../../harness.ts";
import { probeMachine } from "../../probe/build.ts";
import { makeToken, TeamServer } from "../../servers/team.ts";
import { type Bench, medianMs, megabytes, percentile } from "../bench.ts";

const PEER = "server-filesystem";

export default async function (bench: Bench) {
  await using machine = new Machine();
  machine.write("three.txt", "one two three");
  for (const declared of [0, 400]) await starting(bench, machine, declared);
  await warmCalls(bench, machine);
  for (const clients of [50, 500]) await underLoad(bench, machine, clients);
}

/** With 400 declared tools, the list is ten times as long as the usual one. */
async function starting(bench: Bench, machine: Machine, declared: number) {
  const declare = (_, at) => `tools.echo_${at} = { description = "Echo ${at}", command = ["/bin/echo", "${at}"] }`;
  const config = ["--config", machine.write("declared.toml", Array.from({ length: declared }, declare).join("\n"))];
  const modules = await bench.npmPeer(`@modelcontextprotocol/${PEER}@2026.8.31`);
  const peer = [
    findProgram("node")!.path,
    join(modules, `@modelcontextprotocol/${PEER}/dist/index.js`),
    machine.project,
  ];
  const sides = [[TOOLBOX, "serve", ...declared ? config : []], peer].map((command) => ({
    command,
    times: [],
    memory: [],
  }));
  for (let run = 0; run < 21; run++) {
    for (const { command: [command, ...args], times, memory } of sides) {
      const start = performance.now();
      const session = new Session(
        new StdioClientTransport({ command, args, cwd: machine.project, env: machine.env, stderr: "pipe" }),
      );
      await session.client.connect(session.transport);
      await session.toolNames();
      times.push(performance.now() - start);
      memory.push(megabytes(session.transport.pid, "VmHWM"));
      await session.client.close();
    }
  }
  const beside = (field: string) => ({
    value: percentile(sides[0][field]),
    peer: { name: PEER, value: percentile(sides[1][field]) },
  });
  const [time, memory] = declared ? [] : [0.6, 1];
  bench.report(`Spawn to the tool list, ${declared} declared tools`, { ...beside("times"), unit: "ms", atMost: time });
  bench.report("  peak memory by then", { ...beside("memory"), unit: "MB", atMost: memory });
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
  bench.report("  p99", { value: percentile(times, 0.99), unit: "ms" });
  const peer = { name: "seconds 20 to 40", value: Math.max(...memory.slice(20, 40)) };
  bench.report("  host memory in the last 20 s", {
    value: Math.max(...memory.slice(40)),
    unit: "MB",
    peer,
    atMost: 1.1,
  });
}
