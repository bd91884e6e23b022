import { defineToolset } from "../../lib/toolset.ts";

export const env = defineToolset({
  name: "env",
  summary: "Reaches env.",
  on: ["env"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
