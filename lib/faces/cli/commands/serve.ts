import * as z from "zod";
import { findPlaces } from "#base/places.ts";
import { namedConfigFiles } from "#host/config/load.ts";
import { defineCommand } from "../command.ts";

export const serve = defineCommand({
  name: "serve",
  description: "Serve the tools over MCP, on stdio or with --http to a team.",
  input: {
    structured: z.boolean().default(false).describe("Send each result's data beside its text"),
    http: z.string().optional().describe("[HOST:]PORT to serve /mcp on; loopback unless a host is given"),
    allow_host: z.array(z.string()).default([]).describe("A name under which the server is reached, such as a proxy's"),
    allow_origin: z.array(z.string()).default([]).describe("An Origin to admit"),
    rate_limit: z.int().min(1).default(30_000).describe("Requests a minute for each token"),
  },
  async run({ structured, http, allow_host, allow_origin, rate_limit }, { options, describedCatalog, replayed }) {
    // Check the approval before the files are used.
    const files = namedConfigFiles(options);
    if (files.length > 0) (await import("#host/config/approvals.ts")).refuseChanged(files, findPlaces());
    if (http === undefined) {
      const { serveOverStdio } = await import("../../mcp/stdio.ts");
      return await serveOverStdio((clientRoots) => describedCatalog("stdio", undefined, { ...options, clientRoots }), {
        structured,
        replayed,
      });
    }
    const { serveOverHttp } = await import("../../http/server.ts");
    const [hosts, origins] = [allow_host, allow_origin].map((lists) => lists.flatMap((list) => list.split(",")));
    await serveOverHttp(await describedCatalog("http"), {
      structured,
      address: http,
      hosts,
      origins,
      rateLimit: rate_limit,
    });
  },
});
