import { defineToolset } from "../../lib/toolset.ts";

export const custom = defineToolset({
  name: "custom",
  summary: "Tools that the user has declared.",
  on: ["tools", "resources"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
