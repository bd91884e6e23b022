import { defineToolset } from "../../lib/toolset.ts";

export const context = defineToolset({
  name: "context",
  summary: "The project's tasks, past mistakes and workflows.",
  on: "default",
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
