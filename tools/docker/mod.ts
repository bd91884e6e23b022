import { defineToolset } from "../../lib/toolset.ts";

export const docker = defineToolset({
  name: "docker",
  summary: "Reaches docker.",
  on: ["docker"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
