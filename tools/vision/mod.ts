import { defineToolset } from "../../lib/toolset.ts";

export const vision = defineToolset({
  name: "vision",
  summary: "Read images and scans without putting them in your context.",
  on: "default",
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
