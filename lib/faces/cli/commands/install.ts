import * as z from "zod";
import { plural } from "#base/format.ts";
import { type ClientName, CLIENTS, TOKEN_VARIABLE } from "../../install/clients.ts";
import type { Installed } from "../../install/install.ts";
import { defineCommand } from "../command.ts";
import { findingLine } from "./doctor.ts";

export const install = defineCommand({
  name: "install",
  description: "Add the server to an MCP client, and try it. It will run with the flags given here, such as --notes.",
  input: {
    client: z.enum(Object.keys(CLIENTS) as ClientName[]),
    scope: z.enum(["project", "user"]).default("project"),
    name: z.string().regex(/^[A-Za-z][\w-]*$/).default("toolbox").describe("The entry's name in the client's file"),
    url: z.string().optional().describe(`A team's server, whose token the client takes from ${TOKEN_VARIABLE}`),
    reset: z.boolean().default(false).describe("Drop the flags of an earlier install, which are otherwise kept"),
    dry_run: z.boolean().default(false).describe("Show the entry, and write nothing"),
  },
  positional: ["client"],
  async run(request, { catalog, print }) {
    const served = catalog("stdio");
    const done = await (await import("../../install/install.ts")).install(request, served);
    if (request.dry_run) return print(done, plan(done));
    // A team's server has its own models.
    const lacking = request.url ? [] : await (await import("#host/model_status.ts")).lackingModels(served);
    print(done, [account(done), ...lacking.map(({ detail }) => detail)].join("\n"));
  },
});

function plan({ file, entry, changed }: Installed): string {
  return `${changed ? `Would write to ${file}` : `${file} has this already`}:\n${JSON.stringify(entry, null, 2)}`;
}

function account({ client, file, changed, kept, tools, unapproved, problems = [] }: Installed): string {
  return [
    changed ? `Added toolbox to ${file}.` : `${file} has toolbox already, and was not changed.`,
    ...kept.length ? [`Kept from an earlier install: ${kept.join(" ")}. Pass --reset to start afresh.`] : [],
    tools === undefined
      ? `The server was not tried. Export your token as ${TOKEN_VARIABLE} where the client starts.`
      : `The server answers, and offers ${plural(tools, "tool")}.`,
    ...problems.length > 0 ? ["These are on, but cannot work:", ...problems.map(findingLine)] : [],
    ...unapproved ? [`${unapproved} is not approved, so it was not passed. Run this in a terminal to approve it.`] : [],
    CLIENTS[client].next,
  ].join("\n");
}
