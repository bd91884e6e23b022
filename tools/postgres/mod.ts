import { defineToolset } from "../../lib/toolset.ts";

export const postgres = defineToolset({
  name: "postgres",
  summary: "Reaches postgres.",
  on: ["postgres"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
