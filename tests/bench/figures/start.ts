// What a start costs: a server's until its client has the tools, and a command's until it has printed its result.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { findProgram } from "#host/config/find_program.ts";
import { Machine, runProgram, Session, TOOLBOX } from "../../harness.ts";
import { type Bench, medianMs, megabytes, percentile } from "../bench.ts";

const PEER = "server-filesystem";
const RUNS = 15;

export default async function (bench: Bench) {
  await using machine = new Machine();
  await servers(bench, machine);
  await command(bench, machine);
  bench.report("The executable", { value: Deno.statSync(TOOLBOX).size / 1024 ** 2, unit: "MB", atMost: 120 });
}

async function servers(bench: Bench, machine: Machine) {
  const modules = await bench.npmPeer(`@modelcontextprotocol/${PEER}@2026.8.31`);
  const declare = (_, at) => `tools.echo_${at} = { description = "Echo ${at}", command = ["/bin/echo", "${at}"] }`;
  const declared = machine.write("declared.toml", Array.from({ length: 400 }, declare).join("\n"));
  const commands = {
    peer: [findProgram("node")!.path, join(modules, `@modelcontextprotocol/${PEER}/dist/index.js`), machine.project],
    first: [TOOLBOX, "serve"],
    again: [TOOLBOX, "serve"],
    firstDeclared: [TOOLBOX, "serve", "--config", declared],
    againDeclared: [TOOLBOX, "serve", "--config", declared],
  };
  const runs = [];
  while (runs.length < RUNS) {
    rmSync(join(machine.home, ".cache/toolbox/openings"), { recursive: true, force: true });
    const run = {};
    for (const [side, words] of Object.entries(commands)) run[side] = await start(machine, words);
    runs.push(run);
  }
  const beside = (side: string, field: string, unit = "ms") => {
    const [value, theirs] = [side, "peer"].map((name) => percentile(runs.map((run) => run[name][field])));
    return { value, unit, peer: { name: PEER, value: theirs } };
  };
  bench.report("Spawn to the tool list", { ...beside("again", "listed"), atMost: 0.35 });
  bench.report("  to the answer to a ping, for which all must be loaded", beside("again", "loaded"));
  bench.report("  peak memory by then", { ...beside("again", "memory", "MB"), atMost: 1 });
  bench.report("Spawn to the tool list, the first time with a config", beside("first", "listed"));
  bench.report("Spawn to the tool list with 400 declared tools", beside("againDeclared", "listed"));
  bench.report("  the first time", beside("firstDeclared", "listed"));
}

async function start(machine: Machine, [command, ...args]: string[]) {
  const began = performance.now();
  const { client, transport } = new Session(
    new StdioClientTransport({ command, args, cwd: machine.project, env: machine.env, stderr: "pipe" }),
  );
  await client.connect(transport);
  await client.listTools();
  const listed = performance.now() - began;
  await client.ping();
  const cost = { listed, loaded: performance.now() - began, memory: megabytes(transport.pid, "VmHWM") };
  await client.close();
  return cost;
}

async function command(bench: Bench, machine: Machine) {
  const [text, script] = [machine.write("three.txt", "one two three"), machine.write("one.js", "console.log(1);")];
  const options = { cwd: machine.project, clearEnv: true, env: { ...machine.env, DENO_NO_UPDATE_CHECK: "1" } };
  const [ours, theirs] = [[], []];
  while (ours.length < RUNS) {
    ours.push(await medianMs(1, () => runProgram(TOOLBOX, ["word-count", text], options)));
    theirs.push(await medianMs(1, () => runProgram(Deno.execPath(), ["run", script], options)));
  }
  const peer = { name: "deno run of one line", value: percentile(theirs) };
  bench.report("toolbox word-count in a shell", { value: percentile(ours), unit: "ms", peer, atMost: 6 });
}
