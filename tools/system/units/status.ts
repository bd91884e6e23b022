// Judges a unit by what systemd knows of it.
import { plural } from "#base/format.ts";
import { describeMoment, isoSeconds } from "#base/format_time.ts";
import { type Properties, spanSeconds, timeOf, type UnitEvent, type UnitRecord } from "./systemd.ts";

/** A unit as systemd sees it. Times are ISO 8601. A timer and the service that it starts are reported together. */
export interface UnitStatus {
  name: string;
  description: string;
  ok: boolean;
  /** What is wrong with it. */
  problems: string[];
  /** Explains a state that looks wrong but is fine, and says what could not be checked. */
  note?: string;
  state: string;
  sub_state: string;
  enabled: string | null;
  since: string | null;
  result: string | null;
  exit_status: number | null;
  restarts: number;
  /** The timer that starts it. */
  timer: { name: string; state: string } | null;
  last_run: string | null;
  next_run: string | null;
}

/** A service that has failed this often within the window, and has not yet stayed up for long, is in a crash loop. */
const CRASH_LOOP = { restarts: 2, windowMs: 3_600_000, steadyAfterMs: 10 * 60_000 };
const STEPS = ["ExecCondition", "ExecStartPre", "ExecStart", "ExecStartPost", "ExecStopPost"];
/** The values of ExecMainCode for a process that a signal ended. */
const KILLED = ["2", "3"];
/** The results of a start job that mean that the service never ran. */
const JOB_FAULTS: Record<string, string> = {
  dependency: "a unit that it requires failed",
  assert: "one of its Assert… settings was not met",
};

/** The status of a unit. With `isJob`, as for a backup's unit, it may be idle with no run on record. */
export function statusOf(record: UnitRecord, { isJob = false } = {}): UnitStatus {
  const { unit, service } = record;
  const timer = timerOf(record);
  const lastRun = lastRunOf(record);
  const fault = loadFault(record) ?? runFault(record) ?? startFault(record) ?? crashLoop(record);
  const idle = fault ? {} : judgeIdle(record, isJob);
  const problems = [fault, idle.problem, triggerFault(record)].filter((problem) => problem !== undefined);
  return {
    name: unit.Id!,
    description: unit.Description ?? "",
    ok: problems.length === 0,
    problems,
    note: idle.note,
    state: unit.ActiveState ?? "unknown",
    sub_state: unit.SubState ?? "",
    enabled: unit.UnitFileState || null,
    since: iso(timeOf(unit.StateChangeTimestamp)),
    // A timer's own result is "success" however its job ended.
    result: [unit.Result, service.Result].find((result) => result && result !== "success") ?? unit.Result ?? null,
    exit_status: failedStep(service)?.status ??
      (timeOf(service.ExecMainStartTimestamp) ? Number(service.ExecMainStatus) : null),
    restarts: Number(service.NRestarts) || 0,
    timer: timer ? { name: timer.Id!, state: timer.ActiveState! } : null,
    last_run: timer || service.Type === "oneshot" ? iso(lastRun) : null,
    next_run: timer ? iso(nextRunOf(timer)) : null,
  };
}

/** When the run that is under way started, if one is. */
export function runningSince(record: UnitRecord): number | undefined {
  const { service } = record;
  // A running service without a timer is a daemon, and not one run of a job.
  const isRunning = service.SubState === "start" || (service.SubState === "running" && timerOf(record));
  return isRunning ? timeOf(service.ExecMainStartTimestamp) : undefined;
}

function iso(time: number | undefined): string | null {
  return time === undefined ? null : isoSeconds(time);
}

function at(time: number | undefined): string {
  return time === undefined ? "" : ` at ${describeMoment(isoSeconds(time))}`;
}

function isActive({ ActiveState }: Properties): boolean {
  return ActiveState === "active";
}

function timerOf({ unit, triggers }: UnitRecord): Properties | undefined {
  const timers = triggers.filter(({ Id }) => Id!.endsWith(".timer"));
  return timers.find((timer) => timer === unit) ?? timers.find(isActive) ?? timers[0];
}

/** The end of the service's last start job, which the journal keeps when systemd has forgotten it. */
function lastStart({ events }: UnitRecord): UnitEvent | undefined {
  return events?.findLast(({ JOB_TYPE, JOB_RESULT }) => JOB_TYPE === "start" && JOB_RESULT);
}

/** A timer firing does not count as a run. Only the start of a main process does. */
function lastRunOf(record: UnitRecord): number | undefined {
  const start = lastStart(record);
  const hasRun = start?.JOB_RESULT === "done" && !wasSkipped(start);
  return timeOf(record.service.ExecMainStartTimestamp) ?? (hasRun ? start.time : undefined);
}

function wasSkipped({ JOB_RESULT, MESSAGE }: UnitEvent): boolean {
  return JOB_RESULT === "skipped" || /was skipped because|being skipped/.test(String(MESSAGE));
}

/**
 * A timer such as OnUnitActiveSec counts from boot. The boot time is derived from an event that both clocks recorded.
 */
function nextRunOf(timer: Properties): number | undefined {
  const sinceBoot = spanSeconds(timer.NextElapseUSecMonotonic) * 1000;
  const boot = (timeOf(timer.StateChangeTimestamp) ?? NaN) - Number(timer.StateChangeTimestampMonotonic) / 1000;
  const times = [timeOf(timer.NextElapseUSecRealtime), sinceBoot && boot + sinceBoot].filter(Boolean) as number[];
  return times.length > 0 ? Math.min(...times) : undefined;
}

function loadFault({ unit, service }: UnitRecord): string | undefined {
  const { Id, LoadState } = [unit, service].find(({ LoadState }) => LoadState !== "loaded") ?? {};
  if (Id === undefined) return undefined;
  if (LoadState === "masked") return `${Id} is masked, so it cannot start`;
  if (LoadState === "not-found") return `${Id} has no unit file, so it cannot start`;
  return `${Id} has a bad setting in its unit file (${LoadState}), so it cannot start`;
}

function runFault(record: UnitRecord): string | undefined {
  const { unit, service } = record;
  const hasFailed = ({ ActiveState, Result = "success" }: Properties): boolean =>
    ActiveState === "failed" || !["success", "exec-condition"].includes(Result);
  const failed = [service, unit].find(hasFailed);
  if (!failed) return undefined;
  const when = timeOf(failed.ExecMainStartTimestamp) ?? timeOf(failed.StateChangeTimestamp);
  const again = failed.SubState === "auto-restart" ? ", and is about to restart" : "";
  return `${failed.Id} failed${at(when)}: ${[failed.Result, howItEnded(failed)].filter(Boolean).join(", ")}${again}`;
}

function howItEnded(service: Properties): string | undefined {
  const step = failedStep(service);
  if (step) {
    return `${step.name} (${step.program}) ended with ${step.bySignal ? "signal" : "exit status"} ${step.status}`;
  }
  if (!Number(service.ExecMainStatus)) return undefined;
  return `${KILLED.includes(service.ExecMainCode ?? "") ? "signal" : "exit status"} ${service.ExecMainStatus}`;
}

/** The command that made a service fail. Its arguments are left out, since they may hold a password. */
function failedStep(
  service: Properties,
): { name: string; program: string; status: number; bySignal: boolean } | undefined {
  if (service.Result === "success") return undefined;
  return STEPS.flatMap((name) =>
    (service[name] ?? "").split("\n").flatMap((line) => {
      const [, program, code, status] = /path=(.*?) ; .*ignore_errors=no .* code=(\w+) ; status=(\d+)/.exec(line) ?? [];
      return Number(status) ? { name, program, status: Number(status), bySignal: code !== "exited" } : [];
    })
  )[0];
}

/** Why the last attempt to start a stopped service had no effect. systemd still reports "success" in that case. */
function startFault(record: UnitRecord): string | undefined {
  const { service, required } = record;
  if (service.ActiveState !== "inactive" || Number(service.Job)) return undefined;
  const notRun = (time: number | undefined, cause: string): string => `${service.Id} did not run${at(time)}: ${cause}`;
  const [condition, assertion] = [timeOf(service.ConditionTimestamp), timeOf(service.AssertTimestamp)];
  const skipped = "it was skipped, since one of its Condition… settings was not met";
  if (condition && service.ConditionResult === "no") return notRun(condition, skipped);
  if (assertion && service.AssertResult === "no") return notRun(assertion, JOB_FAULTS.assert);
  if (service.Result === "exec-condition") return notRun(condition, "it was skipped by its ExecCondition");

  const broken = required.find(({ ActiveState, LoadState }) => ActiveState === "failed" || LoadState !== "loaded");
  const brokenCause = broken &&
    `it requires ${broken.Id}, which ${broken.LoadState === "loaded" ? "failed" : `is ${broken.LoadState}`}`;
  const start = lastStart(record);
  if (start && wasSkipped(start)) return notRun(start.time, skipped);
  if (start && start.JOB_RESULT! in JOB_FAULTS) return notRun(start.time, brokenCause ?? JOB_FAULTS[start.JOB_RESULT!]);
  const missed = missedTrigger(record);
  if (missed) {
    return notRun(missed, brokenCause ?? "its timer fired, but a dependency or a condition kept it from starting");
  }
  if (timeOf(service.ExecMainStartTimestamp)) return undefined;

  // systemd has no run on record, as after a reboot.
  const end = record.events?.findLast(({ JOB_TYPE, UNIT_RESULT }) => UNIT_RESULT || JOB_TYPE === "start");
  const failure = end?.UNIT_RESULT ?? (["failed", "timeout"].includes(end?.JOB_RESULT ?? "") && end?.JOB_RESULT);
  if (failure) return `${service.Id} failed${at(end!.time)}, as the journal shows: ${failure}`;
  return start ? undefined : brokenCause && `${service.Id} cannot run: ${brokenCause}`;
}

/** When a timer fired with no run after it. A trigger from before the last boot does not count. */
function missedTrigger(record: UnitRecord): number | undefined {
  const { service } = record;
  const timer = timerOf(record);
  const fired = timeOf(timer?.LastTriggerUSec);
  if (!fired || timer!.LastTriggerUSecMonotonic === "0") return undefined;
  const started = timeOf(service.ExecMainStartTimestamp);
  if (started === undefined) return (lastRunOf(record) ?? 0) >= fired ? undefined : fired;
  // The wall clock may have been changed between the two events, so the monotonic clock is used.
  const firedAfterBoot = spanSeconds(timer!.LastTriggerUSecMonotonic);
  const startedAfterBoot = Number(service.ExecMainStartTimestampMonotonic) / 1e6;
  const isMissed = firedAfterBoot && startedAfterBoot ? firedAfterBoot > startedAfterBoot : fired > started;
  return isMissed ? fired : undefined;
}

/** Between two crashes a service is "active (running)", with the result "success". */
export function crashLoop({ service, events, now }: UnitRecord): string | undefined {
  const restarts = Number(service.NRestarts);
  const upMs = now - (timeOf(service.ExecMainStartTimestamp) ?? 0);
  if (!(restarts >= CRASH_LOOP.restarts) || upMs > CRASH_LOOP.steadyAfterMs) return undefined;
  const failures = events?.filter(({ UNIT_RESULT, time }) => UNIT_RESULT && time > now - CRASH_LOOP.windowMs);
  if (failures && events!.length > 0 && failures.length < CRASH_LOOP.restarts) return undefined;
  return `${service.Id} keeps crashing: it was restarted ${plural(restarts, "time")}, the last${at(now - upMs)}`;
}

/** A unit that is not running is OK if something will start it, or if it is a job that has finished its work. */
function judgeIdle(record: UnitRecord, isJob: boolean): { problem?: string; note?: string } {
  const { service, triggers, events } = record;
  if (service.ActiveState !== "inactive" || Number(service.Job) || timerOf(record)) return {};
  const trigger = triggers.find(isActive);
  if (trigger) return { note: `It is idle, and ${trigger.Id} starts it when it is needed` };
  if (triggers.length > 0) return {};
  if (service.Type === "dbus" && service.UnitFileState === "static") {
    return { note: "It is idle, and D-Bus starts it when it is needed" };
  }
  if (isJob) return {};
  if (service.Type !== "oneshot") return { problem: `${service.Id} is stopped` };
  if (lastRunOf(record)) return {};
  if (events) return { problem: `${service.Id} has never run, as far back as the journal goes` };
  return {
    note: "It has not failed. Whether it has run is not checked: systemd forgets that, and the journal cannot be read",
  };
}

function triggerFault(record: UnitRecord): string | undefined {
  const { unit, service, triggers } = record;
  const timer = timerOf(record);
  if (timer && !isActive(timer)) {
    // A service that runs all the time needs no timer, unless the timer is what was asked about.
    if (timer !== unit && service.SubState === "running" && service.Type !== "oneshot") return undefined;
    return `${timer.Id} is ${timer.ActiveState}, so no run is planned`;
  }
  const isStopped = triggers.includes(unit)
    ? !isActive(unit)
    : service.ActiveState === "inactive" && !triggers.some(isActive);
  const stopped = triggers.includes(unit) ? unit : triggers[0];
  return isStopped && stopped ? `${stopped.Id} is ${stopped.ActiveState}, so nothing starts ${service.Id}` : undefined;
}
