// Notes and their open tasks in order of date, with no query to rank them by.

import { shorten } from "#base/format.ts";
import { allOf, type Condition } from "#engines/search/keywords.ts";
import { taskText } from "./note/tasks.ts";
import type { Notes } from "./notes.ts";

interface TaskPlace {
  path: string;
  line: number;
}

const NEWEST_FIRST = "coalesce(date, date(modified / 1000, 'unixepoch', 'localtime')) DESC, modified DESC, path";
const NOT_ASIDE: Condition = [
  "id NOT IN (SELECT id FROM labels WHERE kind = 'kind' AND value IN ('template', 'copy'))",
];
const TASK_CHARS = 300;

/** The ids of the notes that pass the filters. Templates and conflicted copies are left out unless asked for. */
export function newestFirst(filters: Condition[], notes: Notes, { withAsides = false } = {}): number[] {
  return notes.where(withAsides ? filters : [...filters, NOT_ASIDE], NEWEST_FIRST);
}

/** Where the open tasks are, in the notes that pass the filters. */
export function openTasks(filters: Condition[], { collection }: Notes): TaskPlace[] {
  const [where, ...values] = allOf([["kind = 'task'"], NOT_ASIDE, ...filters]);
  return collection.database.all<TaskPlace>(
    `SELECT path, CAST(value AS INTEGER) AS line FROM labels JOIN documents USING (id) WHERE ${where}
    ORDER BY ${NEWEST_FIRST}, line`,
    ...values,
  );
}

/** Reads the texts of some tasks, each note once. */
export function withTexts(tasks: TaskPlace[], { collection }: Notes): (TaskPlace & { text: string })[] {
  return [...Map.groupBy(tasks, ({ path }) => path)].flatMap(([path, places]) => {
    const lines = collection.textOf(path).split("\n");
    return places.map(({ line }) => ({ path, line, text: shorten(taskText(lines[line - 1] ?? ""), TASK_CHARS) }));
  });
}
