// Runs in the host, so that the sandbox gets fixed commands and neither a shell, ssh nor the user's keys.
import { ToolError } from "#base/errors.ts";
import type { Output } from "#clients/ssh/shell.ts";
import { type Run, ShellPool } from "#clients/ssh/shell_pool.ts";
import { LocalTransport, SshTransport, type Transport } from "#clients/ssh/transport.ts";
import type { HostService } from "#sdk";
import { MAX_TIMER_MS } from "#sdk/deadline.ts";
import type { MachineSettings, Settings } from "../settings.ts";
import { type CommandName, prepare } from "./commands.ts";

/** A request from the sandbox. After `waitMs`, it gets the output so far. */
export interface Question {
  host: string;
  command: CommandName;
  request: unknown;
  waitMs: number;
}

/** A command's output. `started` is false if its turn never came, or its host never answered. */
export type Answer = Output & { started: boolean };

/** How many commands that outlive their call run at once on a machine. More would only compete for its disk. */
const MAX_LONG_RUNS = 4;
const KEEP_RESULT_MS = 24 * 3_600_000;

/** Runs the toolset's fixed commands on this machine and on the configured hosts. */
export class MachineService implements HostService {
  #machines = new Map<string, { pool: ShellPool; longRuns: LongRuns }>();

  constructor(private settings: Settings) {}

  async answer(question: unknown, pathOf: (path: string) => string): Promise<Answer> {
    const { host, command, request, waitMs } = question as Question;
    const { settings } = this;
    const machine = [settings.local, ...settings.hosts].find(({ name }) => name === host);
    if (!machine) throw new ToolError("denied", "That host is not configured", "Check the config");
    const { script, args, outlivesCall } = prepare(command, request, { machine, settings, pathOf });
    if (!this.#machines.has(host)) {
      const pool = new ShellPool(this.#transportTo(machine));
      this.#machines.set(host, { pool, longRuns: new LongRuns(pool) });
    }
    const { pool, longRuns } = this.#machines.get(host)!;
    if (outlivesCall) return longRuns.join(script, args, waitMs);
    const stop = new AbortController();
    return await waitFor(pool.run(script, args, stop.signal), waitMs).finally(() => stop.abort());
  }

  close(): void {
    for (const { pool } of this.#machines.values()) pool.close();
  }

  #transportTo({ name, ssh: destination }: MachineSettings): Transport {
    const { sh, ssh } = this.settings.programs;
    if (destination && ssh) return new SshTransport(ssh, { name, destination });
    if (destination) throw new ToolError("unavailable", `${name} needs ssh, which is not on PATH`, "Install OpenSSH");
    if (sh) return new LocalTransport(sh);
    throw new ToolError("unavailable", "This machine has no /bin/sh", "Run toolbox on Linux or macOS");
  }
}

/** Commands that keep running between calls. A second request for the same command waits for the first run. */
class LongRuns {
  #runs = new Map<string, Run>();
  #running = new Set<Promise<unknown>>();

  constructor(private pool: ShellPool) {}

  async join(script: string, args: string[], waitMs: number): Promise<Answer> {
    const key = JSON.stringify([script, args]);
    if (!this.#runs.has(key)) this.#runs.set(key, this.#start(script, args, key));
    const answer = await waitFor(this.#runs.get(key)!, waitMs);
    if (answer.code !== undefined) this.#runs.delete(key);
    return answer;
  }

  #start(script: string, args: string[], key: string): Run {
    let run: Run | undefined;
    const runInTurn = async (): Promise<Output> => {
      while (this.#running.size >= MAX_LONG_RUNS) await Promise.race(this.#running);
      run = this.pool.run(script, args, new AbortController().signal);
      const settled: Promise<unknown> = run.ended.catch(() => {}).then(() => this.#running.delete(settled));
      this.#running.add(settled);
      return run.ended;
    };
    const ended = runInTurn();
    // One that failed is started afresh when it is next asked for.
    const forget = (): boolean => this.#runs.get(key)?.ended === ended && this.#runs.delete(key);
    ended.then(() => Deno.unrefTimer(Number(setTimeout(forget, KEEP_RESULT_MS))), forget);
    return { ended, printed: () => run?.printed() };
  }
}

async function waitFor(run: Run, waitMs: number): Promise<Answer> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), Math.min(waitMs, MAX_TIMER_MS));
  const output = await Promise.race([run.ended, late.promise]).finally(() => clearTimeout(timer));
  if (output) return { ...output, started: true };
  const printed = run.printed();
  return { stdout: printed ?? new Uint8Array(), stderr: "", started: printed !== undefined };
}
