import * as z from "zod";
import { UsageError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { findPlaces, isTooWide } from "#base/places.ts";
import type { Token } from "#host/config/options.ts";
import { folderOf } from "#host/config/workspace.ts";
import { defineCommand, type Invocation } from "../command.ts";

export const token = defineCommand({
  name: "token",
  description: "Make a bearer token for serve --http, and print only that. --toolsets, --root and --project limit " +
    "it. With no name, list the tokens.",
  input: {
    name: z.string().regex(/^[a-z0-9][\w.@-]{0,63}$/i, "Use up to 64 letters, digits and _ . @ -").optional()
      .describe("Whose it is, as the audit trail will say"),
    read_only: z.boolean().default(false).describe("Let it make no file and change nothing"),
    system_wide: z.boolean().default(false)
      .describe("Let the system toolset reach other hosts, host_status, and disks outside its roots"),
    revoke: z.boolean().default(false).describe("Remove it"),
  },
  positional: ["name"],
  async run({ name, read_only, system_wide, revoke }, invocation) {
    const tokens = new (await import("#host/tokens.ts")).Tokens(findPlaces());
    if (name === undefined) {
      if (revoke) throw new UsageError("--revoke needs a token's name", `Run "toolbox token" to list them`);
      return printList(tokens.list(), invocation);
    }
    if (revoke) {
      tokens.revoke(name);
      return invocation.print({ name, revoked: true }, `Revoked ${name}`);
    }
    const made = await tokens.make({
      name,
      readOnly: read_only,
      systemWide: system_wide || undefined,
      ...limitsOf(invocation),
    });
    invocation.print({ name, token: made }, made);
  },
});

function limitsOf({ options, toolsets }: Invocation): Pick<Token, "toolsets" | "roots" | "project"> {
  const known = toolsets.map(({ name }) => name);
  const unknown = options.toolsets?.find((name) => !known.includes(name));
  if (unknown) throw new UsageError(`There is no toolset "${unknown}"`, suggest(unknown, known));
  const project = options.project === undefined ? undefined : folderOf(options.project, "--project");
  if (project && isTooWide(project)) throw new UsageError(`${project} is too wide for a project`, "Name one inside it");
  const roots = options.root.map((folder) => folderOf(folder, "--root"));
  return { toolsets: options.toolsets, roots: roots.length > 0 || !options.defaultRoots ? roots : undefined, project };
}

function printList(all: (Token & { created: string })[], { print }: Invocation): void {
  const tokens = all.map(({ name, created, toolsets, roots, project, readOnly, systemWide }) => (
    { name, created, toolsets, roots, project, read_only: readOnly, system_wide: systemWide === true }
  ));
  const lines = tokens.map(({ name, created, toolsets, roots, project, read_only, system_wide }) =>
    [
      `${name}: made ${created.slice(0, 10)}`,
      toolsets && `toolsets ${toolsets.join(", ")}`,
      roots && `roots ${roots.join(", ") || "none"}`,
      project && `project ${project}`,
      read_only && "read-only",
      system_wide && "system-wide",
    ].filter(Boolean).join("; ")
  );
  print({ tokens }, lines.join("\n") || `There is no token. Make one with "toolbox token NAME".`);
}
