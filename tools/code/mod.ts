import { defineToolset } from "../../lib/toolset.ts";

export const code = defineToolset({
  name: "code",
  summary: "Ranked code search.",
  on: "default",
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
