import { defineToolset } from "../../lib/toolset.ts";

export const s3 = defineToolset({
  name: "s3",
  summary: "Reaches s3.",
  on: ["s3"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
