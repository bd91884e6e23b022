import { plural, shorten } from "#base/format.ts";
import { indented, oneLine } from "../fields.ts";
import { type Stage, STAGES, type TaskPage } from "./listing.ts";
import type { Note, Task } from "./records.ts";

const HEADINGS: Record<Stage, string> = {
  doing: "Under way",
  ready: "Ready to start",
  blocked: "Blocked",
  waiting: "Waiting for other tasks",
  done: "Done",
  cancelled: "Cancelled",
};
const NOTE_PREVIEW = 160;

/** Ids as tasks are named, such as "#3, #7". */
export function taskNames(ids: number[]): string {
  return ids.map((id) => `#${id}`).join(", ");
}

/** One task, with as many of its latest notes as are asked for. */
export function describeTask(task: Task, notes = Infinity): string {
  const shown = task.notes.slice(Math.max(task.notes.length - notes, 0));
  const older = task.notes.length - shown.length;
  return [
    `${headline(task)}: ${task.status}${task.ready ? ", ready to start" : ""}`,
    ...task.depends_on.length ? [`  Depends on ${taskNames(task.depends_on)}`] : [],
    // Latest first, so that a text that is cut loses the oldest notes.
    ...shown.toReversed().map((note) => dated(note, indented(note.text))),
    ...older ? [`  (${plural(older, "earlier note")})`] : [],
  ].join("\n");
}

/** A page of tasks under the heading of each stage, or a lone task in full. */
export function describeTasks({ tasks, total, counts }: TaskPage): string {
  if (total === 0) return "No tasks.";
  if (total === 1 && tasks.length === 1) return describeTask(tasks[0]);
  const summary = STAGES.filter((stage) => counts[stage]).map((stage) => `${counts[stage]} ${stage}`).join(", ");
  const groups = [...Map.groupBy(tasks, stageOf)].flatMap(([stage, members]) => [
    `${HEADINGS[stage]}:`,
    ...members.flatMap((task) => [headline(task), ...latestNote(task)]),
  ]);
  return [`${plural(total, "task")}: ${summary}.`, ...groups].join("\n");
}

function stageOf({ status, ready }: Task): Stage {
  return status !== "todo" ? status : ready ? "ready" : "waiting";
}

function headline({ id, title, priority, package: name, waiting_on }: Task): string {
  const facts = [
    priority !== "medium" && priority,
    name && oneLine(name),
    waiting_on.length > 0 && `waits for ${taskNames(waiting_on)}`,
  ].filter(Boolean);
  return `#${id} ${oneLine(title)}${facts.length ? ` [${facts.join("; ")}]` : ""}`;
}

function latestNote({ status, notes }: Task): string[] {
  const note = notes.at(-1);
  if (!note || status === "done" || status === "cancelled") return [];
  const older = notes.length > 1 ? ` (+${notes.length - 1} earlier)` : "";
  return [dated(note, shorten(oneLine(note.text), NOTE_PREVIEW) + older)];
}

function dated({ date }: Note, text: string): string {
  return `  ${date.slice(0, 10)}: ${text}`;
}
