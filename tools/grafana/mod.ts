import { defineToolset } from "../../lib/toolset.ts";

export const grafana = defineToolset({
  name: "grafana",
  summary: "Reaches grafana.",
  on: ["grafana"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [],
});
