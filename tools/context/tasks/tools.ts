import * as z from "zod";
import { replacementFor } from "#base/secrets/write_back.ts";
import { type Context, defineTool, paging } from "#sdk";
import { fields, MAX_TEXT } from "../fields.ts";
import type { Settings } from "../settings.ts";
import { reading, writing } from "../store/access.ts";
import { refuseCycles, requireTasks, setDependencies } from "./dependencies.ts";
import { listTasks } from "./listing.ts";
import { readyAfter, saveTask, storedTask, taskOf } from "./records.ts";
import { describeTask, describeTasks, taskNames } from "./render.ts";

export const taskAdd = defineTool({
  name: "task_add",
  description: "Add a task to this project's list, which outlasts the conversation.",
  effect: "stores",
  input: {
    title: fields.title,
    note: fields.optionalText,
    package: fields.package.describe("Part of a monorepo"),
    priority: fields.level.default("medium"),
    depends_on: fields.dependencies.optional().describe("Ids of tasks to finish first"),
  },
  positional: ["title..."],
  run: ({ note, depends_on = [], ...given }, context: Context<Settings>) =>
    writing(context, (store) => {
      requireTasks(store, depends_on);
      const now = new Date().toISOString();
      const task = { ...given, package: given.package || null, uid: crypto.randomUUID(), created: now, updated: now };
      const id = saveTask(store, { ...task, status: "todo" }, note ? [{ date: now, text: note }] : []);
      setDependencies(store, id, depends_on);
      return taskOf(store, id);
    }),
  render: (task) => `Added ${describeTask({ ...task, notes: [] })}`,
});

export const taskUpdate = defineTool({
  name: "task_update",
  description: "Start, finish or change a task, or add a note to it.",
  effect: "stores",
  input: {
    id: fields.id,
    status: fields.status.optional(),
    title: fields.title.optional(),
    note: fields.optionalText,
    package: fields.package,
    priority: fields.level.optional(),
    depends_on: fields.dependencies.optional().describe("Replaces the list"),
  },
  positional: ["id"],
  run: ({ id, note, depends_on, ...changes }, context: Context<Settings>) =>
    writing(context, (store) => {
      const before = storedTask(store, id);
      const readyBefore = new Set(readyAfter(store, id));
      if (depends_on) {
        requireTasks(store, depends_on);
        setDependencies(store, id, depends_on);
        refuseCycles(store, [id]);
      }
      const title = replacementFor(before.title, changes.title ?? before.title, `"title"`);
      const task = { ...before, ...changes, title, updated: new Date().toISOString() };
      saveTask(store, { ...task, package: task.package || null }, note ? [{ date: task.updated, text: note }] : []);
      return { ...taskOf(store, id), now_ready: readyAfter(store, id).filter((other) => !readyBefore.has(other)) };
    }),
  render: (task) =>
    `Updated ${describeTask(task, 1)}${task.now_ready.length ? `\nNow ready: ${taskNames(task.now_ready)}` : ""}`,
});

export const taskList = defineTool({
  name: "task_list",
  description: "This project's tasks, those under way first. Call it to resume work.",
  effect: "reads",
  input: {
    query: z.string().max(MAX_TEXT).optional().describe(
      "Words in a title or note, or #ID for one task with all its notes",
    ),
    status: fields.status.optional(),
    package: fields.package,
    ...paging(30),
  },
  positional: ["query..."],
  paged: "tasks",
  run: (filter, context: Context<Settings>) => reading(context, (store) => listTasks(store, filter)),
  render: describeTasks,
});
