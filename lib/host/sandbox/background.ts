import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BackgroundState } from "#sdk/tool.ts";
import type { StepOutcome } from "#sdk/toolset.ts";
import { isOnBattery } from "./power.ts";

/** Work that is done a step at a time, between and after calls. */
export interface Task {
  /** Identifies the task. Only the process that holds a lock on this file works on it. */
  lockFile: string;
  step(): Promise<StepOutcome>;
  /** Called with the error that ends the task. The next call that needs the work starts it again. */
  onFailure(error: unknown): void;
}

/** Settings that tests override. */
export interface Conditions {
  isOnBattery(): Promise<boolean>;
  /** How long to wait when no task can go on. */
  pauseMs: number;
}

/** The steps of all callers take turns, so that a server's background work uses one core at most. */
let lastStep: Promise<unknown> = Promise.resolve();

/** One caller's background tasks. */
export class Background {
  /** The tasks under way, and whether each has been asked for again since its last step began. */
  #wanted = new Map<string, boolean>();
  #closing = new AbortController();

  constructor(private conditions: Conditions = { isOnBattery, pauseMs: 2_000 }) {}

  /** Starts a task, unless it is under way. */
  async add(task: Task): Promise<BackgroundState> {
    const isNew = !this.#wanted.has(task.lockFile);
    this.#wanted.set(task.lockFile, true);
    if (isNew) this.#work(task);
    return await this.conditions.isOnBattery() ? "paused" : "running";
  }

  /** Starts no more steps. */
  close(): void {
    this.#closing.abort();
  }

  async #work(task: Task): Promise<void> {
    const { signal } = this.#closing;
    try {
      await Deno.mkdir(dirname(task.lockFile), { recursive: true, mode: 0o700 });
      // The system frees the lock if this process is killed, and a server that waits for it takes over.
      using lock = await Deno.open(task.lockFile, { create: true, write: true });
      while (!lock.tryLockSync(true)) await this.#pause();
      while (true) {
        const outcome = await this.conditions.isOnBattery() ? "blocked" : await this.#step(task);
        if (outcome === "done" && !this.#wanted.get(task.lockFile)) break;
        if (outcome === "blocked") await this.#pause();
      }
    } catch (error) {
      if (!signal.aborted) task.onFailure(error);
    } finally {
      this.#wanted.delete(task.lockFile);
    }
  }

  #step(task: Task): Promise<StepOutcome> {
    const outcome = lastStep.then(() => {
      this.#closing.signal.throwIfAborted();
      this.#wanted.set(task.lockFile, false);
      return task.step();
    });
    lastStep = outcome.catch(() => {});
    return outcome;
  }

  #pause(): Promise<void> {
    return sleep(this.conditions.pauseMs, undefined, { signal: this.#closing.signal });
  }
}
