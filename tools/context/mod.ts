import { dirname } from "node:path";
import { defineToolset } from "#sdk";
import { hostService } from "./host_service.ts";
import { findPatterns, forgetPattern, learnPattern } from "./patterns/tools.ts";
import { contextSection, type Settings, settingsFrom } from "./settings.ts";
import { taskAdd, taskList, taskUpdate } from "./tasks/tools.ts";
import { contextExport, contextImport } from "./transfer/commands.ts";
import { workflowGet, workflowResource } from "./workflows/tools.ts";

export const context = defineToolset({
  name: "context",
  summary: "The project's tasks, past mistakes and workflows.",
  content: "prose",
  on: "default",
  sections: { context: contextSection },
  configure: (config, host): Settings => settingsFrom(config.context, host),
  grant: ({ database, workflows }) => ({ read: [dirname(database), ...workflows], write: [dirname(database)] }),
  tools: [taskAdd, taskUpdate, taskList, learnPattern, findPatterns, forgetPattern, workflowGet],
  commands: [contextExport, contextImport],
  hostService,
  check: async (context) => (await import("./checks.ts")).checkContext(context),
  resources: ({ workflows }) => workflows.length ? [workflowResource] : [],
});
