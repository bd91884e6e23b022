import { defineToolset } from "../../lib/toolset.ts";

export const flags = defineToolset({
  name: "flags",
  summary: "Reaches flags.",
  on: ["flags"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
