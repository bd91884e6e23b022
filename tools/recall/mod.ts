import { defineToolset } from "../../lib/toolset.ts";

export const recall = defineToolset({
  name: "recall",
  summary: "Search the user's notes: people, projects and decisions.",
  on: "default",
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
