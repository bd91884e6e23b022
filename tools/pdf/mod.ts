import { defineToolset } from "../../lib/toolset.ts";

export const pdf = defineToolset({
  name: "pdf",
  summary: "Read, make and change PDFs, offline.",
  on: "default",
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
