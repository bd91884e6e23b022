import { existsSync } from "node:fs";
import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { type Check, checkThat, type Context } from "#sdk";
import type { Settings } from "./settings.ts";
import { reading } from "./store/access.ts";
import { readLibrary } from "./workflows/library.ts";

/** Checks that the project's database is intact, and that each workflow file or folder can be read. */
export function checkContext(context: Context<Settings>): Promise<Check[]> {
  const { database, workflows } = context.settings;
  const memory = checkThat("context.memory", () =>
    reading(context, (store) => {
      if (!existsSync(database)) return `Nothing is stored yet; it will be in ${database}`;
      const count = (noun: string): string => plural(store.column<number>(`SELECT count(*) FROM ${noun}s`)[0], noun);
      return `${database}, format ${store.column("PRAGMA user_version")}: ${count("task")}, ${count("pattern")}`;
    }));
  const places = workflows.map((place) =>
    checkThat("context.workflows", () => {
      const { workflows, skipped } = readLibrary([place]);
      if (skipped.length) throw new ToolError("unavailable", skipped.slice(0, 5).join(" "), "");
      if (workflows.length === 0) throw new ToolError("not_found", `${place} holds no workflow`, "Add a Markdown file");
      return `${place}: ${plural(workflows.length, "workflow")}`;
    })
  );
  return Promise.all([memory, ...places]);
}
