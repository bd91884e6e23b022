import * as z from "zod";
import type { Initialized } from "../../init/init.ts";
import { defineCommand } from "../command.ts";
import { findingLine } from "./doctor.ts";

export const init = defineCommand({
  name: "init",
  description: "Write toolbox.toml for this project from its Compose and env files, and try each source.",
  input: {
    dry_run: z.boolean().default(false).describe("Show the file, and write and contact nothing"),
    create_role: z.boolean().default(false).describe("Make a Postgres role that only reads, in place of a superuser"),
  },
  async run(input, { toolsets, options, catalog, print }) {
    const { project } = catalog("cli").workspace;
    const done = await (await import("../../init/init.ts")).init({ ...input, project, toolsets, options });
    print(done, (input.dry_run ? plan(done) : account(done)).join("\n"));
  },
});

function plan({ config, secrets, remarks }: Initialized): string[] {
  return [config, ...secrets.length > 0 ? [`Would add to secrets.env: ${secrets.join(", ")}`] : [], ...remarks];
}

function account({ file, written, secrets, sources, remarks }: Initialized): string[] {
  return [
    ...sources.map(findingLine),
    ...secrets.length > 0 ? [`Added to secrets.env: ${secrets.join(", ")}`] : [],
    written ? `Wrote ${file}.` : `${file} has been edited, or comes from elsewhere, so it was left as it is.`,
    ...remarks,
    `Next, add it to your client, as with "toolbox install claude-code".`,
  ];
}
