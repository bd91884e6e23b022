import { defineToolset } from "../../lib/toolset.ts";

export const queues = defineToolset({
  name: "queues",
  summary: "Reaches queues.",
  on: ["queues"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
