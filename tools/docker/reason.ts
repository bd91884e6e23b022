import { formatBytes, plural, shorten } from "#base/format.ts";
import { type Container, healthOf } from "./containers.ts";

// A shell's codes, and 128 plus the number of a signal.
const EXIT_CODES: Record<number, string> = {
  0: "it finished, or stopped cleanly when asked",
  126: "its command cannot be run",
  127: "its command, or a library, was not found",
  130: "interrupted by SIGINT",
  132: "SIGILL, as from a program built for another processor",
  134: "it aborted with SIGABRT",
  137: "killed by SIGKILL, from docker kill, a stop that it ignored for too long, or the host running out of memory",
  139: "it crashed with a segmentation fault",
  143: "ended by SIGTERM, as from docker stop",
  255: "it failed, or the daemon or the host went down under it",
};

/** Why a container has stopped or is unhealthy, if it is either. */
export function reasonFor(container: Container, mask: (text: string) => string): string | undefined {
  const { State: { Status, ExitCode, Error: error, OOMKilled, Health }, HostConfig: { Memory } } = container;
  const quote = (words: string): string => shorten(mask(words).replace(/\s+/g, " ").trim(), 600);
  const memory = Memory ? `its limit of ${formatBytes(Memory)}` : "no limit of its own";
  if (healthOf(container) === "unhealthy") {
    const last = Health!.Log?.at(-1);
    const said = last ? `, last with code ${last.ExitCode}: ${quote(last.Output) || "no output"}` : ".";
    return `Its health check has failed ${plural(Health!.FailingStreak, "time")} in a row${said}`;
  }
  if (Status === "running" || Status === "paused") {
    return OOMKilled ? `One of its processes was killed for lack of memory, with ${memory}.` : undefined;
  }
  if (error) return `Docker could not run it: ${quote(error)}`;
  if (Status === "created") return "It has never been started.";
  const meaning = OOMKilled
    ? `killed for running out of memory, with ${memory}`
    : EXIT_CODES[ExitCode] ?? "the program reported a failure";
  return `Exit code ${ExitCode}: ${meaning}.`;
}
