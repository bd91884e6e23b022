import { defineToolset } from "../../lib/toolset.ts";
import { wordCount } from "./word_count.ts";

export const system = defineToolset({
  name: "system",
  summary: "This host's disks, services, logs, backups and sites.",
  on: "default",
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [wordCount],
});
