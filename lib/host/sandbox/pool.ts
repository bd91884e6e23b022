import { ToolError } from "#base/errors.ts";
import type { Child, Handlers } from "./child.ts";
import { startChild } from "./head_start.ts";
import type { Job, JobResult, Setup } from "./messages.ts";

const MAX_CHILDREN = 4;
const MAX_WAITING = 1_000;
const IDLE_MS = 120_000;
/**
 * The queue has stalled when no call has ended for about as long as a child takes to start. That is counted in ticks of
 * a timer, which come late when the host itself is overloaded, and more children would only slow it down.
 */
const STALL = { ticks: 10, tickMs: 10 };

/** The children of one toolset. The first starts on first use, and another, up to four, whenever the queue stalls. */
export class Pool {
  #children = new Set<Child>();
  #idle = new Map<Child, ReturnType<typeof setTimeout>>();
  #running = 0;
  #waiting = new Set<() => void>();
  #stallTimer: ReturnType<typeof setInterval> | undefined;
  #closed = false;
  #retired = new WeakSet<Child>();

  constructor(private setup: () => Setup, private log: (line: string) => void) {}

  async run(job: Job, handlers: Handlers): Promise<JobResult> {
    await this.#turn(handlers.signal);
    let child: Child | undefined;
    try {
      child = this.#take();
      return await child.run(job, handlers);
    } finally {
      if (child && this.#retired.has(child)) child.kill();
      if (child?.alive) this.#rest(child);
      const [next] = this.#waiting;
      if (next) next();
      else this.#running--;
      this.#watchForStall();
    }
  }

  /** Gives no more calls to the present children. Each ends as soon as it is idle. */
  retire(): void {
    for (const child of this.#children) this.#retired.add(child);
    for (const child of this.#idle.keys()) child.kill();
  }

  /** Kills every child, and waits until they have gone. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const child of this.#children) child.kill();
    await Promise.all([...this.#children].map(({ ended }) => ended));
  }

  #turn(signal: AbortSignal): Promise<void> | undefined {
    signal.throwIfAborted();
    const hasRoom = this.#running === 0 || this.#running < Math.min(this.#children.size, MAX_CHILDREN);
    if (hasRoom) return void this.#running++;
    if (this.#running + this.#waiting.size >= MAX_CHILDREN + MAX_WAITING) {
      throw new ToolError("unavailable", `${MAX_WAITING} calls are waiting already`, "Let some finish, and call again");
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(leave);
        signal.removeEventListener("abort", leave);
        if (signal.aborted) reject(signal.reason);
        else resolve();
      };
      this.#waiting.add(leave);
      signal.addEventListener("abort", leave);
      if (this.#waiting.size === 1) this.#watchForStall();
    });
  }

  /** Lets one more call run if none ends soon. A child that is still starting is no sign of slow calls. */
  #watchForStall(): void {
    clearInterval(this.#stallTimer);
    if (this.#waiting.size === 0 || this.#running >= MAX_CHILDREN) return;
    let ticks = 0;
    this.#stallTimer = setInterval(() => {
      const isStarting = this.#children.values().some(({ isReady }) => !isReady);
      if (isStarting || ++ticks < STALL.ticks) return;
      const [wakeNext] = this.#waiting;
      if (this.#waiting.size > 0) {
        this.#running++;
        wakeNext();
      }
      this.#watchForStall();
    }, STALL.tickMs);
  }

  /** The child that worked last, whose caches are warmest, or a new one. */
  #take(): Child {
    if (this.#closed) throw new ToolError("unavailable", "toolbox is shutting down", "Call again once it is back");
    const rested = [...this.#idle.keys()].findLast(({ alive }) => alive);
    if (rested) {
      this.#wake(rested);
      return rested;
    }
    const setup = this.setup();
    const child = startChild(setup.launch);
    child.setUp(setup, this.log);
    this.#children.add(child);
    child.ended.then(() => {
      this.#wake(child);
      this.#children.delete(child);
    });
    return child;
  }

  #rest(child: Child): void {
    this.#idle.set(child, setTimeout(() => child.kill(), IDLE_MS));
  }

  #wake(child: Child): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }
}
