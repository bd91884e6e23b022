import { defineToolset } from "../../lib/toolset.ts";

export const prometheus = defineToolset({
  name: "prometheus",
  summary: "Reaches prometheus.",
  on: ["prometheus"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
