import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { Connection } from "../store/connection.ts";

/** Replaces what a task depends on, and refuses a task that does not exist. */
export function setDependencies(store: Connection, id: number, others: number[]): void {
  store.run("DELETE FROM dependencies WHERE task = ?", id);
  for (const other of new Set(others)) {
    store.run("INSERT INTO dependencies VALUES (?, ?)", id, other);
  }
}

/** Refuses a dependency on a task that does not exist. */
export function requireTasks(store: Connection, ids: number[]): void {
  const unknown = ids.find((id) => !store.get("SELECT 1 FROM tasks WHERE id = ?", id));
  if (unknown === undefined) return;
  throw new ToolError(
    "not_found",
    `There is no task #${unknown} to depend on`,
    "Add it, or find its id with task_list",
  );
}

/** Refuses dependencies that form a cycle reachable from these tasks. */
export function refuseCycles(store: Connection, starts: number[]): void {
  const cycle = findCycle(starts, (id) => store.column("SELECT depends_on FROM dependencies WHERE task = ?", id));
  if (!cycle) return;
  const chain = shorten(cycle.map((id) => `#${id}`).join(" → "), 500);
  throw new ToolError("invalid_input", `These dependencies would make a cycle: ${chain}`, "Drop one of them");
}

/** A cycle that can be reached from `starts`, its first member given again at its end. */
export function findCycle(starts: number[], next: (id: number) => number[]): number[] | undefined {
  const cleared = new Set<number>();
  const path = new Set<number>();
  // An explicit stack, because a chain of tasks can be deeper than the call stack.
  const stack: { id?: number; left: number[] }[] = [{ left: [...starts] }];
  while (stack.length > 0) {
    const id = stack.at(-1)!.left.pop();
    if (id === undefined) {
      const finished = stack.pop()!.id!;
      path.delete(finished);
      cleared.add(finished);
    } else if (path.has(id)) {
      return [...[...path].slice([...path].indexOf(id)), id];
    } else if (!cleared.has(id)) {
      path.add(id);
      stack.push({ id, left: [...next(id)] });
    }
  }
}
