import { existsSync, globSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLED, runProgram } from "../harness.ts";

/** What a file in figures/ is given: its default export is `async (bench: Bench) => {…}`. */
export class Bench {
  constructor(private dataFolder?: string) {}

  /** The folder of one data set, or undefined, having said what is skipped for lack of it. */
  data(name: string, figure: string) {
    const folder = this.dataFolder && join(this.dataFolder, name);
    return folder && existsSync(folder) ? folder : this.skip(figure, `it needs a data folder with ${name}`);
  }

  /** A scorer's module, from the folder `score` beside the data folder. */
  scorer(name: string) {
    return import(join(this.dataFolder!, "../score", `${name}.ts`));
  }

  skip(figure: string, reason: string) {
    console.log(`  skipped  ${figure}: ${reason}`);
    return undefined;
  }

  /** Prints a figure. With a peer, `atMost` and `atLeast` bound the ratio to it; without, the value itself. */
  report(figure: string, { value, unit = "", peer, atMost, atLeast }: Figure) {
    const show = (number: number) => `${Number(number.toPrecision(3))}${unit && ` ${unit}`}`;
    const judged = peer ? value / peer.value : value;
    const met = judged <= (atMost ?? Infinity) && judged >= (atLeast ?? -Infinity);
    const target = atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : "";
    const beside = peer ? `; ${peer.name} ${show(peer.value)}; ratio ${judged.toFixed(2)}` : "";
    console.log(
      `  ${(target ? met ? "met" : "MISSED" : "").padEnd(7)}  ${figure}: ${show(value)}${beside}${
        target && ` (${target})`
      }`,
    );
  }

  /** Prints the time and the peak memory of one job, each beside a peer's. */
  compare(figure: string, ours: Cost, name: string, theirs: Cost) {
    this.report(figure, { value: ours.seconds, unit: "s", peer: { name, value: theirs.seconds } });
    this.report("  peak memory", { value: ours.peak, unit: "MB", peer: { name, value: theirs.peak } });
  }

  /** Installs a peer from npm, once, and returns its node_modules. */
  async npmPeer(spec: string) {
    const folder = join(INSTALLED, "peers", spec.replace(/\W+/g, "_"));
    mkdirSync(folder, { recursive: true });
    if (!existsSync(join(folder, "node_modules"))) await mustRun("npm", ["install", "--prefix", folder, spec]);
    return join(folder, "node_modules");
  }

  /** Installs a peer from PyPI, once, and returns its python. */
  async pythonPeer(spec: string, ...extras: string[]) {
    const folder = join(INSTALLED, "peers", spec.replace(/\W+/g, "_"));
    if (!existsSync(folder)) await mustRun("python3", ["-m", "venv", folder]);
    await mustRun(join(folder, "bin/pip"), ["install", "--quiet", spec, ...extras]);
    return join(folder, "bin/python");
  }
}

interface Figure {
  value: number;
  unit?: string;
  peer?: { name: string; value: number };
  atMost?: number;
  atLeast?: number;
}

interface Cost {
  seconds: number;
  peak: number;
}

/** The seconds that some calls take, and the peak megabytes of their server by then. */
export async function costOf(session, work): Promise<Cost> {
  return { seconds: await medianMs(1, work) / 1000, peak: peakMegabytes(session.transport.pid) };
}

async function mustRun(program: string, args: string[]) {
  const { code, stderr } = await runProgram(program, args);
  if (code !== 0) throw new Error(`${program} failed: ${stderr}`);
}

/** Runs a peer to its end, and returns what it printed, its seconds and its peak megabytes. */
export async function measureProgram(program: string, args: string[], options: Deno.CommandOptions = {}) {
  const start = performance.now();
  const child = new Deno.Command(program, { args, stdout: "piped", stderr: "piped", ...options }).spawn();
  let peak = 0;
  const sampler = setInterval(
    () => Promise.try(() => peak = Math.max(peak, peakMegabytes(child.pid))).catch(() => {}),
    50,
  );
  const { success, stdout, stderr } = await child.output().finally(() => clearInterval(sampler));
  if (!success) throw new Error(`${program} failed: ${new TextDecoder().decode(stderr)}`);
  return { stdout: new TextDecoder().decode(stdout), seconds: (performance.now() - start) / 1000, peak };
}

/** The value below which this share of the values lies. */
export function percentile(values: number[], share = 0.5) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

/** The median milliseconds of some runs of `work`. */
export async function medianMs(runs: number, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return percentile(times);
}

/** A process and all its descendants. Linux only. */
export function processTree(pid: number): number[] {
  // A process or a thread may end at any moment of the walk.
  const children = globSync(`/proc/${pid}/task/*/children`).flatMap((list) => {
    try {
      return readFileSync(list, "utf8").split(" ").filter(Boolean);
    } catch {
      return [];
    }
  });
  return [pid, ...children.flatMap((child) => processTree(Number(child)))];
}

/** The resident megabytes of one process: now, or at its peak. */
export function megabytes(pid: number, field: "VmRSS" | "VmHWM" = "VmRSS") {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
}

/** The peak megabytes of a server and its live sandboxes, added up. */
export function peakMegabytes(pid: number) {
  return processTree(pid).reduce((sum, member) => sum + megabytes(member, "VmHWM"), 0);
}
