import { writeFileSync } from "node:fs";
import { setPriority } from "node:os";

/** What `nice` gives by default. At 19, a worker on a busy machine could hold a lock for seconds while it starves. */
const NICE = 10;

/** Lowers the CPU priority of a new process that leads its own session. */
export function lowerPriority(pid: number): void {
  try {
    setPriority(pid, NICE);
    // With autogroups, Linux shares the CPU among sessions first, and a nice value counts only inside its session.
    if (Deno.build.os === "linux") writeFileSync(`/proc/${pid}/autogroup`, String(NICE));
  } catch { /* The process has gone, or the kernel has no autogroups. */ }
}
