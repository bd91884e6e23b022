import { type Status, STATUSES } from "../fields.ts";
import type { Connection } from "../store/connection.ts";
import { everyWordOf } from "../store/words.ts";
import { AWAITED, type Task, taskOf } from "./records.ts";

/** The stages of a task, in the order in which they are listed. A task with the status todo is ready or waiting. */
export const STAGES = ["doing", "ready", "blocked", "waiting", "done", "cancelled"] as const;

export type Stage = typeof STAGES[number];

/** The filters for a list of tasks. */
export interface TaskFilter {
  query?: string;
  status?: Status;
  package?: string;
  limit: number;
  offset?: number;
}

/** A page of tasks, and how many of all that match are at each stage. */
export interface TaskPage {
  tasks: Task[];
  total: number;
  counts: Record<Stage, number>;
  next_offset?: number;
}

const CONDITIONS: Record<Stage, string> = {
  doing: "status = 'doing'",
  ready: `status = 'todo' AND NOT EXISTS (${AWAITED})`,
  blocked: "status = 'blocked'",
  waiting: `status = 'todo' AND EXISTS (${AWAITED})`,
  done: "status = 'done'",
  cancelled: "status = 'cancelled'",
};

/** Open tasks by stage, priority and age, and then closed ones, the latest first. */
export function listTasks(store: Connection, filter: TaskFilter): TaskPage {
  const { limit, offset = 0 } = filter;
  const narrowing = conditionsOf(filter);
  const where = ["TRUE", ...narrowing.map(([sql]) => sql)].join(" AND ");
  const values = narrowing.map(([, value]) => value);
  const counts = countStages(store, where, values);

  const ids: number[] = [];
  let total = 0;
  for (const stage of STAGES) {
    const skip = Math.max(offset - total, 0);
    total += counts[stage];
    if (ids.length === limit || skip >= counts[stage]) continue;
    const order = stage === "done" || stage === "cancelled" ? "updated DESC, id DESC" : "priority DESC, id";
    const sql = `SELECT id FROM tasks WHERE ${where} AND ${CONDITIONS[stage]} ORDER BY ${order} LIMIT ? OFFSET ?`;
    ids.push(...store.column<number>(sql, ...values, limit - ids.length, skip));
  }
  const tasks = ids.map((id) => taskOf(store, id));
  return { tasks, total, counts, ...offset + limit < total && { next_offset: offset + limit } };
}

function countStages(store: Connection, where: string, values: (string | number)[]): Record<Stage, number> {
  const tallies = STATUSES.map((status) => `count(*) FILTER (WHERE status = '${status}') AS ${status}`);
  const sql = `SELECT ${tallies} FROM tasks WHERE ${where}`;
  const { todo, doing, blocked, done, cancelled } = store.get<Record<Status, number>>(sql, ...values)!;
  // This starts from the dependencies, because looking them up for each task is several times slower.
  const waiting = store.value<number>(
    `SELECT count(DISTINCT task) FROM dependencies
      WHERE EXISTS (SELECT 1 FROM tasks WHERE id = task AND status = 'todo' AND ${where})
      AND EXISTS (SELECT 1 FROM tasks WHERE id = depends_on AND status NOT IN ('done', 'cancelled'))`,
    ...values,
  )!;
  return { doing, ready: todo - waiting, blocked, waiting, done, cancelled };
}

function conditionsOf(filter: TaskFilter): [sql: string, value: string | number][] {
  const conditions: [string, string | number][] = [];
  if (filter.status) conditions.push(["status = ?", filter.status]);
  if (filter.package) conditions.push(["package = ?", filter.package]);
  const query = filter.query?.trim();
  if (!query) return conditions;
  if (/^#\d+$/.test(query)) return [...conditions, ["id = ?", Number(query.slice(1))]];
  const match = everyWordOf(query);
  if (!match) return [...conditions, ["instr(title, ?)", query]];
  return [...conditions, ["id IN (SELECT rowid FROM task_words WHERE task_words MATCH ?)", match]];
}
