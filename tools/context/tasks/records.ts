import { ToolError } from "#base/errors.ts";
import { type Level, LEVELS, type Status } from "../fields.ts";
import type { Connection } from "../store/connection.ts";
import { indexWords } from "../store/words.ts";

/** What was written about a task, and when. */
export interface Note {
  date: string;
  text: string;
}

/** A task's own columns. */
export interface TaskRow {
  id: number;
  uid: string;
  title: string;
  status: Status;
  priority: Level;
  package: string | null;
  created: string;
  updated: string;
}

/** A task as it is stored and exported. */
export interface StoredTask extends TaskRow {
  depends_on: number[];
  notes: Note[];
}

/** A task as tools give it. It is `ready` when it is still to do, and waits for no other. */
export type Task = Omit<StoredTask, "uid"> & { ready: boolean; waiting_on: number[] };

/** The SQL for the open tasks that the task `tasks.id` depends on. */
export const AWAITED = `SELECT depends_on FROM dependencies JOIN tasks AS other ON other.id = depends_on
  WHERE task = tasks.id AND other.status NOT IN ('done', 'cancelled')`;

/** A task with its notes and dependencies. */
export function storedTask(store: Connection, id: number): StoredTask {
  const row = store.get<Omit<TaskRow, "priority"> & { priority: number }>("SELECT * FROM tasks WHERE id = ?", id);
  if (!row) throw new ToolError("not_found", `There is no task #${id}`, "Find its id with task_list");
  return {
    ...row,
    priority: LEVELS[row.priority],
    depends_on: store.column("SELECT depends_on FROM dependencies WHERE task = ?", id),
    notes: store.all("SELECT date, text FROM notes WHERE task = ? ORDER BY date, id", id),
  };
}

/** A task, with what it is waiting for. */
export function taskOf(store: Connection, id: number): Task {
  const { uid: _uid, ...task } = storedTask(store, id);
  const waiting_on = store.column<number>(AWAITED.replace("tasks.id", "?"), id);
  return { ...task, ready: task.status === "todo" && waiting_on.length === 0, waiting_on };
}

/** Writes a task's columns, adds these notes to those that it has, and returns its id, which is new if it had none. */
export function saveTask(store: Connection, task: Omit<TaskRow, "id"> & { id?: number }, notes: Note[]): number {
  const [id] = store.column<number>(
    `INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET (title, status, priority, package,
      updated) = (excluded.title, excluded.status, excluded.priority, excluded.package, excluded.updated) RETURNING id`,
    ...[task.id ?? null, task.uid, task.title, task.status, LEVELS.indexOf(task.priority), task.package],
    ...[task.created, task.updated],
  );
  for (const { date, text } of notes) {
    store.run("INSERT INTO notes (task, date, text) VALUES (?, ?, ?)", id, date, text);
  }
  const rest = [task.package, ...store.column<string>("SELECT text FROM notes WHERE task = ?", id)];
  indexWords(store, "task_words", { id, title: task.title, rest });
  return id;
}

/** The tasks that are ready to start, of those that depend on this one. */
export function readyAfter(store: Connection, id: number): number[] {
  return store.column(
    `SELECT id FROM tasks WHERE id IN (SELECT task FROM dependencies WHERE depends_on = ?)
      AND status = 'todo' AND NOT EXISTS (${AWAITED})`,
    id,
  );
}
