import * as z from "zod";
import { defineCommand } from "../command.ts";

export const serve = defineCommand({
  name: "serve",
  description: "Serve the tools over MCP, on stdio.",
  input: {
    structured: z.boolean().default(false).describe("Send each result's data beside its text"),
  },
  async run({ structured }, { catalog }) {
    const { serveOverStdio } = await import("../../mcp/stdio.ts");
    await serveOverStdio(catalog("stdio"), { structured });
  },
});
