import { plural } from "#base/format.ts";
import { type Context, defineTool, inputFile, optionalOutput } from "#sdk";
import { MAX_IMPORT_BYTES } from "../host_service.ts";
import { storedPattern } from "../patterns/records.ts";
import type { Settings } from "../settings.ts";
import { reading, writing } from "../store/access.ts";
import { storedTask } from "../tasks/records.ts";
import type { Tally } from "./merge.ts";

export const contextExport = defineTool({
  name: "context_export",
  description: "Write this project's tasks and patterns as JSON.",
  effect: "makes_file",
  input: optionalOutput("Default: the standard output"),
  positional: ["output"],
  async run({ output }, context: Context<Settings>) {
    const { EXPORT_VERSION } = await import("./document.ts");
    const document = await reading(context, (store) => ({
      version: EXPORT_VERSION,
      tasks: store.column<number>("SELECT id FROM tasks ORDER BY id").map((id) => storedTask(store, id)),
      patterns: store.column<number>("SELECT id FROM patterns ORDER BY id").map((id) => storedPattern(store, id)),
    }));
    if (!output) return document;
    const published = await context.publish(`${JSON.stringify(document, null, 2)}\n`);
    return { ...published, tasks: document.tasks.length, patterns: document.patterns.length };
  },
  render: (data) =>
    "output" in data
      ? `Wrote ${plural(data.tasks, "task")} and ${plural(data.patterns, "pattern")} to ${data.output}`
      : JSON.stringify(data, null, 2),
});

export const contextImport = defineTool({
  name: "context_import",
  description: "Add the tasks and patterns of an export to this project. Importing twice adds nothing.",
  effect: "stores",
  input: {
    path: inputFile("Default, or -: the standard input").optional().transform((path) =>
      path === "-" ? undefined : path
    ),
  },
  positional: ["path"],
  async run({ path }, context: Context<Settings>) {
    const [{ readDocument }, { mergePatterns, mergeTasks }] = await Promise.all([
      import("./document.ts"),
      import("./merge.ts"),
    ]);
    const bytes = await (path ? context.read(path, { maxBytes: MAX_IMPORT_BYTES }) : context.ask<Uint8Array>("stdin"));
    const { tasks, patterns } = readDocument(bytes, path ?? "The standard input");
    return writing(context, (store) => ({ tasks: mergeTasks(store, tasks), patterns: mergePatterns(store, patterns) }));
  },
  render: ({ tasks, patterns }) => `Tasks: ${describe(tasks)}. Patterns: ${describe(patterns)}.`,
});

function describe({ added, updated, unchanged }: Tally): string {
  return `${added} added, ${updated} updated, ${unchanged} unchanged`;
}
