import { defineToolset } from "../../lib/toolset.ts";
import { convertTools } from "./convert/tools.ts";
import { editTools } from "./edit/tools.ts";
import { configure, grant, sections } from "./settings.ts";

export const pdf = defineToolset({
  name: "pdf",
  summary: "Read, make and change PDFs, offline.",
  on: "default",
  sections,
  configure,
  grant,
  tools: [...convertTools, ...editTools],
});
